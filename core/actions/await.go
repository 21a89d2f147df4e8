package actions

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/problem"
	"errand/core/script"
)

const (
	// substituteAfter is how long a recorded effect is waited for before another of its sort may stand in.
	substituteAfter = 700 * time.Millisecond
	// readLimit is how long a request that nobody recorded, and that changes nothing, may hold a step up.
	readLimit = 3 * time.Second
	// slack is added to a recorded delay.
	slack = 300 * time.Millisecond
)

// watch is one look at what has happened since a step began.
type watch struct {
	*turn
	cdp.Activity
	traced []caused
	// earlier are the requests from before the step.
	earlier []cdp.Request
	// idle is how long it has been since anything that the step caused.
	idle  time.Duration
	final bool
}

// pending is something that a step still waits for. what is the problem if it never comes; with none, the step goes on.
type pending struct {
	what  error
	limit time.Duration
}

// await waits for the step's effects: those recorded or, with none, whatever it causes.
func (t *turn) await(ctx context.Context, final bool) error {
	var downloaded int64
	for pause := newPause(t.env.group); ; {
		if err := t.env.waiting.settle(ctx); err != nil {
			return err
		}
		w := t.watch(final)
		if err := w.failure(ctx); err != nil {
			return err
		}
		waiting := w.browserPending()
		if waiting == nil {
			var err error
			if waiting, err = w.pagePending(ctx); err != nil {
				return err
			}
		}
		if waiting == nil {
			// The look at the page flushed its events, which may have brought more to wait for.
			again := t.watch(final)
			if err := again.failure(ctx); err != nil {
				return err
			}
			if again.browserPending() == nil && !t.env.waiting.isOpen() && len(again.traced) <= len(w.traced) {
				return again.finish(ctx)
			}
			continue
		}
		if bytes := w.downloadedBytes(); bytes > downloaded {
			downloaded, t.lastByte = bytes, time.Now()
			t.progress(0)
		}
		if w.idle > waiting.limit && !t.env.waiting.isOpen() {
			if waiting.what == nil {
				return w.finish(ctx)
			}
			return w.explainAbsence(ctx, waiting.what)
		}
		if err := pause.wait(ctx); err != nil {
			return err
		}
	}
}

func (t *turn) watch(final bool) *watch {
	const lookBack = 10 * time.Second
	w := &watch{turn: t, Activity: t.env.group.Since(t.Start), final: final}
	all := t.env.group.Since(t.Start.Add(-lookBack)).Requests
	w.earlier = all[:max(0, slices.IndexFunc(append(all, cdp.Request{At: t.Start}), func(r cdp.Request) bool { return !r.At.Before(t.Start) }))]
	latest := t.Acted
	note := func(at time.Time) {
		if at.After(latest) {
			latest = at
		}
	}
	note(t.lastByte)
	_, asked := t.env.waiting.state()
	note(asked)
	seen := map[string]int{}
	for _, c := range t.trace(w.Activity) {
		key := signature(c.Method, c.URL)
		if seen[key]++; seen[key] > 1 && c.after > 0 && !isWrite(c.Method) && !carries(c.Request, t.Typed) && repeats(c.Request, all) {
			continue
		}
		if w.recorded(c) != nil || c.Kind == cdp.KindDocument || w.unforeseen(c) {
			w.traced = append(w.traced, c)
			note(answerTime(c.Request))
		}
	}
	for _, d := range w.Dialogs {
		note(d.ClosedAt)
	}
	w.idle = time.Since(latest)
	return w
}

func (w *watch) recorded(c caused) *script.Request {
	if w.want == nil {
		return nil
	}
	route := dom.Route(c.URL)
	for i, r := range w.want.Requests {
		if r.Method == c.Method && dom.Route(r.URL) == route {
			return &w.want.Requests[i]
		}
	}
	return nil
}

// unforeseen reports whether a request that was not recorded is still the step's doing.
func (w *watch) unforeseen(c caused) bool {
	underWay := slices.ContainsFunc(w.earlier, func(r cdp.Request) bool {
		return (answerTime(r).IsZero() || answerTime(r).After(w.Start)) && signature(r.Method, r.URL) == signature(c.Method, c.URL)
	})
	if underWay || repeats(c.Request, w.earlier) && (c.after > 0 || !isWrite(c.Method)) {
		return false
	}
	if w.want == nil {
		return c.after <= readLimit && (!repeats(c.Request, w.Requests) || c.after == 0)
	}
	return isWrite(c.Method) && (c.after == 0 && dom.SameSite(c.URL, c.PageURL) || w.wantsWrite() && !repeats(c.Request, w.Requests))
}

func (w *watch) wantsWrite() bool {
	return w.want != nil && slices.ContainsFunc(w.want.Requests, func(r script.Request) bool { return isWrite(r.Method) })
}

func (w *watch) wrote() bool {
	return slices.ContainsFunc(w.traced, func(c caused) bool { return isWrite(c.Method) && answered(c.Request) && !refused(c.Request) })
}

// failure returns what has already gone wrong.
func (w *watch) failure(ctx context.Context) error {
	if err := w.takeSurprise(); err != nil {
		return err
	}
	if w.Tab.State().Crashed {
		return errCrashed
	}
	for _, d := range w.Downloads {
		if d.Ended && d.Path == "" && !d.Elsewhere {
			return problem.New(CodeSiteRefused, "The download of "+dom.Quote(d.Name)+" failed.", "Try again.")
		}
	}
	for i, c := range w.traced {
		recorded := w.recorded(c)
		retried := slices.ContainsFunc(w.traced[i+1:], func(later caused) bool { return later.Method == c.Method && later.URL == c.URL && later.Body == c.Body })
		switch {
		case !refused(c.Request) || !answered(c.Request) || retried || recorded != nil && recorded.Refused:
		case c.Kind == cdp.KindDocument,
			isWrite(c.Method) && (recorded != nil && recorded.AfterMS == 0 || dom.SameSite(c.URL, c.PageURL) && (recorded != nil || !w.newPage() || c.after == 0) || w.want == nil && c.after == 0),
			recorded != nil && recorded.AfterMS == 0 && c.Status != http.StatusNotFound:
			// A page whose pass has expired gets a new one and asks again.
			if c.Status == http.StatusUnauthorized && c.Kind == cdp.KindFetch && (w.idle < slack || slices.ContainsFunc(w.traced, unanswered)) {
				continue
			}
			return w.explainAbsence(ctx, refusal(c.Request))
		}
	}
	return nil
}

func unanswered(c caused) bool { return !answered(c.Request) }

// explainAbsence adds the page's own words to a problem, when it has any.
func (w *watch) explainAbsence(ctx context.Context, err error) error {
	p := *problem.From(err)
	// A page that came with a refusal says why only once it has loaded.
	for pause, began := newPause(w.env.group), time.Now(); time.Since(began) < loadLimit; {
		arriving := w.Tab.State().Navigating
		err := w.look(ctx)
		if said, ok := errors.AsType[*problem.Problem](err); ok && (said.Code == CodeSiteRefused || said.Code == CodeSignIn) {
			p.What += " " + said.What
		}
		if err != nil && !errors.Is(err, cdp.ErrGone) || err == nil && w.seen.Page.Ready != "loading" && !arriving || pause.wait(ctx) != nil {
			break
		}
	}
	return &p
}

func (w *watch) newPage() bool {
	return slices.ContainsFunc(w.Navigations, func(n cdp.Navigation) bool { return n.Arrived != "" && w.concerns(n) })
}

func (w *watch) concerns(n cdp.Navigation) bool {
	return n.Tab == w.Tab && n.Main || n.Moves(w.Document)
}

// opened returns the newest tab that the step opened and that is still open.
func (w *watch) opened() *cdp.Tab {
	for _, event := range slices.Backward(w.Tabs) {
		if event.Opened && !event.Tab.State().Closed {
			return event.Tab
		}
	}
	return nil
}

func (w *watch) downloadedBytes() (bytes int64) {
	for _, d := range w.Downloads {
		bytes += d.Bytes
	}
	return bytes
}

// follow moves to a tab that the step opened, unless the recording shows that to be an advert's doing.
func (w *watch) follow() {
	opened := w.opened()
	if opened != nil && opened != w.env.Tab() && (w.want == nil || w.want.OpensTab || w.want.Navigates != "" && !w.newPage()) {
		w.env.tab.Store(opened)
		if w.want == nil && w.step.Target != nil {
			w.note("A new tab opened, and is now the current one.")
		}
	}
}

func (w *watch) finish(ctx context.Context) error {
	if w.want != nil && w.want.ClosesTab {
		if err := w.env.shut(ctx, w.Tab); err != nil {
			return err
		}
	}
	for _, d := range w.Downloads {
		if w.note("Downloaded %s.", dom.Quote(d.Name)); d.Elsewhere {
			w.note("It is in your browser's downloads.")
		}
	}
	w.noteOwed()
	return nil
}
