package runner

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"errand/core/guard"
	"errand/core/problem"
	"errand/internal/chrometest"
)

const twoButtons = `<button onclick="fetch('/first', {method: 'POST', credentials: 'omit'})">First</button>
	<button onclick="fetch('/last', {method: 'POST', credentials: 'omit'})">Last</button>`

func openTabs(t *testing.T, endpoint, address string) (count int) {
	t.Helper()
	response, err := http.Get(endpoint + "/json/list")
	check(t, err)
	defer response.Body.Close()
	var targets []struct{ Type, URL string }
	check(t, json.NewDecoder(response.Body).Decode(&targets))
	for _, target := range targets {
		if target.Type == "page" && strings.HasPrefix(target.URL, address) {
			count++
		}
	}
	return count
}

func TestAStoppedReplayGoesOnWithoutRepeatingAStep(t *testing.T) {
	site := startSite(t, twoButtons)
	endpoint := chrometest.Endpoint(t)
	r := open(t, Config{CDPURL: endpoint})
	run := finish(t, r, StatusStopped)(r.StartReplay(ReplayRequest{Script: site.clicks(t, "First", "Missing", "Last"), StepTimeout: 3 * time.Second}))
	if step := run.Steps[2]; !run.CanContinue || step.Status != StatusStopped || step.Picture == 0 || !strings.Contains(step.Problem.What, "Missing") {
		t.Fatalf("the run is %+v", run)
	}
	if tabs := openTabs(t, endpoint, site.URL); tabs != 1 {
		t.Errorf("%d tabs wait for Continue", tabs)
	}

	finish(t, r, StatusStopped)(r.Continue(run.ID, false))
	site.expect(t, "/first")
	run = finish(t, r, StatusDone)(r.Continue(run.ID, true))
	site.expect(t, "/first", "/last")
	if len(run.Steps) != 4 || run.Steps[2].Status != StepSkipped || run.Problem != nil {
		t.Errorf("the run is %+v", run)
	}
	if _, err := r.Continue(run.ID, false); !problem.Is(err, CodeTooLate) {
		t.Errorf("continuing a finished run gave %v", err)
	}
	check(t, r.Close())
	for deadline := time.Now().Add(patience); openTabs(t, endpoint, site.URL) > 0; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the run's tab was left open")
		}
	}
}

func TestAStoppedReplayLetsGoWhenItMust(t *testing.T) {
	site := startSite(t, twoButtons)
	r := open(t, Config{})
	for name, act := range map[string]func(Run){
		"another run starts": func(Run) { finish(t, r, StatusDone)(r.StartReplay(ReplayRequest{Script: site.clicks(t)})) },
		"it is deleted":      func(run Run) { check(t, r.DeleteRun(run.ID)) },
		"the browser closes": func(run Run) {
			check(t, r.browsers.close())
			until(t, r, run.ID, func(run Run) bool { return !run.CanContinue })
		},
	} {
		run := finish(t, r, StatusStopped)(r.StartReplay(ReplayRequest{Script: site.clicks(t, "Missing"), StepTimeout: time.Second}))
		act(run)
		if _, err := r.Continue(run.ID, true); !run.CanContinue || !problem.Is(err, CodeTooLate) {
			t.Errorf("after %s, Continue gave %v", name, err)
		}
	}
}

func TestOwnKeepsCookiesOverARestartAndAGuestKeepsNothing(t *testing.T) {
	site := startSite(t, `<form method=post><button>Send</button></form>`)
	dataDir := t.TempDir()
	temporary, err := os.MkdirTemp("", "e") // short, since Chrome puts a socket in it
	check(t, err)
	defer os.RemoveAll(temporary)
	t.Setenv("TMPDIR", temporary)
	for _, browser := range []string{BrowserOwn, BrowserGuest, BrowserOwn} {
		r := open(t, Config{DataDir: dataDir, Browser: browser})
		finish(t, r, StatusDone)(r.StartReplay(ReplayRequest{Script: site.clicks(t, "Send")}))
		check(t, r.Close())
	}
	site.expect(t, "/", "/", "/ again")
	if left, _ := filepath.Glob(filepath.Join(temporary, "errand-guest-*")); len(left) > 0 {
		t.Errorf("a guest left %v", left)
	}
}

func TestTheDemoWorksWhileTheOwnProfileIsInUse(t *testing.T) {
	window := open(t, Config{})
	startStuckTask(t, window)
	command := open(t, window.config)

	if run := finish(t, command, StatusStopped)(command.StartReplay(ReplayRequest{Script: startSite(t, "").clicks(t)})); run.Problem.Code != "profile_in_use" {
		t.Errorf("a second use of the profile gave %+v", run.Problem)
	}
	run := finish(t, command, StatusDone)(command.StartDemo())
	if !strings.Contains(run.Answer, "order 1001: 3 × Large gear for Ada Lovelace (ada@example.com), gift-wrapped") || run.CanSave {
		t.Errorf("the demo is %+v", run)
	}
	if runs, _ := command.Runs(0, 10); len(runs) != 3 || runs[2].Status != StatusRunning {
		t.Errorf("the command sees %+v", runs)
	}
}

func TestEachQuestionNeedsItsOwnAnswer(t *testing.T) {
	r := open(t, Config{})
	j, err := r.newJob(BrowserUse{}, nil)
	check(t, err)
	var answers [3]bool
	j.work = func(ctx context.Context) error {
		for i, text := range []string{"Pay?", "Send?", "Delete?"} {
			answers[i] = j.guard.Approve(ctx, guard.Question{Kind: guard.Pay, Text: text})
		}
		return ctx.Err()
	}
	run, err := r.add(j, Run{Kind: KindTask})
	check(t, err)
	asked := func(text string) int64 {
		return until(t, r, run.ID, func(run Run) bool { return run.Question != nil && run.Question.Text == text }).Question.ID
	}

	pay := asked("Pay?")
	check(t, r.Answer(run.ID, pay, Answer{Choice: "once"}))
	send := asked("Send?")
	if err := r.Answer(run.ID, pay, Answer{Choice: "once"}); !problem.Is(err, CodeTooLate) {
		t.Errorf("a doubled yes gave %v", err)
	}
	check(t, r.Answer(run.ID, send, Answer{}))
	asked("Delete?")
	if run := finish(t, r, StatusCancelled)(run, r.Stop(run.ID)); run.Question != nil || answers != [3]bool{true, false, false} {
		t.Errorf("the answers were %v, and the question is %+v", answers, run.Question)
	}
}
