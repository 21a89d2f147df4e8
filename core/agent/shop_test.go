package agent

import (
	"context"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"errand/core/actions"
	"errand/core/guard"
	"errand/core/llm"
	"errand/internal/chrometest"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

const orderPage = `<title>Parts shop</title><h1>Order a part</h1>
<form method="post" action="/order">
<p><label>Your name <input name="name" required></label>
<p><label>Part <select name="part"><option>Bolt<option>Gear<option>Spring</select></label>
<p><button>Place order</button></form>`

// shop is a small site, and a browser in which a test runs the agent on it.
type shop struct {
	url     string
	env     *actions.Env
	options Options
	// steps holds each step's outcome.
	steps []StepReport

	mu     sync.Mutex
	orders []string
}

// openShop serves the order form at /, and each of pages at its path.
func openShop(t *testing.T, pages map[string]string) *shop {
	t.Helper()
	s := &shop{options: DefaultOptions()}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, ok := pages[r.URL.Path]
		if r.Method == http.MethodPost {
			s.mu.Lock()
			s.orders = append(s.orders, r.FormValue("name")+"/"+r.FormValue("part"))
			s.mu.Unlock()
			page = "<title>Ordered</title><h1>Thank you, " + html.EscapeString(r.FormValue("name")) + "</h1>Your order number is 4711."
		} else if !ok {
			page = orderPage
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = fmt.Fprint(w, "<!doctype html>", page)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL

	env, err := actions.Open(t.Context(), chrometest.Browser(t), actions.Options{Guard: guard.New(guard.Options{ApproveAll: true}), DownloadDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { env.Close(false) })
	s.env = env
	return s
}

func (s *shop) received() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.orders)
}

func (s *shop) run(ctx context.Context, t *testing.T, config llm.Config, task string) (Result, error) {
	t.Helper()
	model, err := llm.New(config)
	if err != nil {
		t.Fatal(err)
	}
	options := s.options
	options.Workspace = t.TempDir()
	options.OnStep = func(step StepReport) {
		if s.options.OnStep != nil {
			s.options.OnStep(step)
		}
		if step.Index != len(s.steps) {
			t.Errorf("step %d was reported as %d: %+v", len(s.steps), step.Index, step)
		}
		if step.Status != "running" {
			s.steps = append(s.steps, step)
		}
	}
	return Run(ctx, s.env, model, task, options)
}
