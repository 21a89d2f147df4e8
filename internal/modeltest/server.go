// Package modeltest is a scripted model on loopback for tests. It speaks the APIs of Ollama, OpenAI, Anthropic
// and Gemini, so the real clients run against it. A request that breaks an API's documented rules fails the test.
//
//	model := modeltest.Start(t, func(p modeltest.Prompt) modeltest.Reply {
//		if p.Shows("Thank you") {
//			return modeltest.Done("Ordered.")
//		}
//		return modeltest.Act(p.Input("First name", "Ada"), p.Click("Order"))
//	})
//
// Point Errand at it with OLLAMA_HOST=model.URL and the model "ollama:"+modeltest.Name, or with
// OPENAI_BASE_URL=model.OpenAIURL() and "openai:"+modeltest.Name, and likewise for the other two.
package modeltest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Name is the model that the server always has.
const Name = "scripted"

// Traits are what the server says of its model through Ollama's API.
type Traits struct {
	Window     int // 32,768 when 0
	Vision     bool
	Thinking   bool
	RemoteHost string
	// Embedding makes it a model that only makes embeddings.
	Embedding bool
	// Efforts are the levels of thinking of a model that cannot do without it.
	Efforts []string
}

// Request is an HTTP request that the server received.
type Request struct {
	Path   string
	Header http.Header
	Body   []byte
}

// Server is a running scripted model. It is safe for concurrent use, and closes with its test.
type Server struct {
	// URL is the address of the Ollama API.
	URL string

	t       testing.TB
	answer  func(Prompt) Reply
	closing chan struct{}

	mu       sync.Mutex
	key      string
	off      bool
	models   map[string]Traits
	library  map[string]Download
	cache    map[string]bool
	requests []Request
	prompts  []Prompt

	judge      func(Prompt) Reply
	judgements []Prompt
}

// Start runs a server that replies with answer, which is called on the server's goroutines.
func Start(t testing.TB, answer func(Prompt) Reply) *Server {
	t.Helper()
	s := &Server{t: t, answer: answer, judge: Always(Verdict(true, "")), closing: make(chan struct{})}
	s.models, s.cache = map[string]Traits{Name: {}}, map[string]bool{}
	routes := http.NewServeMux()
	s.routeOllama(routes)
	s.routeOpenAI(routes)
	s.routeAnthropic(routes)
	s.routeGemini(routes)
	server := httptest.NewServer(s.record(routes))
	s.URL = server.URL
	t.Cleanup(func() {
		close(s.closing)
		server.Close()
	})
	return s
}

// OpenAIURL is the address of the OpenAI-compatible API.
func (s *Server) OpenAIURL() string { return s.URL + "/v1" }

// AnthropicURL is the address of the Anthropic API.
func (s *Server) AnthropicURL() string { return s.URL + anthropicRoot }

// GeminiURL is the address of the Gemini API.
func (s *Server) GeminiURL() string { return s.URL + geminiRoot }

// RequireKey makes every API but Ollama's refuse every other key.
func (s *Server) RequireKey(key string) { s.locked(func() { s.key = key }) }

// SetTraits changes what the server says of its model.
func (s *Server) SetTraits(traits Traits) { s.Install(Name, traits) }

// Install adds a model, which follows the same script.
func (s *Server) Install(name string, traits Traits) { s.locked(func() { s.models[name] = traits }) }

// Offer adds a model. One with a real model's name is held to that model's rules.
func (s *Server) Offer(name string) { s.Install(name, Traits{}) }

func (s *Server) has(name string) (traits Traits, found bool) {
	s.locked(func() { traits, found = s.models[name] })
	return traits, found
}

func (s *Server) names() (names []string) {
	s.locked(func() { names = slices.Sorted(maps.Keys(s.models)) })
	return names
}

func (s *Server) accepts(given string) (accepted bool) {
	s.locked(func() { accepted = s.key == "" || given == s.key })
	return accepted
}

// SwitchOff makes the server drop every connection. It still records the requests.
func (s *Server) SwitchOff() { s.locked(func() { s.off = true }) }

// SwitchOn undoes SwitchOff.
func (s *Server) SwitchOn() { s.locked(func() { s.off = false }) }

// Calls counts the requests for a reply, those that were refused or dropped included, but not the judge's.
func (s *Server) Calls() int {
	calls := 0
	for _, request := range s.Requests() {
		if slices.Contains([]string{ollamaChatPath, openAIChatPath, anthropicChatPath}, request.Path) || strings.HasSuffix(request.Path, geminiChatMethod) {
			calls++
		}
	}
	return calls - len(s.Judgements())
}

// Requests returns every request so far, of any kind.
func (s *Server) Requests() (requests []Request) {
	s.locked(func() { requests = slices.Clone(s.requests) })
	return requests
}

// Prompts returns the prompts that reached the script.
func (s *Server) Prompts() (prompts []Prompt) {
	s.locked(func() { prompts = slices.Clone(s.prompts) })
	return prompts
}

func (s *Server) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *Server) record(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		var off bool
		s.locked(func() {
			s.requests = append(s.requests, Request{Path: r.URL.Path, Header: r.Header.Clone(), Body: body})
			off = s.off
		})
		if off || err != nil {
			panic(http.ErrAbortHandler)
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		next.ServeHTTP(w, r)
	})
}

// reply runs the script on a prompt.
func (s *Server) reply(r *http.Request, prompt Prompt) Reply {
	answer, log := s.answer, &s.prompts
	s.locked(func() {
		if prompt.forJudge() {
			answer, log = s.judge, &s.judgements
		}
		prompt.t, prompt.Call = s.t, len(*log)
		*log = append(*log, prompt)
	})
	reply := answer(prompt)
	if reply.Hang {
		select {
		case <-r.Context().Done():
		case <-s.closing:
		}
		panic(http.ErrAbortHandler)
	}
	return reply
}

// read decodes a request's body into each of the values.
func (s *Server) read(r *http.Request, into ...any) {
	body, err := io.ReadAll(r.Body)
	for _, value := range into {
		err = cmp.Or(err, json.Unmarshal(body, value))
	}
	if err != nil {
		s.t.Errorf("modeltest: bad request to %s: %v", r.URL.Path, err)
		panic(http.ErrAbortHandler)
	}
}

type object = map[string]any

func write(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // A client that has gone is the test's business.
}
