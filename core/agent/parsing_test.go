package agent

import (
	"testing"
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

func TestParseOutput(t *testing.T) {
	for reply, calls := range decisions {
		if d, err := parseOutput([]byte(reply)); len(d.Actions) != calls || (err == nil) != (calls > 0) {
			t.Errorf("parseOutput(%s) = %+v, %v", reply, d, err)
		}
	}
}

func FuzzDoneStandsAlone(f *testing.F) {
	for reply := range decisions {
		f.Add(reply)
	}
	f.Add(`{"action":[{"click":{}},{"done":{}}]}`)
	f.Fuzz(func(t *testing.T, reply string) {
		d, _ := parseOutput([]byte(reply))
		for _, c := range d.batch(5) {
			if isDone(c) && len(d.Actions) > 1 {
				t.Errorf("done would count in %s", reply)
			}
		}
	})
}
