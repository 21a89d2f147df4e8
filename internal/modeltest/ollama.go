package modeltest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
)

const ollamaChatPath = "/api/chat"

func (s *Server) routeOllama(routes *http.ServeMux) {
	routes.HandleFunc("GET /api/tags", func(w http.ResponseWriter, _ *http.Request) {
		write(w, http.StatusOK, object{"models": []object{s.ollamaModel()}})
	})
	routes.HandleFunc("GET /api/version", func(w http.ResponseWriter, _ *http.Request) {
		write(w, http.StatusOK, object{"version": "0.40.4"})
	})
	routes.HandleFunc("POST /api/show", func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Model string }
		s.read(r, &request)
		if ollamaHas(w, request.Model) {
			write(w, http.StatusOK, s.ollamaModel())
		}
	})
	routes.HandleFunc("POST "+ollamaChatPath, s.ollamaChat)
}

func (s *Server) ollamaModel() object {
	var traits Traits
	s.locked(func() { traits = s.traits })
	capabilities := []string{"completion"}
	if traits.Vision {
		capabilities = append(capabilities, "vision")
	}
	if traits.Thinking {
		capabilities = append(capabilities, "thinking")
	}
	return object{
		"name": Name, "model": Name, "capabilities": capabilities, "remote_host": traits.RemoteHost,
		"model_info": object{"general.architecture": "llama", "llama.context_length": cmp.Or(traits.Window, 32768)},
	}
}

func ollamaHas(w http.ResponseWriter, model string) bool {
	if strings.TrimSuffix(model, ":latest") != Name {
		write(w, http.StatusNotFound, object{"error": "model '" + model + "' not found"})
		return false
	}
	return true
}

func (s *Server) ollamaChat(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model    string
		Format   json.RawMessage
		Messages []struct {
			Role, Content string
			Images        []string
		}
	}
	s.read(r, &request)
	if !ollamaHas(w, request.Model) {
		return
	}
	prompt := Prompt{Schema: request.Format}
	for _, message := range request.Messages {
		prompt.add(message.Role, message.Content)
		prompt.Pictures += len(message.Images)
	}
	reply := s.reply(r, prompt)
	if reply.Status != 0 {
		write(w, reply.Status, object{"error": reply.Text})
		return
	}
	write(w, http.StatusOK, object{
		"model": Name, "done": true, "done_reason": reply.finishReason(),
		"message":           object{"role": "assistant", "content": reply.Text},
		"prompt_eval_count": tokens(prompt.System + prompt.User), "eval_count": tokens(reply.Text),
	})
}
