package cdp

import (
	"sort"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

// Activity is what happened in a group's tabs, each list in order of time.
type Activity struct {
	Requests    []Request
	Navigations []Navigation
	Dialogs     []Dialog
	Downloads   []Download
	Tabs        []TabEvent
	Choosers    []Chooser
}

// log holds the live records, which Since copies.
type log struct {
	requests    []*Request
	navigations []*Navigation
	dialogs     []*Dialog
	downloads   []*Download
	tabs        []*TabEvent
	choosers    []*Chooser
}

// Navigation is a frame setting out for another address.
type Navigation struct {
	At          time.Time
	Tab         *Tab
	Main        bool
	From, Asked string
	// Arrived is the address after redirects. It stays empty for a download or a cancelled navigation.
	Arrived string
	// ByPage says that a link, form or script began it, and not the address bar or a toolbar button.
	ByPage       bool
	Traversal    bool
	Reload       bool
	SameDocument bool

	frame *Frame
}

// Moves reports whether the navigation replaces this document.
func (n Navigation) Moves(d *Document) bool { return d != nil && d.within(n.frame) }

// TabEvent is a tab opening or closing.
type TabEvent struct {
	At     time.Time
	Tab    *Tab
	Opened bool
}

// Dialog is an alert, confirm, prompt or beforeunload box. Its page is frozen until it is answered.
type Dialog struct {
	At       time.Time
	Tab      *Tab
	URL      string
	Type     string
	Message  string
	Default  string
	ClosedAt time.Time
	Accepted bool
	Text     string

	session session
}

// Chooser is a file dialog that a page opened.
type Chooser struct {
	At    time.Time
	Input Node
}

// Signal is a message from Errand's script in a page.
type Signal struct {
	At       time.Time
	Document *Document
	Payload  string
}

// Since returns a copy of what began at or after from.
func (g *Group) Since(from time.Time) (a Activity) {
	g.locked(func() {
		a = Activity{
			Requests:    since(g.log.requests, from, func(r *Request) time.Time { return r.At }),
			Navigations: since(g.log.navigations, from, func(n *Navigation) time.Time { return n.At }),
			Dialogs:     since(g.log.dialogs, from, func(d *Dialog) time.Time { return d.At }),
			Downloads:   since(g.log.downloads, from, func(d *Download) time.Time { return d.At }),
			Tabs:        since(g.log.tabs, from, func(e *TabEvent) time.Time { return e.At }),
			Choosers:    since(g.log.choosers, from, func(c *Chooser) time.Time { return c.At }),
		}
	})
	return a
}

func since[T any](records []*T, from time.Time, at func(*T) time.Time) []T {
	first := sort.Search(len(records), func(i int) bool { return !at(records[i]).Before(from) })
	copies := make([]T, 0, len(records)-first)
	for _, record := range records[first:] {
		copies = append(copies, *record)
	}
	return copies
}

// Answer closes the dialog. text matters only to a prompt.
func (d Dialog) Answer(accept bool, text string) {
	send(d.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: accept, PromptText: text})
}

func (t *Tab) dialogOpened(s session, e *page.EventJavascriptDialogOpening) {
	d := &Dialog{At: time.Now(), Tab: t, URL: e.URL, Type: string(e.Type), Message: e.Message, Default: e.DefaultPrompt, session: s}
	t.group.log.dialogs = append(t.group.log.dialogs, d)
	if t.group.onDialog != nil {
		t.group.onDialog(*d)
	}
}

func (t *Tab) dialogClosed(e *page.EventJavascriptDialogClosed) {
	for _, d := range t.group.log.dialogs {
		if d.Tab == t && d.ClosedAt.IsZero() {
			d.ClosedAt, d.Accepted, d.Text = time.Now(), e.Result, e.UserInput
		}
	}
}

func (t *Tab) chooserOpened(e *page.EventFileChooserOpened) {
	if doc := t.frame(e.FrameID).doc; doc != nil && e.BackendNodeID != proto.BackendNodeID(0) {
		t.group.log.choosers = append(t.group.log.choosers, &Chooser{At: time.Now(), Input: Node{doc, e.BackendNodeID}})
	}
}

func (t *Tab) signalled(s session, e *runtime.EventBindingCalled) {
	for _, f := range t.frames {
		if d := f.doc; d != nil && d.session == s && d.context == e.ExecutionContextID && t.group.onSignal != nil {
			t.group.onSignal(Signal{At: time.Now(), Document: d, Payload: e.Payload})
		}
	}
}
