// Package runner is the one front door for the window and the command line. It queues, runs and stores
// tasks, replays and recordings, and tells its subscribers what changed. Its errors are Problems.
package runner

import (
	"context"
	"errors"

	"errand/core/llm"
)

// Runner is safe for concurrent use.
type Runner struct{}

var errPending = errors.ErrUnsupported

// Open opens the data folder. It starts no browser.
func Open(config Config) (*Runner, error) { return &Runner{}, nil }

// Close cancels what is running, keeps a recording's steps, and closes the browser and the database.
func (r *Runner) Close() error { return nil }

// Subscribe calls listen with each event, one at a time, until cancel is called. listen must not block.
func (r *Runner) Subscribe(listen func(Event)) (cancel func()) { return func() {} }

func (r *Runner) StartTask(request TaskRequest) (Run, error)        { return Run{}, errPending }
func (r *Runner) StartReplay(request ReplayRequest) (Run, error)    { return Run{}, errPending }
func (r *Runner) StartDemo() (Run, error)                           { return Run{}, errPending }
func (r *Runner) StartRecording(request RecordRequest) (Run, error) { return Run{}, errPending }

// Wait returns the run, with its steps, once it has finished.
func (r *Runner) Wait(ctx context.Context, id int64) (Run, error) { return Run{}, errPending }

// Stop cancels a run, or finishes a recording. It returns at once.
func (r *Runner) Stop(id int64) error { return errPending }

// Continue goes on with a stopped replay from its step, or from the next when that was done by hand.
func (r *Runner) Continue(id int64, doneByHand bool) (Run, error) { return Run{}, errPending }

// Answer answers Run.Question.
func (r *Runner) Answer(id, questionID int64, yes bool) error { return errPending }

func (r *Runner) Pause(id int64) error  { return errPending }
func (r *Runner) Resume(id int64) error { return errPending }
func (r *Runner) Undo(id int64) error   { return errPending }

// Runs lists up to limit runs, newest first, that are older than the run before (0: from the newest).
func (r *Runner) Runs(before int64, limit int) ([]Run, error) { return nil, errPending }
func (r *Runner) Run(id int64) (Run, error)                   { return Run{}, errPending }

// Picture returns a JPEG by the ID in Run.Picture or Step.Picture. An ID's picture never changes.
func (r *Runner) Picture(pictureID int64) ([]byte, error)     { return nil, errPending }
func (r *Runner) PageText(id int64, step int) (string, error) { return "", errPending }
func (r *Runner) DeleteRun(id int64) error                    { return errPending }

// SaveAutomation keeps a run's steps. An empty name is taken from the run; one in use gets a number.
func (r *Runner) SaveAutomation(runID int64, name string) (Automation, error) {
	return Automation{}, errPending
}
func (r *Runner) Automations() ([]Automation, error)           { return nil, errPending }
func (r *Runner) Automation(id int64) (Automation, error)      { return Automation{}, errPending }
func (r *Runner) RenameAutomation(id int64, name string) error { return errPending }
func (r *Runner) DeleteAutomation(id int64) error              { return errPending }

func (r *Runner) Settings() (Settings, error) { return Settings{}, errPending }

// SaveSettings stores the settings, and keeps Model.APIKey, when given, for Model's address.
func (r *Runner) SaveSettings(settings Settings) (Settings, error) { return Settings{}, errPending }

// ForgetKey removes the key kept for the address in Settings.
func (r *Runner) ForgetKey() (Settings, error) { return Settings{}, errPending }

// CheckModel tries a choice that need not be saved: reachable, key accepted, model there.
func (r *Runner) CheckModel(ctx context.Context, choice ModelChoice) error { return errPending }

// Doctor checks the data folder, the browser and a model: PROVIDER:NAME, or "" for the one in Settings.
func (r *Runner) Doctor(ctx context.Context, model string) []Check { return nil }

func (r *Runner) Observe(ctx context.Context, address string, repeat int) (Observation, error) {
	return Observation{}, errPending
}

// Models lists the models at a choice's address.
func (r *Runner) Models(ctx context.Context, choice ModelChoice) ([]llm.Info, error) {
	return nil, errPending
}
