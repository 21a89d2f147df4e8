// Package sitetest gives tests a small site whose pages can be changed, and a person to use it.
package sitetest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"errand/core/actions"
	"errand/core/guard"
	"errand/internal/chrometest"
)

// prelude gives every page tell(), which reports to the server, and shows the answer's error if it has one.
const prelude = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
<style>body{font:16px sans-serif} label{display:block;margin:6px 0} [hidden]{display:none!important}</style>
<script>
const $ = (selector) => document.querySelector(selector);
async function tell(what) {
  const answer = await fetch('/tell', {method: 'POST', body: what});
  const text = await answer.text();
  if (text) document.body.append(Object.assign(document.createElement('p'), {role: 'alert', textContent: text}));
  return answer.ok;
}
</script>`

// Site is a loopback server. Every POST that it accepts counts as something done.
type Site struct {
	// URL is the site's address, and Other the same server under another site's name.
	URL, Other string

	mu       sync.Mutex
	handlers map[string]http.HandlerFunc
	received []string
}

// New serves pages by path. In their markup, OTHER stands for the other site's address.
func New(t testing.TB, pages map[string]string) *Site {
	s := &Site{handlers: map[string]http.HandlerFunc{}}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL, s.Other = server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	s.Page("/done", "<h1>Thank you</h1>")
	for path, markup := range pages {
		s.Page(path, markup)
	}
	return s
}

// Write answers with a page.
func (s *Site) Write(w http.ResponseWriter, markup string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = fmt.Fprint(w, prelude, "<body>", strings.ReplaceAll(markup, "OTHER", s.Other))
}

// Page adds or replaces a page.
func (s *Site) Page(path, markup string) {
	s.Handle(path, func(w http.ResponseWriter, _ *http.Request) { s.Write(w, markup) })
}

// Handle takes a path over.
func (s *Site) Handle(path string, handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[path] = handler
}

// Note counts something as done, for a handler of the test's own.
func (s *Site) Note(what string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.received = append(s.received, what)
}

func (s *Site) serve(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	s.mu.Lock()
	handler := s.handlers[r.URL.Path]
	s.mu.Unlock()
	switch {
	case handler != nil:
		handler(w, r)
	case r.Method != http.MethodPost:
		http.NotFound(w, r)
	default:
		body, _ := io.ReadAll(r.Body)
		s.Note(string(body))
		if r.URL.Path != "/tell" {
			http.Redirect(w, r, "/done", http.StatusSeeOther)
		}
	}
}

// Take returns what has been done since the last call.
func (s *Site) Take() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	received := s.received
	s.received = nil
	return received
}

// Expect fails the test unless exactly this has been done since the last Take.
func (s *Site) Expect(t testing.TB, want ...string) {
	t.Helper()
	if got := s.Take(); !slices.Equal(got, want) {
		t.Fatalf("the site received %q, want %q", got, want)
	}
}

// Await waits until the site has received so many things.
func (s *Site) Await(t testing.TB, count int) {
	t.Helper()
	Until(t, fmt.Sprintf("the site to receive %d things", count), func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return len(s.received) >= count
	})
}

// Until waits for a condition.
func Until(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Open starts a run in the package's shared browser.
func Open(t testing.TB, timeout time.Duration, limits guard.Options) *actions.Env {
	t.Helper()
	env, err := actions.Open(t.Context(), chrometest.Browser(t), actions.Options{Guard: guard.New(limits), DownloadDir: t.TempDir(), StepTimeout: timeout})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { env.Close(false) })
	return env
}
