package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/core/problem"
	"errand/internal/modeltest"
)

const testKey = "sk-marker-7731"

var question = Request{
	System: "Be brief.", User: "Hello", MaxTokens: 64, Pictures: [][]byte{modeltest.PNG(4, 3)},
	Schema: &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{"a": {Type: "integer"}}},
}

var fine = modeltest.Reply{Text: `{"a":1}`}

// TestMain keeps the tests from the keys, addresses and Ollama of whoever runs them.
func TestMain(m *testing.M) {
	for _, s := range services {
		for _, variable := range append([]string{s.addressVariable}, s.keyVariables...) {
			os.Unsetenv(variable)
		}
	}
	firstBackoff, ollamaPlaces = time.Millisecond, func() []string { return nil }
	os.Exit(m.Run())
}

var hosted = []string{OpenAI, Anthropic, Gemini}

func configFor(provider string, server *modeltest.Server) Config {
	addresses := map[string]string{Ollama: server.URL, OpenAI: server.OpenAIURL(), Anthropic: server.AnthropicURL(), Gemini: server.GeminiURL()}
	return Config{Provider: provider, Name: modeltest.Name, BaseURL: addresses[provider], APIKey: testKey}
}

// start returns a model of this name, and the server behind it.
func start(t *testing.T, provider, name string, answer func(modeltest.Prompt) modeltest.Reply) (Model, *modeltest.Server) {
	t.Helper()
	server := modeltest.Start(t, answer)
	server.Install(name, modeltest.Traits{Vision: true})
	config := configFor(provider, server)
	config.Name = name
	model, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return model, server
}

func mustAsk(t *testing.T, model Model, request Request) Reply {
	t.Helper()
	reply, err := model.Ask(t.Context(), request)
	if err != nil {
		t.Fatalf("%v (%v)", err, errors.Unwrap(err))
	}
	return reply
}

func lastBody(server *modeltest.Server) string {
	requests := server.Requests()
	return string(requests[len(requests)-1].Body)
}

func eachProvider(t *testing.T, test func(t *testing.T, provider string)) {
	for _, provider := range []string{Ollama, OpenAI, Anthropic, Gemini} {
		t.Run(provider, func(t *testing.T) {
			t.Parallel()
			test(t, provider)
		})
	}
}

func ask(ctx context.Context, config Config) (Reply, error) {
	model, err := New(config)
	if err != nil {
		return Reply{}, err
	}
	return model.Ask(ctx, question)
}

// wantProblem also checks that the key is nowhere in the error's chain.
func wantProblem(t *testing.T, err error, code string) {
	t.Helper()
	if !problem.Is(err, code) || problem.From(err).Next == "" {
		t.Fatalf("got %v (%+v), want a Problem %s with a next step", err, errors.Unwrap(err), code)
	}
	for ; err != nil; err = errors.Unwrap(err) {
		if text := fmt.Sprintf("%v %#v", err, err); strings.Contains(text, testKey) || strings.Contains(err.Error(), "\x1b") {
			t.Fatalf("the error is not fit to show: %q", text)
		}
	}
}

func TestParseModel(t *testing.T) {
	if config, err := ParseModel("Ollama:qwen3:8b"); err != nil || config != (Config{Provider: Ollama, Name: "qwen3:8b"}) {
		t.Errorf("got %v, %v", config, err)
	}
	for _, spec := range []string{"", "qwen3:8b", "ollama", "openai: ", ":x"} {
		_, err := ParseModel(spec)
		wantProblem(t, err, problem.BadInput)
	}
}

func TestAskListAndCheck(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		server := modeltest.Start(t, modeltest.Always(fine))
		server.RequireKey(testKey)
		config := configFor(provider, server)
		if models, err := List(t.Context(), config); err != nil || len(models) != 1 || models[0].Name != modeltest.Name || models[0].Remote != "" {
			t.Errorf("List = %v, %v", models, err)
		}
		if err := Check(t.Context(), config); err != nil || server.Calls() != 0 {
			t.Errorf("Check = %v after %d calls", err, server.Calls())
		}
		reply, err := ask(t.Context(), config)
		if err != nil || string(reply.JSON) != fine.Text || reply.Usage.Input == 0 || reply.Usage.Output == 0 {
			t.Fatalf("Ask = %+v, %v", reply, err)
		}
		if p := server.Prompts()[0]; p.System != question.System || !strings.HasPrefix(p.User, question.User) || !strings.Contains(string(p.Schema), `"a"`) {
			t.Errorf("the server got %+v", p)
		}
	})
}

func TestFailedReplies(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		for _, c := range []struct {
			reply    modeltest.Reply
			code     string
			fallback bool
		}{
			{modeltest.Reply{Status: 401, Text: "bad key " + testKey}, CodeKey, true},
			{modeltest.Reply{Status: 402, Text: "pay up"}, CodeBusy, true},
			{modeltest.Reply{Status: 429, Text: "slow down"}, CodeBusy, true},
			{modeltest.Reply{Status: 500, Text: "out of \x1b[31mmemory"}, CodeFailed, true},
			{modeltest.Reply{Status: 502, Text: "<html>"}, CodeFailed, true},
			{modeltest.Reply{Status: 503}, CodeFailed, true},
			{modeltest.Reply{Status: 504}, CodeFailed, true},
			{modeltest.Reply{Status: 529, Text: "Overloaded"}, CodeBusy, true},
			{modeltest.Reply{Text: `{"a":1}`, CutOff: true}, CodeCutOff, true},
			{modeltest.Reply{Status: 400, Text: "no such field"}, CodeFailed, false},
			{modeltest.Reply{Status: 403, Text: "not in your country"}, CodeFailed, false},
			{modeltest.Reply{Status: 408, Text: "too slow"}, CodeFailed, false},
			{modeltest.Reply{Status: 501}, CodeFailed, false},
			{modeltest.Reply{Status: 400, Text: "the input length exceeds the context length"}, CodeTooLong, false},
			{modeltest.Reply{Text: "Certainly!"}, CodeBadReply, false},
			{modeltest.Reply{}, CodeBadReply, false},
		} {
			_, err := ask(t.Context(), configFor(provider, modeltest.Start(t, modeltest.Always(c.reply))))
			wantProblem(t, err, c.code)
			if WorthFallback(err) != c.fallback {
				t.Errorf("after %+v, WorthFallback is not %v", c.reply, c.fallback)
			}
		}
	})
}

func TestRefusalsAreClearAndStillCounted(t *testing.T) {
	for _, provider := range hosted {
		for _, words := range []string{"I will not use " + testKey, ""} {
			if provider == OpenAI && words == "" {
				continue
			}
			reply, err := ask(t.Context(), configFor(provider, modeltest.Start(t, modeltest.Always(modeltest.Reply{Declined: true, Text: words}))))
			wantProblem(t, err, CodeDeclined)
			if reply.Usage.Input == 0 || WorthFallback(err) {
				t.Errorf("%s: %+v, %v", provider, reply, err)
			}
		}
	}
}

func TestMissingModelAndServer(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		server := modeltest.Start(t, modeltest.Always(fine))
		config := configFor(provider, server)
		wantBoth := func(code string) {
			t.Helper()
			wantProblem(t, Check(t.Context(), config), code)
			_, err := ask(t.Context(), config)
			wantProblem(t, err, code)
			if WorthFallback(err) {
				t.Errorf("%v is worth a fallback", err)
			}
		}
		config.Name = "absent"
		wantBoth(CodeNoModel)
		server.SwitchOff()
		wantBoth(CodeUnreachable)
		for _, site := range []http.HandlerFunc{http.NotFound, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>Welcome")) }} {
			other := httptest.NewServer(site)
			config.BaseURL = other.URL
			wantBoth(CodeUnreachable)
			other.Close()
		}
		config.BaseURL = testKey
		wantBoth(problem.BadInput)
		config.Name = ""
		wantBoth(CodeNoModel)
	})
}

func TestSilentServer(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		ctx, stop := context.WithCancel(t.Context())
		server := modeltest.Start(t, func(modeltest.Prompt) modeltest.Reply {
			stop()
			return modeltest.Reply{Hang: true}
		})
		if _, err := ask(ctx, configFor(provider, server)); !errors.Is(err, context.Canceled) {
			t.Errorf("Ask = %v", err)
		}

		// A lookup ends by this same cause when its own, longer, limit passes.
		ctx, cancel := context.WithTimeoutCause(t.Context(), 20*time.Millisecond, errSilent)
		defer cancel()
		silent := httptest.NewUnstartedServer(nil)
		defer silent.Close()
		wantProblem(t, Check(ctx, Config{Provider: provider, Name: "any", BaseURL: "http://" + silent.Listener.Addr().String()}), CodeUnreachable)
	})
}

func TestCompatibleServerWithoutPicturesOrSchemas(t *testing.T) {
	server := modeltest.Start(t, func(p modeltest.Prompt) modeltest.Reply {
		switch {
		case p.Pictures > 0:
			return modeltest.Reply{Status: 400, Text: "image input is not supported"}
		case p.Schema != nil:
			return modeltest.Reply{Status: 400, Text: "this response_format type is unavailable"}
		}
		return fine
	})
	model, err := New(configFor(OpenAI, server))
	if err != nil {
		t.Fatal(err)
	}
	for _, calls := range []int{3, 4} {
		if _, err := model.Ask(t.Context(), question); err != nil || server.Calls() != calls {
			t.Fatalf("%v after %d calls, want %d", err, server.Calls(), calls)
		}
	}
}

var wrapped = map[string]string{
	` {"a":1} `:                                  `{"a":1}`,
	"```json\n{\"a\":1}\n```":                    `{"a":1}`,
	`Here it is: {"a":1} Anything else?`:         `{"a":1}`,
	`<think>maybe {"a":0}</think>{"a":1}`:        `{"a":1}`,
	"maybe {\"a\":0}</think>\n```\n{\"a\":1}```": `{"a":1}`,
	`{"a":"</think>{}"}`:                         `{"a":"</think>{}"}`,
	`<think>maybe {"a":0}`:                       "",
	`{"a":[{"b":1},`:                             "",
}

func TestFindObject(t *testing.T) {
	for text, want := range wrapped {
		if got := findObject(text); string(got) != want {
			t.Errorf("findObject(%q) = %s, want %s", text, got, want)
		}
	}
}

func FuzzFindObject(f *testing.F) {
	for text := range wrapped {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := findObject(text); got != nil && (!json.Valid(got) || got[0] != '{' || !strings.Contains(text, string(got))) {
			t.Errorf("findObject(%q) = %s", text, got)
		}
	})
}
