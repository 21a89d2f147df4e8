package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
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

func configFor(provider string, server *modeltest.Server) Config {
	if provider == OpenAI {
		return Config{Provider: OpenAI, Name: modeltest.Name, BaseURL: server.OpenAIURL(), APIKey: testKey}
	}
	return Config{Provider: Ollama, Name: modeltest.Name, BaseURL: server.URL}
}

func eachProvider(t *testing.T, test func(t *testing.T, provider string)) {
	for _, provider := range []string{Ollama, OpenAI} {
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
		if p := server.Prompts()[0]; p.System != question.System || p.User != question.User || !strings.Contains(string(p.Schema), `"a"`) {
			t.Errorf("the server got %+v", p)
		}
	})
}

func TestFailedReplies(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		for _, c := range []struct {
			reply modeltest.Reply
			code  string
		}{
			{modeltest.Reply{Status: 401, Text: "bad key " + testKey}, CodeKey},
			{modeltest.Reply{Status: 429, Text: "slow down"}, CodeBusy},
			{modeltest.Reply{Status: 500, Text: "out of \x1b[31mmemory"}, CodeFailed},
			{modeltest.Reply{Status: 400, Text: "the input length exceeds the context length"}, CodeTooLong},
			{modeltest.Reply{Text: `{"a":`, CutOff: true}, CodeCutOff},
			{modeltest.Reply{Text: "Certainly!"}, CodeBadReply},
			{modeltest.Reply{}, CodeBadReply},
		} {
			_, err := ask(t.Context(), configFor(provider, modeltest.Start(t, modeltest.Always(c.reply))))
			wantProblem(t, err, c.code)
		}
	})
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

func TestOllamaRequest(t *testing.T) {
	for _, c := range []struct {
		traits   modeltest.Traits
		want     Info
		pictures int
	}{
		{modeltest.Traits{Window: 4096}, Info{Window: 4096}, 0},
		{modeltest.Traits{Window: 262144, Vision: true, Thinking: true}, Info{Window: ollamaWindow, Vision: true}, 1},
		{modeltest.Traits{RemoteHost: "https://models.example:443"}, Info{Window: ollamaWindow, Remote: "models.example"}, 0},
	} {
		server := modeltest.Start(t, modeltest.Always(fine))
		server.SetTraits(c.traits)
		t.Setenv("OLLAMA_HOST", strings.TrimPrefix(server.URL, "http://"))
		model, err := New(Config{Provider: Ollama, Name: modeltest.Name, APIKey: testKey})
		if err != nil {
			t.Fatal(err)
		}
		c.want.Provider, c.want.Name = Ollama, modeltest.Name
		if info, err := model.Describe(t.Context()); err != nil || info.Window != c.want.Window || info.Vision != c.want.Vision || info.Remote != c.want.Remote {
			t.Errorf("Describe = %+v, %v; want %+v", info, err, c.want)
		}
		if _, err := model.Ask(t.Context(), question); err != nil {
			t.Fatal(err)
		}
		chat := server.Requests()[1]
		for _, want := range []string{`"truncate":false`, `"shift":false`, `"think":false`, `"num_predict":64`, fmt.Sprintf(`"num_ctx":%d`, c.want.Window)} {
			if !strings.Contains(string(chat.Body), want) {
				t.Errorf("no %s in %s", want, chat.Body)
			}
		}
		if got := server.Prompts()[0].Pictures; got != c.pictures || chat.Header.Get("Authorization") != "" {
			t.Errorf("%d pictures, headers %v", got, chat.Header)
		}
	}
}

func TestKeyGoesOnlyToItsOwnAddress(t *testing.T) {
	const here, elsewhere = "SERVER", "http://127.0.0.2:1/v1"
	for name, c := range map[string]struct{ address, key, envAddress, envKey, want string }{
		"settings":                         {address: here, key: "saved", envKey: "env", want: "Bearer saved"},
		"environment":                      {envAddress: here, envKey: "env", want: "Bearer env"},
		"same address in both":             {address: here, envAddress: here, envKey: "env", want: "Bearer env"},
		"OpenAI's key in the environment":  {address: here, envKey: "env"},
		"another's key in the environment": {address: here, envAddress: elsewhere, envKey: "env"},
		"OpenAI's key in settings":         {key: "saved", envAddress: here},
	} {
		t.Run(name, func(t *testing.T) {
			server := modeltest.Start(t, modeltest.Always(fine))
			t.Setenv("OPENAI_BASE_URL", strings.Replace(c.envAddress, here, server.OpenAIURL(), 1))
			t.Setenv("OPENAI_API_KEY", c.envKey)
			t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Private: 1")
			config := Config{Provider: OpenAI, Name: modeltest.Name, BaseURL: strings.Replace(c.address, here, server.OpenAIURL(), 1), APIKey: c.key}
			if _, err := ask(t.Context(), config); err != nil {
				t.Fatal(err)
			}
			if header := server.Requests()[0].Header; header.Get("Authorization") != c.want || header.Get("X-Private") != "" {
				t.Errorf("the server got %v", header)
			}
		})
	}
}

func TestKeyProblems(t *testing.T) {
	t.Setenv("OPENAI_BASE_URL", "")
	t.Setenv("OPENAI_API_KEY", "")
	_, err := New(Config{Provider: OpenAI, Name: "any"})
	wantProblem(t, err, CodeKey)

	server := modeltest.Start(t, modeltest.Always(modeltest.Reply{Status: 403, Text: "no access for " + testKey}))
	config := configFor(OpenAI, server)
	_, err = ask(t.Context(), config)
	wantProblem(t, err, CodeFailed)
	server.RequireKey("another")
	for _, config.APIKey = range []string{testKey, "", testKey + "\nx"} {
		wantProblem(t, Check(t.Context(), config), CodeKey)
	}

	terse := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error":"Unauthorized"}`, http.StatusUnauthorized)
	}))
	defer terse.Close()
	_, err = ask(t.Context(), Config{Provider: OpenAI, Name: "any", BaseURL: terse.URL})
	wantProblem(t, err, CodeKey)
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

func TestStrict(t *testing.T) {
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(`{"type":"object","required":["a"],"$defs":{"n":{"type":"integer","enum":[1]}},"properties":{
		"a":{"type":"string","maxLength":9,"default":"x"},"b":{"type":"boolean"},"c":{"$ref":"#/$defs/n"},
		"d":{"type":"array","items":{"anyOf":[{"type":"object","additionalProperties":false}]}}}}`), &schema); err != nil {
		t.Fatal(err)
	}
	canonical := func(value any) string {
		data, err := json.Marshal(value)
		var generic any
		if err = errors.Join(err, json.Unmarshal(data, &generic)); err != nil {
			t.Fatal(err)
		}
		return fmt.Sprint(generic)
	}
	before := canonical(&schema)
	want := json.RawMessage(`{"type":"object","additionalProperties":false,"required":["a","b","c","d"],"$defs":{"n":{"type":"integer","enum":[1]}},"properties":{
		"a":{"type":"string"},"b":{"type":["boolean","null"]},"c":{"anyOf":[{"$ref":"#/$defs/n"},{"type":"null"}]},
		"d":{"type":["array","null"],"items":{"anyOf":[{"type":"object","properties":{},"required":[],"additionalProperties":false}]}}}}`)
	written, err := strictJSON(&schema)
	if err != nil {
		t.Fatal(err)
	}
	if got := canonical(written); got != canonical(want) {
		t.Errorf("got  %s\nwant %s", got, canonical(want))
	}
	if canonical(&schema) != before {
		t.Error("the caller's schema was changed")
	}
}
