package actions

import (
	"reflect"
	"slices"

	"errand/core/dom"
	"errand/core/script"
)

// tidy leaves out what a person would not count as a step: a form sent too early and sent again, a value
// that was typed over, a Tab that only moved on, a click on nothing.
func tidy(done []doneStep) []doneStep {
	var kept []doneStep
	for _, d := range slices.Backward(done) {
		if d.entry.Completed || !needless(d, kept) {
			kept = slices.Insert(kept, 0, d)
		}
	}
	return kept
}

func needless(d doneStep, later []doneStep) bool {
	step, e := d.step, d.step.Effects
	quiet := len(e.Requests) == 0 && e.Navigates == "" && len(e.Dialogs) == 0 && e.Downloads == 0 && !e.OpensTab && !e.ClosesTab
	gotThrough := slices.ContainsFunc(e.Requests, func(r script.Request) bool { return isWrite(r.Method) && !r.Refused })
	signInFailed := step.Target != nil && step.Target.Page != nil && step.Target.Page.Passwords == 1 && d.entry.Complaint != ""
	// Up to the next press, nothing has been sent.
	filling := later
	if end := slices.IndexFunc(later, func(l doneStep) bool { return !isFill(l.step) }); end >= 0 {
		filling = later[:end]
	}
	switch {
	case d.entry.Rebuffed(gotThrough && !signInFailed):
		// After a new page the fields may be empty or not, so only a sign-in, which is typed afresh, can go.
		next := len(filling)
		return (e.Navigates == "" || signInFailed) && next < len(later) && later[next].step.Target != nil && later[next].step.Target.Hints.Form == step.Target.Hints.Form
	case isFill(step) && step.Target != nil:
		return (!gotThrough && e.Navigates == "" && e.Value == nil || step.Target.Hints.Type == "password") && slices.ContainsFunc(filling, func(l doneStep) bool {
			return l.step.Action == step.Action && l.step.Params["clear"] != false && sameTarget(l.step.Target, step.Target) && (step.Action == script.Input || !e.Changes)
		})
	case step.Action == script.SendKeys && (step.Text("keys") == "Tab" || step.Text("keys") == "Shift+Tab"):
		return quiet && !d.entry.Commits && len(later) > 0 && later[0].step.Target != nil
	case step.Action == script.Click && step.Target != nil && slices.Contains([]string{dom.KindText, dom.KindArea, dom.KindImage}, step.Target.Kind):
		return quiet && !e.Changes && step.Target.Hints.Wiring != script.WiredItself
	}
	return false
}

func isFill(s script.Step) bool {
	return s.Action == script.Input || s.Action == script.SelectDropdown || s.Action == script.SetChecked
}

func sameTarget(a, b *script.Target) bool {
	return a != nil && b != nil && a.Kind == b.Kind && a.Name == b.Name && a.Nth == b.Nth && a.Hints.Field == b.Hints.Field &&
		reflect.DeepEqual(a.Within, b.Within) && reflect.DeepEqual(a.Frames, b.Frames)
}
