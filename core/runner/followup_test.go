package runner

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"errand/core/agent"
	"errand/core/guard"
	"errand/core/problem"
	"errand/internal/fixture"
	"errand/internal/modeltest"
)

func TestADoubtedTaskIsNotConfirmedAndCanBeFollowedUp(t *testing.T) {
	site := startSite(t, `<form method=post><button>Send</button></form>`)
	model := fixture.Model(t, modeltest.InOrder(
		modeltest.Always(modeltest.Done("Sent.")),
		func(p modeltest.Prompt) modeltest.Reply { return modeltest.Act(p.Click("Send")) },
		modeltest.Always(modeltest.Done("Sent now.")),
		modeltest.Always(modeltest.Done("Once.")),
	))
	model.SetJudge(func(p modeltest.Prompt) modeltest.Reply {
		return modeltest.Verdict(strings.Contains(p.User, "Received"), "Nothing was sent.")
	})
	r := open(t, Config{ApproveAll: true})
	history := filepath.Join(t.TempDir(), "history.json")
	first := finish(t, r, StatusUnconfirmed)(r.StartTask(TaskRequest{Task: "Send at " + site.URL,
		Options: []string{"llm=" + scriptedModel, "keep_alive=true", "calculate_cost=true", "save_history_path=" + history}}))
	if first.Answer != "Sent." || !strings.Contains(first.Problem.What, "Nothing was sent.") || first.Work.Calls != 2 || first.Work.Cost == nil {
		t.Errorf("the run is %+v, with %+v", first, first.Problem)
	}

	half, err := r.SaveAutomation(first.ID, "")
	check(t, err)
	second := finish(t, r, StatusDone)(r.StartTask(TaskRequest{Task: "Really send it", After: first.ID}))
	if whole, err := r.SaveAutomation(first.ID, ""); err != nil || whole.StepCount != half.StepCount+1 || second.Steps[1].Note != "Sent." {
		t.Errorf("saved again it is %+v (%v), from %+v", whole, err, second.Steps)
	}
	site.expect(t, "/")
	if saved, err := agent.LoadHistory(history); err != nil || !saved.IsValidated() || second.ID != first.ID || second.Work.Confirmation == "" || !second.CanSave {
		t.Errorf("on its open page, the follow-up is %+v (%v)", second, err)
	}

	check(t, r.Close())
	r = open(t, r.config)
	if _, err := r.StartTask(TaskRequest{After: first.ID, Model: scriptedModel}); !problem.Is(err, problem.BadInput) {
		t.Errorf("resuming a finished task gave %v", err)
	}
	third := finish(t, r, StatusDone)(r.StartTask(TaskRequest{Task: "How often?", After: first.ID, Model: scriptedModel, Options: []string{"use_judge=false"}}))
	site.expect(t, "/")
	if told := model.Prompts()[3].User; third.ID == first.ID || !strings.Contains(told, "You answered: Sent now.") || !strings.Contains(told, "about:blank") {
		t.Errorf("after a restart the model was told:\n%s", told)
	}
}

func TestOptionsNameModelsAndSites(t *testing.T) {
	site := startSite(t, `<h1>Prices</h1>`)
	other := strings.Replace(site.URL, "127.0.0.1", "localhost", 1)
	main := fixture.Model(t, modeltest.InOrder(
		modeltest.Always(modeltest.Act(modeltest.Do("extract", map[string]any{"query": "the heading"}))),
		modeltest.Always(modeltest.Act(modeltest.Navigate(other))),
		modeltest.Always(modeltest.Act(modeltest.Navigate(site.URL+"/private"))),
		modeltest.Always(modeltest.Reply{Status: 402}),
	))
	helper := modeltest.Start(t, func(p modeltest.Prompt) modeltest.Reply {
		if strings.Contains(string(p.Schema), `"action"`) {
			return modeltest.Done("Prices.")
		}
		return modeltest.JSON(map[string]string{"data": "Prices", "summary": "Read the heading."})
	})
	t.Setenv("OPENAI_BASE_URL", helper.OpenAIURL())
	const second = "openai:" + modeltest.Name
	r := open(t, Config{Browser: BrowserGuest, AllowSites: []string{"127.0.0.1", "localhost"}})
	check(t, r.SaveTaskOptions(map[string]string{"judge_llm": second, "max_steps": "1"}))
	request := TaskRequest{Task: "Read " + site.URL, Model: scriptedModel, Options: []string{
		"max_steps=9", "page_extraction_llm=" + second, "fallback_llm=" + second, "compaction_llm=" + second, "compact_every_n_steps=3", "trigger_char_count=1",
		"keep_last_items=1", "allowed_domains=" + site.URL, "prohibited_domains=" + site.URL + "/private",
	}}
	run := finish(t, r, StatusDone)(r.StartTask(request))
	if run.Steps[2].Problem.Code != guard.CodeUnlisted || run.Steps[3].Problem.Code != guard.CodeUnlisted || helper.Calls() != 3 ||
		len(helper.Judgements()) != 1 || len(main.Judgements()) > 0 || !strings.Contains(run.Steps[4].Note, "From here on") {
		t.Errorf("the second model was asked %d times, in %+v", helper.Calls(), run.Steps)
	}

	request.Options = []string{"allowed_domains=example.com"}
	if _, err := r.StartTask(request); !problem.Is(err, problem.BadInput) || r.SaveTaskOptions(map[string]string{"sensitive_data": "{}"}) == nil {
		t.Errorf("widening the allow list gave %v", err)
	}
}

func TestACloudModelGetsNoSignedInPageUnasked(t *testing.T) {
	attached := filepath.Join(t.TempDir(), "brief.txt")
	check(t, os.WriteFile(attached, []byte("Seven gears."), 0o600))
	model := fixture.Model(t, modeltest.InOrder(
		modeltest.Always(modeltest.Act(modeltest.Do("read_file", map[string]any{"file_name": attached}))), modeltest.Always(modeltest.Done("Seven.")), modeltest.Always(modeltest.Done("Again."))))
	model.SetTraits(modeltest.Traits{RemoteHost: "https://cloud.example"})
	r := open(t, Config{AskAboutCloud: true})
	request := TaskRequest{Task: "How many?", Model: scriptedModel, Files: []string{attached}}
	for _, c := range [][2]string{{"", StatusStopped}, {"always", StatusDone}} {
		run, err := r.StartTask(request)
		check(t, err)
		q := asked(t, r, run.ID, "cloud")
		if model.Calls() > 0 || q.Site != "cloud.example" {
			t.Fatalf("it asked %+v after %d calls", q, model.Calls())
		}
		finish(t, r, c[1])(run, r.Answer(run.ID, q.ID, Answer{Choice: c[0]}))
	}
	if finish(t, r, StatusDone)(r.StartTask(request)); !strings.Contains(model.Prompts()[1].User, "Seven gears.") {
		t.Errorf("the model was told:\n%s", model.Prompts()[1].User)
	}
}

func TestAFollowUpKeepsItsTasksLimitsAndAFileWritingTaskIsNotSaved(t *testing.T) {
	site := startSite(t, `<h1>Prices</h1>`)
	fixture.Model(t, modeltest.InOrder(
		modeltest.Always(modeltest.Act(modeltest.Do("write_file", map[string]any{"file_name": "prices.txt", "content": "20"}))),
		modeltest.Always(modeltest.Done("Written.")),
		modeltest.Always(modeltest.Act(modeltest.Navigate(site.URL+"/private"))),
		modeltest.Always(modeltest.GiveUp("Blocked.")),
	))
	r := open(t, Config{})
	secret := `sensitive_data={"pin": "Lantern-4471"}`
	first := finish(t, r, StatusDone)(r.StartTask(TaskRequest{Task: "Note " + site.URL, Model: scriptedModel, Use: BrowserUse{Browser: BrowserGuest},
		Options: []string{"keep_alive=true", "prohibited_domains=" + site.URL + "/private", secret}}))
	if _, err := r.StartTask(TaskRequest{Task: "More", After: first.ID, Options: []string{"max_steps=5"}}); !problem.Is(err, problem.BadInput) || first.CanSave {
		t.Errorf("without its secret: %v; it can be saved: %v", err, first.CanSave)
	}
	second := finish(t, r, StatusStopped)(r.StartTask(TaskRequest{Task: "More", After: first.ID, Options: []string{"max_steps=5", secret}}))
	if second.ID == first.ID || !strings.HasPrefix(second.Browser, "A guest") || second.Steps[0].Problem.Code != guard.CodeUnlisted {
		t.Errorf("the follow-up is %+v", second)
	}
	expectNowhere(t, r.config.DataDir, "Lantern")
}
