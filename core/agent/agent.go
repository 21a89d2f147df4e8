// Package agent lets a model do a task: it shows the model the page, does the actions that the model
// chooses, and repeats until the model says that it is finished.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"errand/core/actions"
	"errand/core/llm"
	"errand/core/problem"
	"errand/core/replay"
)

// Codes of the Problems that this package raises.
const (
	CodeStuck      = "agent_stuck"  // too many steps in a row failed
	CodeOutOfSteps = "out_of_steps" // MaxSteps was reached
	CodeTimeout    = "step_timeout"
	codeMistake    = "model_mistake"
)

// StatusFailed marks a step that went wrong and was handed back to the model.
const StatusFailed = "failed"

// maxOutages is how often in a row the provider may fail. Unlike the model, it will not learn from being told.
const maxOutages = 2

// Result is how a run ended.
type Result struct {
	// Success is the model's own word that the task is complete.
	Success bool
	// Answer is the model's last message, masked. A run that ends in an error may have one too.
	Answer string
	// Calls counts the requests to the model, and Usage their tokens.
	Calls int
	Usage llm.Usage
}

// StepReport tells of one action. Index counts from 0 through the whole run, initial actions included. A
// step that failed before any action is reported once, as failed, with no Action.
type StepReport struct {
	replay.StepReport
	// Thought is what the model meant to do, on the first action of each reply.
	Thought string
	// Page is what the model saw, on the first action of each reply.
	Page *actions.Observation
}

type run struct {
	env     *actions.Env
	model   llm.Model
	info    llm.Info
	task    string
	options Options

	history history
	// terse asks for the smallest reply, after one that was cut off or malformed.
	terse    bool
	reported int
	finished bool
	result   Result
}

// Run does a task in env. The error is nil when the model finished, whether or not it claims success;
// otherwise it is a Problem, or ctx's error.
func Run(ctx context.Context, env *actions.Env, model llm.Model, task string, options Options) (Result, error) {
	r := &run{env: env, model: model, task: strings.TrimSpace(task), options: options}
	defer env.Rest()
	err := r.prepare(ctx)
	if err == nil {
		err = r.open(ctx)
	}
	if err == nil {
		err = r.loop(ctx)
	}
	if err != nil && ctx.Err() != nil {
		err = ctx.Err()
	}
	return r.result, err
}

// prepare finds what would stop the run before anything is done in the browser.
func (r *run) prepare(ctx context.Context) (err error) {
	if r.task == "" {
		return problem.New(problem.BadInput, "The task is empty.", "Say what Errand should do.")
	}
	if r.info, err = r.model.Describe(ctx); err != nil {
		return err
	}
	// A model on an ordinary computer may take minutes to load and read a page.
	replyTime := 5 * time.Minute
	if r.info.Remote != "" {
		replyTime = 90 * time.Second
	}
	r.options.LLMTimeout = cmp.Or(r.options.LLMTimeout, replyTime)
	r.options.StepTimeout = cmp.Or(r.options.StepTimeout, r.options.LLMTimeout+90*time.Second)
	_, _, err = r.compose(&actions.Observation{}, nil, "")
	return err
}

func (r *run) loop(ctx context.Context) error {
	failures, outages := 0, 0
	afterFailure := false
	for number := 1; number <= r.options.MaxSteps; number++ {
		closing := ""
		if number == r.options.MaxSteps {
			closing = closingLastStep
		}
		progressed, err := r.step(ctx, closing)
		if isOutage(err) {
			outages++
		} else {
			outages = 0
		}
		if err == nil || progressed {
			failures = 0
		} else {
			failures++
		}
		exhausted := failures >= r.options.MaxFailures
		switch {
		case r.finished && r.result.Success && closing != "" && afterFailure:
			// Made to finish just after a failure, a weak model claims success all the same.
			r.result.Success = false
		case r.finished && r.result.Success && r.env.Unapproved() != nil:
			r.result.Success = false
			refusal := problem.From(r.env.Unapproved())
			return problem.New(refusal.Code, "The model says that it has finished, but a step of its own was not done. "+r.mask(refusal.What), refusal.Next)
		case r.finished:
			return nil
		case endsRun(ctx, err), outages >= maxOutages, outages > 0 && (exhausted || closing != ""):
			return err
		case exhausted:
			return r.giveUp(ctx, err, closing == "")
		}
		afterFailure = err != nil
	}
	return problem.New(CodeOutOfSteps, fmt.Sprintf("The task was not finished within its limit of %d steps.", r.options.MaxSteps),
		"Split it into smaller tasks, or raise max_steps.")
}

// giveUp ends a run that keeps failing. The model may still say how far it got, but not that it succeeded.
func (r *run) giveUp(ctx context.Context, last error, stepsLeft bool) error {
	if r.options.FinalResponseAfterFailure && stepsLeft {
		if _, err := r.step(ctx, closingStuck); endsRun(ctx, err) {
			return err
		}
		r.result.Success = false
	}
	return problem.New(CodeStuck, "Errand stopped because the model kept failing. "+r.mask(problem.From(last).What),
		"Describe the task in more detail, or choose a more capable model.").Because(last)
}

// endsRun reports whether err is beyond what the model can put right.
func endsRun(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || isAny(err, problem.BrowserClosed, problem.NeedsYou, llm.CodeKey, llm.CodeNoModel, llm.CodeBusy, llm.CodeTooLong))
}

func isOutage(err error) bool { return isAny(err, llm.CodeUnreachable, llm.CodeFailed) }

func isAny(err error, codes ...string) bool {
	for _, code := range codes {
		if problem.Is(err, code) {
			return true
		}
	}
	return false
}

// within returns a context that ends after limit, with a Problem as its cause. what has a %g for the seconds.
func (r *run) within(ctx context.Context, limit time.Duration, code, what, next string) (context.Context, context.CancelFunc) {
	return r.env.Within(ctx, limit, problem.New(code, fmt.Sprintf(what, limit.Seconds()), next))
}

// explained replaces the error of a call that ran out of time with the Problem that says which limit it was.
func explained(ctx context.Context, err error) error {
	if cause, ok := errors.AsType[*problem.Problem](context.Cause(ctx)); ok && err != nil {
		return cause
	}
	return err
}

func (r *run) mask(text string) string { return r.env.Guard().Mask(text) }
