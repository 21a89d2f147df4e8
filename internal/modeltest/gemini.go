package modeltest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

const (
	geminiRoot       = "/gemini"
	geminiChatMethod = ":generateContent"
)

func (s *Server) routeGemini(routes *http.ServeMux) {
	about := func(name string) object {
		method := "generateContent"
		if traits, _ := s.has(name); traits.Embedding {
			method = "embedContent"
		}
		return object{"name": "models/" + name, "supportedGenerationMethods": []string{method}}
	}
	for _, version := range []string{"/v1", "/v1beta"} {
		models := geminiRoot + version + "/models"
		routes.HandleFunc("GET "+models, func(w http.ResponseWriter, r *http.Request) {
			var listed []object
			for _, name := range s.names() {
				listed = append(listed, about(name))
			}
			if s.geminiAdmits(w, r, Name) {
				write(w, http.StatusOK, object{"models": listed})
			}
		})
		routes.HandleFunc("GET "+models+"/{name}", func(w http.ResponseWriter, r *http.Request) {
			if s.geminiAdmits(w, r, r.PathValue("name")) {
				write(w, http.StatusOK, about(r.PathValue("name")))
			}
		})
		routes.HandleFunc("POST "+models+"/{call}", s.geminiChat)
	}
}

func (s *Server) geminiAdmits(w http.ResponseWriter, r *http.Request, model string) bool {
	switch _, found := s.has(model); {
	case !s.accepts(r.Header.Get("X-Goog-Api-Key")):
		geminiError(w, Reply{Status: http.StatusUnauthorized, Text: "API key not valid. Please pass a valid API key."})
	case !found:
		geminiError(w, Reply{Status: http.StatusNotFound, Text: "models/" + model + " is not found"})
	default:
		return true
	}
	return false
}

// geminiError tells of a bad key and of a wait as Google does, in the details.
func geminiError(w http.ResponseWriter, reply Reply) {
	detail := object{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": fmt.Sprintf("%gs", reply.RetryAfter)}
	if reply.Status == http.StatusUnauthorized {
		reply.Status, detail = http.StatusBadRequest, object{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}
	}
	write(w, reply.Status, object{"error": object{"code": reply.Status, "message": reply.Text, "details": []object{detail}}})
}

type geminiContent struct {
	Role  string
	Parts []struct {
		Text       string
		InlineData *struct{ MimeType, Data string }
	}
}

type geminiRequest struct {
	SystemInstruction geminiContent
	Contents          []geminiContent
	GenerationConfig  struct {
		ResponseMimeType, MediaResolution  string
		ResponseSchema, ResponseJSONSchema json.RawMessage
		MaxOutputTokens                    int
	}
}

func (s *Server) geminiChat(w http.ResponseWriter, r *http.Request) {
	model := strings.TrimSuffix(r.PathValue("call"), geminiChatMethod)
	if !s.geminiAdmits(w, r, model) {
		return
	}
	var request geminiRequest
	var fields object
	s.read(r, &request, &fields)
	must := &rules{}
	must.only(fields, "the request", "contents", "systemInstruction", "generationConfig", "safetySettings")
	must.need(r.ContentLength <= 20e6, "the request is above 20 MB")
	prompt, blocks := request.read(must)
	prompt.Model = model
	request.check(must)
	reply, broken := s.enforce("Gemini", must)
	if !broken {
		reply = s.reply(r, prompt)
	}
	if reply.Status != 0 {
		geminiError(w, reply)
		return
	}
	all, read, _ := s.account(model, blocks)
	parts, thoughts := []object{{"text": reply.Text}}, 0
	if reply.Thinking != "" {
		parts, thoughts = append([]object{{"text": reply.Thinking, "thought": true}}, parts...), tokens(reply.Thinking)
	}
	candidate := object{"content": object{"role": "model", "parts": parts}, "finishReason": reply.ending("STOP", "MAX_TOKENS", "SAFETY")}
	answer := object{
		"candidates": []object{candidate},
		"usageMetadata": object{
			"promptTokenCount": all, "cachedContentTokenCount": read, "candidatesTokenCount": tokens(reply.Text), "thoughtsTokenCount": thoughts,
		},
	}
	// With no words, it is the prompt that was blocked.
	if reply.Declined && reply.Text == "" {
		answer["candidates"], answer["promptFeedback"] = nil, object{"blockReason": "PROHIBITED_CONTENT"}
	} else if reply.Declined {
		delete(candidate, "content")
	}
	write(w, http.StatusOK, answer)
}

func (request geminiRequest) read(must *rules) (Prompt, []block) {
	prompt := Prompt{Schema: request.GenerationConfig.ResponseJSONSchema}
	blocks := []block{{content: string(prompt.Schema)}}
	request.SystemInstruction.Role = "system"
	for i, content := range append([]geminiContent{request.SystemInstruction}, request.Contents...) {
		must.need(i == 0 || (len(content.Parts) > 0 && cmp.Or(content.Role, "user") == "user"), "a content is empty, or is not the user's")
		for _, part := range content.Parts {
			if part.InlineData != nil {
				must.need(i > 0 && part.InlineData.MimeType != "", "a picture is in the system instruction, or has no type")
				must.picture(&prompt, part.InlineData.Data, part.InlineData.MimeType, 0)
				blocks = append(blocks, block{part.InlineData.Data, true, true})
			} else {
				must.need(part.Text != "", "a part is empty")
				prompt.add(content.Role, part.Text)
				blocks = append(blocks, block{part.Text, false, true})
			}
		}
	}
	return prompt, blocks
}

func (request geminiRequest) check(must *rules) {
	config := request.GenerationConfig
	must.need(len(request.Contents) > 0, "contents is not specified")
	must.need(config.MaxOutputTokens <= 65536, "maxOutputTokens is %d", config.MaxOutputTokens)
	must.need(slices.Contains([]string{"", "LOW", "MEDIUM", "HIGH"}, strings.TrimPrefix(config.MediaResolution, "MEDIA_RESOLUTION_")), "mediaResolution is not valid")
	if config.ResponseJSONSchema == nil {
		return
	}
	must.need(config.ResponseMimeType == "application/json" && config.ResponseSchema == nil, "a JSON schema needs the JSON type, and no other schema")
	root := decode(config.ResponseJSONSchema)
	must.need(root != nil, "the schema is not an object")
	walk(root, 0, func(schema object, _ int) {
		must.only(schema, "a schema", "$id", "$defs", "$ref", "$anchor", "type", "format", "title", "description", "enum", "items", "prefixItems",
			"minItems", "maxItems", "minimum", "maximum", "anyOf", "oneOf", "properties", "additionalProperties", "required", "propertyOrdering")
		must.resolves(root, schema)
		for _, value := range list(schema["enum"]) {
			_, isText := value.(string)
			_, isNumber := value.(float64)
			must.need(isText || isNumber, "an enum holds %v", value)
		}
		named, _ := schema["properties"].(object)
		for _, name := range slices.Concat(list(schema["required"]), list(schema["propertyOrdering"])) {
			must.need(named[fmt.Sprint(name)] != nil, "the property %v is not defined", name)
		}
	})
}
