package modeltest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

const (
	ollamaChatPath = "/api/chat"
	// Size is the bytes that Ollama says each model takes.
	Size = 2_500_000_000
)

func (s *Server) routeOllama(routes *http.ServeMux) {
	routes.HandleFunc("GET /api/version", func(w http.ResponseWriter, _ *http.Request) {
		write(w, http.StatusOK, object{"version": "0.40.4"})
	})
	routes.HandleFunc("GET /api/tags", func(w http.ResponseWriter, _ *http.Request) {
		var models []object
		for _, name := range s.names() {
			traits, _ := s.has(name)
			models = append(models, object{"name": name, "model": name, "size": Size, "remote_host": traits.RemoteHost})
		}
		write(w, http.StatusOK, object{"models": models})
	})
	routes.HandleFunc("POST /api/show", func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Model string }
		s.read(r, &request)
		if traits, found := s.ollamaHas(w, request.Model); found {
			write(w, http.StatusOK, traits.shown())
		}
	})
	routes.HandleFunc("POST /api/pull", s.ollamaPull)
	routes.HandleFunc("POST "+ollamaChatPath, s.ollamaChat)
}

func (t Traits) window() int { return cmp.Or(t.Window, 32768) }

func (t Traits) shown() object {
	var capabilities []string
	for name, has := range map[string]bool{"completion": !t.Embedding, "embedding": t.Embedding, "vision": t.Vision, "thinking": t.Thinking} {
		if has {
			capabilities = append(capabilities, name)
		}
	}
	about := object{
		"capabilities": capabilities, "remote_host": t.RemoteHost,
		"model_info": object{"general.architecture": "llama", "llama.context_length": t.window()},
	}
	if t.Efforts != nil {
		about["thinking"] = object{"values": t.Efforts, "default": t.Efforts[len(t.Efforts)-1]}
	}
	return about
}

func (s *Server) ollamaHas(w http.ResponseWriter, model string) (Traits, bool) {
	traits, found := s.has(strings.TrimSuffix(model, ":latest"))
	if !found {
		write(w, http.StatusNotFound, object{"error": "model '" + model + "' not found"})
	}
	return traits, found
}

func (s *Server) ollamaChat(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Model           string
		Format          json.RawMessage
		Think           any
		Truncate, Shift *bool
		Options         struct {
			Window int `json:"num_ctx"`
		}
		Messages []struct {
			Role, Content string
			Images        []string
		}
	}
	s.read(r, &request)
	traits, found := s.ollamaHas(w, request.Model)
	if !found {
		return
	}
	prompt, must := Prompt{Model: request.Model}, &rules{}
	if string(request.Format) != `"json"` {
		prompt.Schema = request.Format
		must.need(request.Format == nil || decode(request.Format) != nil, `format is neither "json" nor a schema`)
	}
	for _, message := range request.Messages {
		prompt.add(message.Role, message.Content)
		for _, picture := range message.Images {
			must.picture(&prompt, picture, "", 0)
		}
	}
	effort, isLevel := request.Think.(string)
	must.need(!traits.Embedding, "the model does not support chat")
	must.need(traits.Vision || prompt.Pictures == 0, "the model is missing data required for image input")
	must.need(traits.Thinking || request.Think == nil || request.Think == false, "the model does not support thinking")
	must.need(traits.Efforts == nil || request.Think == nil || (isLevel && slices.Contains(traits.Efforts, effort)), "the model cannot think at %v", request.Think)
	// Ollama takes these, but then cuts a long prompt without a word.
	must.need(request.Options.Window > 0 && request.Options.Window <= traits.window(), "num_ctx is %d", request.Options.Window)
	must.need(request.Truncate != nil && !*request.Truncate && request.Shift != nil && !*request.Shift, "truncate and shift are not off")

	input := tokens(prompt.System + prompt.User)
	reply, broken := s.enforce("Ollama", must)
	if !broken && input > request.Options.Window {
		reply = Reply{Status: http.StatusBadRequest, Text: "the input length exceeds the context length"}
	} else if !broken {
		reply = s.reply(r, prompt)
	}
	if reply.Status != 0 {
		reply.setWait(w)
		write(w, reply.Status, object{"error": reply.Text})
		return
	}
	write(w, http.StatusOK, object{
		"model": request.Model, "done": true, "done_reason": reply.ending("stop", "length", "stop"),
		"message":           object{"role": "assistant", "content": reply.Text, "thinking": reply.Thinking},
		"prompt_eval_count": input, "eval_count": tokens(reply.Thinking + reply.Text),
	})
}
