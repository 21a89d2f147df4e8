package runner

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"errand/core/actions"
	"errand/core/agent"
	"errand/core/guard"
	"errand/core/problem"
	"errand/core/record"
	"errand/storage"
)

var (
	errCancelled     = errors.New("the person stopped the run")
	errBrowserClosed = problem.New(problem.BrowserClosed, "The browser was closed before the run had finished.",
		"Check on the site what it already did, then run it again.")
)

// job is a run while this process has it.
type job struct {
	guard       *guard.Guard
	browser     browserChoice
	stepTimeout time.Duration
	// prepare, if set, does what may fail before a browser is worth starting.
	prepare func(ctx context.Context) error
	work    func(ctx context.Context) error
	// cleanUp, if set, runs once the job's tabs are closed.
	cleanUp func()

	// keepAlive says that a task holds its page for a follow-up.
	keepAlive bool
	terms     terms
	// lockedVault says why the vault's secrets have no values, if so.
	lockedVault error

	id       int64
	kind     string
	reins    reins
	claim    *storage.Claim
	journal  *journal
	asker    asker
	recorder atomic.Pointer[record.Recorder]

	// passwords holds the values of Run.Passwords.
	passwords atomic.Pointer[[]guard.Secret]

	// These belong to the worker, except that Continue sets from while the worker waits.
	stage     *stage
	camera    *camera
	from      int
	stoppedAt int
	agent     *agent.Agent
	// position is the place among the run's steps of the one last reported, and begun says that it has not ended.
	position int
	begun    bool

	// These are guarded by Runner.mu, and are new for each Continue.
	ctx      context.Context
	cancel   context.CancelCauseFunc
	finished chan struct{}

	holdEnded chan bool
	released  chan struct{}
}

// newJob returns a job that may upload these files, besides those that Config allows.
func (r *Runner) newJob(use BrowserUse, files []string) (*job, error) {
	browser, err := r.chooseBrowser(use)
	if err != nil {
		return nil, err
	}
	j := &job{browser: browser, stoppedAt: -1, holdEnded: make(chan bool, 1), released: make(chan struct{})}
	limits, err := r.limits()
	if err != nil {
		return nil, err
	}
	limits.Files, limits.SignedIn = slices.Concat(limits.Files, files), !browser.guest()
	limits.Ask = func(ctx context.Context, q guard.Question) guard.Answer { return j.asker.ask(ctx, j.journal, q) }
	j.guard = guard.New(limits)
	return j, nil
}

// newJobWithVault is newJob for a run that may meet the person's secrets.
func (r *Runner) newJobWithVault(use BrowserUse, files []string) (*job, error) {
	j, err := r.newJob(use, files)
	if err != nil {
		return nil, err
	}
	var kept []guard.Secret
	kept, j.lockedVault = r.keptSecrets(context.Background())
	for _, secret := range kept {
		secret.Kept = true
		j.guard.AddSecret(secret)
	}
	return j, nil
}

func (j *job) arm() {
	j.ctx, j.cancel = context.WithCancelCause(context.Background())
	j.finished = make(chan struct{})
}

// perform does a job's work, in a new stage unless it is being continued.
func (r *Runner) perform(j *job) (err error) {
	defer func() {
		// One bad run must not take the window, and the runs behind it, down.
		if crash := recover(); crash != nil {
			err = fmt.Errorf("panic: %v\n%s", crash, debug.Stack())
		}
	}()
	ctx, cancel := j.ctx, j.cancel
	j.stoppedAt = -1
	defer j.reins.set(goOn)
	if j.stage == nil {
		if err := r.setStage(ctx, j); err != nil {
			return err
		}
	}

	// A run that is waiting for a model or a person would not notice by itself.
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		select {
		case <-j.stage.browser.Done():
			cancel(errBrowserClosed)
		case <-ctx.Done():
		}
	}()
	j.camera = startCamera(ctx, j.stage.env, j.journal)
	started := time.Now()
	defer func() {
		elapsed := time.Since(started)
		j.camera.finish(ctx.Err() != nil)
		j.journal.update(func(run *Run) {
			run.ElapsedMS += elapsed.Milliseconds()
			run.Downloads, run.Unlisted = j.stage.env.Downloads(), j.guard.Unlisted()
		})
		cancel(nil)
		<-watched
	}()
	return j.work(ctx)
}

func (r *Runner) setStage(ctx context.Context, j *job) (err error) {
	j.journal.update(func(run *Run) {
		run.Status, run.StartedAt, run.Browser = StatusRunning, time.Now().UnixMilli(), j.browser.String()
	})
	if j.prepare != nil {
		if err := j.prepare(ctx); err != nil {
			return err
		}
	}
	j.stage, err = r.browsers.open(ctx, j.browser, actions.Options{
		Guard:       j.guard,
		DownloadDir: r.downloadDir(fmt.Sprint(j.id)),
		StepTimeout: j.stepTimeout,
	})
	if err == nil {
		j.journal.update(func(run *Run) { run.Browser = j.stage.name })
	}
	return err
}

type outcome struct {
	status  string
	problem *Problem
}

// outcome says what the work's error means. After a Stop, whatever broke did so because of it.
func (j *job) outcome(err error) outcome {
	cause := context.Cause(j.ctx)
	switch {
	case err == nil:
		return outcome{status: StatusDone}
	case errors.Is(cause, errCancelled):
		return outcome{status: StatusCancelled}
	case problem.Is(err, CodeNotConfirmed):
		return outcome{StatusUnconfirmed, ProblemOf(err)}
	case errors.Is(cause, errBrowserClosed) && errors.Is(err, context.Canceled):
		err = cause
	}
	return outcome{StatusStopped, ProblemOf(err)}
}

func (r *Runner) downloadDir(name string) string {
	return filepath.Join(r.config.DataDir, "downloads", name)
}
