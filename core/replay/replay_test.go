package replay_test

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"errand/core/guard"
	"errand/core/problem"
	"errand/core/replay"
	"errand/internal/chrometest"
	"errand/internal/sitetest"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

func TestReplayAndRecordingCannotReachAModel(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".", "../record").Output()
	if err != nil || !strings.Contains(string(out), "errand/core/actions") {
		t.Fatalf("got %v and %s", err, out)
	}
	for _, banned := range []string{"errand/core/llm", "errand/core/agent", "errand/storage", "ollama", "openai"} {
		if strings.Contains(string(out), banned) {
			t.Errorf("they import %s", banned)
		}
	}
}

func TestAStepThatCouldNotRunIsRefusedAtOnce(t *testing.T) {
	for text, want := range map[string]string{
		`[{"teleport": {}}]`:                       "no such action",
		`[{"navigate": {}}]`:                       `needs "url"`,
		`[{"navigate": {"url": 5}}]`:               "cannot be a JSON number",
		`[{"wait": {"secs": 5}}]`:                  `no parameter called "secs"`,
		`[{"click": {"index": 3}}]`:                "means nothing on another day",
		`[{"click": {"target": {}}}]`:              `needs a "target"`,
		`[{"click": {"target": {"kind": "btn"}}}]`: "not a kind of element",
		`[{"send_keys": {"keys": "Hyperspace"}}]`:  "not the name of a key",
		`{"variables": [{"name": "pin", "secret": true}], "initial_actions": [{"navigate": {"url": "https://a.example/{{pin}}"}}]}`: "only be typed into a field",
	} {
		if _, err := replay.Load(strings.NewReader(text), "f.json"); !problem.Is(err, problem.BadInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}

func TestHandWrittenStepsWaitForWhateverTheyCause(t *testing.T) {
	site := sitetest.New(t, map[string]string{"/": `<input placeholder=Part><ul><li>Gear <button>Add</button><li>Bolt <button>Add</button></ul>
		<script>for (const li of document.querySelectorAll('li')) li.onclick = () => setTimeout(() => tell(li.firstChild.data + $('input').value), 150)</script>`})
	a, err := replay.Load(strings.NewReader(`[{"navigate": {"url": "`+site.URL+`"}},
		{"input": {"text": "M8", "target": {"name": "Part"}}},
		{"click": {"target": {"name": "Add", "within": [{"text": "Bolt"}]}}}]`), "")
	if err != nil {
		t.Fatal(err)
	}
	a.Steps = append(a.Steps, a.Steps[2].MapText(strings.Clone))
	a.Steps[3].Target.Within, a.Steps[3].Target.Nth = nil, 1
	if _, err := replay.Run(t.Context(), sitetest.Open(t, 20*time.Second, guard.Options{}), a, replay.Options{}); err != nil {
		t.Fatal(err)
	}
	site.Expect(t, "Bolt M8", "Gear M8")
}
