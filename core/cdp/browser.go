package cdp

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// Browser is a connection to one Chrome.
type Browser struct {
	session
	process *process // nil when attached
	version string
	address string
	// shared says that the browser is someone else's, so its settings are left alone. quiet adds that they
	// may be looking at it.
	shared, quiet bool
	launched      LaunchOptions
	closing       sync.Once
	chores        sync.WaitGroup // they end with the connection at the latest

	// mu guards everything below, and every Group, Tab and Frame. Events are handled in order under it.
	mu        sync.Mutex
	groups    map[*Group]bool
	sessions  map[target.SessionID]*Tab
	downloads map[string]*Download
	unseen    map[target.ID]target.SessionID
}

func newBrowser(transport chromedp.Transport, p *process) *Browser {
	b := &Browser{
		process: p, groups: map[*Group]bool{}, sessions: map[target.SessionID]*Tab{},
		downloads: map[string]*Download{}, unseen: map[target.ID]target.SessionID{},
	}
	b.conn = newConn(transport, b.handle)
	b.conn.start()
	return b
}

func (b *Browser) greet(ctx context.Context) error {
	version, err := send(b.session, browser.GetVersion, proto.Empty{}).get(ctx)
	b.version = version.Product
	// The headless shell has no settings, and refuses downloads until it is told where to put them.
	b.shared = b.process == nil && !strings.HasPrefix(version.Product, "Headless")
	b.quiet = b.shared && !strings.Contains(version.UserAgent, "Headless")
	return err
}

// Version returns the browser's name and version.
func (b *Browser) Version() string { return b.version }

// DebugAddress returns the host:port of the browser's debugging server. A launched browser has none.
func (b *Browser) DebugAddress() string { return b.address }

// Working reports whether any group is open.
func (b *Browser) Working() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.groups) > 0
}

// Done is closed when the browser is gone.
func (b *Browser) Done() <-chan struct{} { return b.conn.closed }

// Close ends a launched browser cleanly, so that fresh sign-ins reach the disk. An attached one keeps running.
func (b *Browser) Close() (err error) {
	b.closing.Do(func() {
		if b.launched.Borrowed {
			b.closeStartTab()
		}
		if b.process != nil {
			send(b.session, browser.Close, proto.Empty{})
			b.process.end(exitLimit)
			err = b.launched.tidy()
		}
		b.conn.close()
		b.chores.Wait()
	})
	return err
}

// ClearCookies signs the browser out of every site.
func (b *Browser) ClearCookies(ctx context.Context) error {
	return b.conn.send("", "Storage.clearCookies", proto.Empty{}).wait(ctx)
}

func (b *Browser) handle(msg *cdproto.Message) {
	b.mu.Lock()
	defer b.mu.Unlock()
	tab := b.sessions[msg.SessionID]
	switch string(msg.Method) {
	case target.AttachedToTarget.Method:
		on(msg, func(e *target.EventAttachedToTarget) { b.attached(tab, e) })
	case target.DetachedFromTarget.Method:
		on(msg, func(e *target.EventDetachedFromTarget) { b.detached(e.SessionID) })
	case browser.DownloadWillBegin.Method, tabDownloadBegins:
		if b.shared == (tab != nil) {
			on(msg, b.downloadBegins)
		}
	case browser.DownloadProgress.Method, tabDownloadProgresses:
		if b.shared == (tab != nil) {
			on(msg, b.downloadProgresses)
		}
	case page.ScreencastFrame.Method:
		on(msg, session{b.conn, msg.SessionID}.acknowledgeFrame)
	default:
		if tab == nil {
			b.handleUnseen(msg)
		} else if tab.handle(session{b.conn, msg.SessionID}, msg) {
			tab.group.notify()
		}
	}
}

// attached takes up a frame or pop-up of our tabs while Chrome holds it paused, and lets go of the person's tabs.
func (b *Browser) attached(parent *Tab, e *target.EventAttachedToTarget) {
	s := session{b.conn, e.SessionID}
	switch {
	case parent != nil:
		parent.adoptFrame(s, e.TargetInfo)
		return
	case b.claimUnseen(e), b.claim(s, e):
		return
	case e.WaitingForDebugger:
		send(s, runtime.RunIfWaitingForDebugger, proto.Empty{})
	}
	send(b.session, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: e.SessionID})
}

func (b *Browser) claim(s session, e *target.EventAttachedToTarget) bool {
	info := e.TargetInfo
	for g := range b.groups {
		if !e.WaitingForDebugger && g.attaching == info.TargetID {
			g.attaching = ""
			g.adopt(s, info, nil)
			return true
		}
		opener := g.tabByTarget(info.OpenerID)
		// A link opened with Ctrl or the middle button names no opener, but its page announces it.
		// A new tab of the person's has an address from the start.
		if opener == nil && info.OpenerID == "" && info.URL == "" && time.Since(g.announcedAt) < time.Second {
			opener = g.announcer
		}
		byHand := g.adoptAll && b.process != nil && len(b.groups) == 1 && !g.creating
		if e.WaitingForDebugger && info.Subtype == "" && (opener != nil || byHand) {
			g.announcedAt = time.Time{}
			g.adopt(s, info, opener)
			if info.OpenerID != "" {
				g.poppedUp()
			}
			return true
		}
	}
	return false
}

func (b *Browser) detached(id target.SessionID) {
	b.conn.abandon(id)
	if tab := b.sessions[id]; tab != nil {
		delete(b.sessions, id)
		tab.lose(id)
		tab.group.notify()
	}
}
