package llm

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"errand/core/problem"
	"errand/internal/modeltest"
)

func TestOllamaRequest(t *testing.T) {
	for _, c := range []struct {
		name   string
		traits modeltest.Traits
		want   Info
	}{
		{"small", modeltest.Traits{Window: 4096}, Info{Window: 4096}},
		{"large", modeltest.Traits{Window: 262144, Vision: true, Thinking: true}, Info{Window: ollamaWindow, Vision: true, Thinking: true}},
		{"renamed", modeltest.Traits{RemoteHost: "https://models.example:443"}, Info{Window: ollamaWindow, Remote: "models.example"}},
		{"huge:120b-cloud", modeltest.Traits{}, Info{Window: ollamaWindow, Remote: "ollama.com"}},
	} {
		server := modeltest.Start(t, modeltest.Always(fine))
		server.Install(c.name, c.traits)
		t.Setenv("OLLAMA_HOST", strings.TrimPrefix(server.URL, "http://"))
		model, err := New(Config{Provider: Ollama, Name: c.name, APIKey: testKey})
		if err != nil {
			t.Fatal(err)
		}
		info, err := model.Describe(t.Context())
		remote, free := c.want.Remote != "", info.Price != nil && *info.Price == Price{}
		c.want.Provider, c.want.Name, c.want.Price = Ollama, c.name, info.Price
		if err != nil || info != c.want || free == remote {
			t.Errorf("Describe = %+v, %v; want %+v", info, err, c.want)
		}
		mustAsk(t, model, question)
		chat, p := server.Requests()[1], server.Prompts()[0]
		for _, want := range []string{`"think":false`, `"num_predict":64`, fmt.Sprintf(`"num_ctx":%d`, c.want.Window)} {
			if !strings.Contains(string(chat.Body), want) {
				t.Errorf("no %s in %s", want, chat.Body)
			}
		}
		if (p.Pictures == 1) != c.want.Vision || strings.Contains(p.User, `"integer"`) != remote || chat.Header.Get("Authorization") != "" {
			t.Errorf("%s got %+v with %v", c.name, p, chat.Header)
		}
		_, err = model.Ask(t.Context(), Request{User: strings.Repeat("gear ", c.want.Window)})
		wantProblem(t, err, CodeTooLong)
	}
}

func TestAModelThatMustThinkGetsTheRestOfTheWindow(t *testing.T) {
	model, server := start(t, Ollama, modeltest.Name, modeltest.Always(fine))
	server.SetTraits(modeltest.Traits{Thinking: true, Efforts: []string{"low", "high"}})
	mustAsk(t, model, question)
	if body := lastBody(server); strings.Contains(body, "num_predict") || !strings.Contains(body, `"think":"low"`) {
		t.Errorf("the server got %s", body)
	}

	// An older Ollama does not say that a model must.
	model, server = start(t, Ollama, modeltest.Name, modeltest.InOrder(
		modeltest.Always(modeltest.Reply{Thinking: strings.Repeat("Hmm ", 64), CutOff: true}), modeltest.Always(fine)))
	if reply := mustAsk(t, model, question); strings.Contains(lastBody(server), "num_predict") || reply.Usage.Output < 64 {
		t.Errorf("%+v after %s", reply, lastBody(server))
	}
}

func TestAnEmbeddingModelIsListedAsUnusable(t *testing.T) {
	server := modeltest.Start(t, nil)
	server.Install("finder", modeltest.Traits{Embedding: true, Window: 512})
	config := configFor(Ollama, server)
	all, err := Installed(t.Context(), config)
	if err != nil || len(all) != 2 || all[0].Unusable == "" || all[0].Window != 512 || all[1].Unusable != "" || all[1].Size != modeltest.Size {
		t.Errorf("Installed = %+v, %v", all, err)
	}
	for _, provider := range []string{Ollama, Gemini} {
		if usable, err := List(t.Context(), configFor(provider, server)); err != nil || len(usable) != 1 {
			t.Errorf("List = %+v, %v", usable, err)
		}
	}
	config.Name = "finder"
	wantProblem(t, Check(t.Context(), config), CodeNoModel)
}

func TestFindOllama(t *testing.T) {
	folder, server := t.TempDir(), modeltest.Start(t, nil)
	t.Setenv("PATH", folder)
	want := func(address, state, advice string) {
		t.Helper()
		got, version, err := FindOllama(t.Context(), Config{BaseURL: address})
		if got != state || (version != "") != (err == nil) || (advice != "" && !strings.Contains(problem.From(err).Error(), advice)) {
			t.Errorf("got %s, %q, %v; want %s", got, version, err, state)
		}
	}
	want(server.URL, OllamaRunning, "")
	server.SwitchOff()
	want(server.URL, OllamaNotInstalled, "ollama.com/download")
	for _, name := range []string{"ollama", "ollama.exe"} {
		if err := os.WriteFile(filepath.Join(folder, name), nil, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	want(server.URL, OllamaStopped, "it is installed")
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	want(other.URL, OllamaUnreachable, "Check the address")
}

func TestPull(t *testing.T) {
	server := modeltest.Start(t, nil)
	files := []int64{1000, 200}
	server.SetLibrary(map[string]modeltest.Download{
		"good:4b": {Files: files},
		"full":    {Files: files, Error: "write /blobs/x: no space left on device"},
		"offline": {Files: files, Error: "max retries exceeded: dial tcp: lookup registry: no such host"},
		"broken":  {Files: files, BreakOff: true},
	})
	config := configFor(Ollama, server)
	config.Name = "good:4b"
	var seen []Progress
	if err := Pull(t.Context(), config, func(p Progress) { seen = append(seen, p) }); err != nil || Check(t.Context(), config) != nil {
		t.Fatal(err)
	}
	if seen[0].Stage != StagePreparing || !slices.Contains(seen, Progress{StageDownloading, 1100, 1200}) || seen[len(seen)-1] != (Progress{StageChecking, 1200, 1200}) {
		t.Errorf("the progress was %v", seen)
	}
	for name, code := range map[string]string{"full": CodeFailed, "offline": CodeUnreachable, "broken": CodeFailed, "absent": CodeNoModel, "two words": problem.BadInput, "": problem.BadInput} {
		config.Name = name
		wantProblem(t, Pull(t.Context(), config, func(Progress) {}), code)
	}
}
