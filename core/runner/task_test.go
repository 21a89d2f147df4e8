package runner

import (
	"bytes"
	"encoding/json"
	"image/jpeg"
	"reflect"
	"slices"
	"strings"
	"testing"

	"errand/core/problem"
	"errand/internal/fixture"
	"errand/internal/modeltest"
)

func TestATaskIsSavedAfterARestartAndReplayedWithNoModel(t *testing.T) {
	shop := fixture.Shop(t)
	model := fixture.Model(t, modeltest.InOrder(
		func(p modeltest.Prompt) modeltest.Reply {
			return modeltest.ActFor("Fill in the form", p.Input("Your name", "Ada"), p.Input("Email", "ada@example.com"), p.Select("Size", "Medium"))
		},
		func(p modeltest.Prompt) modeltest.Reply { return modeltest.Act(p.Click("Place order")) },
		modeltest.Always(modeltest.Done("Ordered.")),
	))
	r := open(t, Config{ApproveAll: true})
	waited := finish(t, r, StatusDone)(r.StartTask(TaskRequest{Task: "Order a gear at " + shop.URL, Model: scriptedModel}))
	check(t, r.Close())
	model.SwitchOff()
	calls := model.Calls()

	r = open(t, r.config)
	run, err := r.Run(waited.ID)
	check(t, err)
	if !reflect.DeepEqual(run, waited) {
		t.Errorf("after a restart the run is\n%+v\nbut it was\n%+v", run, waited)
	}
	if run.Answer != "Ordered." || !run.CanSave || !strings.HasPrefix(run.Browser, "Errand's own browser (") {
		t.Errorf("the run is %+v", run)
	}
	first := run.Steps[slices.IndexFunc(run.Steps, func(s Step) bool { return s.Action == "input" })]
	if page, err := r.PageText(run.ID, first.Index); err != nil || !strings.Contains(page, "Place order") || first.Thought != "Fill in the form" {
		t.Errorf("the step %+v saw %q, %v", first, page, err)
	}
	picture, err := r.Picture(run.Picture)
	check(t, err)
	if _, err := jpeg.Decode(bytes.NewReader(picture)); err != nil || first.Picture == 0 {
		t.Errorf("the step's picture is %d; the last gives %v", first.Picture, err)
	}

	saved, err := r.SaveAutomation(run.ID, "")
	check(t, err)
	if again, _ := r.SaveAutomation(run.ID, ""); again.ID != saved.ID {
		t.Error("a second click on Save made a second automation")
	}
	name := saved.Variables[slices.IndexFunc(saved.Variables, func(v Variable) bool { return v.Default == "Ada" })].Name
	replayed := finish(t, r, StatusDone)(r.StartReplay(ReplayRequest{AutomationID: saved.ID, Values: map[string]string{name: "Grace"}}))

	orders := shop.Orders()
	if len(orders) != 2 || orders[0].Name != "Ada" || orders[1].Name != "Grace" || orders[1].Size != "Medium" || model.Calls() != calls {
		t.Errorf("the shop received %v, after %d model calls in the replay", orders, model.Calls()-calls)
	}
	if all, _ := r.Automations(); len(all) != 1 || all[0].LastRun.ID != replayed.ID {
		t.Errorf("the automations are %+v", all)
	}
}

func TestATaskThatDidNotWorkCannotBeSaved(t *testing.T) {
	shop := fixture.Shop(t)
	fixture.Model(t, modeltest.Always(modeltest.GiveUp("They sell no springs.")))
	r := open(t, Config{})
	run := finish(t, r, StatusStopped)(r.StartTask(TaskRequest{Task: "Order a spring at " + shop.URL, Model: scriptedModel}))
	if _, err := r.SaveAutomation(run.ID, "Springs"); !problem.Is(err, problem.BadInput) || run.CanSave || run.Answer != "They sell no springs." {
		t.Errorf("saving %+v gave %v", run, err)
	}
}

// startStuckTask returns a task once its model has been asked. The model never answers.
func startStuckTask(t *testing.T, r *Runner) Run {
	t.Helper()
	asked := make(chan struct{}, 1)
	fixture.Model(t, func(modeltest.Prompt) modeltest.Reply {
		asked <- struct{}{}
		return modeltest.Reply{Hang: true}
	})
	run, err := r.StartTask(TaskRequest{Task: "Look at " + fixture.Shop(t).URL, Model: scriptedModel})
	check(t, err)
	select {
	case <-asked:
	case <-r.job(run.ID).released:
		t.Fatalf("the task ended: %+v", r.job(run.ID).journal.shown().Problem)
	}
	return run
}

func TestStopCancelsARunningAndAQueuedRunAndTheNextOneStarts(t *testing.T) {
	site := startSite(t, `<form method=post><button formaction=/a>First</button><button formaction=/b>Second</button></form>`)
	r := open(t, Config{})
	stuck := startStuckTask(t, r)
	dropped, err := r.StartReplay(ReplayRequest{Script: site.clicks(t, "First")})
	check(t, err)
	kept, err := r.StartReplay(ReplayRequest{Script: site.clicks(t, "Second")})
	check(t, err)

	finish(t, r, StatusCancelled)(dropped, r.Stop(dropped.ID))
	if run, _ := r.Run(kept.ID); run.Status != StatusQueued {
		t.Errorf("the run behind the task is %s", run.Status)
	}
	if run := finish(t, r, StatusCancelled)(stuck, r.Stop(stuck.ID)); run.Problem != nil || run.CanSave {
		t.Errorf("the cancelled task is %+v", run)
	}
	finish(t, r, StatusDone)(kept, nil)
	site.expect(t, "/b")
}

func TestAClosedBrowserEndsTheRunAndTheNextRunGetsANewOne(t *testing.T) {
	site := startSite(t, `<form method=post><button>Send</button></form>`)
	r := open(t, Config{})
	stuck := startStuckTask(t, r)
	if run := finish(t, r, StatusStopped)(stuck, r.browsers.close()); run.Problem.Code != problem.BrowserClosed {
		t.Errorf("the problem is %+v", run.Problem)
	}
	finish(t, r, StatusDone)(r.StartReplay(ReplayRequest{Script: site.clicks(t, "Send")}))
	site.expect(t, "/")
}

func TestAPasswordWrittenInTheTaskIsTakenBackOutOfHistory(t *testing.T) {
	const password = "tangerine-4471"
	site := startSite(t, `<p>Hint: `+password+`</p><form method=post><label>Password <input type=password name=p></label><button>Sign in</button></form>`)
	written := make(chan struct{})
	fixture.Model(t, modeltest.InOrder(
		modeltest.Always(modeltest.ActFor("Think about "+password, modeltest.Do("scroll", map[string]any{"down": true}))),
		func(p modeltest.Prompt) modeltest.Reply {
			<-written
			return modeltest.Act(p.Input("Password", password), p.Click("Sign in"))
		},
		modeltest.Always(modeltest.Done("Signed in with "+password)),
	))
	r := open(t, Config{Browser: BrowserGuest})
	run, err := r.StartTask(TaskRequest{Task: "Sign in at " + site.URL + " with " + password, Model: scriptedModel})
	check(t, err)
	until(t, r, run.ID, func(run Run) bool {
		return slices.ContainsFunc(run.Steps, func(s Step) bool { return s.HasPageText && strings.Contains(s.Thought, password) })
	})
	close(written)
	finish(t, r, StatusDone)(run, nil)
	site.expect(t, "/ p="+password)

	saved, err := r.SaveAutomation(run.ID, "")
	check(t, err)
	run, err = r.Run(run.ID)
	check(t, err)
	everything := []any{run, saved}
	for _, step := range run.Steps {
		if step.HasPageText {
			page, err := r.PageText(run.ID, step.Index)
			check(t, err)
			everything = append(everything, page)
		}
	}
	if text, _ := json.Marshal(everything); bytes.Contains(text, []byte(password)) {
		t.Errorf("the password is in %s", text)
	}
	// The database is still open, so its log is searched too.
	expectNowhere(t, r.config.DataDir, password)
}

func TestATaskWhoseHistoryCannotBeWrittenWarnsAndKeepsItsSteps(t *testing.T) {
	site := startSite(t, `<form method=post><button>Send</button></form>`)
	r := open(t, Config{ApproveAll: true})
	fixture.Model(t, modeltest.InOrder(
		func(p modeltest.Prompt) modeltest.Reply {
			_ = r.store.Close()
			return modeltest.Act(p.Click("Send"))
		},
		modeltest.Always(modeltest.Done("Sent.")),
	))
	run := finish(t, r, StatusDone)(r.StartTask(TaskRequest{Task: "Send at " + site.URL, Model: scriptedModel}))
	site.expect(t, "/")
	if draft, err := r.Draft(run.ID); err != nil || len(draft.Steps) != 2 || run.Warning == nil {
		t.Errorf("the warning is %+v, and the steps are %+v, %v", run.Warning, draft, err)
	}
}
