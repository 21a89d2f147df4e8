package replay

import (
	"context"
	"slices"

	"errand/core/actions"
	"errand/core/problem"
	"errand/core/script"
)

// This file lets the person step into a replay, and works out where it goes on afterwards.

// Person is whoever watches a run.
type Person interface {
	// Between is called before each step, and blocks while they have paused the run or taken it over.
	Between(ctx context.Context) (Interlude, error)
	// Call asks them to take over, and blocks until they give the browser back. It reports whether they came.
	Call(ctx context.Context, why string) (_ Interlude, came bool, _ error)
}

// Interlude is a time during which the run stood still.
type Interlude struct {
	// Happened says that the page may have changed meanwhile.
	Happened bool
	// Did is what the person did, in plain text with secrets masked.
	Did []script.Step
}

var errCaptcha = problem.New(actions.CodeCaptcha, "The site wants proof that a person is there.", "Pass its test, then continue.")

// rescue calls the person to a step that met a sign-in page or a CAPTCHA, and returns the step to go on from.
// Any other failure is returned as it is.
func (p *player) rescue(ctx context.Context, i int, result actions.Result, failure error) (int, error) {
	why := problem.From(failure)
	puzzling := slices.Contains([]string{actions.CodeNotFound, actions.CodeSiteRefused, actions.CodeUnconfirmed, actions.CodeSignIn}, why.Code)
	captcha := why == errCaptcha || puzzling && ctx.Err() == nil && p.env.Challenged(ctx)
	if captcha && why != errCaptcha {
		why = problem.New(errCaptcha.Code, why.What+" "+errCaptcha.What, errCaptcha.Next)
		failure = why
	}
	if !captcha && why.Code != actions.CodeSignIn || p.options.Person == nil {
		return i, failure
	}
	before := p.env.Tab().Top()
	interlude, came, err := p.options.Person.Call(ctx, why.What)
	switch {
	case err != nil:
		return i, err
	case !came:
		return i, problem.New(problem.NeedsYou, why.What, why.Next)
	}
	step := p.steps[i]
	byHand, err := p.doneByHand(i, interlude.Did)
	sent := result.Wrote || result.Acted && writes(step)
	switch {
	case step.Part == script.PartCaptcha:
		return i + 1, nil
	case byHand > 0 || err != nil:
		return i + byHand, err
	case result.Acted && (captcha || !sent) && p.env.Arrived(ctx, step):
		return i + 1, nil
	case sent:
		return i, problem.New(actions.CodeUnconfirmed, "Errand cannot tell whether the step went through before the site asked for you.",
			"Check on the site, then try the step again or say that it is done.")
	case p.env.Tab().Top() == before:
		return i, nil
	}
	return p.wayBack(ctx, i)
}

// wayBack returns the latest step that can be done where the person left the browser, and from which nothing
// would be done twice. What was typed on a page that has been replaced must be typed again.
func (p *player) wayBack(ctx context.Context, i int) (int, error) {
	for from := i; from >= 0 && (from == i || !writes(p.steps[from])); from-- {
		step := p.steps[from]
		if step.Action == script.Navigate && !writes(step) {
			return from, nil
		}
		if from > 0 && !endsPage(p.steps[from-1]) || step.Target == nil || step.Part != "" {
			continue
		}
		if present, err := settle(ctx, p.env, step); present || err != nil {
			return from, err
		}
	}
	return i, problem.New(actions.CodeNotFound, "Errand cannot get back to where it was without doing something twice.",
		"Bring the page back to where this step can be done, then continue.")
}

// endsPage reports whether a step leaves nothing on its page that a later step relies on.
func endsPage(s script.Step) bool {
	return s.Action == script.Navigate || s.Part != "" || s.Effects != nil && (s.Effects.Navigates != "" || writes(s) && !isEdit(s))
}
