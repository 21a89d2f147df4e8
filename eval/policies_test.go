//go:build miniwob

package main

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"errand/core/llm"
	"errand/internal/chrometest"
	"errand/internal/modeltest"
)

var (
	pagesFlag    = flag.String("pages", "", "the html folder of the miniwob package")
	episodesFlag = flag.Int("episodes", 3, "episodes of each task")
	seedFlag     = flag.Int("seed", 1, "the seed of each task's first episode")
)

func TestMain(m *testing.M) { chrometest.Main(m) }

// policies are keyed by the names of the tasks that they play, with spaces between.
func policies() map[string]policy {
	all := map[string]policy{}
	for _, group := range []map[string]policy{clicking, forms, widgets, apps, drawings} {
		for tasks, play := range group {
			for task := range strings.FieldsSeq(tasks) {
				all[task] = play
			}
		}
	}
	return all
}

func TestPolicies(t *testing.T) {
	b := &bench{pages: pages(*pagesFlag), browser: chrometest.Browser(t), downloads: t.TempDir(), steps: 40}
	if _, err := b.pages.tasks("*"); err != nil {
		t.Fatal(err)
	}
	all := policies()
	for seed := *seedFlag; seed < *seedFlag+*episodesFlag; seed++ {
		for _, task := range slices.Sorted(maps.Keys(all)) {
			t.Run(fmt.Sprintf("%s/%d", task, seed), func(t *testing.T) {
				t.Parallel()
				answer, stop := scripted(all[task])
				defer stop()
				server := modeltest.Start(t, answer)
				model, err := llm.New(llm.Config{Provider: llm.Ollama, Name: modeltest.Name, BaseURL: server.URL})
				if err != nil {
					t.Fatal(err)
				}
				o, err := b.play(t.Context(), model, task, seed)
				if err != nil {
					t.Fatal(err)
				}
				if o.reward < cmp.Or(byDistance[task], 1) {
					t.Errorf("reward %.2f (%s). The last prompt:\n%s", o.reward, o.ending, last(server.Prompts()).User)
				}
			})
		}
	}
}

func TestTheScoreIsThePagesOwn(t *testing.T) {
	// It is right on click-test, where there is one button, wrong on click-test-2, and idle on enter-text.
	server := modeltest.Start(t, func(p modeltest.Prompt) modeltest.Reply {
		switch {
		case p.Shows("reward") || p.Shows("START"):
			t.Errorf("the model is shown the page's own scoring:\n%s", p.Page())
		case p.Has("TWO"):
			return modeltest.Act(p.Click("TWO"))
		case p.Has("Click Me!"):
			return modeltest.Act(p.Click("Click Me!"))
		case p.Has("Submit"):
			return modeltest.Act(modeltest.Do("scroll", map[string]any{}))
		}
		return modeltest.Done("All done.")
	})
	t.Setenv("OLLAMA_HOST", server.URL)
	var out, progress strings.Builder
	args := []string{"-pages", *pagesFlag, "-model", "ollama:" + modeltest.Name, "-tasks", "click-test,click-test-2,enter-text,click-link", "-episodes", "1", "-steps", "2"}
	if err := run(t.Context(), args, &out, &progress); err != nil {
		t.Fatal(err)
	}
	const want = `Task Solved Share Mean reward Mean steps
		click-test 1/1 100% 1.00 1.0
		click-test-2 0/1 0% -1.00 1.0
		enter-text 0/1 0% 0.00 2.0
		click-link 0/1 0% 0.00 1.0
		Total 1/4 25% 0.00 1.2`
	if !slices.Equal(strings.Fields(out.String()), strings.Fields(want)) {
		t.Errorf("got\n%s\n%s", &out, &progress)
	}
}
