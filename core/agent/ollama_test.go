//go:build ollama

package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/core/llm"
	"errand/core/problem"
)

// realModel names the model in ERRAND_TEST_MODEL, on the Ollama server at OLLAMA_HOST.
func realModel(t *testing.T) llm.Config {
	t.Helper()
	config := llm.Config{Provider: llm.Ollama, Name: strings.TrimPrefix(os.Getenv("ERRAND_TEST_MODEL"), "ollama:")}
	if config.Name == "" {
		t.Fatal("Set ERRAND_TEST_MODEL to a model that Ollama has.")
	}
	return config
}

func TestOllamaClient(t *testing.T) {
	config := realModel(t)
	models, err := llm.List(t.Context(), config)
	if err != nil || !slices.ContainsFunc(models, func(m llm.Info) bool { return strings.HasPrefix(m.Name, config.Name) }) {
		t.Fatalf("List = %+v, %v", models, err)
	}
	if err := llm.Check(t.Context(), llm.Config{Provider: llm.Ollama, Name: "errand-no-such-model"}); !problem.Is(err, llm.CodeNoModel) {
		t.Errorf("a missing model gives %v", err)
	}

	schema := object()
	require(schema, "colour", &jsonschema.Schema{Type: "string", Enum: []any{"blue"}})
	request := llm.Request{System: "Answer in JSON.", User: "What colour is grass?", Schema: schema, MaxTokens: 50}
	compatible := llm.Config{Provider: llm.OpenAI, Name: config.Name, BaseURL: config.Address() + "/v1"}
	var model llm.Model
	for _, c := range []llm.Config{compatible, config} {
		if model, err = llm.New(c); err != nil {
			t.Fatal(err)
		}
		if reply, err := model.Ask(t.Context(), request); err != nil || !strings.Contains(string(reply.JSON), "blue") {
			t.Errorf("%v did not keep to the schema: %s, %v", c, reply.JSON, err)
		}
	}

	request.MaxTokens = 2
	if _, err := model.Ask(t.Context(), request); !problem.Is(err, llm.CodeCutOff) {
		t.Errorf("a reply with no room gives %v", err)
	}
	request.User = strings.Repeat("gear bolt ", 20000)
	if _, err := model.Ask(t.Context(), request); !problem.Is(err, llm.CodeTooLong) {
		t.Errorf("an oversized prompt gives %v", err)
	}
}

// watched logs a model's replies, and checks that each prompt took no more tokens than was reckoned.
type watched struct {
	llm.Model
	t *testing.T
}

func (w watched) Ask(ctx context.Context, request llm.Request) (llm.Reply, error) {
	began := time.Now()
	reply, err := w.Model.Ask(ctx, request)
	reckoned := size(request) - request.MaxTokens
	schema, _ := json.Marshal(request.Schema) // Ask has already reported a schema that cannot be written.
	w.t.Logf("%d tokens in (reckoned %d), schema of %d bytes, %d out, %.0f s: %s %v",
		reply.Usage.Input, reckoned, len(schema), reply.Usage.Output, time.Since(began).Seconds(), reply.JSON, err)
	if reply.Usage.Input > reckoned {
		w.t.Error("the prompt took more tokens than was reckoned")
	}
	return reply, err
}

// Whether the order is right depends on the model, and is only logged. What must hold for any model is that
// its replies are usable: well formed, and naming only actions and elements that exist.
func TestOllamaAgent(t *testing.T) {
	model, err := llm.New(realModel(t))
	if err != nil {
		t.Fatal(err)
	}
	s := openShop(t, nil)
	s.options.MaxSteps = 5
	if err := s.options.Set("flash_mode", cmp.Or(os.Getenv("ERRAND_TEST_FLASH"), "false")); err != nil {
		t.Fatal(err)
	}
	s.options.OnStep = func(step StepReport) {
		if step.Status != "running" {
			t.Logf("  %s: %s %v", step.Status, step.Label, step.Problem)
		}
		if step.Problem != nil && step.Problem.Code == llm.CodeBadReply {
			t.Errorf("an unusable reply: %v", step.Problem)
		}
	}
	task := "Order a Gear for Ada at " + s.url + " and tell me the order number."
	result, err := Run(t.Context(), s.env, watched{model, t}, task, s.options)
	t.Logf("result %+v, error %v; the site received %q", result, err, s.received())
	if (err != nil && !isAny(err, CodeStuck, CodeOutOfSteps)) || result.Usage.Output == 0 {
		t.Errorf("the run broke down: %v", err)
	}
}
