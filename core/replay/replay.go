// Package replay runs an automation, step by step and with no model.
package replay

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"errand/core/actions"
	"errand/core/guard"
	"errand/core/problem"
	"errand/core/script"
)

// The statuses of a step.
const (
	Running = "running"
	Done    = "done"
	Skipped = "skipped"
	Stopped = "stopped"
)

// Options configure one replay.
type Options struct {
	// Values are by variable name, secrets included. The other variables keep their defaults.
	Values map[string]string
	// From is the step to begin at, counted from 0. It continues a stopped replay on the same Env.
	From int
	// OnStep hears of each step as it begins and as it ends. After the person has helped, a step may come again.
	OnStep func(StepReport)
	// Person may pause the replay, and is called to a sign-in page or a CAPTCHA. When nil, it stops there.
	Person Person
}

// Report is how a replay went.
type Report struct {
	Steps []StepReport
	// StoppedAt is the step that stopped the replay, or -1.
	StoppedAt int
}

// StepReport is how one step went.
type StepReport struct {
	Index   int
	Action  string
	Label   string
	Status  string
	Note    string
	Elapsed time.Duration
	Problem *problem.Problem
}

// Load reads and checks an automation. what names it in a problem.
func Load(r io.Reader, what string) (*script.Automation, error) {
	a, err := script.Read(r)
	if err != nil {
		return nil, problem.New(problem.BadInput, fmt.Sprintf("%s is not an automation that Errand can run: %v.", what, err),
			"Correct the file, or record the automation again.")
	}
	if err := actions.Check(a); err != nil {
		p := problem.From(err)
		return nil, problem.New(p.Code, what+": "+p.What, p.Next)
	}
	return a, nil
}

// CheckValues refuses values that do not suit an automation, before any browser opens. A sign-in's
// password may be left out, since the browser may turn out to be signed in.
func CheckValues(a *script.Automation, values map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if _, known := a.Variable(name); !known {
			names := make([]string, len(a.Variables))
			for i, v := range a.Variables {
				names[i] = v.Name
			}
			next := "It has none."
			if len(names) > 0 {
				next = "It has: " + strings.Join(names, ", ") + "."
			}
			return problem.New(problem.BadInput, fmt.Sprintf("The automation has no variable called “%s”.", name), next)
		}
	}
	for _, v := range a.Variables {
		if v.File && v.Default == "" && values[v.Name] == "" {
			return problem.New(problem.BadInput, fmt.Sprintf("The automation needs a file for “%s”.", v.Name),
				fmt.Sprintf("Choose one, or give it with --var %s=PATH and --allow-file PATH.", v.Name))
		}
	}
	for _, step := range a.Steps {
		if name, missing := missingSecret(a, step, values); missing && step.Part != script.PartSignIn {
			p := guard.MissingSecret(name)
			return problem.New(problem.BadInput, p.What, p.Next)
		}
	}
	return nil
}

func missingSecret(a *script.Automation, step script.Step, values map[string]string) (string, bool) {
	for _, name := range step.Uses() {
		if v, _ := a.Variable(name); v.Secret && !v.OneTime && values[name] == "" {
			return name, true
		}
	}
	return "", false
}

// player is one replay under way.
type player struct {
	env     *actions.Env
	steps   []script.Step
	options Options
	report  Report
	// signedInBefore is the step at which work goes on after a sign-in that is not needed.
	signedInBefore int
}

// Run does an automation's steps in order, and stops at the first that fails. Its error is nil only when
// every step was done or was not needed.
func Run(ctx context.Context, env *actions.Env, a *script.Automation, options Options) (Report, error) {
	if err := env.CanReplay(a); err != nil {
		return Report{StoppedAt: -1}, err
	}
	env.Use(a, options.Values)
	defer env.Rest()
	p := &player{env: env, steps: a.Steps, options: options, report: Report{StoppedAt: -1}}
	for i, arriving := options.From, true; i < len(a.Steps); {
		next, err := p.play(ctx, i, arriving)
		if err != nil {
			return p.report, err
		}
		i, arriving = next, next <= i
	}
	return p.report, nil
}

// play does one step, and returns the one to go on with. arriving says that the step before was not the last done.
func (p *player) play(ctx context.Context, i int, arriving bool) (next int, err error) {
	var unsure error
	if p.options.Person != nil {
		interlude, err := p.options.Person.Between(ctx)
		if err != nil {
			return i, err
		}
		var count int
		if count, unsure = p.doneByHand(i, interlude.Did); count > 0 {
			return i + count, nil
		}
	}
	began := time.Now()
	r := StepReport{Index: i, Action: p.steps[i].Action, Label: p.env.Label(p.steps[i]), Status: Running}
	p.tell(r)
	var result actions.Result
	if err = unsure; err == nil {
		result, err = p.do(ctx, i, arriving)
	}
	if err == nil && i == len(p.steps)-1 {
		err = p.env.Confirm(ctx)
		result.Acted, result.Wrote = true, true
	}
	next, r.Status, r.Note, r.Elapsed = i+1, Done, result.Note, time.Since(began)
	if result.Skipped {
		r.Status = Skipped
	}
	if err != nil {
		r.Status = Skipped
		if next, err = p.rescue(ctx, i, result, err); err == nil {
			r.Note, p.signedInBefore = "The site asked for you here.", 0
		} else if r.Status, p.report.StoppedAt = Stopped, i; ctx.Err() == nil {
			r.Problem = problem.From(err)
		}
	}
	p.report.Steps = append(p.report.Steps, r)
	p.tell(r)
	return next, err
}

func (p *player) do(ctx context.Context, i int, arriving bool) (result actions.Result, err error) {
	step := p.steps[i]
	if step.Part == script.PartSignIn && i >= p.signedInBefore && (arriving || !inSignIn(p.steps, i-1)) {
		if p.signedInBefore, err = passSignIn(ctx, p.env, p.steps, i); err != nil {
			return result, err
		}
	}
	switch {
	case step.Part == script.PartSignIn && i < p.signedInBefore:
		return actions.Result{Skipped: true, Note: "Already signed in."}, nil
	case step.Part == script.PartCaptcha && (i == 0 || p.steps[i-1].Part != step.Part) && p.env.Challenged(ctx):
		return result, errCaptcha
	case step.Part == script.PartCaptcha:
		return actions.Result{Skipped: true, Note: "No test for people is waiting."}, nil
	case step.Part == script.PartPaging:
		return turnPage(ctx, p.env, p.steps, i)
	}
	if result, err = p.env.Do(ctx, step); result.Done && !result.Success {
		err = problem.New(actions.CodeUnconfirmed, "The automation ends by saying that it failed: "+result.Answer, "")
	}
	return result, err
}

func (p *player) tell(step StepReport) {
	if p.options.OnStep != nil {
		p.options.OnStep(step)
	}
}
