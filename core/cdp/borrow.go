package cdp

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"errand/core/problem"
)

// wakeLimit is how long a tab that is handed over gets to answer.
const wakeLimit = 15 * time.Second

var errTabAsleep = problem.New("tab_unavailable", "The tab that you handed over does not answer. It may be asleep, or showing a message.",
	"Click on it in Chrome, close any message there, and try again.")

// OpenTab is a tab that the person could hand over.
type OpenTab struct{ ID, Title, URL string }

// OpenTabs lists the web pages that are open and not Errand's, without touching any of them.
func (b *Browser) OpenTabs(ctx context.Context) (tabs []OpenTab, err error) {
	pages, err := b.targets(ctx, "page")
	b.mu.Lock()
	defer b.mu.Unlock()
	for g := range b.groups {
		pages = slices.DeleteFunc(pages, func(p *target.Info) bool {
			tab := g.tabByTarget(p.TargetID)
			return tab != nil && !tab.Borrowed
		})
	}
	for _, p := range pages {
		if p.Subtype == "" && (strings.HasPrefix(p.URL, "http://") || strings.HasPrefix(p.URL, "https://")) {
			tabs = append(tabs, OpenTab{ID: string(p.TargetID), Title: p.Title, URL: p.URL})
		}
	}
	return tabs, err
}

// Borrow takes one of OpenTabs into the group as it is, without reloading it.
func (g *Group) Borrow(ctx context.Context, id string) (*Tab, error) {
	waking, cancel := context.WithTimeout(ctx, wakeLimit)
	defer cancel()
	g.locked(func() { g.borrowing = target.ID(id) })
	tab, err := g.attach(waking, target.ID(id))
	if err == nil {
		err = waitAll(waking, tab.setUp)
	}
	if err == nil {
		err = tab.learnFrames(waking)
	}
	if err != nil && ctx.Err() == nil && !errors.Is(err, ErrClosed) {
		return nil, errTabAsleep.Because(err)
	}
	return tab, err
}

// learnFrames fills in what the events of a loading page would have told. Each session knows only the
// frames of its own process, and brings up the sessions of the frames inside those.
func (t *Tab) learnFrames(ctx context.Context) error {
	asked := map[target.SessionID]bool{}
	for {
		var trees []future[page.GetFrameTreeResult]
		t.group.locked(func() {
			for id, owner := range t.group.browser.sessions {
				if owner == t && !asked[id] {
					asked[id] = true
					trees = append(trees, send(session{t.session.conn, id}, page.GetFrameTree, proto.Empty{}))
				}
			}
		})
		if len(trees) == 0 {
			return nil
		}
		for _, tree := range trees {
			result, err := tree.get(ctx)
			if err == nil {
				t.group.locked(func() { t.place(result.FrameTree) })
			} else if tree.session == t.session.id || ctx.Err() != nil { // A frame may go at any time.
				return err
			}
		}
	}
}

// enterRestoredPage gives the group's scripts to a page that Chrome kept alive from before the hand-over.
// When it fails, the step that waits for the page says so.
func (t *Tab) enterRestoredPage() {
	ctx, cancel := context.WithTimeout(context.Background(), wakeLimit)
	defer cancel()
	if t.learnFrames(ctx) != nil || t.Top() != nil {
		return
	}
	var added []future[page.AddScriptToEvaluateOnNewDocumentResult]
	t.group.locked(func() {
		for _, script := range t.group.scripts {
			added = append(added, future[page.AddScriptToEvaluateOnNewDocumentResult]{addScript(t.session, script)})
		}
	})
	for _, script := range added {
		// Later pages have it already.
		if result, err := script.get(ctx); err == nil {
			send(t.session, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams(result))
		}
	}
	_ = t.learnFrames(ctx)
}

func (t *Tab) place(tree *page.FrameTree) {
	f := t.frame(tree.Frame.ID)
	f.url = tree.Frame.URL + tree.Frame.URLFragment
	if tree.Frame.ParentID != "" {
		f.parent = t.frame(tree.Frame.ParentID)
	}
	if f.doc != nil && f.doc.Parent == nil && f.parent != nil {
		f.doc.Parent = f.parent.doc
	}
	for _, child := range tree.ChildFrames {
		t.place(child)
	}
}
