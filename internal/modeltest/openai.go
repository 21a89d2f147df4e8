package modeltest

import (
	"encoding/json"
	"net/http"
	"strings"
)

const openAIChatPath = "/v1/chat/completions"

func (s *Server) routeOpenAI(routes *http.ServeMux) {
	routes.HandleFunc("GET /v1/models", func(w http.ResponseWriter, r *http.Request) {
		if s.authorised(w, r) {
			write(w, http.StatusOK, object{"object": "list", "data": []object{{"id": Name, "object": "model"}}})
		}
	})
	routes.HandleFunc("POST "+openAIChatPath, s.openAIChat)
}

func (s *Server) authorised(w http.ResponseWriter, r *http.Request) bool {
	var key string
	s.locked(func() { key = s.key })
	given := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	if key != "" && given != key {
		// Real servers quote the key, so tests can see whether it gets further.
		openAIError(w, http.StatusUnauthorized, "Incorrect API key provided: "+given)
		return false
	}
	return true
}

func openAIError(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Retry-After-Ms", "1") // The client's retries should not slow a test.
	write(w, status, object{"error": object{"message": message}})
}

func (s *Server) openAIChat(w http.ResponseWriter, r *http.Request) {
	if !s.authorised(w, r) {
		return
	}
	var request struct {
		Model    string
		Messages []struct {
			Role    string
			Content any
		}
		Format struct {
			Wrapper struct{ Schema json.RawMessage } `json:"json_schema"`
		} `json:"response_format"`
	}
	s.read(r, &request)
	if request.Model != Name {
		openAIError(w, http.StatusNotFound, "The model `"+request.Model+"` does not exist")
		return
	}
	prompt := Prompt{Schema: request.Format.Wrapper.Schema}
	for _, message := range request.Messages {
		parts, isList := message.Content.([]any)
		if !isList {
			parts = []any{object{"text": message.Content}}
		}
		for _, part := range parts {
			fields, _ := part.(object)
			if text, isText := fields["text"].(string); isText {
				prompt.add(message.Role, text)
			} else {
				prompt.Pictures++
			}
		}
	}
	reply := s.reply(r, prompt)
	if reply.Status != 0 {
		openAIError(w, reply.Status, reply.Text)
		return
	}
	write(w, http.StatusOK, object{
		"object": "chat.completion", "model": Name,
		"choices": []object{{"finish_reason": reply.finishReason(), "message": object{"role": "assistant", "content": reply.Text}}},
		"usage":   object{"prompt_tokens": tokens(prompt.System + prompt.User), "completion_tokens": tokens(reply.Text)},
	})
}
