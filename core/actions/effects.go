package actions

import (
	"net/http"
	"slices"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/script"
)

// This file works out a step's effects from the browser's log.

// habits are the requests, by signature, that a page makes by its own clock.
type habits struct {
	// polled came again and again with no cause.
	polled map[string]bool
	// timed came late more than once, so one that came at once may have been chance.
	timed map[string]bool
}

func habitsOf(entries []*Entry, traces [][]caused) habits {
	h := habits{polled: map[string]bool{}, timed: map[string]bool{}}
	saves := map[string]int{}
	uncaused, steps := map[string]int{}, map[string]map[int]bool{}
	for i, traced := range traces {
		for _, c := range traced {
			key := signature(c.Method, c.URL)
			if c.after > promptly && (c.Method == http.MethodPut || c.Method == http.MethodPatch) {
				saves[key]++
				h.timed[key] = saves[key] >= 2
			}
			if c.after > 0 && !carries(c.Request, entries[i].Typed) && c.Kind == cdp.KindFetch {
				if steps[key] == nil {
					steps[key] = map[int]bool{}
				}
				steps[key][i] = true
				if entries[i].Typed == "" {
					uncaused[key]++
				}
			}
		}
	}
	for key, in := range steps {
		h.polled[key] = uncaused[key] >= 3 || len(in) >= 2 && uncaused[key] >= 2
		h.timed[key] = h.timed[key] || len(in) >= 2
	}
	return h
}

func (entry *Entry) effects(a cdp.Activity, traced []caused, h habits) *script.Effects {
	e := &script.Effects{Changes: entry.Changes, Value: entry.Value, Messages: entry.Messages}
	var opened []*cdp.Tab
	for _, event := range a.Tabs {
		switch {
		case event.Opened:
			opened = append(opened, event.Tab)
		case event.Tab == entry.Tab && entry.Step.Target != nil && entry.Tab.Opener != nil && !endsAll(a.Tabs, event):
			last := entry.Acted
			for _, c := range traced {
				if answer := answerTime(c.Request); answer.After(last) && answer.Before(event.At) {
					last = answer
				}
			}
			e.ClosesTab, e.ClosesMS = true, int(max(0, event.At.Sub(last).Milliseconds()))
		default:
			opened = slices.DeleteFunc(opened, func(tab *cdp.Tab) bool { return tab == event.Tab })
		}
	}
	e.OpensTab = len(opened) > 0 && entry.Step.Action != script.Navigate
	for _, n := range a.Navigations {
		if n.Arrived != "" && (n.Tab == entry.Tab && n.Main || n.Moves(entry.Document)) && entry.Step.Action != script.Wait {
			e.Navigates, e.Heading = dom.Place(n.Arrived), entry.Heading
		}
	}
	for _, d := range a.Dialogs {
		if !d.ClosedAt.IsZero() {
			e.Dialogs = append(e.Dialogs, script.Dialog{Type: d.Type, Message: d.Message, Accept: d.Accepted, Text: d.Text})
		}
	}
	e.Downloads = len(a.Downloads)

	lastAnswer := entry.Acted
	ownWrite := slices.ContainsFunc(traced, func(c caused) bool { return isWrite(c.Method) && c.after == 0 && dom.SameSite(c.URL, c.PageURL) })
	for _, c := range traced {
		r := script.Request{Method: c.Method, URL: dom.Place(c.URL), AfterMS: int(c.after.Milliseconds()), Refused: refused(c.Request)}
		write, own := isWrite(c.Method), dom.SameSite(c.URL, c.PageURL)
		// An address that is polled can still take a real order, when the order is unlike the polls.
		polled := h.polled[signature(c.Method, c.URL)] && !(write && c.after == 0 && !repeats(c.Request, a.Requests) && c.Body != "")
		switch {
		case c.Kind == cdp.KindDocument && !write && !r.Refused, polled, c.after > latestWrite, !write && c.after > latestRead:
			continue
		case write && !own && (ownWrite || c.after > 0 && !carries(c.Request, entry.Typed)), !write && answerTime(c.Request).IsZero():
			continue
		}
		if h.timed[signature(c.Method, c.URL)] {
			r.AfterMS = max(r.AfterMS, 1)
		}
		if answer := answerTime(c.Request); answer.After(lastAnswer) && answer.Before(entry.MessageAt) {
			lastAnswer = answer
		}
		same := slices.IndexFunc(e.Requests, func(other script.Request) bool {
			return signature(other.Method, other.URL) == signature(r.Method, r.URL)
		})
		switch {
		case same >= 0 && e.Requests[same].AfterMS > 0:
			e.Requests[same] = r
		case same < 0 && (len(e.Requests) < mostRequests || write && c.after == 0):
			e.Requests = append(e.Requests, r)
		}
	}
	if len(e.Messages) > 0 {
		e.MessageMS = int(max(0, entry.MessageAt.Sub(lastAnswer).Milliseconds()))
	}
	return e
}

// endsAll reports whether a tab closed together with its opener, as when the person quits the browser.
func endsAll(events []cdp.TabEvent, closed cdp.TabEvent) bool {
	return slices.ContainsFunc(events, func(e cdp.TabEvent) bool { return !e.Opened && e.Tab == closed.Tab.Opener })
}
