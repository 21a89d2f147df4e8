// Package agent lets a model do a task: it shows the model the page, does the actions that the model
// chooses, and repeats until the model says that it is finished. docs/agent.md describes its use.
package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"errand/core/actions"
	"errand/core/llm"
	"errand/core/problem"
	"errand/core/replay"
)

// Codes of the Problems that this package raises.
const (
	CodeStuck      = "agent_stuck"    // too many steps in a row failed
	CodeOutOfSteps = "out_of_steps"   // MaxSteps was reached
	CodeSpent      = "spending_limit" // MaxCost or MaxTokens would be passed
	CodeTimeout    = "step_timeout"
	codeMistake    = "model_mistake"
)

// StatusFailed marks a step that went wrong and was handed back to the model.
const StatusFailed = "failed"

// maxOutages is how often in a row the provider may fail. Unlike the model, it will not learn from being told.
const maxOutages = 2

// Result is how a run ended.
type Result struct {
	// Success is the model's own word that the task is complete. Verdict is the judge's, and nil when none was given.
	Success bool
	Verdict *Verdict
	// Answer is the model's last message, masked. A run that ends in an error may have one too.
	Answer string
	// Files are the paths that the model handed over with its answer.
	Files []string
	// Usage covers every model, since the agent was made.
	Usage
}

// StepReport tells of one action. Index counts from 0 through the agent's life, initial actions included. A
// step that failed before any action is reported once, as failed, with no Action.
type StepReport struct {
	replay.StepReport
	// Thought is what the model meant to do, and Page and Picture are what it was deciding on. They come with the
	// first action of each reply.
	Thought string
	Page    *actions.Observation
	Picture []byte
}

// Agent works on tasks in one Env. Stop, Kill, Pause and Resume may be called from any goroutine. The other methods
// may be called between runs and steps, and from callbacks.
type Agent struct {
	env     *actions.Env
	options Options
	models  models
	control control
	state   State
	items   []Item

	// prepared says that the models are known, and opened that what needs no model has been done.
	prepared, opened bool
	// read and pictures are what the last step's actions found, for the next prompt alone.
	read     string
	pictures [][]byte
	// lastRead is the latest such text, for the judge, and switched tells the next report of a change of model.
	lastRead, switched string
	// readRoom is how many tokens of it a prompt can show, and shownChars how much the last did when that was not all.
	readRoom, shownChars int
	// lookedAt is when the page was last described, and scale turns a point of the model's picture into the page's.
	lookedAt time.Time
	scale    [2]float64
	// terse asks for the smallest reply, after one that was cut off or malformed.
	terse         bool
	reported      int
	conversations conversations
	result        Result
}

// New returns an agent that has not begun. The caller keeps env, and closes it.
func New(env *actions.Env, model llm.Model, task string, options Options) (*Agent, error) {
	a := &Agent{env: env, options: options, state: State{Version: stateVersion}, scale: [2]float64{1, 1}}
	a.models.main = &seat{Model: model}
	if options.State != nil {
		a.state = masked(*options.State, strings.Clone)
	}
	a.state.TaskID = cmp.Or(options.TaskID, a.state.TaskID, uuid.Must(uuid.NewV7()).String())
	if a.state.Pending != "" {
		a.state.Memory.write("UNKNOWN: " + a.state.Pending + ". Errand stopped during this step, which may have taken effect. Check before you repeat it.")
		a.state.Pending = ""
	}
	env.RestoreRefusals(a.state.Refusals)
	if options.State == nil || strings.TrimSpace(task) != "" {
		if err := a.AddTask(task); err != nil {
			return nil, err
		}
	}
	return a, errors.Join(a.checkTools(), Admit(env.Guard(), task, options))
}

// Run makes an agent and runs it.
func Run(ctx context.Context, env *actions.Env, model llm.Model, task string, options Options) (Result, error) {
	a, err := New(env, model, task, options)
	if err != nil {
		return Result{}, err
	}
	return a.Run(ctx)
}

// AddTask gives the agent a follow-up for its next Run. It keeps its memory, its ID and its count of steps.
func (a *Agent) AddTask(task string) error {
	if task = strings.TrimSpace(task); task == "" {
		return problem.New(problem.BadInput, "The task is empty.", "Say what Errand should do.")
	}
	s := &a.state
	s.Tasks, s.TaskBegan, s.Finished, s.Succeeded = append(s.Tasks, task), s.Steps, false, false
	s.Failures, s.Plan, s.Loops = 0, nil, loops{}
	a.result = Result{}
	a.control.restart()
	a.env.StartAfresh()
	return nil
}

// Env returns the browser that the agent works in.
func (a *Agent) Env() *actions.Env { return a.env }

// Options returns the agent's live options. A change to a model or a folder has no effect once it has begun.
func (a *Agent) Options() *Options { return &a.options }

// Run takes steps until the model finishes. The error is nil when it did, whether or not it claims success;
// otherwise it is a Problem, ErrStopped, ErrInterrupted or ctx's error.
func (a *Agent) Run(ctx context.Context) (Result, error) {
	err := a.working(ctx, a.loop)
	a.result.Usage = a.Usage()
	return a.result, err
}

// StepInfo tells a single step where it stands. With Number equal to Max, the model can only finish.
type StepInfo struct{ Number, Max int }

// Step looks, asks and acts once, and reports whether the model has finished. info may be zero.
func (a *Agent) Step(ctx context.Context, info StepInfo) (finished bool, err error) {
	err = a.working(ctx, func(ctx context.Context) error {
		if err := a.step(ctx, info, ""); err != nil || !a.state.Finished {
			return err
		}
		return a.finish(ctx)
	})
	return a.state.Finished, err
}

func (a *Agent) working(ctx context.Context, work func(context.Context) error) (err error) {
	ctx, end := a.control.begin(ctx)
	defer end()
	defer a.env.Rest()
	if a.state.Succeeded {
		return problem.New(problem.BadInput, "That task is already finished.", "Give a follow-up task.")
	}
	a.state.Finished = false
	for _, stage := range []func(context.Context) error{a.prepare, a.open, work} {
		if err = cmp.Or(ctx.Err(), stage(ctx)); err != nil {
			break
		}
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// prepare finds what would stop the run before anything is done in the browser.
func (a *Agent) prepare(ctx context.Context) error {
	if !a.prepared {
		if err := a.seatModels(ctx); err != nil {
			return err
		}
		if err := a.conversations.open(a.options); err != nil {
			return err
		}
		a.state.Workspace = cmp.Or(a.options.Workspace, a.state.Workspace, filepath.Join(os.TempDir(), "errand-files-"+rand.Text()))
		a.prepared = true
	}
	if err := a.equip(); err != nil {
		return err
	}
	_, _, err := a.compose(look{page: &actions.Observation{}})
	return err
}

func (a *Agent) equip() error {
	o, sees := a.options, a.models.main.info.Vision && a.options.UseVision != VisionNever
	return a.env.Equip(actions.Equipment{
		Workspace: a.state.Workspace, Reader: reader{a}, Scripts: o.AllowScripts, Attributes: o.IncludeAttributes,
		Screenshots: sees && o.UseVision == VisionAuto, Coordinates: sees, ShowFiles: o.DisplayFiles && o.OutputSchema == nil,
		PictureScale: func() (x, y float64) { return a.scale[0], a.scale[1] },
	})
}

func (a *Agent) loop(ctx context.Context) error {
	a.state.Failures = 0
	a.env.RestoreRefusals(a.env.Refusals()) // What was declined may be asked again.
	outages, afterFailure := 0, false
	for number := 1; number <= a.options.MaxSteps; number++ {
		last := number == a.options.MaxSteps
		err := a.step(ctx, StepInfo{number, a.options.MaxSteps}, "")
		if outages++; !isOutage(err) {
			outages = 0
		}
		exhausted := a.state.Failures >= a.options.MaxFailures
		switch {
		case a.state.Finished && a.result.Success && last && afterFailure:
			// Made to finish just after a failure, a weak model claims success all the same.
			a.disbelieve()
		case a.state.Finished:
			return a.finish(ctx)
		case endsRun(ctx, err), outages >= maxOutages, outages > 0 && (exhausted || last):
			return err
		case exhausted:
			return a.giveUp(ctx, err, !last)
		}
		afterFailure = err != nil
	}
	return problem.New(CodeOutOfSteps, fmt.Sprintf("The task was not finished within its limit of %d steps.", a.options.MaxSteps),
		"Split it into smaller tasks, or raise the limit.")
}

// finish weighs the model's word that it is done.
func (a *Agent) finish(ctx context.Context) error {
	if refusal := a.env.Unapproved(); refusal != nil && a.result.Success {
		a.disbelieve()
		p := problem.From(refusal)
		return problem.New(p.Code, "The model says that it has finished, but a step of its own was not done. "+a.mask(p.What), p.Next)
	}
	a.state.Plan.finish(a.result.Success)
	if a.options.UseJudge {
		a.result.Verdict = a.judge(ctx)
		a.lastResult().Judgement = a.result.Verdict
	}
	a.state.Succeeded = a.result.Success
	if v := a.result.Verdict; v != nil && !v.Verdict {
		a.state.Succeeded = false
		a.state.Memory.write("A check found the task not done. " + v.FailureReason)
	}
	if a.options.OnDone != nil && ctx.Err() == nil {
		a.options.OnDone(a.History())
	}
	return ctx.Err()
}

// disbelieve takes back a finish that was forced or unfounded. The answer stays, and the work can be resumed.
func (a *Agent) disbelieve() {
	a.result.Success, a.state.Finished, a.lastResult().Success = false, false, new(false)
	a.state.Memory.write("That finish was not accepted: the task is not done.")
}

func (a *Agent) lastResult() *ActionResult {
	results := a.items[len(a.items)-1].Results
	return &results[len(results)-1]
}

// giveUp ends a run that keeps failing. The model may still say how far it got, but not that it succeeded.
func (a *Agent) giveUp(ctx context.Context, last error, stepsLeft bool) error {
	if a.options.FinalResponseAfterFailure && stepsLeft {
		if err := a.step(ctx, StepInfo{}, closingStuck); endsRun(ctx, err) {
			return err
		}
		if a.state.Finished {
			a.disbelieve()
		}
	}
	return problem.New(CodeStuck, "Errand stopped because the model kept failing. "+a.mask(problem.From(last).What),
		"Describe the task in more detail, or choose a more capable model.").Because(last)
}

// endsRun reports whether err is beyond what the model can put right.
func endsRun(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || errors.Is(err, ErrStopped) || errors.Is(err, ErrInterrupted) ||
		isAny(err, problem.BrowserClosed, problem.NeedsYou, CodeSpent, codeUnsaved, llm.CodeKey, llm.CodeNoModel, llm.CodeBusy, llm.CodeTooLong, llm.CodeDeclined))
}

func isOutage(err error) bool { return isAny(err, llm.CodeUnreachable, llm.CodeFailed) }

func isAny(err error, codes ...string) bool {
	return slices.ContainsFunc(codes, func(code string) bool { return problem.Is(err, code) })
}

// explained replaces the error of a call that ran out of time with the Problem that says which limit it was.
func explained(ctx context.Context, err error) error {
	if cause, ok := errors.AsType[*problem.Problem](context.Cause(ctx)); ok && err != nil {
		return cause
	}
	return err
}

func (a *Agent) mask(text string) string { return a.env.Guard().Mask(text) }
