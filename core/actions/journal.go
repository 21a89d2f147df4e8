package actions

import (
	"slices"
	"sort"
	"strconv"
	"time"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/script"
)

// This file turns what was done, by a model or a person, into steps with effects.

const (
	// latestRead and latestWrite are how long after a step a request may still be its doing.
	latestRead   = 1500 * time.Millisecond
	latestWrite  = 5 * time.Second
	mostRequests = 8
	mostMessages = 6
)

// Entry is a step that was done, and when. Its effects are whatever happened before the next entry.
type Entry struct {
	Step     script.Step
	Tab      *cdp.Tab
	Document *cdp.Document
	// Start is just before the first input event, and Acted just after the last.
	Start, Acted time.Time
	// Typed is the text that went into a field, and Value what the field showed if that was something else.
	Typed string
	Value *string

	Changes   bool
	Emptied   int
	Heading   string
	Messages  []string
	MessageAt time.Time
	// Complaint is the first error that the page showed.
	Complaint string

	// Commits says that a Tab did more than move on: it took a suggestion or ended an edit.
	Commits bool
	// Dropped says that the step failed or was undone.
	Dropped bool
	// Completed says that Step needs no effects worked out.
	Completed bool
}

// Hear notes the messages that the page showed after the step.
func (entry *Entry) Hear(messages []dom.Message, at time.Time) {
	for _, m := range messages {
		if entry.Complaint == "" && m.IsError() {
			entry.Complaint = m.Text
		}
		if (m.Marked || m.IsError()) && !slices.Contains(entry.Messages, m.Text) && len(entry.Messages) < mostMessages {
			entry.Messages, entry.MessageAt = append(entry.Messages, m.Text), at
		}
	}
}

// Rebuffed reports whether the step tried to send a form and got only a complaint.
func (entry *Entry) Rebuffed(gotThrough bool) bool {
	t := entry.Step.Target
	return entry.Complaint != "" && !gotThrough && t != nil && t.Hints.Form != "" &&
		(t.Hints.Type == "submit" || entry.Step.Action == script.SendKeys && entry.Step.Text("keys") == "Enter")
}

// window returns the activity from one moment up to another, or with a zero end, to the last.
func window(a cdp.Activity, from, to time.Time) cdp.Activity {
	return cdp.Activity{
		Requests:    between(a.Requests, from, to, func(r cdp.Request) time.Time { return r.At }),
		Navigations: between(a.Navigations, from, to, func(n cdp.Navigation) time.Time { return n.At }),
		Dialogs:     between(a.Dialogs, from, to, func(d cdp.Dialog) time.Time { return d.At }),
		Downloads:   between(a.Downloads, from, to, func(d cdp.Download) time.Time { return d.At }),
		Tabs:        between(a.Tabs, from, to, func(e cdp.TabEvent) time.Time { return e.At }),
	}
}

func between[T any](all []T, from, to time.Time, at func(T) time.Time) []T {
	first := sort.Search(len(all), func(i int) bool { return !at(all[i]).Before(from) })
	last := sort.Search(len(all), func(i int) bool { return !to.IsZero() && !at(all[i]).Before(to) })
	return all[first:max(first, last)]
}

// stepsOf returns the entries that are worth replaying, with their effects and the changes of tab between them.
func stepsOf(entries []*Entry, all cdp.Activity) []script.Step {
	windows := make([]cdp.Activity, len(entries))
	traces := make([][]caused, len(entries))
	for i, entry := range entries {
		var end time.Time
		if i+1 < len(entries) {
			end = entries[i+1].Start
		}
		windows[i] = window(all, entry.Start, end)
		traces[i] = entry.trace(windows[i])
	}
	h := habitsOf(entries, traces)

	var kept []doneStep
	emptied := 0
	for i, entry := range entries {
		// A replay counts emptied fields from the last press that it makes, which may be an earlier one.
		emptied += entry.Emptied
		if entry.Dropped || entry.Step.Action == script.SwitchTab {
			continue
		}
		d := doneStep{entry, entry.Step, windows[i]}
		if !entry.Completed {
			d.step.Effects = entry.effects(windows[i], traces[i], h).MapText(script.Escape)
			if !isFill(d.step) {
				d.step.Effects.Emptied = emptied
			}
		}
		if e := d.step.Effects; e != nil && !isFill(d.step) && (len(e.Requests) > 0 || e.Navigates != "") && d.entry.Complaint == "" {
			emptied = 0
		}
		kept = append(kept, d)
	}
	return withSwitches(tidy(kept))
}

// doneStep is an entry with its effects worked out.
type doneStep struct {
	entry    *Entry
	step     script.Step
	activity cdp.Activity
}

// withSwitches numbers the tabs as a replay will, and adds a step wherever the work moved to another.
func withSwitches(done []doneStep) (steps []script.Step) {
	if len(done) == 0 {
		return nil
	}
	current := done[0].entry.Tab
	numbers := map[*cdp.Tab]int{current: 1}
	id := func(tab *cdp.Tab) map[string]any { return map[string]any{"tab_id": strconv.Itoa(numbers[tab])} }
	for _, d := range done {
		tab, step := d.entry.Tab, d.step
		switch {
		case step.Action == script.CloseTab:
			if numbers[tab] == 0 {
				continue
			}
			step.Params = id(tab)
		case step.Action == script.Navigate && (numbers[tab] == 0 || step.Params["new_tab"] == true):
			step.Params = map[string]any{"url": step.Params["url"], "new_tab": true}
			if numbers[tab] == 0 {
				numbers[tab] = len(numbers) + 1
			}
		case numbers[tab] == 0 && step.Target != nil && step.Target.Page != nil:
			numbers[tab] = len(numbers) + 1
			steps = append(steps, script.Step{Action: script.Navigate, Params: map[string]any{"url": step.Target.Page.URL, "new_tab": true}})
		case tab != current:
			steps = append(steps, script.Step{Action: script.SwitchTab, Params: id(tab), Effects: &script.Effects{}})
		}
		steps = append(steps, step)
		if step.Action != script.CloseTab {
			current = tab
		}
		for _, event := range d.activity.Tabs {
			if event.Opened && numbers[event.Tab] == 0 && (event.Tab.Opener != nil || step.Params["new_tab"] == true) {
				numbers[event.Tab], current = len(numbers)+1, event.Tab
			} else if !event.Opened && event.Tab == current {
				current = event.Tab.Opener
			}
		}
	}
	return steps
}
