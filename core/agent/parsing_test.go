package agent

import (
	"reflect"
	"testing"
	"time"

	"errand/core/problem"
)

func TestTaskAddress(t *testing.T) {
	for task, want := range map[string]string{
		"Order a gear at http://127.0.0.1:8080/account.html.":           "http://127.0.0.1:8080/account.html",
		"Go to 127.0.0.1:8080, then order":                              "http://127.0.0.1:8080",
		"Open localhost:3000/a?b=1&c=2#d!":                              "http://localhost:3000/a?b=1&c=2#d",
		"Open (http://[::1]:81/x).":                                     "http://[::1]:81/x",
		"Search docs.python.org for lists":                              "https://docs.python.org",
		"Read “https://example.org/wiki/Gear_(part)”.":                  "https://example.org/wiki/Gear_(part)",
		"See [the shop](https://example.org/shop).":                     "https://example.org/shop",
		"Address:https://example.org/shop":                              "https://example.org/shop",
		"打开https://example.org/a。然后":                                    "https://example.org/a",
		"Write another note at example.com":                             "https://example.com",
		"Mail ada@example.org the notes.md from example.com":            "https://example.com",
		"Use example.com, not example.org":                              "https://example.com",
		"Do not pay. Open example.com":                                  "https://example.com",
		"At example.com, yes example.com, buy 2.5 kg, e.g. at 10:30":    "https://example.com",
		"Compare example.com and example.org":                           "",
		"Don’t open https://example.com":                                "",
		"Get https://example.com/report.pdf":                            "",
		"Fix report.pdf, run.py and index.html for version 1.2.3.4":     "",
		"Order a gear.It is red and/or blue":                            "",
		"Open file:///tmp/a.html or javascript:alert(1) or about:blank": "",
	} {
		if got := taskAddress(task); got != want {
			t.Errorf("taskAddress(%q) = %q, want %q", task, got, want)
		}
	}
}

var decisions = map[string]int{
	`{"action":[{"go_back":{}}]}`:                            1,
	`{"memory":["a"],"extra":1,"action":[{"go_back":null}]}`: 1,
	`{"action":[{"click":{"index":1},"done":null},{"a":1}]}`: 2,
	`{"action":[{"click":{"index":1},"done":{"text":""}}]}`:  0,
	`{"action":[{"done":{}},{"click":{}}]}`:                  0,
	`{"action":[{}]}`:                                        0,
	`{"action":"click"}`:                                     0,
	`{"memory":"x"}`:                                         0,
}

func TestParseDecision(t *testing.T) {
	for reply, calls := range decisions {
		if d, err := parseDecision([]byte(reply)); len(d.Calls) != calls || (err == nil) != (calls > 0) {
			t.Errorf("parseDecision(%s) = %+v, %v", reply, d, err)
		}
	}
}

func FuzzDoneStandsAlone(f *testing.F) {
	for reply := range decisions {
		f.Add(reply)
	}
	f.Add(`{"action":[{"click":{}},{"done":{}}]}`)
	f.Fuzz(func(t *testing.T, reply string) {
		d, _ := parseDecision([]byte(reply))
		for _, c := range d.batch(5) {
			if isDone(c) && len(d.Calls) > 1 {
				t.Errorf("done would count in %s", reply)
			}
		}
	})
}

func TestSet(t *testing.T) {
	got, want := DefaultOptions(), DefaultOptions()
	for _, bad := range [][3]string{
		{"max_step", "3", "max_failures, max_steps"}, {"max_steps", "0", "at least 1"}, {"max_steps", "many", "whole number"},
		{"use_vision", "auto", "true or false"}, {"use_judge", "true", "not available"}, {"llm_timeout", "-1", "seconds"}, {"step_timeout", "NaN", "seconds"},
	} {
		err := got.Set(bad[0], bad[1])
		if !problem.Is(err, problem.BadInput) {
			t.Fatalf("Set(%q, %q) = %v", bad[0], bad[1], err)
		}
		wantIn(t, err.Error(), bad[2])
	}
	for name, value := range map[string]string{
		"max_steps": "7", "max_actions_per_step": "2", "max_failures": "3", "final_response_after_failure": "False", "llm_timeout": "1.5", "step_timeout": "2m",
	} {
		if err := got.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	want.MaxSteps, want.MaxActionsPerStep, want.MaxFailures, want.FinalResponseAfterFailure = 7, 2, 3, false
	want.LLMTimeout, want.StepTimeout = 1500*time.Millisecond, 2*time.Minute
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
