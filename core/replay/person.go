package replay

import (
	"context"
	"slices"

	"errand/core/actions"
	"errand/core/dom"
	"errand/core/guard"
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
	// Did is what the person did, or nil.
	Did *script.Automation
}

var errCaptcha = problem.New(actions.CodeCaptcha, "The site wants proof that a person is there.", "Pass its test, then continue.")

// doneByHand counts the steps from one on that the person has just done, which must not be done twice.
func doneByHand(env *actions.Env, steps []script.Step, did *script.Automation) (count int) {
	if did == nil {
		return 0
	}
	for _, theirs := range did.Steps {
		if e := theirs.Effects; e != nil && slices.ContainsFunc(e.Requests, func(r script.Request) bool { return r.Refused }) {
			continue
		}
		// They may have passed over a field, or set a step's own value aside for another.
		if ahead := slices.IndexFunc(steps[count:], func(s script.Step) bool { return !isEdit(s) || sameStep(env, s, theirs, did) }); ahead >= 0 &&
			sameStep(env, steps[count+ahead], theirs, did) && (ahead == 0 || !isEdit(theirs)) {
			count += ahead + 1
		}
	}
	return count
}

func sameStep(env *actions.Env, ours, theirs script.Step, did *script.Automation) bool {
	ours, theirs = env.Resolve(ours), script.Values{Variables: did.Variables}.Resolve(theirs)
	if ours.Target == nil || theirs.Target == nil {
		return false
	}
	// Enter in a form does what its button does.
	if writes(ours) && writes(theirs) && ours.Target.Hints.Form != "" && ours.Target.Hints.Form == theirs.Target.Hints.Form &&
		(ours.Action == script.SendKeys) != (theirs.Action == script.SendKeys) {
		return true
	}
	return ours.Action == theirs.Action && dom.Name(ours.Target) == dom.Name(theirs.Target)
}

func isEdit(s script.Step) bool {
	return s.Action == script.Input || s.Action == script.SelectDropdown || s.Action == script.SetChecked
}

// writes reports whether doing a step again could do something twice.
func writes(s script.Step) bool {
	e := s.Effects
	switch {
	case s.Part != "" && s.Part != script.PartPaging:
		return false
	case e == nil:
		return s.Action != script.Navigate && s.Action != script.Input
	}
	return e.Downloads > 0 || e.OpensTab || e.ClosesTab || len(e.Dialogs) > 0 || s.Action == script.SwitchTab || s.Action == script.CloseTab || s.Params["new_tab"] == true ||
		slices.ContainsFunc(e.Requests, func(r script.Request) bool { return guard.OfRequest(r.Method, r.URL, "") != "" })
}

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
	byHand := doneByHand(p.env, p.steps[i:], interlude.Did)
	sent := result.Wrote || result.Acted && writes(step)
	switch {
	case step.Part == script.PartCaptcha:
		return i + 1, nil
	case byHand > 0:
		return i + byHand, nil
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
