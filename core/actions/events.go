package actions

import (
	"context"
	"fmt"
	"slices"
	"time"

	"errand/core/dom"
)

// Events says in words what the browser has done since a moment, oldest first.
func (e *Env) Events(since time.Time) (lines []string) {
	type event struct {
		at   time.Time
		text string
	}
	var events []event
	add := func(at time.Time, format string, args ...any) {
		events = append(events, event{at, fmt.Sprintf(format, args...)})
	}
	activity := e.group.Since(since)
	for _, n := range activity.Navigations {
		if n.Main && n.Arrived != "" {
			add(n.At, "tab %d loaded %s", n.Tab.Number, dom.Place(n.Arrived))
		}
	}
	for _, r := range activity.Requests {
		if r.Status >= 400 && r.Main {
			add(r.At, "%s %s was answered %d", r.Method, dom.Place(r.URL), r.Status)
		}
	}
	for _, t := range activity.Tabs {
		add(t.At, "tab %d %s", t.Tab.Number, map[bool]string{true: "opened", false: "closed"}[t.Opened])
	}
	for _, d := range activity.Dialogs {
		add(d.At, "a box said %s", quoteLong(d.Message))
	}
	for _, d := range activity.Downloads {
		add(d.At, "a download of %s began", quoteLong(d.Name))
	}
	slices.SortStableFunc(events, func(a, b event) int { return a.at.Compare(b.at) })
	for _, each := range events {
		lines = append(lines, e.Guard().Mask(each.text))
	}
	return lines
}

// ShowPanel writes a line in a corner of the page, for whoever is watching. The page can read it.
func (e *Env) ShowPanel(ctx context.Context, text string) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if top := e.Tab().Top(); top != nil {
		_ = top.Call(ctx, nil, "showPanel", e.Guard().Mask(text)) // A page that is leaving needs none.
	}
}

// Exists reports whether there is an action of this name.
func Exists(name string) bool {
	return slices.ContainsFunc(definitions(), func(d *definition) bool { return d.name == name })
}
