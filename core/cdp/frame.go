package cdp

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

// requestedFor is how long a navigation that a page asked for may take to start. Some never do.
const requestedFor = time.Second

// longestLeaveQuestion is how long "Leave site?" may stand between a page's request and its navigation.
const longestLeaveQuestion = 30 * time.Second

// Frame is a place in a tab that shows one Document after another.
type Frame struct {
	tab    *Tab
	id     proto.FrameID
	parent *Frame
	url    string
	doc    *Document
	// pageWorld is the page's own script world.
	pageWorld string

	requestedAt time.Time
	// arriving is the navigation under way, and loader its id.
	arriving *Navigation
	loader   string
}

func (t *Tab) frame(id proto.FrameID) *Frame {
	if f := t.knownFrame(id); f != nil {
		return f
	}
	f := &Frame{tab: t, id: id}
	t.frames = append(t.frames, f)
	return f
}

func (t *Tab) knownFrame(id proto.FrameID) *Frame {
	for _, f := range t.frames {
		if f.id == id {
			return f
		}
	}
	return nil
}

func (f *Frame) navigating() bool {
	return !f.tab.closed && (f.arriving != nil || time.Since(f.requestedAt) < requestedFor)
}

func (f *Frame) inside(ancestor *Frame) bool {
	return f.parent != nil && (f.parent == ancestor || f.parent.inside(ancestor))
}

func (t *Tab) dropDocuments(gone func(*Document) bool) {
	for _, f := range t.frames {
		if f.doc != nil && gone(f.doc) {
			f.doc = nil
		}
	}
}

// handle applies one event, and reports whether anyone who waits could care.
func (t *Tab) handle(s session, msg *cdproto.Message) bool {
	method := string(msg.Method)
	if strings.HasPrefix(method, "Network.") {
		return t.handleNetwork(msg)
	}
	if strings.HasPrefix(method, "Fetch.") {
		t.group.gate.handle(t, s, msg)
		return true
	}
	switch method {
	case runtime.ExecutionContextCreated.Method:
		on(msg, func(e *runtime.EventExecutionContextCreated) { t.worldCreated(s, e.Context) })
	case runtime.ExecutionContextDestroyed.Method:
		on(msg, func(e *runtime.EventExecutionContextDestroyed) {
			t.dropDocuments(func(d *Document) bool { return d.unique == e.ExecutionContextUniqueID })
		})
	case runtime.ExecutionContextsCleared.Method:
		t.dropDocuments(func(d *Document) bool { return d.session == s })
	case runtime.BindingCalled.Method:
		on(msg, func(e *runtime.EventBindingCalled) { t.signalled(s, e) })
	case page.FrameAttached.Method:
		on(msg, func(e *page.EventFrameAttached) { t.frame(e.FrameID).parent = t.frame(e.ParentFrameID) })
	case page.FrameDetached.Method:
		on(msg, t.frameDetached)
	case page.FrameRequestedNavigation.Method:
		on(msg, t.navigationRequested)
	case page.FrameStartedNavigating.Method:
		on(msg, t.navigationStarted)
	case page.FrameNavigated.Method:
		on(msg, t.navigated)
	case page.NavigatedWithinDocument.Method:
		on(msg, func(e *page.EventNavigatedWithinDocument) {
			f := t.frame(e.FrameID)
			f.url, f.requestedAt = e.URL, time.Time{}
		})
	case page.FrameStoppedLoading.Method:
		on(msg, func(e *page.EventFrameStoppedLoading) {
			if f := t.knownFrame(e.FrameID); f != nil && t.requests[f.loader] == nil {
				f.arriving = nil
			}
		})
	case page.JavascriptDialogOpening.Method:
		on(msg, func(e *page.EventJavascriptDialogOpening) { t.dialogOpened(s, e) })
	case page.JavascriptDialogClosed.Method:
		on(msg, t.dialogClosed)
	case page.FileChooserOpened.Method:
		on(msg, t.chooserOpened)
	case input.DragIntercepted.Method:
		on(msg, t.dragStarted)
	case inspector.TargetCrashed.Method:
		t.crashed = t.crashed || s == t.session
		t.dropDocuments(func(d *Document) bool { return d.session == s })
		s.conn.abandon(s.id)
	default:
		return false
	}
	return true
}

func (t *Tab) worldCreated(s session, world *runtime.ExecutionContextDescription) {
	var place struct {
		Frame     proto.FrameID `json:"frameId"`
		IsDefault bool          `json:"isDefault"`
	}
	if json.Unmarshal(world.AuxData, &place) != nil {
		return
	}
	f := t.frame(place.Frame)
	if place.IsDefault {
		f.pageWorld = world.UniqueID
	} else if world.Name == worldName {
		f.show(s, world.ID, world.UniqueID)
	}
}

// show gives the frame a new document. When a page comes back from the browser's memory, its frames in other
// processes may report before it does, so they are linked to it again.
func (f *Frame) show(s session, context runtime.ExecutionContextID, unique string) {
	f.doc = &Document{Tab: f.tab, frame: f, session: s, context: context, unique: unique}
	if f.parent != nil {
		f.doc.Parent = f.parent.doc
	}
	for _, child := range f.tab.frames {
		if d := child.doc; child.parent == f && d != nil && d.session != f.tab.session {
			child.show(d.session, d.context, d.unique)
		}
	}
}

func (t *Tab) frameDetached(e *page.EventFrameDetached) {
	gone := t.knownFrame(e.FrameID)
	if gone == nil || e.Reason == "swap" { // A swapped frame lives on in another process.
		return
	}
	within := func(f *Frame) bool { return f == gone || f.inside(gone) }
	t.abandonRequests(func(r *Request) bool { return within(r.frame) })
	t.dropDocuments(func(d *Document) bool { return within(d.frame) })
	gone.arriving, gone.requestedAt = nil, time.Time{}
	t.frames = slices.DeleteFunc(t.frames, within)
}

func (t *Tab) navigationRequested(e *page.EventFrameRequestedNavigation) {
	switch {
	case e.Disposition == "newTab" || e.Disposition == "newWindow":
		t.group.announcer, t.group.announcedAt = t, time.Now()
	case e.Disposition == "currentTab" && strings.HasPrefix(e.URL, "http"):
		// The page and the browser report a navigation separately, in either order.
		if f := t.frame(e.FrameID); f.arriving != nil && f.arriving.Asked == e.URL {
			f.arriving.ByPage = true
		} else {
			f.requestedAt = time.Now()
		}
	}
}

func (t *Tab) navigationStarted(e *page.EventFrameStartedNavigating) {
	f := t.frame(e.FrameID)
	if f.arriving != nil && f.loader == string(e.LoaderID) {
		return // A frame that changes process is reported by both sessions.
	}
	kind := string(e.NavigationType)
	n := &Navigation{
		At: time.Now(), Tab: t, frame: f, Main: f == t.main, From: f.url, Asked: e.URL, ByPage: time.Since(f.requestedAt) < longestLeaveQuestion,
		Traversal: strings.HasPrefix(kind, "history"), Reload: strings.HasPrefix(kind, "reload"),
		SameDocument: strings.HasSuffix(kind, "ameDocument"),
	}
	t.group.log.navigations = append(t.group.log.navigations, n)
	f.requestedAt = time.Time{}
	if !n.SameDocument {
		f.arriving, f.loader = n, string(e.LoaderID)
	}
}

func (t *Tab) navigated(e *page.EventFrameNavigated) {
	f := t.frame(e.Frame.ID)
	f.url = e.Frame.URL + e.Frame.URLFragment
	if e.Frame.UnreachableURL != "" {
		f.url = e.Frame.UnreachableURL
	}
	if e.Frame.ParentID != "" {
		f.parent = t.frame(e.Frame.ParentID)
	}
	if f.arriving != nil {
		f.arriving.Arrived = f.url
	}
	f.arriving, f.requestedAt = nil, time.Time{}
	if t.Borrowed && f == t.main && e.Type == "BackForwardCacheRestore" {
		t.group.browser.chores.Go(t.enterRestoredPage)
	}
	t.abandonRequests(func(r *Request) bool {
		return r.loader != string(e.Frame.LoaderID) && (r.frame == f || r.frame.inside(f))
	})
}
