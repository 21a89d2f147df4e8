package runner

import (
	"slices"
	"strings"
	"testing"
	"time"

	"errand/core/llm"
	"errand/core/practice"
	"errand/core/problem"
	"errand/internal/modeltest"
)

func hostedAddresses(server *modeltest.Server) map[string]string {
	return map[string]string{llm.OpenAI: server.OpenAIURL(), llm.Anthropic: server.AnthropicURL(), llm.Gemini: server.GeminiURL()}
}

func TestSettingsTakeEveryProviderWithItsOwnKey(t *testing.T) {
	mockKeychain(t)
	r, server := open(t, Config{}), modeltest.Start(t, nil)
	server.RequireKey(apiKey)
	for provider, address := range hostedAddresses(server) {
		choice := ModelChoice{Provider: provider, Name: modeltest.Name, BaseURL: address}
		if err := r.CheckModel(t.Context(), choice); !problem.Is(err, llm.CodeKey) {
			t.Errorf("%s without a key gives %v", provider, err)
		}
		choice.APIKey = apiKey
		saved, err := r.SaveSettings(Settings{Model: choice})
		check(t, err)
		check(t, r.CheckModel(t.Context(), saved.Model))
	}
	expectNowhere(t, r.config.DataDir, apiKey)
}

func TestAPullCanBeFollowedCancelledAndFinished(t *testing.T) {
	r, server := open(t, Config{}), modeltest.Start(t, nil)
	name, hold := llm.Suggestions()[0].Name, make(chan struct{})
	server.SetLibrary(map[string]modeltest.Download{name: {Files: []int64{1000, 200}, Hold: hold}})
	events := make(chan string, 100)
	r.Subscribe(func(event Event) { events <- event.Type + " " + r.Pulls()[0].Status })
	choice := ModelChoice{Name: name, BaseURL: server.URL}
	ends := func(pull Pull, status string) Pull {
		t.Helper()
		pull, err := r.WaitForPull(t.Context(), pull.ID)
		if err != nil || pull.Status != status {
			t.Fatalf("the pull ended as %+v, %v", pull, err)
		}
		return pull
	}
	suggested := func() bool {
		local, err := r.LocalModels(t.Context(), server.URL)
		check(t, err)
		return slices.ContainsFunc(local.Suggested, func(s llm.Suggestion) bool { return s.Name == name })
	}

	first, err := r.StartPull(choice)
	check(t, err)
	for deadline := time.Now().Add(patience); r.Pulls()[0].Completed != 1100; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the pull stayed %+v", r.Pulls())
		}
	}
	if again, err := r.StartPull(choice); err != nil || again.ID != first.ID {
		t.Errorf("a second click gave %+v, %v", again, err)
	}
	check(t, r.CancelPull(first.ID))
	if ends(first, StatusCancelled); !suggested() {
		t.Error("the cancelled model is no longer suggested")
	}

	close(hold)
	second, err := r.StartPull(choice)
	check(t, err)
	if done := ends(second, StatusDone); done.Completed != 1200 || len(r.Pulls()) != 1 || suggested() {
		t.Errorf("the pulls are %+v", r.Pulls())
	}
	var told []string
	for len(events) > 0 {
		told = append(told, <-events)
	}
	if want := []string{"pulls running", "pulls cancelled", "pulls running", "pulls done", "models done"}; !slices.Equal(slices.Compact(told), want) {
		t.Errorf("the events were %q", told)
	}

	server.SetLibrary(map[string]modeltest.Download{name: {Files: []int64{1}, Hold: make(chan struct{})}})
	third, err := r.StartPull(choice)
	check(t, err)
	check(t, r.Close())
	ends(third, StatusCancelled)
}

func TestATrialIsJudgedByWhatTheShopReceived(t *testing.T) {
	r, elsewhere := open(t, Config{}), startSite(t, "<p>Another site")
	ordering := func(quantity, answer string) func(modeltest.Prompt) modeltest.Reply {
		return func(p modeltest.Prompt) modeltest.Reply {
			if p.Shows("Thank you") {
				return modeltest.Done(answer)
			}
			if p.Call == 0 {
				return modeltest.Act(p.Input("Your name", trialOrder.Name), p.Input("Email", trialOrder.Email),
					p.Select("Size", trialOrder.Size), p.Input("Quantity", quantity), p.Click("Gift wrap"))
			}
			return modeltest.Act(p.Click("Place order"))
		}
	}
	wandering := modeltest.InOrder(modeltest.Always(modeltest.Act(modeltest.Navigate(elsewhere.URL))), func(p modeltest.Prompt) modeltest.Reply {
		if p.Shows("Another site") {
			t.Error("the model left the shop")
		}
		return modeltest.Done("Order 1001 is placed.")
	})
	for _, c := range []struct {
		provider, name        string
		script                func(modeltest.Prompt) modeltest.Reply
		status, verdict, says string
	}{
		{llm.Anthropic, "claude-opus-5-5", ordering("4", "It is order 1001."), StatusDone, TrialPassed, "the right order"},
		{llm.OpenAI, "gpt-6-sol", ordering("14", "It is order 1001."), StatusStopped, TrialWrongOrder, "14 × Medium"},
		{llm.Gemini, "gemini-3.5-flash", wandering, StatusStopped, TrialNoOrder, "said that it had succeeded"},
	} {
		server := modeltest.Start(t, c.script)
		server.Offer(c.name)
		choice := ModelChoice{Provider: c.provider, Name: c.name, BaseURL: hostedAddresses(server)[c.provider]}
		run := finish(t, r, c.status)(r.StartTrial(choice))
		if server.Prompts()[0].Schema == nil {
			t.Errorf("%s was not given the agent's schema as one", c.provider)
		}
		trials, err := r.Trials()
		check(t, err)
		said := run.Answer
		if run.Problem != nil {
			said = run.Problem.What
		}
		trial := trials[slices.IndexFunc(trials, func(t Trial) bool { return t.RunID == run.ID })]
		if trial.Model != c.provider+":"+c.name || trial.Verdict != c.verdict || trial.Replies != server.Calls() ||
			trial.Summary != said || !strings.Contains(said, c.says) || len(server.Judgements()) > 0 {
			t.Errorf("the trials are %+v, and the run says %q", trials, said)
		}
	}

	// A model that cannot be asked has not failed.
	run := finish(t, r, StatusStopped)(r.StartTrial(ModelChoice{Name: "absent", BaseURL: modeltest.Start(t, nil).URL}))
	if trials, _ := r.Trials(); run.Problem.Code != llm.CodeNoModel || len(trials) != 3 {
		t.Errorf("a missing model gave %+v and %+v", run.Problem, trials)
	}
}

func TestTheRightOrderAloneDoesNotPass(t *testing.T) {
	order := trialOrder
	order.Number = 1001
	for _, c := range []struct {
		orders          int
		success         bool
		answer, verdict string
	}{
		{1, true, "Done.", TrialUnreported},
		{1, false, "1001", TrialUnreported},
		{2, true, "1001", TrialWrongOrder},
	} {
		var trial Trial
		if trial.judge(slices.Repeat([]practice.Order{order}, c.orders), c.success, c.answer); trial.Verdict != c.verdict {
			t.Errorf("%+v gives %+v", c, trial)
		}
	}
}
