package record

import (
	"context"
	"slices"
	"strings"

	"errand/core/actions"
	"errand/core/dom"
	"errand/core/guard"
	"errand/core/script"
)

// edit begins a spell of editing. The click that led into the field is part of it.
func (r *Recorder) edit(s signal) {
	f := s.Portrait.Element
	action := script.Input
	if f.Kind == dom.KindSelect {
		action = script.SelectDropdown
	}
	var clicked *gesture
	for last := r.last(); (last.is(script.Click) || last.is(script.Drag)) && last.on(s.Document, f.ID); last = r.last() {
		clicked = last
		r.removeLast()
	}
	switch last := r.last(); {
	case last.is(action) && last.on(s.Document, f.ID) && (f.Kind != dom.KindTextbox || clicked == nil && last.Step.Params["clear"] == nil && last.password != ""):
	case clicked != nil:
		clicked.Step.Action, clicked.Step.Params, clicked.Step.To = action, map[string]any{}, nil
		r.gestures = append(r.gestures, clicked)
	default:
		r.begin(s, s.Portrait, action, map[string]any{}).Step.Target.Hints.Focused = true
	}
}

// editing returns the spell of editing that a value belongs to, past any clicks within the same field.
func (r *Recorder) editing(s signal) *gesture {
	i := len(r.gestures) - 1
	for i > 0 && r.gestures[i].is(script.Click) && r.gestures[i].on(s.Document, s.ID) {
		i--
	}
	g := r.gestures[i]
	if !g.on(s.Document, s.ID) || !isFill(g.Step.Action) {
		return r.editedEarlier(s)
	}
	g.Acted, g.Dropped = r.last().Acted, false
	r.gestures = r.gestures[:i+1]
	return g
}

// editedEarlier finds the edit that a late value belongs to, when a step in another frame came in between.
func (r *Recorder) editedEarlier(s signal) *gesture {
	for _, g := range slices.Backward(r.gestures) {
		if g.on(s.Document, s.ID) && isFill(g.Step.Action) {
			if s.At.Sub(g.Acted) < callLimit {
				return g
			}
			again := *g
			again.Start, again.Acted, again.Messages, again.Dropped = s.At, s.At, nil, false
			return r.add(&again)
		}
	}
	return nil
}

// restartEdits makes further typing a new edit, so that nothing left out before is carried into it.
func (r *Recorder) restartEdits() {
	ctx, cancel := context.WithTimeout(r.ctx, callLimit)
	defer cancel()
	for _, tab := range r.env.Group().Tabs() {
		for _, doc := range tab.Documents() {
			_ = doc.Call(ctx, nil, "endEdit") // A page that has gone or is frozen is not being typed in.
		}
	}
}

func isFill(action string) bool { return action == script.Input || action == script.SelectDropdown }

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

func (r *Recorder) value(s signal) {
	g := r.editing(s)
	if g == nil {
		return
	}
	g.Value, g.Typed = nil, ""
	// Whoever is called to a browser is most often there to sign in, and no replay could use that code.
	s.Secret = s.Secret || r.joined && actions.IsCodeField(&g.element)
	switch {
	case g.Step.Action == script.SelectDropdown && !s.Multiple && len(s.Options) == 1:
		g.Step.Params = map[string]any{"text": script.Escape(s.Options[0])}
	case g.Step.Action == script.SelectDropdown:
		texts := make([]string, len(s.Options))
		for i, option := range s.Options {
			texts[i] = script.Escape(option)
		}
		g.Step.Params = map[string]any{"texts": texts}
	case s.password() != "":
		g.password, g.Typed, g.sealed = s.password(), s.password(), false
		if s.Value == "" {
			g.Value = &s.Value
		}
		g.Step.Params = map[string]any{"text": r.keep("", &g.element)}
	default:
		g.password, g.Typed = "", s.Value
		g.Step.Params = map[string]any{}
		switch {
		case s.Typed != nil && *s.Typed != "" && s.Kept == "":
			// What was typed is the value, even where the field shows it another way.
			if g.Typed = *s.Typed; g.Typed != s.Value {
				g.Value = &s.Value
			}
		case s.Kept != "" && len(s.Value) > len(s.Kept) && strings.HasPrefix(s.Value, s.Kept):
			// Adding to a field must not overwrite what it holds tomorrow.
			g.Typed, g.Step.Params["clear"] = s.Value[len(s.Kept):], false
			if s.Typed != nil && squeeze(*s.Typed) == squeeze(g.Typed) {
				g.Typed = *s.Typed
			}
		}
		g.Step.Params["text"] = script.Escape(g.Typed)
	}
}

func (r *Recorder) keep(value string, field *dom.Element) string {
	return r.env.KeepSecret(guard.Secret{Value: value, Site: field.Page.Origin, Label: field.Name, OneTime: actions.IsCodeField(field)})
}

// seal makes a secret of a password whose typing has ended. Half a password would mask innocent text.
func (r *Recorder) seal() {
	for field, password := range r.unrecorded {
		r.env.KeepSecret(guard.Secret{Value: password, Site: dom.Origin(field.Document.URL())})
	}
	clear(r.unrecorded)
	for _, g := range r.gestures {
		if g.password != "" && !g.sealed {
			g.Step.Params = map[string]any{"text": r.keep(g.password, &g.element)}
			g.sealed = true
		}
	}
}

func (r *Recorder) key(s signal) {
	r.begin(s, s.Portrait, script.SendKeys, map[string]any{"keys": script.Escape(s.Keys)}).plain = s.Plain
}

// newline takes back an Enter that turned out only to break a line.
func (r *Recorder) newline(s signal) {
	if last := r.last(); last.is(script.SendKeys) && last.Document == s.Document && strings.HasSuffix(last.Step.Text("keys"), "Enter") {
		r.removeLast()
	}
}
