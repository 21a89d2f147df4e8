package modeltest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
)

const (
	anthropicRoot     = "/anthropic"
	anthropicChatPath = anthropicRoot + "/v1/messages"
)

var (
	anthropicAlwaysThinks = regexp.MustCompile(`^claude-(opus|sonnet)-5-[5-9]|^claude-fable-5-\d`)
	anthropicName         = regexp.MustCompile(`^[\w.-]{1,64}$`)
)

func (s *Server) routeAnthropic(routes *http.ServeMux) {
	routes.HandleFunc("GET "+anthropicRoot+"/v1/models", func(w http.ResponseWriter, r *http.Request) {
		var models []object
		for _, name := range s.names() {
			models = append(models, object{"id": name, "type": "model"})
		}
		if s.anthropicAdmits(w, r, Name) {
			write(w, http.StatusOK, object{"data": models, "has_more": false})
		}
	})
	routes.HandleFunc("GET "+anthropicRoot+"/v1/models/{name}", func(w http.ResponseWriter, r *http.Request) {
		if s.anthropicAdmits(w, r, r.PathValue("name")) {
			write(w, http.StatusOK, object{"id": r.PathValue("name"), "type": "model"})
		}
	})
	routes.HandleFunc("POST "+anthropicChatPath, s.anthropicChat)
}

func (s *Server) anthropicAdmits(w http.ResponseWriter, r *http.Request, model string) bool {
	must := &rules{}
	must.need(r.Header.Get("Anthropic-Version") != "", "the header anthropic-version is required")
	refusal, broken := s.enforce("Anthropic", must)
	_, found := s.has(model)
	switch {
	case broken:
	case !s.accepts(cmp.Or(r.Header.Get("X-Api-Key"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))):
		refusal = Reply{Status: http.StatusUnauthorized, Text: "invalid x-api-key"}
	case !found:
		refusal = Reply{Status: http.StatusNotFound, Text: "model: " + model}
	default:
		return true
	}
	anthropicError(w, refusal)
	return false
}

func anthropicError(w http.ResponseWriter, reply Reply) {
	reply.setWait(w)
	if reply.Status == http.StatusPaymentRequired {
		reply.Status, reply.Text = http.StatusBadRequest, "Your credit balance is too low to access the API."
	}
	kind := map[int]string{400: "invalid_request_error", 401: "authentication_error", 404: "not_found_error", 429: "rate_limit_error", 529: "overloaded_error"}
	write(w, reply.Status, object{"type": "error", "error": object{"type": cmp.Or(kind[reply.Status], "api_error"), "message": reply.Text}})
}

type anthropicBlock struct {
	Type, Text string
	Source     struct {
		Data      string
		MediaType string `json:"media_type"`
	}
	Mark *struct{ Type string } `json:"cache_control"`
}

type anthropicMessage struct {
	Role    string
	Content []anthropicBlock
}

type anthropicRequest struct {
	Model    string
	Limit    int `json:"max_tokens"`
	System   []anthropicBlock
	Messages []anthropicMessage
	Tools    []struct {
		Name   string
		Schema json.RawMessage `json:"input_schema"`
	}
	Choice struct{ Type, Name string } `json:"tool_choice"`
}

func (s *Server) anthropicChat(w http.ResponseWriter, r *http.Request) {
	var request anthropicRequest
	var fields object
	s.read(r, &request, &fields)
	if !s.anthropicAdmits(w, r, request.Model) {
		return
	}
	must := &rules{}
	prompt, blocks := request.read(must)
	request.check(must, fields, prompt)
	must.need(r.ContentLength <= 32e6, "the request is above 32 MB")
	reply, broken := s.enforce("Anthropic", must)
	if !broken {
		reply = s.reply(r, prompt)
	}
	if reply.Status != 0 {
		anthropicError(w, reply)
		return
	}
	all, read, written := s.account(request.Model, blocks)
	content, finished := []object{{"type": "text", "text": reply.Text}}, "end_turn"
	if len(request.Tools) > 0 && decode([]byte(reply.Text)) != nil {
		content, finished = []object{{"type": "tool_use", "id": "toolu_1", "name": request.Tools[0].Name, "input": json.RawMessage(reply.Text)}}, "tool_use"
	}
	if reply.Thinking != "" {
		content = append([]object{{"type": "thinking", "thinking": reply.Thinking, "signature": "signed"}}, content...)
	}
	answer := object{
		"type": "message", "role": "assistant", "model": request.Model, "content": content, "stop_reason": reply.ending(finished, "max_tokens", "refusal"),
		"usage": object{
			"input_tokens": all - read - written, "output_tokens": tokens(reply.Thinking + reply.Text),
			"cache_read_input_tokens": read, "cache_creation_input_tokens": written,
		},
	}
	if reply.Declined {
		answer["content"], answer["stop_details"] = []object{}, object{"type": "refusal", "explanation": reply.Text}
	}
	write(w, http.StatusOK, answer)
}

func (request anthropicRequest) read(must *rules) (prompt Prompt, blocks []block) {
	prompt.Model = request.Model
	for _, tool := range request.Tools {
		prompt.Schema, blocks = tool.Schema, append(blocks, block{content: string(tool.Schema)})
	}
	marks := 0
	for _, message := range append([]anthropicMessage{{"system", request.System}}, request.Messages...) {
		for _, b := range message.Content {
			if b.Type == "text" {
				must.need(strings.TrimSpace(b.Text) != "", "a text block is empty")
				prompt.add(message.Role, b.Text)
			} else {
				must.need(message.Role == "user" && b.Source.MediaType != "", "a picture is outside a user's message, or has no type")
				must.picture(&prompt, b.Source.Data, b.Source.MediaType, 5<<20)
			}
			if b.Mark != nil {
				marks++
				must.need(b.Mark.Type == "ephemeral", "cache_control is of type %q", b.Mark.Type)
			}
			blocks = append(blocks, block{b.Text + b.Source.Data, b.Type != "text", b.Mark != nil})
		}
	}
	must.need(marks <= 4, "%d blocks have cache_control", marks)
	return prompt, blocks
}

func (request anthropicRequest) check(must *rules, fields object, prompt Prompt) {
	must.only(fields, "the request", "model", "max_tokens", "system", "messages", "tools", "tool_choice", "cache_control", "thinking", "output_config")
	must.need(request.Limit > 0 && request.Limit <= 64000, "max_tokens is %d", request.Limit)
	must.need(len(request.Messages) > 0, "there are no messages")
	for _, message := range request.Messages {
		must.need(message.Role == "user" && len(message.Content) > 0, "a message is empty, or is not the user's")
	}
	must.need(prompt.Pictures <= 100, "there are %d pictures", prompt.Pictures)
	for _, size := range prompt.Sizes {
		side := max(size.X, size.Y)
		must.need(side <= 2000 || (side <= 8000 && prompt.Pictures <= 20), "a picture is %v, among %d", size, prompt.Pictures)
	}
	forced := request.Choice.Type == "tool" || request.Choice.Type == "any"
	must.need(!forced || !anthropicAlwaysThinks.MatchString(request.Model), "this model cannot be forced to use a tool")
	must.need(request.Choice.Type == "" || len(request.Tools) > 0, "there is a choice of tool, but no tool")
	for i, tool := range request.Tools {
		declared, _ := list(fields["tools"])[i].(object)
		// A strict tool would have to keep to limits that no reply of the agent's fits.
		must.only(declared, "a tool", "name", "description", "input_schema", "cache_control")
		must.need(anthropicName.MatchString(tool.Name) && (request.Choice.Name == "" || request.Choice.Name == tool.Name), "the tool's name is %q", tool.Name)
		root := decode(tool.Schema)
		must.need(root["type"] == "object" && root["anyOf"] == nil && root["oneOf"] == nil && root["allOf"] == nil, "a tool's input is not a plain object")
		named, _ := root["properties"].(object)
		for name := range named {
			must.need(anthropicName.MatchString(name), "a tool's property is called %q", name)
		}
	}
}
