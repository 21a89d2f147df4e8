package actions

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/core/dom"
	"errand/core/problem"
	"errand/core/script"
)

// This file refuses, before anything runs, what a replay cannot do.

// Check refuses an automation with a step that could not be run.
func Check(a *script.Automation) error {
	for i, step := range a.Steps {
		err := checkStep(a, step)
		if step.Action == script.Done && i < len(a.Steps)-1 {
			err = errors.New("it must be the last step")
		}
		if err != nil {
			return problem.New(problem.BadInput, fmt.Sprintf("Step %d (%q) cannot be used: %v.", i+1, step.Action, err),
				"Correct the step, or record the automation again.")
		}
	}
	return nil
}

func checkStep(a *script.Automation, step script.Step) error {
	d, _, err := bind(step)
	if err != nil {
		return err
	}
	vague := func(t *script.Target) bool { return t == nil || t.Name == "" && t.Kind == "" }
	for _, t := range []*script.Target{step.Target, step.To} {
		if t != nil && t.Kind != "" && !slices.Contains(dom.Kinds(), t.Kind) {
			return fmt.Errorf("%q is not a kind of element; the kinds are %s", t.Kind, strings.Join(dom.Kinds(), ", "))
		}
	}
	switch {
	case d.NoReplay != "":
		return errors.New(d.NoReplay)
	case d == screenshot && step.Text("file_name") == "":
		return errors.New(`without a "file_name", ` + informsModel)
	case d == uploadFile && step.Params["path"] == "":
		return errors.New(`its "path" is empty`)
	case d == done && step.Params["files_to_display"] != nil && fmt.Sprint(step.Params["files_to_display"]) != "[]":
		return errors.New(`a replay writes no files, so it has no "files_to_display"`)
	case step.Params["index"] != nil || step.Params[pointX] != nil:
		return errors.New(`an "index" or a point means nothing on another day; it needs a "target" such as {"kind": "button", "name": "Save"}`)
	case (d.aims == aimsAlways || step.Target != nil) && vague(step.Target):
		return errors.New(`it needs a "target" with a "name" or a "kind"`)
	case d.aims == aimsNever && step.Target != nil:
		return errors.New(`it takes no "target"`)
	case (d == drag) == vague(step.To):
		return errors.New(`only a drag has a "to", and it needs one`)
	}
	outsideField := step.MapText(strings.Clone)
	if d == input {
		delete(outsideField.Params, "text")
	}
	if outsideField.Effects != nil {
		for i := range outsideField.Effects.Dialogs {
			outsideField.Effects.Dialogs[i].Text = ""
		}
	}
	for _, name := range outsideField.Uses() {
		if v, _ := a.Variable(name); v.Secret {
			return fmt.Errorf("the secret %q may only be typed into a field", name)
		}
	}
	return nil
}

// CanReplay refuses an automation that needs something which this run has not been given.
func (e *Env) CanReplay(a *script.Automation) error { return CheckScripts(a, e.equipment.Scripts) }

// CheckScripts refuses an automation that runs a script, unless scripts are switched on.
func CheckScripts(a *script.Automation, on bool) error {
	if i := slices.IndexFunc(a.Steps, func(s script.Step) bool { return s.Action == script.Evaluate }); i >= 0 && !on {
		return problem.New(problem.BadInput, fmt.Sprintf("Step %d runs a script in the page, and scripts are switched off.", i+1),
			"Remove the step or, if you trust whoever wrote it, switch scripts on.")
	}
	return nil
}
