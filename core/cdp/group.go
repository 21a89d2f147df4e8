package cdp

import (
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/target"
)

const closeLimit = 2 * time.Second

// Group is the tabs of one run: those it opened, and those that they opened. It sees no others.
type Group struct {
	browser     *Browser
	downloadDir string

	scripts  []string
	tabs     []*Tab
	log      log
	changed  chan struct{}
	onDialog func(Dialog)
	onSignal func(Signal)
	rename   func(string) string
	gate     gate
	front    *frontKeeper // nil unless the browser is quiet

	adoptAll    bool
	creating    bool
	attaching   target.ID
	borrowing   target.ID
	announcer   *Tab
	announcedAt time.Time
}

// NewGroup starts an empty group. script runs in an isolated world in each of its frames.
func (b *Browser) NewGroup(ctx context.Context, script, downloadDir string) (*Group, error) {
	g := &Group{browser: b, scripts: []string{script}, downloadDir: downloadDir, changed: make(chan struct{})}
	b.mu.Lock()
	b.groups[g] = true
	g.keepFront()
	setUp := []*reply{send(b.session, target.SetAutoAttach, autoAttach("page")).reply}
	if !b.shared {
		setUp = append(setUp, send(b.session, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
			Behavior: "allowAndName", DownloadPath: downloadDir, EventsEnabled: new(true),
		}).reply)
	}
	b.mu.Unlock()
	if err := waitAll(ctx, setUp); err != nil {
		g.Close(false)
		return nil, err
	}
	return g, nil
}

func autoAttach(kind string) target.SetAutoAttachParams {
	return target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: target.Filter{{Type: kind}}}
}

// Close lets go of the group's tabs, closing those that it opened unless keepTabs.
func (g *Group) Close(keepTabs bool) {
	b := g.browser
	g.front.stop()
	b.mu.Lock()
	var replies []*reply
	for _, tab := range g.tabs {
		switch {
		case tab.closed:
		case keepTabs:
			replies = append(replies, tab.detach())
		default:
			replies = append(replies, tab.close())
		}
	}
	delete(b.groups, g)
	g.onDialog, g.onSignal = nil, nil
	if len(b.groups) == 0 {
		replies = append(replies, send(b.session, target.SetAutoAttach, target.SetAutoAttachParams{Flatten: new(true)}).reply)
		if !b.shared {
			replies = append(replies, send(b.session, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "default"}).reply)
		}
	}
	b.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	for _, r := range replies {
		_ = r.wait(ctx) // A tab or browser that is already gone needs no closing.
	}
}

// NewTab opens a blank tab.
func (g *Group) NewTab(ctx context.Context) (*Tab, error) {
	b := g.browser
	g.locked(func() { g.creating = true })
	created, err := send(b.session, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", Background: new(b.quiet)}).get(ctx)
	g.locked(func() { g.creating = false })
	if err != nil {
		return nil, err
	}
	tab, err := g.attach(ctx, created.TargetID)
	if err != nil {
		send(b.session, target.CloseTarget, target.CloseTargetParams(created))
		return nil, err
	}
	return tab, waitAll(ctx, tab.setUp)
}

func (g *Group) attach(ctx context.Context, id target.ID) (*Tab, error) {
	g.locked(func() { g.attaching = id })
	// Chrome reports the new session before it answers, so the tab is known by then.
	if err := send(g.browser.session, target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)}).wait(ctx); err != nil {
		return nil, err
	}
	var tab *Tab
	g.locked(func() { tab = g.tabByTarget(id) })
	if tab == nil {
		return nil, ErrGone
	}
	return tab, nil
}

// Tabs lists the open tabs, oldest first.
func (g *Group) Tabs() (open []*Tab) {
	g.locked(func() { open = slices.DeleteFunc(slices.Clone(g.tabs), func(t *Tab) bool { return t.closed }) })
	return open
}

// OnDialog sets who hears of dialogs. It must not block: call Dialog.Answer, at once or later.
// With no handler, dialogs are left to the person.
func (g *Group) OnDialog(handle func(Dialog)) { g.locked(func() { g.onDialog = handle }) }

// Listen runs script in every frame, now and later, and hands what it signals to handle, which must not
// block. In a browser that Errand launched, tabs that the person opens join the group from now on.
func (g *Group) Listen(ctx context.Context, script string, handle func(Signal)) error {
	var replies []*reply
	g.locked(func() {
		g.onSignal, g.adoptAll = handle, true
		g.scripts = append(g.scripts, script)
		for id, tab := range g.browser.sessions {
			if tab.group == g {
				replies = append(replies, addScript(session{g.browser.conn, id}, script))
			}
		}
	})
	return waitAll(ctx, replies)
}

// Deafen undoes Listen, except that its script stays in the pages.
func (g *Group) Deafen() { g.locked(func() { g.onSignal, g.adoptAll = nil, false }) }

// Changed returns a channel that is closed at the next event. Take it before looking at what it guards.
func (g *Group) Changed() (changed <-chan struct{}) {
	g.locked(func() { changed = g.changed })
	return changed
}

// Done is closed when the browser is gone.
func (g *Group) Done() <-chan struct{} { return g.browser.Done() }

func (g *Group) notify() {
	close(g.changed)
	g.changed = make(chan struct{})
}

func (g *Group) locked(do func()) {
	g.browser.mu.Lock()
	defer g.browser.mu.Unlock()
	do()
}

func (g *Group) tabByTarget(id target.ID) *Tab {
	for _, tab := range g.tabs {
		if tab.target == id {
			return tab
		}
	}
	return nil
}
