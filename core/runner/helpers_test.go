package runner

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"errand/core/replay"
	"errand/core/script"
	"errand/internal/chrometest"
	"errand/internal/modeltest"
)

const (
	scriptedModel = "ollama:" + modeltest.Name
	// patience is only there to end a test that hangs.
	patience = 2 * time.Minute
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%+v", ProblemOf(err))
	}
}

func open(t *testing.T, config Config) *Runner {
	t.Helper()
	t.Setenv("ERRAND_CHROME", chrometest.Path(t))
	config.Headless = true
	if config.DataDir == "" {
		config.DataDir = t.TempDir()
	}
	r, err := Open(config)
	check(t, err)
	t.Cleanup(func() { check(t, r.Close()) })
	return r
}

// finish returns a function that waits for the run that a Start method returned.
func finish(t *testing.T, r *Runner, status string) func(Run, error) Run {
	return func(run Run, err error) Run {
		t.Helper()
		check(t, err)
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		run, err = r.Wait(ctx, run.ID)
		check(t, err)
		if run.Status != status {
			t.Fatalf("the run is %s, not %s: %+v\n%+v", run.Status, status, run.Problem, run.Steps)
		}
		return run
	}
}

// until reads a run after each event, as the window does, until it is as wanted.
func until(t *testing.T, r *Runner, id int64, wanted func(Run) bool) Run {
	t.Helper()
	news := make(chan struct{}, 1)
	defer r.Subscribe(func(Event) {
		select {
		case news <- struct{}{}:
		default:
		}
	})()
	for timeout := time.After(patience); ; {
		run, err := r.Run(id)
		check(t, err)
		if wanted(run) {
			return run
		}
		select {
		case <-news:
		case <-timeout:
			t.Fatalf("the run stayed %+v", run)
		}
	}
}

// site serves one page, and keeps the forms that are posted to it.
type site struct {
	*httptest.Server
	mu    sync.Mutex
	posts []string
}

func startSite(t *testing.T, page string) *site {
	s := &site{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.Method != http.MethodPost {
			fmt.Fprint(w, "<!doctype html>", page)
			return
		}
		_ = r.ParseMultipartForm(1 << 20) // a plain form is parsed too
		got := r.URL.Path + " " + r.PostForm.Encode()
		if _, file, err := r.FormFile("file"); err == nil {
			got += file.Filename
		}
		if _, err := r.Cookie("seen"); err == nil {
			got += "again"
		}
		http.SetCookie(w, &http.Cookie{Name: "seen", Value: "1", MaxAge: 3600})
		s.mu.Lock()
		defer s.mu.Unlock()
		s.posts = append(s.posts, strings.TrimSpace(got))
		fmt.Fprint(w, "<h1>Received</h1>")
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *site) expect(t *testing.T, posts ...string) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(s.posts, posts) {
		t.Errorf("the site received %q, want %q", s.posts, posts)
	}
}

// clicks opens the site and clicks these buttons.
func (s *site) clicks(t *testing.T, buttons ...string) *script.Automation {
	t.Helper()
	steps := []string{fmt.Sprintf(`{"navigate": {"url": %q}}`, s.URL)}
	for _, name := range buttons {
		steps = append(steps, fmt.Sprintf(`{"click": {"target": {"kind": "button", "name": %q}}}`, name))
	}
	return parse(t, "["+strings.Join(steps, ",")+"]")
}

func parse(t *testing.T, file string) *script.Automation {
	t.Helper()
	automation, err := replay.Load(strings.NewReader(file), "test")
	check(t, err)
	return automation
}

// answerAll gives every question the same answer, until stop is called.
func answerAll(r *Runner, answer Answer) (stop func()) {
	var answering sync.WaitGroup
	cancel := r.Subscribe(func(e Event) {
		if e.Run != nil && e.Run.Question != nil {
			answering.Go(func() { _ = r.Answer(e.Run.ID, e.Run.Question.ID, answer) })
		}
	})
	return func() { cancel(); answering.Wait() }
}

func expectNowhere(t *testing.T, dir, text string) {
	t.Helper()
	check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(text)) {
				t.Errorf("%s holds %q", path, text)
			}
		}
		return nil
	}))
}
