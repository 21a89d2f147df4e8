package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"errand/core/actions"
	"errand/core/llm"
	"errand/core/problem"
	"errand/core/replay"
	"errand/core/script"
)

// step looks, asks and acts once. With a closing message, the model can only finish. progressed is true when
// at least one action worked, even if a later one failed.
func (r *run) step(runCtx context.Context, closing string) (progressed bool, err error) {
	ctx, cancel := r.within(runCtx, r.options.StepTimeout, CodeTimeout, "The step did not finish within %g seconds, but may have taken effect.", "Check the page.")
	defer cancel()
	began := time.Now()
	var report StepReport
	// fail records what went wrong outside an action. What ends the run is the run's error instead.
	fail := func(label string, err error) error {
		if err = explained(ctx, err); !endsRun(runCtx, err) {
			report.Label, report.Elapsed = label, time.Since(began)
			r.conclude(report, StatusFailed, err)
		}
		return err
	}

	if _, err := r.giveWay(ctx); err != nil {
		return false, err
	}
	if report.Page, err = r.env.Observe(ctx); err != nil {
		return false, fail("Look at the page", err)
	}
	r.history.lines = append(r.history.lines, report.Page.Notices...)
	choice, offer, err := r.decide(ctx, report.Page, closing)
	if err != nil {
		return false, fail("Ask the model", err)
	}
	report.Thought = r.mask(cmp.Or(choice.NextGoal, choice.Thinking, choice.Memory))
	r.history.memory = cmp.Or(choice.Memory, r.history.memory)

	tried := 0
	defer func() { r.history.noteUndone(choice.Calls[tried:]) }()
	for _, call := range choice.batch(r.options.MaxActionsPerStep) {
		// The reply was made for a page that the person may since have changed.
		if interrupted, err := r.giveWay(ctx); interrupted || err != nil {
			return true, err
		}
		tried++
		step, err := offer.accept(call)
		if err != nil {
			return progressed, fail("Ask the model", err)
		}
		result, err := r.do(runCtx, ctx, step, report)
		if err != nil {
			return progressed, err
		}
		progressed, report, began = true, StepReport{}, time.Now()
		if result.Done {
			r.finished, r.result.Success, r.result.Answer = true, result.Success, r.mask(result.Answer)
		}
		if result.Moved || step.Action == script.AskUser {
			break
		}
	}
	return progressed, nil
}

// giveWay waits while the person has paused the run or taken it over, and reports whether they had.
func (r *run) giveWay(ctx context.Context) (bool, error) {
	if r.options.Person == nil {
		return false, nil
	}
	interlude, err := r.options.Person.Between(ctx)
	r.history.addInterlude(interlude)
	return interlude.Happened, err
}

func (r *run) call(ctx context.Context, why string) (interlude replay.Interlude, err error) {
	came := false
	if r.options.Person != nil {
		interlude, came, err = r.options.Person.Call(ctx, why)
	}
	if err == nil && !came {
		err = problem.New(problem.NeedsYou, why, "Run it again where you can take over, or do that in the browser first.")
	}
	return interlude, err
}

// decide asks the model what to do. A prompt that the provider finds too long is made smaller, for the rest of
// the run, until it is accepted or cannot shrink.
func (r *run) decide(ctx context.Context, page *actions.Observation, closing string) (decision, offer, error) {
	var picture []byte
	if r.options.UseVision && r.info.Vision && page.URL != "about:blank" {
		picture, _ = r.env.ModelPicture(ctx) // The description is enough to go on.
	}
	for {
		request, offer, err := r.compose(page, picture, closing)
		if err != nil {
			return decision{}, offer, err
		}
		reply, err := r.ask(ctx, request)
		if problem.Is(err, llm.CodeTooLong) {
			r.info.Window = min(r.info.Window, size(request)) * 2 / 3
			continue
		}
		var choice decision
		if err == nil {
			choice, err = parseDecision(reply.JSON)
		}
		r.terse = isAny(err, llm.CodeCutOff, llm.CodeBadReply)
		return choice, offer, err
	}
}

func (r *run) ask(ctx context.Context, request llm.Request) (llm.Reply, error) {
	ctx, cancel := r.within(ctx, r.options.LLMTimeout, llm.CodeUnreachable, "The model did not answer within %g seconds.", "Choose a faster model, or raise llm_timeout.")
	defer cancel()
	reply, err := r.model.Ask(ctx, request)
	r.result.Calls++
	r.result.Usage.Input += reply.Usage.Input
	r.result.Usage.Output += reply.Usage.Output
	return reply, explained(ctx, err)
}

// do performs one action under ctx, and reports it.
func (r *run) do(runCtx, ctx context.Context, step script.Step, report StepReport) (actions.Result, error) {
	if err := ctx.Err(); err != nil {
		return actions.Result{}, explained(ctx, err)
	}
	report.Index, report.Action, report.Status = r.reported, step.Action, replay.Running
	report.Label = r.env.Label(step)
	r.emit(report)
	began := time.Now()
	result, err := r.env.Do(ctx, step)
	var helped replay.Interlude
	if err == nil && result.Help != "" {
		helped, err = r.call(ctx, result.Help)
		defer r.history.addInterlude(helped)
	}
	err = explained(ctx, err)
	report.Label, report.Note, report.Elapsed = cmp.Or(result.Label, report.Label), result.Note, time.Since(began)
	switch {
	case err == nil && result.Done && !result.Success:
		r.conclude(report, StatusFailed, nil)
	case err == nil:
		r.conclude(report, replay.Done, nil)
	case endsRun(runCtx, err):
		r.conclude(report, replay.Stopped, err)
	default:
		r.conclude(report, StatusFailed, err)
	}
	return result, err
}

// conclude gives a step its outcome, for the caller and for the model.
func (r *run) conclude(report StepReport, status string, err error) {
	report.Index, report.Status = r.reported, status
	if err != nil && !errors.Is(err, context.Canceled) {
		masked := *problem.From(err)
		masked.What, masked.Next = r.mask(masked.What), r.mask(masked.Next)
		if status == StatusFailed {
			masked.Next = "" // The next step is the model's, not the person's.
		}
		report.Problem = &masked
	}
	r.reported++
	r.history.add(report.StepReport)
	r.emit(report)
}

func (r *run) emit(report StepReport) {
	if r.options.OnStep != nil {
		r.options.OnStep(report)
	}
}

func mistake(format string, args ...any) error {
	return problem.New(codeMistake, fmt.Sprintf(format, args...), "")
}
