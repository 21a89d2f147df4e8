package record

import (
	"context"
	"slices"
	"strings"
	"time"

	"errand/core/dom"
	"errand/core/script"
)

var buttonNames = map[int]string{1: "middle", 2: "right"}

func (r *Recorder) press(s signal) {
	f := s.Portrait.Element
	if s.ByKey {
		// The arrow keys that led to a choice are replaced by the choice.
		for last := r.last(); last.is(script.SendKeys) && strings.HasPrefix(last.Step.Text("keys"), "Arrow") && last.element.Kind == dom.KindTextbox; last = r.last() {
			r.removeLast()
		}
	}
	for _, p := range s.Hovers {
		r.begin(signal{Signal: s.Signal}, p, script.Hover, map[string]any{})
	}
	if f.Checked != nil && s.Button == 0 && len(s.Modifiers) == 0 {
		if last := r.last(); s.Reached && last.is(script.SetChecked) && last.element.Kind == dom.KindRadio && last.element.Hints.Field == f.Hints.Field {
			r.removeLast()
		}
		r.begin(s, s.Portrait, script.SetChecked, map[string]any{"checked": !*f.Checked || f.Kind == dom.KindRadio})
		return
	}
	params := map[string]any{}
	if s.Button != 0 {
		params["button"] = buttonNames[s.Button]
	}
	if len(s.Modifiers) > 0 {
		params["modifiers"] = s.Modifiers
	}
	if s.Spot != nil {
		params["x"], params["y"] = s.Spot.X, s.Spot.Y
	}
	r.begin(s, s.Portrait, script.Click, params).Step.Target.Hints.Focused = false
}

// state keeps a tick that did not take as a plain click: it may have opened a question instead.
func (r *Recorder) state(s signal) {
	g := r.last()
	if !g.on(s.Document, s.ID) || g.element.Checked == nil || s.Checked == nil || g.Dropped || g.Step.Params["modifiers"] != nil || g.Step.Params["button"] != nil {
		return
	}
	if wanted := !*g.element.Checked || g.element.Kind == dom.KindRadio; *s.Checked == wanted {
		g.Step.Action, g.Step.Params = script.SetChecked, map[string]any{"checked": wanted}
	} else {
		g.Step.Action, g.Step.Params = script.Click, map[string]any{}
	}
}

// double joins two clicks. Two quick clicks on a button that worked each time, such as Next, stay two.
func (r *Recorder) double(s signal) {
	if len(r.gestures) < 2 {
		return
	}
	first, second := r.gestures[len(r.gestures)-2], r.last()
	if !first.is(script.Click) || !second.is(script.Click) || first.Document != s.Document || first.Step.Params["count"] != nil {
		return
	}
	activity := r.env.Group().Since(first.Start)
	worked := first.Changes || len(activity.Requests) > 0 && activity.Requests[0].At.Before(second.Start)
	if worked && slices.Contains([]string{dom.KindButton, dom.KindLink, "tab", "menuitem"}, first.element.Kind) {
		return
	}
	r.removeLast()
	first.Step.Params["count"], first.Acted, first.Changes = 2, s.At, first.Changes || second.Changes
}

func (r *Recorder) drop(s signal) {
	g := r.last()
	if g.Dropped || g.Document != s.Document || g.Step.Target == nil {
		return
	}
	to := r.target(s.Document, s.Portrait)
	if len(to.Within) == 0 && (to.Kind != dom.KindZone || to.Name == "") {
		to.Within = (&script.Target{Within: s.Portrait.SectionOf()}).MapText(script.Escape).Within
	}
	delete(g.Step.Params, "checked")
	delete(g.Step.Params, "button")
	delete(g.Step.Params, "modifiers")
	if s.Spot != nil {
		g.Step.Params["to_x"], g.Step.Params["to_y"] = s.Spot.X, s.Spot.Y
	}
	g.Step.Action, g.Step.To, g.Acted = script.Drag, to, s.At
}

// followChoosers notes the press that opened a file dialog, and has the page script watch that dialog's field.
func (r *Recorder) followChoosers() {
	for _, chooser := range r.env.Group().Since(r.chosen.Add(time.Nanosecond)).Choosers {
		r.chosen = chooser.At
		if last := r.last(); last.is(script.Click) && !r.paused {
			last.chooser = true
		}
		r.workers.Go(func() {
			_ = chooser.Input.Document.CallWith(r.ctx, nil, "watchChooser", chooser.Input) // The page may have left.
		})
	}
}

func (r *Recorder) files(s signal) {
	ctx, cancel := context.WithTimeout(r.ctx, 4*callLimit)
	defer cancel()
	var paths []string
	for _, position := range s.Files {
		// A file whose place cannot be learnt still leaves a step, which stops a replay rather than be forgotten.
		path, err := s.Document.FilePath(ctx, "keptFile", position)
		if err != nil || path == "" {
			path = "(unknown file)"
		}
		paths = append(paths, script.Escape(path))
	}
	params := map[string]any{"path": paths[0]}
	if len(paths) > 1 {
		params["paths"] = paths[1:]
	}
	if s.Dropped {
		params["drop"] = true
	}
	r.followChoosers()
	switch g := r.last(); {
	case g.is(script.Click) && !s.Dropped && (g.chooser || g.element.Kind == dom.KindFile):
		g.Step.Action, g.Step.Params, g.Acted = script.UploadFile, params, s.At
	case s.Portrait != nil:
		r.begin(s, s.Portrait, script.UploadFile, params)
	}
}

// idle reports whether a gesture did nothing that is worth a step.
func (r *Recorder) idle(i int) bool {
	g := r.gestures[i]
	switch {
	case g.is(script.Click):
		// A list or a file dialog that was opened and closed again; a right-click that brought up only Chrome's menu.
		return g.chooser || slices.Contains([]string{dom.KindSelect, dom.KindFile, dom.KindSlider}, g.element.Kind) ||
			g.Step.Params["button"] == "right" && !g.Changes && g.Step.Target.Hints.Wiring != script.WiredItself
	case g.is(script.Input), g.is(script.SelectDropdown):
		return len(g.Step.Params) == 0
	case g.is(script.SendKeys) && g.plain && !g.handled:
		// A run of letters outside any field may be a password that missed its field.
		lettered := func(j int) bool {
			return j >= 0 && j < len(r.gestures) && r.gestures[j].plain && len([]rune(r.gestures[j].Step.Text("keys"))) == 1
		}
		inRun := lettered(i) && (lettered(i-1) && lettered(i-2) || lettered(i-1) && lettered(i+1) || lettered(i+1) && lettered(i+2))
		if inRun || g.Changes {
			return inRun
		}
		activity := r.env.Group().Since(g.Start)
		soon := func(at time.Time) bool { return at.Sub(g.Start) < 100*time.Millisecond }
		return !(lettered(i) && (len(activity.Requests) > 0 && soon(activity.Requests[0].At) || len(activity.Dialogs) > 0 && soon(activity.Dialogs[0].At)))
	}
	return false
}
