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
	// OnStep hears of each step as it begins and as it ends.
	OnStep func(StepReport)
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
		if v, _ := a.Variable(name); v.Secret && values[name] == "" {
			return name, true
		}
	}
	return "", false
}

// Run does an automation's steps in order, and stops at the first that fails. Its error is nil only when
// every step was done or was not needed.
func Run(ctx context.Context, env *actions.Env, a *script.Automation, options Options) (Report, error) {
	env.Use(a, options.Values)
	defer env.Rest()
	report := Report{StoppedAt: -1}
	tell := func(step StepReport) {
		if options.OnStep != nil {
			options.OnStep(step)
		}
	}
	skipBefore := 0
	for i := options.From; i < len(a.Steps); i++ {
		step := a.Steps[i]
		began := time.Now()
		r := StepReport{Index: i, Action: step.Action, Label: env.Label(step), Status: Running}
		tell(r)
		var err error
		if step.Part == script.PartSignIn && i >= skipBefore && (i == options.From || !inSignIn(a.Steps, i-1)) {
			skipBefore, err = passSignIn(ctx, env, a.Steps, i)
		}
		r.Status = Done
		switch {
		case err != nil:
		case i < skipBefore && step.Part == script.PartSignIn:
			r.Status, r.Note = Skipped, "Already signed in."
		default:
			var result actions.Result
			if step.Part == script.PartPaging {
				result, err = turnPage(ctx, env, a.Steps, i)
			} else {
				result, err = env.Do(ctx, step)
			}
			if result.Done && !result.Success {
				err = problem.New(actions.CodeUnconfirmed, "The automation ends by saying that it failed: "+result.Answer, "")
			}
			if r.Note = result.Note; result.Skipped {
				r.Status = Skipped
			}
		}
		if err == nil && i == len(a.Steps)-1 {
			err = env.Confirm(ctx)
		}
		if err != nil {
			r.Status, report.StoppedAt = Stopped, i
			if ctx.Err() == nil {
				r.Problem = problem.From(err)
			}
		}
		r.Elapsed = time.Since(began)
		report.Steps = append(report.Steps, r)
		tell(r)
		if err != nil {
			return report, err
		}
	}
	return report, nil
}
