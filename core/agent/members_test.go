package agent

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"errand/core/actions"
	"errand/core/guard"
	"errand/core/problem"
	mt "errand/internal/modeltest"
	"errand/internal/sitetest"
)

func TestHistory(t *testing.T) {
	t.Parallel()
	s := openShop(t, nil)
	a := s.agent(t, says(mt.Act(badClick), order))
	mustRun(t, a)
	path := filepath.Join(t.TempDir(), "history.json")
	if err := a.History().Save(path); err != nil {
		t.Fatal(err)
	}
	h, err := LoadHistory(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2]any{
		{h.NumberOfSteps(), 4}, {h.FinalResult(), "Order 4711."}, {h.IsDone() && *h.IsSuccessful() && h.IsValidated() && h.HasErrors(), true},
		{h.URLs()[1:], []string{s.url + "/", s.url + "/", s.url + "/order"}}, {h.Errors(), "[ The model chose element [999], which is not on the page.  ]"},
		{h.ActionNames(), "[click input select_dropdown click done]"}, {len(h.ModelActions("click")), 2}, {h.LastAction().Name, "done"},
		{h.ModelThoughts()[2].NextGoal, "Fill in the order"}, {h.ModelOutputs()[0] == nil, true}, {len(h.ActionHistory()[2]), 3},
		{len(h.ActionResults()), 6}, {h.ExtractedContent(), "[Order 4711.]"}, {h.AgentSteps()[3], "Step 3: Finish."},
		{h.Items[2].Page.Targets[2].Name, "Place order"}, {h.TotalDuration() > 0, true}, {h.Usage.Calls, 4}, {len(h.State.TaskID), 36},
	} {
		if fmt.Sprint(c[0]) != fmt.Sprint(c[1]) {
			t.Errorf("got %v, want %v", c[0], c[1])
		}
	}
	if picture, err := os.ReadFile(h.ScreenshotPaths()[3]); err != nil || len(picture) == 0 {
		t.Errorf("the last picture: %v", err)
	}
}

func TestSingleStepsFollowUpsAndResuming(t *testing.T) {
	t.Parallel()
	s := openShop(t, nil)
	planned := mt.Reply{Text: `{"memory": "Ada likes gears", "plan_update": ["Look", "Order"], "action": [{"scroll": {}}]}`}
	first := s.agent(t, says(planned))
	if finished, err := first.Step(t.Context(), StepInfo{}); finished || err != nil || first.History().IsSuccessful() != nil {
		t.Fatalf("Step = %v, %v", finished, err)
	}
	path := filepath.Join(t.TempDir(), "history.json")
	if err := errors.Join(first.History().Save(path), s.options.Set("injected_agent_state", path)); err != nil {
		t.Fatal(err)
	}

	model := says(order)
	second, err := New(s.env, model, "", s.options)
	if err != nil {
		t.Fatal(err)
	}
	mustRun(t, second)
	wantIn(t, model.steps[0].User, "Order a gear for Ada", "Ada likes gears", "Plan 0 (current): Look")
	if got := fmt.Sprint(second.State().Plan); got != "[{Look done} {Order skipped}]" {
		t.Errorf("the plan is %s", got)
	}
	if _, err := second.Run(t.Context()); !problem.Is(err, problem.BadInput) {
		t.Errorf("running a finished task gave %v", err)
	}

	if err := second.AddTask("Which number was it at " + s.url + "?"); err != nil {
		t.Fatal(err)
	}
	if finished, err := second.Step(t.Context(), StepInfo{1, 1}); !finished || err != nil {
		t.Fatalf("Step = %v, %v", finished, err)
	}
	wantIn(t, model.last().User, "An earlier task", "<task>\nWhich number", "You answered: Order 4711.", "Thank you", closingLastStep)
	if state := second.State(); state.TaskID != first.State().TaskID || state.Steps != 4 {
		t.Errorf("the state is %+v", state)
	}
	s.wantOrders(t, "Ada/Gear")
}

func TestNoActionIsAskedAboutOnce(t *testing.T) {
	t.Parallel()
	model := says(mt.Act())
	if result := mustRun(t, openShop(t, nil).agent(t, model)); result.Success || len(model.steps) != 2 {
		t.Errorf("after %d replies: %+v", len(model.steps), result)
	}
	wantIn(t, model.last().User, "had no action")
}

func TestWaysToHalt(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		halt func(*Agent)
		want error
	}{
		"Stop":            {(*Agent).Stop, ErrStopped},
		"ShouldStop":      {func(a *Agent) { a.Options().ShouldStop = func() bool { return true } }, ErrStopped},
		"ShouldInterrupt": {func(a *Agent) { a.Options().ShouldInterrupt = func() bool { return true } }, ErrInterrupted},
	} {
		s := openShop(t, nil)
		a := s.agent(t, says(order))
		a.Options().OnNewStep = func(page *actions.Observation, output Output, step int) {
			if step == 1 && page.Title == "Parts shop" && len(output.Actions) == 3 {
				c.halt(a)
			}
		}
		if _, err := a.Run(t.Context()); !errors.Is(err, c.want) {
			t.Errorf("%s gave %v", name, err)
		}
		s.wantOrders(t)
		if errors.Is(c.want, ErrInterrupted) {
			a.Options().ShouldInterrupt = nil
			mustRun(t, a)
			s.wantOrders(t, "Ada/Gear")
		}
	}
}

func TestPauseAndKill(t *testing.T) {
	t.Parallel()
	s, model := openShop(t, nil), says(order, act("wait", `{"seconds": 30}`))
	a := s.agent(t, model)
	a.Options().OnNewStep = func(_ *actions.Observation, _ Output, step int) {
		if step == 1 {
			a.Pause()
			time.AfterFunc(time.Second, a.Resume)
		}
	}
	killed := make(chan bool)
	a.Options().OnStep = func(step StepReport) {
		if step.Action == "wait" && step.Status == "running" {
			go func() { a.Kill(); close(killed) }()
		}
	}
	_, err := a.Run(t.Context())
	if <-killed; !errors.Is(err, ErrStopped) {
		t.Errorf("Run = %v", err)
	}
	s.wantOrders(t) // The reply from before the pause was dropped.
	sitetest.Until(t, "its tab to close", func() bool { return a.Env().Tab().State().Closed })
}

func TestAResumedTaskKnowsWhatMayHaveHappenedAndWhatWasRefused(t *testing.T) {
	t.Parallel()
	s := openShop(t, nil)
	s.env = sitetest.Open(t, 0, guard.Options{})
	first := s.agent(t, says(order, finish))
	var during *State
	first.Options().OnStep = func(step StepReport) {
		if step.Action == "click" && step.Status == "running" {
			during = first.State()
		}
	}
	if _, err := first.Run(t.Context()); !problem.Is(err, guard.CodeRefused) {
		t.Fatalf("Run = %v", err)
	}
	for state, want := range map[*State]string{during: "UNKNOWN: Click “Place order”", first.State(): "not accepted"} {
		model := says()
		s.options.State = state
		result, err := Run(t.Context(), sitetest.Open(t, 0, guard.Options{}), model, "", s.options)
		if wantIn(t, model.last().User, want); result.Success != (state == during) {
			t.Errorf("resumed, it gave %+v and %v", result, err)
		}
	}
}
