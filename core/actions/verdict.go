package actions

import (
	"context"
	"errors"
	"slices"
	"time"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/script"
)

// This file reads the page after a step, for what the browser's events cannot tell: errors, confirmations,
// values that did not hold.

const (
	// quietAfter is how long a page must stop changing before a step with unknown effects is over.
	quietAfter = 40 * time.Millisecond
	quietLimit = 600 * time.Millisecond
	// loadLimit is how long a model waits for a page's pictures and late scripts.
	loadLimit = 2 * time.Second
	// lastLook is how long the last step is watched for a late error; lastLookUnknown, when nobody has seen it run.
	lastLook        = 120 * time.Millisecond
	lastLookUnknown = 600 * time.Millisecond
	// redrawLimit is how long a button that redrew the page at once gets to do so again.
	redrawLimit = 1500 * time.Millisecond
)

// look reads the document that the step acted on or, once that has gone, what took its place.
func (w *watch) look(ctx context.Context) error {
	w.follow()
	tab, err := w.env.currentTab()
	if err != nil {
		return err
	}
	doc := w.Document
	stayed := doc != nil && doc.Live() && doc.Tab == tab
	if !stayed {
		if doc = tab.Top(); w.Document != nil && w.Document.Tab == tab && w.Document.Successor() != nil {
			doc = w.Document.Successor()
		}
	}
	if doc == nil {
		return cdp.ErrGone
	}
	after, err := w.after(ctx, doc)
	if err != nil {
		return err
	}
	w.seen = &after
	w.Changes = w.Changes || stayed && after.Changed
	if after.Page.Ready == "loading" && !stayed {
		w.unread = append(w.unread, after.Messages...)
		return nil
	}
	messages := append(w.unread, after.Messages...)
	w.unread = nil
	if !stayed && w.newPage() {
		w.Heading = after.Page.Heading
		if t := w.step.Target; t != nil && t.Page != nil && t.Page.Passwords == 0 && after.Page.Passwords > 0 && w.strayed() && w.want.Navigates != "" &&
			!dom.Similar(w.want.Heading, after.Page.Heading) && w.step.Part != script.PartSignIn {
			return signInProblem(dom.Quote(after.Page.Heading))
		}
	}
	// The standing notices of a page that was merely opened are not about this step.
	sent := slices.ContainsFunc(w.traced, func(c caused) bool { return c.Kind == cdp.KindDocument && isWrite(c.Method) })
	cameBack := w.step.Target != nil && w.step.Target.Hints.Form != "" && (w.want == nil || w.strayed() || dom.SamePlace(w.address, after.Page.URL))
	if !stayed && !sent && !cameBack {
		return nil
	}
	return w.hear(messages)
}

// after looks at a document. A field that no script listened to, and whose filling did nothing else, is not
// waited on: should that have changed, the next step's checks and the run's last look still see it.
func (t *turn) after(ctx context.Context, doc *cdp.Document) (dom.Aftermath, error) {
	want, target := t.want, t.step.Target
	unheard := want != nil && isFill(t.step) && target.Hints.Wiring == script.WiredNowhere && target.Kind != dom.KindCombobox && len(want.Requests) == 0 && len(want.Messages) == 0
	if unheard || t.step.Action == script.Input && t.holds == nil {
		return dom.Glance(ctx, doc)
	}
	return dom.After(ctx, doc)
}

// strayed reports whether the step led to another page than it did when it was made.
func (w *watch) strayed() bool {
	return w.want != nil && w.seen != nil && !dom.SamePlace(w.want.Navigates, w.seen.Page.URL)
}

// hear takes in what the page has said, and returns the first error that it did not also show when the steps were made.
func (t *turn) hear(messages []dom.Message) error {
	t.said = append(t.said, messages...)
	t.Hear(messages, time.Now())
	for _, m := range messages {
		if t.live && (m.Marked || m.IsError()) {
			t.note("The page says %s.", quoteLong(m.Text))
		}
		if m.IsError() && !t.live && !slices.ContainsFunc(t.env.tolerated, func(text string) bool { return dom.SameWording(text, m.Text) }) {
			// A half-filled form often objects to its other fields.
			if t.want != nil || t.step.Action != script.Input || m.Alert {
				return pageSays(m.Text)
			}
		}
	}
	return nil
}

// pagePending looks at the page, and returns what it has still to do.
func (w *watch) pagePending(ctx context.Context) (*pending, error) {
	timeout, patience := w.env.options.StepTimeout, w.env.patience()
	fresh := w.looked && len(w.traced) == 0 && len(w.Dialogs) == 0 && len(w.Tabs) == 0 && !w.newPage() && !w.final
	w.looked = false
	if !fresh {
		if err := w.look(ctx); errors.Is(err, errTabClosed) && w.want != nil && w.want.ClosesTab {
			return nil, nil
		} else if errors.Is(err, cdp.ErrGone) {
			return &pending{unconfirmed("The page did not finish loading."), patience}, nil
		} else if err != nil {
			return nil, err
		}
	}
	page := w.seen.Page
	if page.Ready == "loading" {
		return &pending{unconfirmed("The page did not finish loading."), patience}, nil
	}
	if w.holds != nil && w.Document.Live() {
		if err := w.holds(ctx); ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil && !errors.Is(err, cdp.ErrGone) {
			return &pending{err, min(timeout, redrawLimit)}, nil
		}
	}
	if w.live && w.Rebuffed(w.wrote() || w.newPage()) {
		return nil, pageSays(w.Complaint)
	}
	if w.lingers(page) {
		return &pending{limit: patience}, nil
	}
	if w.want == nil {
		return nil, nil
	}
	if w.mustRedraw() && !w.Changes && len(w.traced) == 0 && !w.newPage() && w.opened() == nil {
		return &pending{unconfirmed("Nothing happened on the page, though something did before."), min(timeout, redrawLimit)}, nil
	}
	if p := w.confirmationPending(); p != nil || !w.final {
		return p, nil
	}
	return w.endingPending(), nil
}

// lingers reports whether the page deserves a moment more.
func (w *watch) lingers(page dom.PageFacts) bool {
	quiet := time.Duration(page.QuietMS) * time.Millisecond
	switch {
	case w.want != nil:
		return w.final && w.idle < lastLook
	case w.final && w.idle < lastLookUnknown:
		return true
	case (page.Ready != "complete" || w.env.Tab().State().Scripts > 0) && w.idle < loadLimit && (w.newPage() || w.opened() != nil || w.Changes):
		return true
	}
	stirred := w.Changes || len(w.traced) > 0 || w.step.Action == script.Click && w.holds == nil
	return stirred && min(quiet, w.idle) < quietAfter && w.idle < quietLimit
}

// mustRedraw reports whether redrawing the page is all that shows that the step worked.
func (w *watch) mustRedraw() bool {
	want, target := w.want, w.step.Target
	return want.Changes && w.step.Action == script.Click && w.step.Part == "" && (target.Kind == dom.KindButton || target.Kind == dom.KindLink) &&
		!w.wantsWrite() && want.Navigates == "" && want.Downloads == 0 && len(want.Dialogs) == 0 && !want.ClosesTab
}

// confirmationPending waits for the page's word on something that was sent, where it gave one before.
func (w *watch) confirmationPending() *pending {
	confirmed := slices.DeleteFunc(slices.Clone(w.want.Messages), func(text string) bool { return (dom.Message{Text: text, Marked: true}).IsError() })
	sent := slices.ContainsFunc(w.want.Requests, func(r script.Request) bool { return isWrite(r.Method) && r.AfterMS == 0 && !r.Refused })
	if !sent || len(confirmed) == 0 || w.want.Navigates != "" || w.want.ClosesTab || w.want.OpensTab || w.newPage() {
		return nil
	}
	last := confirmed[len(confirmed)-1]
	repeated := w.seen != nil && slices.ContainsFunc(w.seen.Standing, func(text string) bool { return dom.SameWording(text, last) })
	if repeated || slices.ContainsFunc(w.said, func(m dom.Message) bool { return m.Confirms() || m.Marked && dom.Similar(m.Text, last) }) {
		return nil
	}
	if w.final {
		return &pending{unconfirmed("The site took the step, but did not say " + dom.Quote(last) + " as it did before."), w.env.options.StepTimeout}
	}
	if w.idle < min(time.Duration(w.want.MessageMS)*time.Millisecond*3/2+slack, w.env.options.StepTimeout) {
		return &pending{limit: w.env.patience()}
	}
	return nil
}

// endingPending checks what no later step will: where the run ended up, and that the page has saved.
func (w *watch) endingPending() *pending {
	want, page, timeout := w.want, w.seen.Page, w.env.options.StepTimeout
	confirms := slices.ContainsFunc(w.said, func(m dom.Message) bool { return m.Confirms() || m.Marked && !m.IsError() && w.wrote() && !w.newPage() }) ||
		page.Confirms() && w.newPage() || !w.wantsWrite() && dom.SamePlace(w.env.linked, page.URL)
	elsewhere := want.Navigates != "" && !dom.Similar(want.Heading, page.Heading) && want.Heading != "" && !confirms
	switch {
	case elsewhere && page.Passwords > 0:
		return &pending{signInProblem(dom.Quote(page.Heading)), substituteAfter}
	case elsewhere && (w.strayed() && (!w.env.values.AnyDiffer() || w.wantsWrite()) || w.wantsWrite() && !w.newPage() || w.wantsWrite() && dom.Message{Text: want.Heading}.Confirms()):
		return &pending{unconfirmed("The step led to " + dom.Quote(page.Heading) + ", where it led to " + dom.Quote(want.Heading) + " before."), min(timeout, redrawLimit)}
	}
	return w.savePending()
}
