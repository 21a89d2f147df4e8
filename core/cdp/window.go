package cdp

import (
	"context"
	"errors"
	"time"

	"errand/core/problem"
)

// Window is a browser that Errand started for the person and does not control. It outlasts Errand.
type Window struct{ process *process }

// OpenWindow starts a browser with no debugging switch, since some sites refuse to sign in to one that has
// any. It returns when the browser has the profile open.
func OpenWindow(ctx context.Context, options LaunchOptions, address string) (*Window, error) {
	if !HasDisplay() {
		return nil, problem.New("no_display", "There is no screen to sign in on.", "Sign in at the computer's own desktop.")
	}
	args, err := options.prepare()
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
	return &Window{p}, nil
}

// Done is closed when the browser has quit.
func (w *Window) Done() <-chan struct{} { return w.process.exited }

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
