package actions

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"slices"
	"time"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/guard"
	"errand/core/problem"
)

// This file says which sites a model may see and use.

func (e *Env) isOpen(address string) (open bool) {
	e.sentry.locked(func() { open = slices.Contains(e.sentry.visits, guard.SiteName(address)) })
	return open && e.Guard().Listed(address) == nil || e.Guard().Open(address)
}

// withheld reports whether a document belongs to a site that the model may not see.
func (e *Env) withheld(doc *cdp.Document) bool {
	return !e.isOpen(doc.URL()) || doc.Parent != nil && e.withheld(doc.Parent)
}

// mayVisit refuses a site that the run may not open, asking first about one that the task did not name.
func (e *Env) mayVisit(ctx context.Context, address, by string, el *dom.Element) error {
	site := guard.SiteName(address)
	if err := e.Guard().Listed(address); err != nil {
		return err
	}
	if site != "" && (site == guard.SiteName("http://"+e.debugAddress) || e.debugsAt(address)) {
		return problem.New(guard.CodeRefused, "That address controls the browser itself, so Errand does not open it.", "")
	}
	if e.isOpen(address) {
		return nil
	}
	q := guard.Question{Kind: guard.Visit, Site: site, Address: address, Element: by,
		Text: fmt.Sprintf("The task does not mention %s. May Errand use it, with your sign-ins?", site)}
	var tab *cdp.Tab
	if el != nil {
		tab = el.Document.Tab
	}
	if !e.approve(ctx, q, tab, el) {
		return problem.New(guard.CodeRefused, fmt.Sprintf("The task does not mention %s, and using it was not approved.", site), approveNext)
	}
	e.sentry.locked(func() { e.sentry.visits = append(e.sentry.visits, site) })
	return nil
}

// debugsAt reports whether an address has the port of this computer's debugging server, whose host has many names.
func (e *Env) debugsAt(address string) bool {
	host, port, err := net.SplitHostPort(e.debugAddress)
	asked, askedErr := url.Parse(address)
	return err == nil && askedErr == nil && asked.Port() == port && (host == "localhost" || net.ParseIP(host).IsLoopback())
}

// leave ends the leave for a single visit to each site that no tab shows any more, and that gave no download.
func (e *Env) leave() {
	var shown []string
	for _, d := range e.group.Since(time.Time{}).Downloads {
		shown = append(shown, guard.SiteName(d.From[0]), guard.SiteName(d.From[1]))
	}
	for _, tab := range e.group.Tabs() {
		shown = append(shown, guard.SiteName(tab.State().URL))
		for _, doc := range tab.Documents() {
			shown = append(shown, guard.SiteName(doc.URL()))
		}
	}
	e.sentry.locked(func() {
		e.sentry.visits = slices.DeleteFunc(e.sentry.visits, func(site string) bool { return !slices.Contains(shown, site) })
	})
}

// mayOpen is for an address that a model wrote itself.
func (t *turn) mayOpen(ctx context.Context, address string) error {
	if !t.live {
		return t.env.Guard().Listed(address)
	}
	t.env.touch(t.Tab, &gesture{})
	return t.env.mayVisit(ctx, address, "", nil)
}
