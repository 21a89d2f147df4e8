package record

import (
	"context"
	"slices"
	"strings"
	"time"

	"errand/core/actions"
	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/script"
)

const (
	// navigationLimit is how long a navigation is given to arrive before it is judged without that.
	navigationLimit = time.Second
	// byGesture is how soon after a click or key a navigation is taken for its doing.
	byGesture = 60 * time.Millisecond
)

// followNavigations makes steps of the address bar, Back, Forward and Reload.
func (r *Recorder) followNavigations(final bool) {
	activity := r.env.Group().Since(r.navigated.Add(time.Nanosecond))
	for _, n := range activity.Navigations {
		if n.Main && n.Arrived == "" && !n.SameDocument && !final && time.Since(n.At) < navigationLimit {
			return
		}
		r.navigated = n.At
		failed := slices.ContainsFunc(activity.Requests, func(q cdp.Request) bool { return q.URL == n.Asked && q.Failure != "" && q.Status == 0 })
		if !n.Main || n.ByPage || r.paused || r.causedByPage(n) {
			continue
		}
		var g *gesture
		switch {
		case n.Reload:
			g = r.browse(n.Tab, n.At, script.Reload, map[string]any{})
		case n.Traversal && r.wentBack(n):
			g = r.browse(n.Tab, n.At, script.GoBack, map[string]any{})
		default:
			g = r.visit(n.Tab, n.At, n.Asked)
		}
		g.Dropped = g.Dropped || failed
	}
}

func (r *Recorder) causedByPage(n cdp.Navigation) bool {
	if n.Tab.Opener != nil && !strings.HasPrefix(n.From, "http") {
		return true
	}
	if n.Traversal && n.At.Sub(r.traversedAt).Abs() < navigationLimit/2 {
		r.traversedAt = time.Time{}
		return true
	}
	return slices.ContainsFunc(r.gestures, func(g *gesture) bool {
		return g.Document != nil && n.At.After(g.Start) && n.At.Before(g.Acted.Add(byGesture))
	})
}

func (r *Recorder) wentBack(n cdp.Navigation) bool {
	ctx, cancel := context.WithTimeout(r.ctx, callLimit)
	defer cancel()
	urls, now, _ := n.Tab.History(ctx)
	// With no history, or the old page on both sides, the step opens the address instead.
	return now+1 < len(urls) && urls[now] == n.Asked && urls[now+1] == n.From && (now == 0 || urls[now-1] != n.From)
}

func (r *Recorder) visit(tab *cdp.Tab, at time.Time, address string) *gesture {
	g := r.browse(tab, at, script.Navigate, map[string]any{"url": script.Escape(dom.WithoutSignIn(address))})
	g.Dropped = !strings.HasPrefix(address, "http") || r.env.Guard().Listed(address) != nil
	return g
}

// browse adds a step that came from the browser's toolbar. What the new page has reported meanwhile was
// noted on the step before, and is taken from it.
func (r *Recorder) browse(tab *cdp.Tab, at time.Time, action string, params map[string]any) *gesture {
	g := r.add(&gesture{Entry: actions.Entry{Step: script.Step{Action: action, Params: params}, Tab: tab, Start: at}})
	if before := r.gestures[slices.Index(r.gestures, g)-1]; before.pageAt.After(at) {
		g.Heading, before.Heading = before.Heading, before.earlierHeading
	}
	return g
}
