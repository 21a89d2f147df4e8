package cdp

import (
	"context"
	"errors"
	"time"

	"errand/core/problem"
)

// Window is a browser that Errand started for the person and does not control. It outlasts Errand.
type Window struct {
	process *process
	done    chan struct{}
}

// OpenWindow starts a browser with no debugging switch, since some sites refuse to sign in to one that has
// any. It returns when the browser has the profile open.
func OpenWindow(ctx context.Context, options LaunchOptions, address string) (*Window, error) {
	if !HasDisplay() {
		return nil, problem.New("no_display", "There is no screen to sign in on.", "Sign in at the computer's own desktop.")
	}
	if err := options.readyForWindow(ctx); err != nil {
		return nil, err
	}
	args, err := options.prepare(ctx)
	if err != nil {
		return nil, err
	}
	p := newProcess(options.Path, append(args, address))
	if err := p.start(); err != nil {
		return nil, options.failure(err)
	}
	for tick, limit := time.Tick(20*time.Millisecond), time.After(startLimit); !lockIsHeld(options.ProfileDir); {
		select {
		case <-tick:
		case <-p.exited:
			return nil, options.failure(errors.New(p.cmd.ProcessState.String()))
		case <-limit:
			p.end(0)
			return nil, options.failure(context.DeadlineExceeded)
		case <-ctx.Done():
			askToQuit(p.cmd.Process)
			return nil, ctx.Err()
		}
	}
	w := &Window{p, make(chan struct{})}
	go func() {
		defer close(w.done)
		<-p.exited
		_ = options.tidy() // What stays is removed at the next start.
	}()
	return w, nil
}

// Done is closed when the browser has quit.
func (w *Window) Done() <-chan struct{} { return w.done }

// Close asks the browser to quit, and waits. It never kills it, which would lose the newest sign-ins.
func (w *Window) Close(ctx context.Context) error {
	askToQuit(w.process.cmd.Process)
	select {
	case <-w.Done():
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(exitLimit):
		return problem.New(CodeProfileInUse, "The sign-in window has not closed. It may be asking you something.", "Close it yourself.")
	}
}
