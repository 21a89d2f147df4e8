package agent

import (
	"context"
	"errors"
	"sync"
)

var (
	// ErrStopped ends a run after Stop or Kill.
	ErrStopped = errors.New("the agent was stopped")
	// ErrInterrupted drops a step at the word of Options.ShouldInterrupt.
	ErrInterrupted = errors.New("the step was interrupted")
)

// control carries the caller's wishes to the goroutine that works.
type control struct {
	mu      sync.Mutex
	stopped bool
	// resumed is closed when a pause ends, and is nil when there is none.
	resumed chan struct{}
	cancel  context.CancelCauseFunc
	work    sync.Mutex
}

func (c *control) locked(do func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	do()
}

func (c *control) restart() { c.locked(func() { c.stopped = false }) }

func (c *control) begin(ctx context.Context) (_ context.Context, end func()) {
	c.work.Lock()
	ctx, cancel := context.WithCancelCause(ctx)
	c.locked(func() {
		if c.cancel = cancel; c.stopped {
			cancel(ErrStopped)
		}
	})
	return ctx, func() {
		cancel(nil)
		c.work.Unlock()
	}
}

// Stop ends the run once the reply or action under way has ended. AddTask lets the agent work again.
func (a *Agent) Stop() {
	a.control.locked(func() { a.control.stopped = true })
	a.Resume()
}

// Kill ends the run at once, waits for it, and closes its tabs. It must not be called from a callback.
func (a *Agent) Kill() {
	c := &a.control
	c.locked(func() {
		if c.stopped = true; c.cancel != nil {
			c.cancel(ErrStopped)
		}
	})
	c.work.Lock()
	defer c.work.Unlock()
	a.env.Close(false)
}

// Pause holds the run before its next reply or action, until Resume.
func (a *Agent) Pause() {
	c := &a.control
	c.locked(func() {
		if c.resumed == nil && !c.stopped {
			c.resumed = make(chan struct{})
		}
	})
}

// Resume undoes Pause.
func (a *Agent) Resume() {
	c := &a.control
	c.locked(func() {
		if c.resumed != nil {
			close(c.resumed)
			c.resumed = nil
		}
	})
}

// giveWay is called around each reply and before each action. It waits out a pause or a taking over, and reports
// whether there was one, since the page may then have changed.
func (a *Agent) giveWay(ctx context.Context) (held bool, err error) {
	c, o := &a.control, a.options
	var resumed chan struct{}
	c.locked(func() { resumed = c.resumed })
	if held = resumed != nil; held {
		a.env.ForPerson(func() {
			select {
			case <-resumed:
			case <-ctx.Done():
			}
		})
	}
	if o.Person != nil {
		interlude, err := o.Person.Between(ctx)
		a.state.Memory.addInterlude(interlude)
		if held = held || interlude.Happened; err != nil {
			return held, err
		}
	}
	stopped := o.ShouldStop != nil && o.ShouldStop()
	c.locked(func() { stopped = stopped || c.stopped })
	switch {
	case stopped:
		return held, ErrStopped
	case o.ShouldInterrupt != nil && o.ShouldInterrupt():
		return held, ErrInterrupted
	}
	return held, ctx.Err()
}
