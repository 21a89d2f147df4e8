package record_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"errand/core/actions"
	"errand/core/cdp"
	"errand/core/guard"
	"errand/core/record"
	"errand/core/replay"
	"errand/core/script"
	"errand/internal/chrometest"
	"errand/internal/sitetest"
)

func TestMain(m *testing.M) { chrometest.Main(m) }

const (
	// patient suits a replay that must succeed on a busy machine; brief, one that must stop.
	patient = 20 * time.Second
	brief   = 1500 * time.Millisecond
)

type session struct {
	*sitetest.Person
	env      *actions.Env
	recorder *record.Recorder
	site     *sitetest.Site
	shown    chan []string
}

func start(t *testing.T, site *sitetest.Site) *session {
	t.Helper()
	s := &session{env: sitetest.Open(t, patient, guard.Options{}), site: site, shown: make(chan []string, 1000)}
	s.Person = sitetest.NewPerson(t, s.env)
	var err error
	s.recorder, err = record.Start(t.Context(), s.env, record.Options{URL: site.URL + "/", OnChange: func(labels []string) { s.shown <- labels }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.recorder.Stop("") })
	return s
}

func (s *session) agreeToDialogs() { s.env.Group().OnDialog(func(d cdp.Dialog) { d.Answer(true, "") }) }

// finish checks what the person's own work did on the site, and returns the automation as its file would give it.
func (s *session) finish(t *testing.T, did ...string) *script.Automation {
	t.Helper()
	s.site.Await(t, len(did))
	recorded := s.recorder.Stop("Test")
	s.env.Close(false)
	s.site.Expect(t, did...)
	file, err := recorded.Encode()
	if err != nil {
		t.Fatal(err)
	}
	a, err := replay.Load(bytes.NewReader(file), "The recording")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the recording:\n%s", file)
		}
	})
	return a
}

// stepsAre compares the steps after the opening one, in plain words.
func stepsAre(t *testing.T, a *script.Automation, want ...string) {
	t.Helper()
	var got []string
	for _, step := range a.Steps[1:] {
		got = append(got, actions.Label(step, a))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the steps are\n  %s\nwant\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}

func valuesOf(pairs []string) map[string]string {
	values := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		values[pair[0]] = pair[1]
	}
	return values
}

// replays runs the automation with variables given as name, value pairs, and fails the test if it stops.
func replays(t *testing.T, a *script.Automation, pairs ...string) replay.Report {
	t.Helper()
	env := sitetest.Open(t, patient, guard.Options{})
	defer env.Close(false)
	report, err := replay.Run(t.Context(), env, a, replay.Options{Values: valuesOf(pairs)})
	if err != nil {
		t.Fatalf("step %d stopped: %v", report.StoppedAt+1, err)
	}
	return report
}

// stops fails the test unless the replay stops at this step, counted from 1, with these words.
func stops(t *testing.T, a *script.Automation, step int, words string, pairs ...string) {
	t.Helper()
	// The steps before may need patience on a busy machine, so the wait is lengthened until they pass.
	for timeout := brief; ; timeout *= 3 {
		env := sitetest.Open(t, timeout, guard.Options{})
		report, err := replay.Run(t.Context(), env, a, replay.Options{Values: valuesOf(pairs)})
		env.Close(false)
		if report.StoppedAt == 0 && step > 1 && timeout < patient {
			continue
		}
		if err == nil || report.StoppedAt+1 != step || !strings.Contains(err.Error(), words) {
			t.Fatalf("stopped at step %d with %v; want step %d with %q", report.StoppedAt+1, err, step, words)
		}
		return
	}
}
