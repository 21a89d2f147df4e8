package replay

import (
	"context"
	"slices"
	"time"

	"errand/core/actions"
	"errand/core/script"
)

func interrupts(s script.Step) bool {
	return s.Part == script.PartCookies || s.Part == script.PartNotice || s.Part == script.PartCaptcha
}

// inSignIn reports whether a step lies within a sign-in, which a cookie notice may interrupt.
func inSignIn(steps []script.Step, i int) bool {
	for i >= 0 && interrupts(steps[i]) {
		i--
	}
	return i >= 0 && steps[i].Part == script.PartSignIn
}

// passSignIn decides whether the sign-in that begins at a step is needed. It returns the step at which
// work goes on: first itself, or the one after the sign-in.
//
// A missing sign-in form alone proves nothing, as the site may be down. So the page must also show what the
// next step needs, unless that step opens a page of its own and will find out for itself.
func passSignIn(ctx context.Context, env *actions.Env, steps []script.Step, first int) (int, error) {
	end := first + 1
	for end < len(steps) && (steps[end].Part == script.PartSignIn || interrupts(steps[end])) {
		end++
	}
	next := slices.IndexFunc(steps[end:], func(s script.Step) bool {
		return s.Action == script.Navigate || s.Target != nil && s.Action != script.Hover
	})
	if next < 0 || steps[first].Target == nil {
		return first, nil
	}
	after := steps[end+next]
	for deadline := time.Now().Add(env.StepTimeout()); ; {
		asked, settled, err := env.Present(ctx, steps[first])
		if err != nil || asked {
			return first, err
		}
		signedOut, err := env.SignedOut(ctx)
		if err != nil {
			return first, err
		}
		ready := after.Target == nil
		if !ready {
			if ready, _, err = env.Present(ctx, after); err != nil {
				return first, err
			}
		}
		expectsPassword := after.Target != nil && after.Target.Page != nil && after.Target.Page.Passwords > 0
		if settled && ready && (!signedOut || expectsPassword) {
			return end, nil
		}
		if time.Now().After(deadline) {
			return first, nil
		}
		if err := breathe(ctx); err != nil {
			return first, err
		}
	}
}
