package agent

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/pkoukk/tiktoken-go"
	loader "github.com/pkoukk/tiktoken-go-loader"

	"errand/core/llm"
	mt "errand/internal/modeltest"
)

var o200k = sync.OnceValues(func() (*tiktoken.Tiktoken, error) {
	tiktoken.SetBpeLoader(loader.NewOfflineLoader())
	return tiktoken.GetEncoding("o200k_base")
})

func counted(t *testing.T, text string) int {
	t.Helper()
	encoding, err := o200k()
	if err != nil {
		t.Fatal(err)
	}
	return len(encoding.EncodeOrdinary(text))
}

func longForm() map[string]string {
	form := "<title>Account</title><h1>Open an account</h1><form method=post>"
	for _, name := range strings.Split("First name,Last name,Email,Phone,Company,Street,City,Postcode", ",") {
		form += "<p><label>" + name + " <input></label>"
	}
	return map[string]string{"/": form + `<p><label>Size <select><option>Small<option>Medium<option>Large</select></label><p><label><input type=checkbox> I accept the terms</label><p><button>Next</button></form>`}
}

func TestAStepIsShort(t *testing.T) {
	t.Parallel()
	for option, most := range map[string]int{"flash_mode=false": 3100, "flash_mode=true": 1500} {
		for _, provider := range []string{llm.Ollama, llm.OpenAI} {
			s, server := openShop(t, longForm()), mt.Start(t, mt.InOrder(
				func(p mt.Prompt) mt.Reply {
					return mt.Act(p.Input("First name", "Ada"), p.Input("City", "London"), p.Select("Size", "Large"))
				}, mt.Always(finish)))
			server.SetTraits(mt.Traits{Vision: true})
			config := ollamaAt(server)
			if config.Provider = provider; provider == llm.OpenAI {
				config.BaseURL = server.OpenAIURL()
			}
			model, err := llm.New(config)
			if err != nil {
				t.Fatal(err)
			}
			mustRun(t, s.agent(t, model, option))
			p := server.Prompts()[1]
			system, user, schema := counted(t, p.System), counted(t, p.User), counted(t, string(p.Schema))
			if t.Logf("%s, %s: %d + %d + %d tokens", provider, option, system, user, schema); system+user+schema > most {
				t.Errorf("that is more than %d", most)
			}
		}
	}
}

func TestALongRunStaysWithinASmallWindow(t *testing.T) {
	t.Parallel()
	const window, steps = 8192, 200
	model := says(func(p mt.Prompt) mt.Reply {
		if p.Call == steps-1 {
			return finish
		}
		return mt.Reply{Text: fmt.Sprintf(`{"memory": %q, "action": [{"input": {"index": %d, "text": "%s %d"}}]}`,
			strings.Repeat("Remember 4711. ", 60), p.Index("City"), strings.Repeat("Zürich ", 8), p.Call)}
	})
	model.info = llm.Info{Window: window}
	model.other = func(llm.Request) string {
		return fmt.Sprintf(`{"summary": %q, "verdict": true}`, strings.Repeat("Typed a city. ", 900))
	}
	mustRun(t, openShop(t, longForm()).agent(t, model, fmt.Sprint("max_steps=", steps), "trigger_char_count=8000"))
	for i, r := range append(model.steps, model.asides...) {
		if i%10 == 9 || i >= steps {
			if used := counted(t, whole(r)) + r.MaxTokens; used > window {
				t.Fatalf("request %d takes %d tokens", i, used)
			}
		}
		if size(r) > window {
			t.Fatalf("request %d is reckoned at %d tokens", i, size(r))
		}
	}
	wantIn(t, model.last().User, "OK: Open", "Summary of earlier steps", "198", "Remember 4711", `"Next"`)
}
