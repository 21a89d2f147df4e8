package cdp

import (
	"cmp"
	"context"
	"errors"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
)

const (
	worldName = "errand"
	// bindingName is the function that page scripts signal through. It exists only in their isolated world.
	bindingName = "errandSignal"
)

// ErrNoHistory says that a tab has no page to go back to.
var ErrNoHistory = errors.New("no such page in the tab's history")

// Tab is a tab or a pop-up window.
type Tab struct {
	// Number counts the group's tabs from 1, in the order that they opened.
	Number int
	// Opener is the tab whose page opened this one, if any.
	Opener *Tab
	// Borrowed says that the person handed the tab over. It is never closed.
	Borrowed bool

	group    *Group
	target   target.ID
	session  session
	setUp    []*reply
	main     *Frame
	frames   []*Frame
	requests map[string]*Request
	dragged  chan dragData
	closed   bool
	crashed  bool
}

func (g *Group) adopt(s session, info *target.Info, opener *Tab) {
	t := &Tab{
		Number: len(g.tabs) + 1, Opener: opener, Borrowed: info.TargetID == g.borrowing, group: g, target: info.TargetID, session: s,
		requests: map[string]*Request{}, dragged: make(chan dragData, 1),
	}
	t.main = t.frame(proto.FrameID(info.TargetID))
	t.main.url = info.URL
	g.tabs = append(g.tabs, t)
	g.log.tabs = append(g.log.tabs, &TabEvent{At: time.Now(), Tab: t, Opened: true})
	// Without this, a tab in the background loses clicks and keys and its timers crawl.
	send(s, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	if g.browser.quiet {
		s.keepDrawing()
	}
	t.setUp = t.prepare(s)
	g.notify()
}

func (t *Tab) adoptFrame(s session, info *target.Info) {
	if info.Type != "iframe" {
		delete(t.requests, string(info.TargetID)) // Only the worker hears how the fetch of its script ended.
		t.group.gate.adoptWorker(s)
		return
	}
	f := t.frame(proto.FrameID(info.TargetID))
	if f.url = cmp.Or(info.URL, f.url); f.parent == nil && info.ParentFrameID != "" {
		f.parent = t.frame(info.ParentFrameID)
	}
	t.prepare(s)
}

// attachChildren takes in workers too, because Chrome holds them paused even when they are filtered out.
var attachChildren = target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)}

// prepare does not wait for replies: a paused pop-up gives none until it is released.
func (t *Tab) prepare(s session) []*reply {
	t.group.browser.sessions[s.id] = t
	replies := []*reply{
		send(s, page.Enable, page.EnableParams{EnableFileChooserOpenedEvent: new(true)}).reply,
		send(s, runtime.Enable, proto.Empty{}).reply,
		send(s, inspector.Enable, proto.Empty{}).reply,
		send(s, network.Enable, network.EnableParams{MaxTotalBufferSize: new(int64(0)), MaxPostDataSize: new(int64(maxBody))}).reply,
		send(s, runtime.AddBinding, runtime.AddBindingParams{Name: bindingName, ExecutionContextName: worldName}).reply,
		send(s, target.SetAutoAttach, attachChildren).reply,
	}
	replies = append(replies, t.group.gate.enable(s)...)
	for _, script := range t.group.scripts {
		replies = append(replies, addScript(s, script))
	}
	return append(replies, send(s, runtime.RunIfWaitingForDebugger, proto.Empty{}).reply)
}

func addScript(s session, source string) *reply {
	return send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: source, WorldName: worldName, RunImmediately: new(true),
	}).reply
}

// lose forgets what lived in a session that has ended.
func (t *Tab) lose(id target.SessionID) {
	t.dropDocuments(func(d *Document) bool { return d.session.id == id })
	if id != t.session.id {
		return
	}
	t.closed = true
	t.abandonRequests(func(*Request) bool { return true })
	t.group.log.tabs = append(t.group.log.tabs, &TabEvent{At: time.Now(), Tab: t})
	for other, owner := range t.group.browser.sessions {
		if owner == t {
			delete(t.group.browser.sessions, other)
			t.session.conn.abandon(other)
		}
	}
}

// TabState is a tab at one moment.
type TabState struct {
	URL     string
	Closed  bool
	Crashed bool
	// Navigating says that a new document is on its way.
	Navigating bool
	// Scripts is how many scripts are still being fetched.
	Scripts int
}

// State returns what is known of the tab, with no round trip.
func (t *Tab) State() (state TabState) {
	t.group.locked(func() {
		state = TabState{URL: t.main.url, Closed: t.closed, Crashed: t.crashed, Navigating: t.main.navigating()}
		for _, r := range t.requests {
			if r.Kind == KindScript {
				state.Scripts++
			}
		}
	})
	return state
}

// Navigate opens an address and returns when the server has answered. failure is Chrome's name for why
// it did not, such as net::ERR_NAME_NOT_RESOLVED.
func (t *Tab) Navigate(ctx context.Context, url string) (failure string, err error) {
	result, err := send(t.session, page.Navigate, page.NavigateParams{URL: url}).get(ctx)
	if result.IsDownload {
		return "", err
	}
	return result.ErrorText, err
}

// Reload loads the page again.
func (t *Tab) Reload(ctx context.Context) error {
	return send(t.session, page.Reload, page.ReloadParams{}).wait(ctx)
}

// History returns the addresses in the tab's history, and the position of the current one.
func (t *Tab) History(ctx context.Context) (urls []string, current int, err error) {
	history, err := send(t.session, page.GetNavigationHistory, proto.Empty{}).get(ctx)
	for _, entry := range history.Entries {
		urls = append(urls, entry.URL)
	}
	return urls, int(history.CurrentIndex), err
}

// Back goes to the page before this one.
func (t *Tab) Back(ctx context.Context) error {
	history, err := send(t.session, page.GetNavigationHistory, proto.Empty{}).get(ctx)
	if err != nil {
		return err
	}
	if history.CurrentIndex < 1 || history.Entries[history.CurrentIndex-1].URL == "about:blank" {
		return ErrNoHistory
	}
	return send(t.session, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[history.CurrentIndex-1].ID}).wait(ctx)
}

// Title returns the tab's title without asking its page, which may be busy.
func (t *Tab) Title(ctx context.Context) (string, error) {
	result, err := send(t.group.browser.session, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: t.target}).get(ctx)
	if err != nil {
		return "", err
	}
	return result.TargetInfo.Title, nil
}

// Show brings the tab to the front of its window, unless that is a window of the person's.
func (t *Tab) Show(ctx context.Context) error {
	if t.group.browser.quiet {
		return nil
	}
	return t.Raise(ctx)
}

// Raise puts the tab before the person, because they are wanted there.
func (t *Tab) Raise(ctx context.Context) error {
	return send(t.session, page.BringToFront, proto.Empty{}).wait(ctx)
}

// Close closes the tab. A borrowed one only leaves the group.
func (t *Tab) Close(ctx context.Context) error { return t.close().wait(ctx) }

func (t *Tab) close() *reply {
	if t.Borrowed {
		return t.detach()
	}
	return send(t.group.browser.session, target.CloseTarget, target.CloseTargetParams{TargetID: t.target}).reply
}

func (t *Tab) detach() *reply {
	return send(t.group.browser.session, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: t.session.id}).reply
}

// Picture returns a JPEG of what the tab shows. Chrome may never answer for a page that is replaced
// meanwhile, so then the new page is asked.
func (t *Tab) Picture(ctx context.Context) ([]byte, error) {
	var of *Document
	var shot future[page.CaptureScreenshotResult]
	for {
		changed := t.group.Changed()
		if top := t.Top(); shot.reply == nil || top != of && top != nil {
			of, shot = top, send(t.session, page.CaptureScreenshot, page.CaptureScreenshotParams{Format: "jpeg", Quality: new(int64(70))})
		}
		select {
		case <-changed:
			continue
		case <-shot.done:
		case <-t.group.Done():
		case <-ctx.Done():
		}
		result, err := shot.get(ctx)
		return result.Data, err
	}
}
