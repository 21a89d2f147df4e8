package actions

import (
	"context"
	"errors"
	"time"

	"errand/core/dom"
	"errand/core/script"
)

// This file answers replay's questions about which steps are needed.

// Present reports whether a step's target is on the page now. settled says that waiting would not change that.
func (e *Env) Present(ctx context.Context, step script.Step) (present, settled bool, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, e.patience(), errFrozen)
	defer cancel()
	t := &turn{Entry: &Entry{}, env: e, step: e.resolve(step)}
	if t.Tab, err = e.currentTab(); err != nil {
		return false, false, err
	}
	match, err := dom.Find(ctx, t.Tab, t.search(t.step.Target))
	if obstacle, ok := errors.AsType[*dom.Obstacle](err); ok {
		return obstacle.Reason == dom.Ambiguous, obstacle.Settled && !t.seeker(nil, 0).loading(), nil
	}
	if err != nil {
		return false, false, explain(ctx, err)
	}
	return true, match.Settled, nil
}

// SignedOut reports whether the tab shows a password field.
func (e *Env) SignedOut(ctx context.Context) (bool, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, e.patience(), errFrozen)
	defer cancel()
	asks, err := dom.AsksPassword(ctx, e.Tab())
	return asks, explain(ctx, err)
}

// StepTimeout is how long a step waits for its target.
func (e *Env) StepTimeout() time.Duration { return e.options.StepTimeout }

// Challenged reports whether the tab shows a CAPTCHA.
func (e *Env) Challenged(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, pictureLimit)
	defer cancel()
	challenged, _ := dom.Challenged(ctx, e.Tab()) // A page that cannot be read shows none.
	return challenged
}

// Arrived reports whether the tab shows the page that a step led to when it was made.
func (e *Env) Arrived(ctx context.Context, step script.Step) bool {
	ctx, cancel := context.WithTimeout(ctx, pictureLimit)
	defer cancel()
	want, top := e.resolve(step).Effects, e.Tab().Top()
	if want == nil || want.Navigates == "" || top == nil {
		return false
	}
	page, err := dom.ReadPage(ctx, top)
	return err == nil && dom.SamePlace(want.Navigates, page.URL) && (want.Heading == "" || dom.Similar(want.Heading, page.Heading))
}
