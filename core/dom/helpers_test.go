package dom_test

import (
	"testing"
	"time"

	"errand/core/actions"
	"errand/core/cdp"
	"errand/core/guard"
	"errand/core/script"
	"errand/internal/chrometest"
	"errand/internal/sitetest"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

const stagehand = `errand.testShow = (markup) => { document.body.innerHTML = markup; scrollTo(0, 0) };
errand.testNumber = (selector) => errand.frameFacts(document.querySelector(selector))?.id ?? 0;`

// open shows a site's first page in a new tab.
func open(t *testing.T, pages map[string]string) *actions.Env {
	t.Helper()
	env := sitetest.Open(t, 20*time.Second, guard.Options{})
	if err := env.Group().Listen(t.Context(), stagehand, nil); err != nil {
		t.Fatal(err)
	}
	step := script.Step{Action: script.Navigate, Params: map[string]any{"url": sitetest.New(t, pages).URL}}
	if _, err := env.Do(t.Context(), step); err != nil {
		t.Fatal(err)
	}
	return env
}

// show replaces the page's body, and returns the page script's number for the element marked data-truth, or 0.
func show(t *testing.T, doc *cdp.Document, markup string) (truth int) {
	t.Helper()
	if err := doc.Call(t.Context(), nil, "testShow", markup); err != nil {
		t.Fatal(err)
	}
	if err := doc.Call(t.Context(), &truth, "testNumber", "[data-truth]"); err != nil {
		t.Fatal(err)
	}
	return truth
}
