package record

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"errand/core/actions"
	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/script"
)

// callLimit bounds a call to a page that the recorder has to wait for: a dialog may have frozen it.
const callLimit = 500 * time.Millisecond

// signal is what the page script reports. Each type fills the fields that it needs.
type signal struct {
	cdp.Signal `json:"-"`

	Type     string          `json:"type"`
	ID       int             `json:"id"`
	Portrait *dom.Portrait   `json:"portrait"`
	Hovers   []*dom.Portrait `json:"hovers"`
	Spot     *cdp.Point      `json:"at"`
	Emptied  int             `json:"emptied"`

	Button    int      `json:"button"`
	Modifiers []string `json:"modifiers"`
	ByKey     bool     `json:"byKey"`
	// Reached says that the element is already in its new state.
	Reached bool  `json:"reached"`
	Checked *bool `json:"checked"`

	Keys    string `json:"keys"`
	Plain   bool   `json:"plain"`
	Handled bool   `json:"handled"`

	Value    string   `json:"value"`
	Kept     string   `json:"kept"`
	Typed    *string  `json:"typed"`
	Options  []string `json:"options"`
	Multiple bool     `json:"multiple"`
	Secret   bool     `json:"secret"`
	Files    []int    `json:"files"`
	Dropped  bool     `json:"dropped"`

	Page     dom.PageFacts `json:"page"`
	Messages []dom.Message `json:"messages"`
}

// password returns what went into a secret field, which may already have sent it and emptied itself.
func (s signal) password() string {
	switch {
	case !s.Secret:
		return ""
	case s.Value == "" && s.Typed != nil:
		return *s.Typed
	}
	return s.Value
}

// gesture is an entry that later signals may still change: a press into a drag, a click into typing.
type gesture struct {
	actions.Entry
	element dom.Element
	// fixed marks the opening step, which cannot be undone.
	fixed bool
	// password is held here until typing it has ended, and never goes into the step.
	password string
	sealed   bool
	// pageAt is when Heading was last replaced, and earlierHeading what it was before.
	pageAt         time.Time
	earlierHeading string
	// plain marks a character or scrolling key, and handled one that the page took for itself.
	plain, handled bool
	// chooser says that the press opened a file dialog.
	chooser bool
}

func (g *gesture) is(action string) bool { return !g.Dropped && g.Step.Action == action }

func (g *gesture) on(doc *cdp.Document, id int) bool { return g.Document == doc && g.element.ID == id }

func (r *Recorder) last() *gesture { return r.gestures[len(r.gestures)-1] }

// add keeps the gestures in order of time: a navigation is recognised only once it has arrived.
func (r *Recorder) add(g *gesture) *gesture {
	r.seal()
	if g.Acted.IsZero() {
		g.Acted = g.Start
	}
	at := len(r.gestures)
	for at > 1 && r.gestures[at-1].Start.After(g.Start) {
		at--
	}
	r.gestures = slices.Insert(r.gestures, at, g)
	return g
}

func (r *Recorder) removeLast() { r.gestures = r.gestures[:len(r.gestures)-1] }

func (r *Recorder) handle(raw cdp.Signal) {
	s := signal{Signal: raw}
	if json.Unmarshal([]byte(raw.Payload), &s) != nil {
		return
	}
	if s.Type == "page" || s.Type == "suspect" {
		r.prepare(s.Document)
	}
	if r.paused {
		if s.Type == "value" && s.password() != "" {
			r.unrecorded[dom.Ref{Document: s.Document, ID: s.ID}] = s.password()
		}
		return
	}
	last := r.last()
	here := last.Document == s.Document
	switch s.Type {
	case "press":
		r.press(s)
	case "release", "typing":
		if here {
			last.Acted, last.Emptied = s.At, max(last.Emptied, s.Emptied)
		}
	case "double":
		r.double(s)
	case "drop":
		r.drop(s)
	case "abandon":
		last.Dropped = last.Dropped || here && last.is(script.Click)
	case "state":
		r.state(s)
	case "edit":
		r.edit(s)
	case "value":
		r.value(s)
	case "newline":
		r.newline(s)
	case "key":
		r.key(s)
	case "handled":
		last.handled, last.Commits = s.Handled, s.Handled
	case "files":
		r.files(s)
	case "changed":
		last.Changes = last.Changes || here
	case "seen":
		// A password that is still being typed cannot be masked yet.
		if typed := last.password; len(typed) > 2 && !last.sealed {
			s.Messages = slices.DeleteFunc(s.Messages, func(m dom.Message) bool { return strings.Contains(m.Text, typed[:max(3, len(typed)-1)]) })
		}
		if here || s.Document.Parent == nil {
			last.Hear(s.Messages, s.At)
		}
	case "page":
		if s.Document.Tab == last.Tab && (s.Document.Parent == nil || last.Document != nil && last.Document.Successor() == s.Document) && !here {
			if s.Page.Heading != last.Heading {
				last.earlierHeading, last.Heading, last.pageAt = last.Heading, s.Page.Heading, s.At
			}
			last.Hear(s.Messages, s.At)
		}
	case "traverse":
		r.traversedAt = s.At
	}
}

// prepare learns ahead of time what could not be asked once a click has closed the document.
func (r *Recorder) prepare(doc *cdp.Document) {
	r.workers.Go(func() {
		_, _ = dom.OpenRoots(r.ctx, doc) // A document that has gone has none.
		if frames, err := dom.FramesOf(r.ctx, doc); err == nil && doc.Parent != nil {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.frames[doc] = frames
		}
	})
}

func (r *Recorder) target(doc *cdp.Document, p *dom.Portrait) *script.Target {
	if doc.Parent != nil {
		ctx, cancel := context.WithTimeout(r.ctx, callLimit)
		defer cancel()
		if frames, err := dom.FramesOf(ctx, doc); err == nil {
			r.frames[doc] = frames
		} else if r.frames[doc] == nil {
			r.frames[doc] = []script.Frame{{URL: dom.Place(p.Page.URL)}}
		}
	}
	return p.Target(r.frames[doc]).MapText(script.Escape)
}

// begin adds a gesture on an element, and asks beside it where the page's script listens.
func (r *Recorder) begin(s signal, p *dom.Portrait, action string, params map[string]any) *gesture {
	g := &gesture{Entry: actions.Entry{
		Step: script.Step{Action: action, Params: params}, Tab: s.Document.Tab, Document: s.Document, Start: s.At, Emptied: s.Emptied,
	}}
	if p == nil {
		return r.add(g)
	}
	element := dom.Element{Document: s.Document, Page: p.Page, Facts: p.Element}
	target := r.target(s.Document, p)
	g.element, g.Step.Target = element, target
	if element.Cookies {
		g.Step.Part = script.PartCookies
	}
	if action != script.Hover && action != script.SendKeys {
		target.Hints.Keys = element.Kind == dom.KindTextbox // Until it is known otherwise.
		r.workers.Go(func() {
			if wiring, keys, err := element.Wiring(r.ctx); err == nil {
				r.mu.Lock()
				defer r.mu.Unlock()
				target.Hints.Wiring, target.Hints.Keys = wiring, keys && element.Kind == dom.KindTextbox
			}
		})
	}
	return r.add(g)
}
