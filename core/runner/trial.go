package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"errand/core/agent"
	"errand/core/cdp"
	"errand/core/guard"
	"errand/core/llm"
	"errand/core/practice"
	"errand/core/problem"
)

// KindTrial is the kind of a Run that tries a model on the practice shop.
const KindTrial = "trial"

// The verdicts of a Trial.
const (
	TrialPassed     = "passed"
	TrialUnreported = "unreported" // the order was right, but the model did not finish by telling its number
	TrialWrongOrder = "wrong_order"
	TrialNoOrder    = "no_order"
)

// Trial is how a model did on the practice shop.
type Trial struct {
	// Model is PROVIDER:NAME, without Ollama's ":latest".
	Model   string `json:"model"`
	RunID   int64  `json:"run_id"`
	TriedAt int64  `json:"tried_at"`
	Verdict string `json:"verdict"`
	// Summary says what happened and how fast, in plain sentences.
	Summary string `json:"summary"`
	Replies int    `json:"replies"`
	// ReplyMS is the median time of a reply, which leaves out a slow first one while the model loads.
	ReplyMS   int64 `json:"reply_ms"`
	ElapsedMS int64 `json:"elapsed_ms"`
}

// storedTrial is a Trial in the database's settings, under settingTrial and its model.
type storedTrial struct {
	Version int `json:"version"`
	Trial
}

const (
	settingTrial = "model.trial "
	trialVersion = 1
	// trialSteps leaves room for one action in each step, and a few mistakes.
	trialSteps = 12
)

// trialOrder differs in every field from the form as it opens.
var trialOrder = practice.Order{Name: "Robin Example", Email: "robin@example.com", Size: "Medium", Quantity: 4, GiftWrap: true}

// StartTrial queues a run in which a model, whose choice need not be saved, orders from the practice shop. The
// run is done when the model passes. Its browser is a guest that can reach only the shop and has no secrets, so
// nothing is asked.
func (r *Runner) StartTrial(choice ModelChoice) (Run, error) {
	choice, err := choice.checked()
	if err != nil {
		return Run{}, err
	}
	if choice.Name == "" {
		return Run{}, problem.New(llm.CodeNoModel, "No model has been chosen.", "Choose the one to try.")
	}
	j, err := r.newJob(BrowserUse{Browser: BrowserGuest}, nil)
	if err != nil {
		return Run{}, err
	}
	if j.browser.address == "" && !j.browser.guest() {
		return Run{}, badInput("A model is tried in the guest browser, which has none of your sign-ins.", "Leave out the choice of another browser.")
	}
	j.browser.headless = j.browser.headless || !cdp.HasDisplay()
	// The shop's server is the judge.
	options, err := r.taskOptions(j, TaskRequest{Options: []string{fmt.Sprint("max_steps=", trialSteps), "max_failures=3", "use_judge=false"}})
	if err != nil {
		return Run{}, err
	}
	options.Person = nil
	shop, err := practice.Start()
	if err != nil {
		return Run{}, err
	}
	site, _ := guard.ParseSite(shop.URL) // It is a loopback origin.
	j.guard, j.cleanUp = guard.New(guard.Options{Allow: []guard.Site{site}, ApproveAll: true}), shop.Close

	model := &timedModel{}
	j.prepare = func(ctx context.Context) error {
		config, err := r.modelConfig(ctx, choice)
		if err == nil {
			model.Model, err = llm.New(config)
		}
		if err == nil {
			_, err = model.Describe(ctx)
		}
		return err
	}
	j.work = func(ctx context.Context) error {
		began, o := time.Now(), trialOrder
		task := fmt.Sprintf("At %s order %d gears of size %s, with gift wrap, for %s, whose email is %s. Then tell me the order number.",
			shop.URL, o.Quantity, o.Size, o.Name, o.Email)
		result, err := agent.Run(ctx, j.stage.env, model, task, options.Options)
		replies, usual := model.speed()
		if ctx.Err() != nil || (err != nil && (replies == 0 || notTheModelsDoing(err))) {
			return err
		}
		trial := Trial{
			Model: choice.spec(), RunID: j.id, TriedAt: began.UnixMilli(),
			Replies: replies, ReplyMS: usual.Milliseconds(), ElapsedMS: time.Since(began).Milliseconds(),
		}
		trial.judge(shop.Orders(), err == nil && result.Success, result.Answer)
		return r.concludeTrial(j, trial, err)
	}
	run, err := r.add(j, Run{Kind: KindTrial, Title: "Try " + choice.Name + " on the practice shop", Model: choice.Provider + ":" + choice.Name})
	if err != nil {
		shop.Close()
	}
	return run, err
}

func notTheModelsDoing(err error) bool {
	return slices.Contains([]string{llm.CodeNoModel, llm.CodeUnreachable, llm.CodeKey, llm.CodeBusy, llm.CodeFailed, problem.BrowserClosed}, problem.From(err).Code)
}

// judge goes by what the shop's server received, whatever the model claims.
func (t *Trial) judge(orders []practice.Order, claimsSuccess bool, answer string) {
	wanted := trialOrder
	if len(orders) > 0 {
		wanted.Number = orders[0].Number
	}
	switch {
	case len(orders) == 0:
		t.Verdict, t.Summary = TrialNoOrder, "This model is not up to the job: the shop received no order."
	case len(orders) > 1:
		t.Verdict, t.Summary = TrialWrongOrder, fmt.Sprintf("This model is not safe to rely on: it placed %d orders instead of one.", len(orders))
	case orders[0] != wanted:
		t.Verdict, t.Summary = TrialWrongOrder, fmt.Sprintf("This model is not safe to rely on: the shop received %.200s, instead of %s.", orders[0], wanted)
	case !claimsSuccess || !strings.Contains(answer, strconv.Itoa(wanted.Number)):
		t.Verdict, t.Summary = TrialUnreported, "This model placed the right order, but did not finish by reporting it with its number."
	default:
		t.Verdict, t.Summary = TrialPassed, "This model can do a simple task: it placed the right order and reported its number."
	}
	if claimsSuccess && (t.Verdict == TrialNoOrder || t.Verdict == TrialWrongOrder) {
		t.Summary += " It said that it had succeeded."
	}
	t.Summary += fmt.Sprintf(" It took %.1f seconds, at about %.1f for each reply.", float64(t.ElapsedMS)/1000, float64(t.ReplyMS)/1000)
}

func (r *Runner) concludeTrial(j *job, trial Trial, cause error) error {
	written, err := json.Marshal(storedTrial{trialVersion, trial})
	if err == nil {
		err = r.announce(EventModels, r.store.SetSettings(map[string]string{settingTrial + trial.Model: string(written)}))
	}
	if err != nil {
		return err
	}
	if trial.Verdict != TrialPassed {
		return problem.New(CodeUnfinished, trial.Summary, "Try a larger model.").Because(cause)
	}
	j.journal.update(func(run *Run) { run.Answer = trial.Summary })
	return nil
}

// Trials returns each model's latest trial, by model.
func (r *Runner) Trials() ([]Trial, error) {
	stored, err := r.store.Settings()
	trials := []Trial{}
	for _, name := range slices.Sorted(maps.Keys(stored)) {
		var trial storedTrial
		if strings.HasPrefix(name, settingTrial) && json.Unmarshal([]byte(stored[name]), &trial) == nil && trial.Version == trialVersion {
			trials = append(trials, trial.Trial)
		}
	}
	return trials, err
}

// timedModel notes how long each reply took, an unusable one too.
type timedModel struct {
	llm.Model
	mu    sync.Mutex
	times []time.Duration
}

func (m *timedModel) Ask(ctx context.Context, request llm.Request) (llm.Reply, error) {
	began := time.Now()
	reply, err := m.Model.Ask(ctx, request)
	if err == nil || reply.Usage.Output > 0 {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.times = append(m.times, time.Since(began))
	}
	return reply, err
}

func (m *timedModel) speed() (replies int, median time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.times) == 0 {
		return 0, 0
	}
	slices.Sort(m.times)
	return len(m.times), m.times[(len(m.times)-1)/2]
}
