package modeltest

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

const openAIChatPath = "/v1/chat/completions"

var (
	openAIReasons     = regexp.MustCompile(`^(o\d|gpt-[5-9])`)
	openAIBreakpoints = regexp.MustCompile(`^gpt-(5\.[6-9]|[6-9])`)
	openAISchemaName  = regexp.MustCompile(`^[\w-]{1,64}$`)
)

func (s *Server) routeOpenAI(routes *http.ServeMux) {
	routes.HandleFunc("GET /v1/models", func(w http.ResponseWriter, r *http.Request) {
		var models []object
		for _, name := range s.names() {
			models = append(models, object{"id": name, "object": "model"})
		}
		if s.openAIAdmits(w, r) {
			write(w, http.StatusOK, object{"object": "list", "data": models})
		}
	})
	routes.HandleFunc("POST "+openAIChatPath, s.openAIChat)
}

func (s *Server) openAIAdmits(w http.ResponseWriter, r *http.Request) bool {
	given := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !s.accepts(given) {
		// Real servers quote the key, so tests can see whether it gets further.
		openAIError(w, Reply{Status: http.StatusUnauthorized, Text: "Incorrect API key provided: " + given})
		return false
	}
	return true
}

func openAIError(w http.ResponseWriter, reply Reply) {
	reply.setWait(w)
	about := object{"message": reply.Text}
	if reply.Status == http.StatusPaymentRequired {
		reply.Status, about["code"] = http.StatusTooManyRequests, "insufficient_quota"
	}
	write(w, reply.Status, object{"error": about})
}

type openAIRequest struct {
	Model    string
	Messages []struct {
		Role    string
		Content json.RawMessage
	}
	Limit        int                   `json:"max_completion_tokens"`
	CacheKey     string                `json:"prompt_cache_key"`
	CacheOptions struct{ Mode string } `json:"prompt_cache_options"`
	Format       struct {
		Type    string
		Wrapper struct {
			Name   string
			Strict bool
			Schema json.RawMessage
		} `json:"json_schema"`
	} `json:"response_format"`
}

type openAIPart struct {
	Type, Text string
	Picture    struct{ URL, Detail string } `json:"image_url"`
	Mark       *struct{ Mode string }       `json:"prompt_cache_breakpoint"`
}

func (s *Server) openAIChat(w http.ResponseWriter, r *http.Request) {
	if !s.openAIAdmits(w, r) {
		return
	}
	var request openAIRequest
	var fields object
	s.read(r, &request, &fields)
	if _, found := s.has(request.Model); !found {
		openAIError(w, Reply{Status: http.StatusNotFound, Text: "The model `" + request.Model + "` does not exist"})
		return
	}
	must := &rules{}
	prompt, blocks := request.read(must)
	request.check(must, fields, prompt)
	must.need(r.ContentLength <= 50e6, "the request is above 50 MB")
	reply, broken := s.enforce("OpenAI", must)
	if !broken {
		reply = s.reply(r, prompt)
	}
	if reply.Status != 0 {
		openAIError(w, reply)
		return
	}
	all, read, written := s.account(request.Model+request.CacheKey, blocks)
	if !openAIBreakpoints.MatchString(request.Model) {
		written = 0 // Older models do not count it.
	}
	message := object{"role": "assistant", "content": reply.Text}
	if reply.Declined {
		message = object{"role": "assistant", "content": nil, "refusal": reply.Text}
	}
	write(w, http.StatusOK, object{
		"object": "chat.completion", "model": request.Model,
		"choices": []object{{"finish_reason": reply.ending("stop", "length", "stop"), "message": message}},
		"usage": object{
			"prompt_tokens": all, "completion_tokens": tokens(reply.Thinking + reply.Text),
			"prompt_tokens_details": object{"cached_tokens": read, "cache_write_tokens": written},
		},
	})
}

func (request openAIRequest) read(must *rules) (Prompt, []block) {
	prompt := Prompt{Model: request.Model, Schema: request.Format.Wrapper.Schema}
	blocks, marks := []block{{content: string(prompt.Schema)}}, 0
	for _, message := range request.Messages {
		var parts []openAIPart
		if json.Unmarshal(message.Content, &parts) != nil {
			parts = []openAIPart{{Type: "text"}}
			must.need(json.Unmarshal(message.Content, &parts[0].Text) == nil, "content is neither text nor parts")
		}
		must.need(len(parts) > 0, "a message is empty")
		for _, part := range parts {
			if part.Type == "text" {
				prompt.add(message.Role, part.Text)
			} else {
				mediaType, encoded, _ := strings.Cut(strings.TrimPrefix(part.Picture.URL, "data:"), ";base64,")
				must.picture(&prompt, encoded, mediaType, 20e6)
				must.need(message.Role == "user", "only a user's message may hold pictures")
				must.need(slices.Contains([]string{"", "auto", "low", "high"}, part.Picture.Detail), "detail is %q", part.Picture.Detail)
			}
			if part.Mark != nil {
				marks++
				must.need(part.Mark.Mode == "explicit", "a breakpoint's mode is %q", part.Mark.Mode)
			}
			automatic := request.CacheOptions.Mode != "explicit"
			blocks = append(blocks, block{part.Text + part.Picture.URL, part.Type != "text", automatic || part.Mark != nil})
		}
	}
	must.need(marks <= 4, "there are %d breakpoints", marks)
	must.need(openAIBreakpoints.MatchString(request.Model) || (marks == 0 && request.CacheOptions.Mode == ""), "this model takes no cache options")
	return prompt, blocks
}

func (request openAIRequest) check(must *rules, fields object, prompt Prompt) {
	known := []string{"model", "messages", "response_format", "max_completion_tokens", "prompt_cache_key", "prompt_cache_options"}
	if !openAIReasons.MatchString(request.Model) {
		known = append(known, "temperature", "frequency_penalty", "max_tokens")
	}
	must.only(fields, "the request", known...)
	must.need(len(request.Messages) > 0, "there are no messages")
	must.need(len(request.CacheKey) <= 64, "prompt_cache_key is above 64 characters")
	must.need(prompt.Pictures <= 1500, "there are %d pictures", prompt.Pictures)
	must.need(!strings.HasPrefix(request.Model, "gpt-4o") || request.Limit <= 16384, "max_completion_tokens is too large")
	switch request.Format.Type {
	case "json_object":
		must.need(strings.Contains(strings.ToLower(prompt.System+prompt.User), "json"), "the messages must contain the word JSON")
	case "json_schema":
		must.need(openAISchemaName.MatchString(request.Format.Wrapper.Name), "the schema's name is not valid")
		if request.Format.Wrapper.Strict {
			must.strict(decode(prompt.Schema))
		}
	}
}

func (r *rules) strict(root object) {
	r.need(root["type"] == "object" && root["anyOf"] == nil, "the root of the schema is not an object")
	properties, values := 0, 0
	walk(root, 0, func(schema object, depth int) {
		r.only(schema, "a strict schema", "type", "description", "title", "enum", "const", "anyOf", "$ref", "$defs", "properties", "required",
			"additionalProperties", "items", "minItems", "maxItems", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "pattern", "format")
		r.resolves(root, schema)
		r.need(depth <= 10, "the schema is more than 10 levels deep")
		r.need(schema["type"] != nil || schema["anyOf"] != nil || schema["$ref"] != nil, "a schema has no type")
		is := func(name string) bool {
			return schema["type"] == name || slices.Contains(list(schema["type"]), any(name))
		}
		r.need(!is("array") || schema["items"] != nil, "an array has no items")
		named, _ := schema["properties"].(object)
		properties, values = properties+len(named), values+len(list(schema["enum"]))
		if is("object") {
			r.need(named != nil && schema["additionalProperties"] == false, "an object is not closed")
			r.need(schema["required"] != nil && len(list(schema["required"])) == len(named), "required does not match properties")
			for name := range named {
				r.need(slices.Contains(list(schema["required"]), any(name)), "%s is not required", name)
			}
		}
	})
	r.need(properties <= 5000 && values <= 1000, "the schema has %d properties and %d enum values", properties, values)
}
