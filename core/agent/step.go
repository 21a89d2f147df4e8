package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"errand/core/actions"
	"errand/core/dom"
	"errand/core/llm"
	"errand/core/problem"
	"errand/core/replay"
	"errand/core/script"
)

// noActions is what a reply becomes when the model twice gives no action.
var noActions = Call{script.Done, json.RawMessage(`{"text": "The model gave no next action.", "success": false}`)}

// step looks, asks and acts once. With a closing message, the model can only finish.
func (a *Agent) step(runCtx context.Context, info StepInfo, closing string) (err error) {
	if _, err := a.giveWay(runCtx); err != nil {
		return err
	}
	a.compact(runCtx)
	s := &a.state
	s.Steps++
	s.Memory.beginStep()
	item := a.beginItem()
	if info.Max > 0 && info.Number >= info.Max {
		closing = closingLastStep
	}
	limit := cmp.Or(a.options.StepTimeout, a.replyTime(a.models.main)+90*time.Second)
	ctx, cancel := a.env.Within(runCtx, limit,
		problem.New(CodeTimeout, fmt.Sprintf("The step did not finish within %g seconds, but may have taken effect.", limit.Seconds()), "Check the page."))
	defer cancel()

	progressed, err := a.lookAndAct(runCtx, ctx, item, look{info: info, closing: closing})
	if s.Failures++; err == nil || progressed {
		s.Failures = 0
	}
	item.Metadata.End = seconds(time.Now())
	s.LastOutput, s.LastResults, s.Address = item.Output, item.Results, dom.Place(a.env.Address())
	return cmp.Or(a.conversations.save(a), err)
}

// lookAndAct reports whether at least one action worked, even if a later one failed.
func (a *Agent) lookAndAct(runCtx, ctx context.Context, item *Item, l look) (progressed bool, err error) {
	began := time.Now()
	var report StepReport
	// fail records what went wrong outside an action. What ends the run is the run's error instead.
	fail := func(label string, err error) error {
		if err = explained(ctx, err); !endsRun(runCtx, err) {
			report.Label, report.Elapsed = label, time.Since(began)
			a.conclude(report, StatusFailed, actions.Result{}, err)
		}
		return err
	}

	if l.page, err = a.env.Observe(ctx); err != nil {
		return false, fail("Look at the page", err)
	}
	item.see(l.page)
	a.state.Memory.write(l.page.Notices...)
	a.state.Loops.see(l.page)
	picture := a.photograph(ctx, &l)
	output, offer, err := a.decide(ctx, item, l)
	item.Picture = picture()
	if report.Page, report.Picture = l.page, item.Picture; err != nil {
		return false, fail("Ask the model", err)
	}
	a.heed(item, output, l.page)
	report.Thought = a.mask(cmp.Or(output.NextGoal, output.Thinking, output.Memory))

	tried := 0
	defer func() { a.state.Memory.noteUndone(output.Actions[tried:]) }()
	for _, call := range output.batch(a.options.MaxActionsPerStep) {
		// The reply was made for a page that may have changed during a pause.
		if held, err := a.giveWay(ctx); held || err != nil {
			return true, err
		}
		tried++
		step, err := offer.accept(call)
		if err != nil {
			return progressed, fail("Ask the model", err)
		}
		a.state.Loops.did(call, a.options.LoopWindow)
		result, err := a.do(runCtx, ctx, step, call.Params, report)
		if err != nil {
			return progressed, err
		}
		progressed, report, began = true, StepReport{}, time.Now()
		if result.Moved || result.EndsBatch || step.Action == script.AskUser {
			break
		}
	}
	return progressed, nil
}

// heed takes in a reply. What the last step read has now been shown.
func (a *Agent) heed(item *Item, output Output, page *actions.Observation) {
	item.Output = &output
	a.state.Memory.Notes = cmp.Or(output.Memory, a.state.Memory.Notes)
	if a.plans() {
		a.state.Plan.follow(output)
	}
	if a.shownChars > 0 {
		a.state.Memory.write(fmt.Sprintf("Only the first %d characters of what was last read could be shown.", a.shownChars))
	}
	a.lastRead, a.read, a.pictures, a.lookedAt = cmp.Or(a.read, a.lastRead), "", nil, time.Now()
	if a.options.OnNewStep != nil {
		a.options.OnNewStep(page, masked(output, a.mask), a.state.Steps)
	}
}

// decide asks the model what to do. A prompt that the provider finds too long is made smaller, for the rest of
// the run, until it is accepted or cannot shrink.
func (a *Agent) decide(ctx context.Context, item *Item, l look) (Output, offer, error) {
	for {
		model := a.models.main
		request, offer, err := a.compose(l)
		if err != nil {
			return Output{}, offer, err
		}
		item.Prompt = request.User
		reply, err := a.ask(ctx, model, request)
		a.conversations.note(a.state, request, reply, err)
		var output Output
		if err == nil {
			output, err = parseOutput(reply.JSON)
		}
		switch {
		case problem.Is(err, llm.CodeTooLong):
			model.info.Window = min(model.info.Window, size(request)) * 2 / 3
		case a.mayFallBack(err):
			if err := a.fallBack(ctx); err != nil {
				return output, offer, err
			}
			a.switched = "From here on, the model is " + a.models.main.info.Name + ". " + problem.From(err).What
		case err == nil && len(output.Actions) == 0 && !l.askedAgain:
			l.askedAgain = true
		default:
			if err == nil && len(output.Actions) == 0 {
				output.Actions = []Call{noActions}
			}
			a.terse = isAny(err, llm.CodeCutOff, llm.CodeBadReply)
			return output, offer, err
		}
	}
}

// do performs one action under ctx, and reports it.
func (a *Agent) do(runCtx, ctx context.Context, step script.Step, params json.RawMessage, report StepReport) (actions.Result, error) {
	if err := ctx.Err(); err != nil {
		return actions.Result{}, explained(ctx, err)
	}
	report.Index, report.Action, report.Status, report.Label = a.reported, step.Action, replay.Running, a.env.Label(step)
	tool, own := a.tool(step.Action)
	if own || step.Action == moreActions {
		report.Label = "Use " + strings.ReplaceAll(step.Action, "_", " ")
	}
	a.state.Pending = report.Label
	a.emit(report)
	a.showProgress(ctx, report.Label)
	began := time.Now()
	var result actions.Result
	var err error
	switch {
	case own:
		result, err = a.useTool(ctx, tool, params)
	case step.Action == moreActions:
		a.state.AllActions, result.EndsBatch = true, true
	default:
		result, err = a.env.Do(ctx, step)
	}
	if err == nil && result.Help != "" {
		var helped replay.Interlude
		helped, err = a.call(ctx, result.Help)
		defer a.state.Memory.addInterlude(helped)
	}
	err = explained(ctx, err)
	report.Label, report.Note, report.Elapsed = cmp.Or(result.Label, report.Label), result.Note, time.Since(began)
	status := StatusFailed
	switch {
	case err == nil && (!result.Done || result.Success):
		status = replay.Done
	case endsRun(runCtx, err):
		status = replay.Stopped
	}
	if err == nil {
		a.showProgress(ctx, report.Label)
		a.take(result)
	}
	a.conclude(report, status, result, err)
	return result, err
}

// take keeps what an action gave.
func (a *Agent) take(result actions.Result) {
	a.read, a.pictures = strings.TrimSpace(a.read+"\n\n"+result.Content), append(a.pictures, result.Pictures...)
	for _, path := range result.Attachments {
		if !slices.Contains(a.result.Files, path) {
			a.result.Files = append(a.result.Files, path)
		}
	}
	if result.Done {
		a.state.Finished, a.result.Success, a.result.Answer = true, result.Success, a.mask(result.Answer)
	}
}

func (a *Agent) call(ctx context.Context, why string) (interlude replay.Interlude, err error) {
	came := false
	if a.options.Person != nil {
		interlude, came, err = a.options.Person.Call(ctx, why)
	}
	if err == nil && !came {
		err = problem.New(problem.NeedsYou, why, "Run it again where you can take over, or do that in the browser first.")
	}
	return interlude, err
}

// conclude gives a step its outcome: for the model, the history and the caller.
func (a *Agent) conclude(report StepReport, status string, result actions.Result, err error) {
	report.Index, report.Status = a.reported, status
	if err != nil && !errors.Is(err, context.Canceled) {
		clean := *problem.From(err)
		clean.What, clean.Next = a.mask(clean.What), a.mask(clean.Next)
		if status == StatusFailed {
			clean.Next = "" // The next step is the model's, not the person's.
		}
		report.Problem = &clean
	}
	a.reported++
	a.state.Pending = ""
	remembered := report.StepReport
	switch {
	case result.Done:
		remembered.Note = "You answered: " + result.Answer
	case status == replay.Stopped:
		remembered.Problem = problem.New("", "The run was stopped during this step, which may have taken effect.", "")
	}
	a.state.Memory.add(remembered)
	a.items[len(a.items)-1].add(report.StepReport, result)
	report.Note, a.switched = strings.TrimSpace(a.switched+" "+report.Note), ""
	a.emit(report)
}

func (a *Agent) emit(report StepReport) {
	if a.options.OnStep != nil {
		a.options.OnStep(report)
	}
}

func (a *Agent) showProgress(ctx context.Context, label string) {
	if a.options.DemoMode {
		a.env.ShowPanel(ctx, fmt.Sprintf("Errand, step %d: %s", a.state.Steps, label))
	}
}

func mistake(format string, args ...any) error {
	return problem.New(codeMistake, fmt.Sprintf(format, args...), "")
}
