package cli

import (
	"syscall"
	"testing"

	"errand/core/runner"
	"errand/internal/modeltest"
)

func TestModelsAreListedPulledAndTried(t *testing.T) {
	setUp(t)
	server := modeltest.Start(t, modeltest.Always(modeltest.Done("Ordered.")))
	t.Setenv("OLLAMA_HOST", server.URL)
	server.Install("finder", modeltest.Traits{Embedding: true})
	server.Install("far", modeltest.Traits{RemoteHost: "https://models.example"})
	hold := make(chan struct{})
	server.SetLibrary(map[string]modeltest.Download{"new:4b": {Files: []int64{4e9}, Hold: hold}})
	expectText(t, &start(t, "models").exits(0).stdout, "is running", "2.5 GB", "this computer", "models.example", "Unusable", "WORTH TRYING")

	pull := start(t, "models", "pull", "new:4b")
	pull.stderr.await(t, "of 4.0 GB")
	expectText(t, &pull.signal(syscall.SIGINT).exits(1).stderr, "You stopped the download")
	close(hold)
	expectText(t, &start(t, "models", "pull", "ollama:new:4b").exits(0).stdout, "errand models try new:4b")
	expectText(t, &start(t, "models", "pull", "absent").exits(2).stderr, "has no model called")
	expectText(t, &start(t, "models", "pull", "openai:any").exits(2).stderr, "Only Ollama's")

	tried := decode[struct{ Trial runner.Trial }](start(t, "models", "try", "new:4b", "--json").exits(1))
	if tried.Trial.Verdict != runner.TrialNoOrder || tried.Trial.Replies != 1 {
		t.Errorf("the trial is %+v", tried.Trial)
	}
	expectText(t, &start(t, "models", "list").exits(0).stdout, "trial: no order")

	server.Offer("claude-haiku-4-5")
	t.Setenv("ANTHROPIC_API_KEY", "test-key")
	t.Setenv("ANTHROPIC_BASE_URL", server.AnthropicURL())
	expectText(t, &start(t, "models", "list", "anthropic").exits(0).stdout, "$1 in, $5 out")

	server.SwitchOff()
	if local := decode[runner.LocalModels](start(t, "models", "--json").exits(1)); local.State == "running" || local.Problem.Next == "" {
		t.Errorf("with Ollama off, it says %+v", local)
	}
}
