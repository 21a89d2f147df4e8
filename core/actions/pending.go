package actions

import (
	"net/http"
	"slices"
	"time"

	"errand/core/cdp"
	"errand/core/dom"
)

// This file says which of a step's effects the browser has still to report.

// browserPending returns what the browser has still to report. It needs no round trip.
func (w *watch) browserPending() *pending {
	patience := w.env.patience()
	opened := w.opened()
	switch {
	case slices.ContainsFunc(w.Dialogs, func(d cdp.Dialog) bool { return d.ClosedAt.IsZero() && !d.Tab.State().Closed }):
		return &pending{errFrozen, patience}
	case w.Tab.State().Navigating || w.Document != nil && w.Document.Leaving() || opened != nil && opened.State().Navigating:
		return &pending{unconfirmed("The site did not answer in time."), patience}
	case opened != nil && w.want == nil && opened.State().URL == "" && w.idle < substituteAfter:
		return &pending{limit: patience}
	case slices.ContainsFunc(w.Downloads, func(d cdp.Download) bool { return !d.Ended }):
		return &pending{unconfirmed("A download began but did not finish."), patience}
	}
	for _, c := range w.traced {
		recorded := w.recorded(c)
		matters := isWrite(c.Method) && (c.after == 0 || recorded != nil && dom.SameSite(c.URL, c.PageURL))
		switch age := time.Since(c.At); {
		case c.Kind == cdp.KindDocument:
		case c.Status == http.StatusUnauthorized && w.idle <= slack+bodyLimit && answered(c.Request):
			return &pending{limit: patience}
		case answered(c.Request):
		case matters:
			return &pending{unconfirmed("The site did not answer in time."), patience}
		case age < readLimit || recorded != nil && age < w.env.options.StepTimeout:
			return &pending{limit: patience}
		}
	}
	if w.want == nil {
		return nil
	}
	return w.recordedPending()
}

// recordedPending returns the first recorded effect that has not happened yet.
func (w *watch) recordedPending() *pending {
	want, timeout := w.want, w.env.options.StepTimeout
	soft := func(ms int) *pending {
		if w.idle < min(time.Duration(ms)*time.Millisecond*3/2+slack, timeout) {
			return &pending{limit: w.env.patience()}
		}
		return nil
	}
	// A redesign may do the same work by another route.
	substituted := w.idle > substituteAfter
	if d := w.unanswered(); d != nil {
		if d.Type != dialogAlert && !(substituted && d.Type != dialogPrompt && d.Accept && w.wantsWrite() && w.wrote()) {
			return &pending{unconfirmed("The page did not ask " + dom.Quote(d.Message) + ", as it did before."), timeout}
		}
		if p := soft(0); p != nil {
			return p
		}
	}
	for _, r := range want.Requests {
		seen := slices.ContainsFunc(w.traced, func(c caused) bool { return signature(c.Method, c.URL) == signature(r.Method, r.URL) })
		stoodIn := slices.ContainsFunc(w.traced, func(c caused) bool { return isWork(c.Request) && w.recorded(c) == nil })
		switch {
		case seen:
		case !isWrite(r.Method) || r.AfterMS > 0 || r.Refused:
			if p := soft(r.AfterMS); p != nil && !(isWrite(r.Method) && stoodIn) {
				return p
			}
		case !stoodIn || !substituted:
			return &pending{unconfirmed("The page did not send anything to the site, as it did before."), timeout}
		}
	}
	moved := w.newPage() || w.opened() != nil
	rerouted := substituted && (w.Tab.State().URL != w.address || w.wantsWrite() && w.wrote() || len(w.Downloads) > 0 && want.OpensTab)
	switch {
	case len(w.Downloads) < want.Downloads:
		return &pending{unconfirmed("The download did not start."), w.env.patience() / 2}
	case want.Navigates != "" && !moved && !rerouted:
		return &pending{unconfirmed("The page did not move on, as it did before."), timeout}
	case want.OpensTab && w.opened() == nil && !(substituted && (moved || rerouted)):
		return &pending{unconfirmed("No new tab or window opened, as one did before."), timeout}
	case want.ClosesTab && !w.Tab.State().Closed:
		if w.idle < timeout && time.Duration(want.ClosesMS)*time.Millisecond < promptly && !w.wrote() || w.idle < min(readLimit, timeout) && soft(want.ClosesMS+1000) != nil {
			return &pending{limit: w.env.patience()}
		}
		if time.Duration(want.ClosesMS)*time.Millisecond < promptly && !w.wrote() {
			return &pending{unconfirmed("The window did not close, as it did before."), 0}
		}
	}
	return nil
}
