package replay

import (
	"slices"

	"errand/core/actions"
	"errand/core/dom"
	"errand/core/guard"
	"errand/core/problem"
	"errand/core/script"
)

// This file works out which of a replay's steps the person did while they had the browser.

var errUnsure = problem.New(actions.CodeUnconfirmed, "While you had the browser you did something that a later step also does, so Errand cannot tell which steps are left.",
	"Check on the site. Continue only if the remaining steps will do nothing twice.")

// doneByHand counts the steps from one on that the person has done, or made needless by doing a later one.
func (p *player) doneByHand(from int, did []script.Step) (count int, err error) {
	if len(did) == 0 {
		return 0, nil
	}
	steps := slices.Clone(p.steps[from:])
	for i := range steps {
		steps[i] = p.env.Resolve(steps[i])
	}
	for _, theirs := range did {
		left := steps[count:]
		ahead := slices.IndexFunc(left, func(ours script.Step) bool { return sameStep(ours, theirs) })
		switch {
		case failed(theirs):
		case !writes(theirs):
			if ahead == 0 && tookEffect(left[0], theirs) {
				count++
			}
		case ahead >= 0 && !slices.ContainsFunc(left[:ahead], func(s script.Step) bool { return s.Effects != nil && writes(s) }):
			count += ahead + 1
		case ahead >= 0 || slices.ContainsFunc(left, func(ours script.Step) bool { return sameWrite(ours, theirs) }):
			return 0, errUnsure
		}
	}
	return count, nil
}

func sameStep(ours, theirs script.Step) bool {
	if ours.Target == nil || theirs.Target == nil {
		return false
	}
	// Enter in a form does what its button does.
	if form := ours.Target.Hints.Form; form != "" && form == theirs.Target.Hints.Form && sameWrite(ours, theirs) &&
		(ours.Action == script.SendKeys) != (theirs.Action == script.SendKeys) {
		return true
	}
	return ours.Action == theirs.Action && dom.Name(ours.Target) == dom.Name(theirs.Target)
}

// sameWrite reports whether two steps may change the same thing, though they are not the same step.
func sameWrite(ours, theirs script.Step) bool {
	if ours.Effects == nil {
		return writes(ours) && ours.Target != nil && theirs.Target != nil && (ours.Target.Name == theirs.Target.Name || theirs.Action == script.SendKeys)
	}
	return writes(ours) && slices.ContainsFunc(writesOf(ours), func(r script.Request) bool {
		return slices.ContainsFunc(writesOf(theirs), func(other script.Request) bool { return r.Method == other.Method && dom.SamePlace(r.URL, other.URL) })
	})
}

// tookEffect reports whether a step of the person's that sent nothing did what ours is there for.
func tookEffect(ours, theirs script.Step) bool {
	if ours.Effects != nil || isEdit(ours) {
		return !writes(ours)
	}
	return theirs.Effects != nil && (theirs.Effects.Changes || theirs.Effects.Navigates != "")
}

func failed(s script.Step) bool {
	e := s.Effects
	return e != nil && (slices.ContainsFunc(writesOf(s), func(r script.Request) bool { return r.Refused }) ||
		slices.ContainsFunc(e.Dialogs, func(d script.Dialog) bool { return !d.Accept }) ||
		!writes(s) && slices.ContainsFunc(e.Messages, func(text string) bool { return dom.Message{Text: text, Marked: true}.IsError() }))
}

func isEdit(s script.Step) bool {
	return s.Action == script.Input || s.Action == script.SelectDropdown || s.Action == script.SetChecked
}

func writesOf(s script.Step) []script.Request {
	if s.Effects == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.Effects.Requests), func(r script.Request) bool { return guard.OfRequest(r.Method, r.URL, "") == "" })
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
	return len(writesOf(s)) > 0 || e.Downloads > 0 || e.OpensTab || e.ClosesTab || len(e.Dialogs) > 0 ||
		s.Action == script.SwitchTab || s.Action == script.CloseTab || s.Params["new_tab"] == true
}
