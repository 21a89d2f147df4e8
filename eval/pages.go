package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

//go:embed harness.js
var harness string

// pages is the html folder of the miniwob package.
type pages string

func (p pages) file(task string) string { return filepath.Join(string(p), "miniwob", task+".html") }

// tasks returns the tasks that a comma-separated list of names or patterns picks, in order.
func (p pages) tasks(list string) (tasks []string, err error) {
	entries, err := os.ReadDir(filepath.Dir(p.file("any")))
	if err != nil {
		return nil, fmt.Errorf("the MiniWoB++ pages are not in %s; `make eval` installs them", p)
	}
	for pattern := range strings.SplitSeq(list, ",") {
		found := false
		for _, entry := range entries {
			task, isPage := strings.CutSuffix(entry.Name(), ".html")
			if fits, _ := filepath.Match(strings.TrimSpace(pattern), task); fits && isPage {
				if found = true; !slices.Contains(tasks, task) {
					tasks = append(tasks, task)
				}
			}
		}
		if !found {
			return nil, fmt.Errorf("there is no task called %q; the tasks are the pages in %s", pattern, filepath.Dir(p.file("any")))
		}
	}
	return tasks, nil
}

// site serves one episode on loopback. Only its first reward counts, so reloading gives no second try.
type site struct {
	*httptest.Server
	instruction chan string
	reward      chan float64
}

// serve calls ended when the page has given a reward.
func (p pages) serve(task string, seed int, ended func()) (*site, error) {
	page, err := os.ReadFile(p.file(task))
	if err != nil {
		return nil, err
	}
	s := &site{instruction: make(chan string, 1), reward: make(chan float64, 1)}
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServer(http.Dir(p)))
	routes.HandleFunc("GET /miniwob/{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = fmt.Fprintf(w, "%s<script>%s</script>", page, strings.Replace(harness, "SEED", strconv.Itoa(seed), 1))
	})
	routes.Handle("POST /task", keepFirst(s.instruction, func() {}))
	routes.Handle("POST /reward", keepFirst(s.reward, ended))
	s.Server = httptest.NewServer(routes)
	return s, nil
}

func (s *site) address() string { return s.URL + "/miniwob/" }

func keepFirst[T any](into chan<- T, then func()) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var value T
		if err := json.NewDecoder(r.Body).Decode(&value); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		select {
		case into <- value:
		default:
		}
		then()
	}
}
