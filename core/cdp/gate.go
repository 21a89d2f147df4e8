package cdp

import (
	"context"
	"sync"

	"github.com/chromedp/cdproto"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

// KindPing is a beacon, whose answer no page reads.
const KindPing = "Ping"

// Departure is a request that has not left yet. Each step of a redirect is one.
type Departure struct {
	Tab *Tab
	// From is the tab's top document, and PageURL the address of the frame that asks or is to be replaced.
	From    *Document
	PageURL string
	// Kind is KindDocument, KindFetch, KindPing or Chrome's name for another sort.
	Kind string
	// Main says that it is the tab's next page.
	Main              bool
	Method, URL, Body string
}

// Gate says how a group's requests are held.
type Gate struct {
	// Everything holds pictures, scripts and the like too, and not only pages and what scripts send.
	Everything bool
	// Sockets are tried in order on each WebSocket, which cannot be held.
	Sockets []SocketRule
	// Script runs in Errand's world of each frame, and PageScript in the page's own, before anything of the page's.
	Script, PageScript string
	// Judge says whether a request may leave. Each call has its own goroutine, and may wait for a person.
	Judge func(Departure) bool
}

// SocketRule says whether WebSockets whose address fits a URLPattern may connect.
type SocketRule struct {
	Pattern string
	Allowed bool
}

// gate holds a group's requests until they have been judged.
type gate struct {
	*Gate
	judging sync.WaitGroup
	shut    bool
}

// Hold puts a gate on the group's tabs, frames and workers, now and later. Only the first call counts.
func (g *Group) Hold(ctx context.Context, how Gate) error {
	var replies []*reply
	g.locked(func() {
		if g.gate.Gate != nil {
			return
		}
		g.gate.Gate, g.scripts = &how, append(g.scripts, how.Script)
		for id, tab := range g.browser.sessions {
			if tab.group == g {
				s := session{g.browser.conn, id}
				replies = append(append(replies, addScript(s, how.Script)), g.gate.enable(s)...)
			}
		}
	})
	return waitAll(ctx, replies)
}

// ShutGate refuses every request from now on, and waits for the judges that are still out. A closing page's last
// requests would slip past the gate, so the scripts of tabs that are about to be closed are stopped.
func (g *Group) ShutGate(keepTabs bool) {
	var replies []*reply
	g.locked(func() {
		g.gate.shut = true
		for id, tab := range g.browser.sessions {
			if tab.group == g && g.gate.Gate != nil && !tab.Borrowed && !keepTabs {
				replies = append(replies, send(session{g.browser.conn, id}, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}).reply)
			}
		}
	})
	g.gate.judging.Wait()
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit/8)
	defer cancel()
	_ = waitAll(ctx, replies) // A frozen page runs no more scripts either.
}

// enable must be called for each session of the group before its scripts run.
func (g *gate) enable(s session) []*reply {
	if g.Gate == nil {
		return nil
	}
	var held fetch.EnableParams
	if !g.Everything {
		for _, kind := range []network.ResourceType{KindDocument, KindFetch, "XHR", KindPing, "Other"} {
			held.Patterns = append(held.Patterns, &fetch.RequestPattern{ResourceType: kind})
		}
	}
	replies := []*reply{
		send(s, fetch.Enable, held).reply,
		// What a service worker sends in a page's place, no tab sees.
		send(s, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true}).reply,
		send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: g.PageScript}).reply,
	}
	send(s, page.SetPrerenderingAllowed, page.SetPrerenderingAllowedParams{}) // Only a top frame takes it.
	g.limitSockets(s)
	return replies
}

// limitSockets waits for nothing: a browser too old for it must still have its requests held.
func (g *gate) limitSockets(s session) {
	if len(g.Sockets) == 0 {
		return
	}
	rules := network.EmulateNetworkConditionsByRuleParams{BlockP2p: new(true)}
	for _, rule := range g.Sockets {
		rules.MatchedNetworkConditions = append(rules.MatchedNetworkConditions,
			&network.Conditions{URLPattern: rule.Pattern, Offline: !rule.Allowed, DownloadThroughput: -1, UploadThroughput: -1})
	}
	send(s, network.EmulateNetworkConditionsByRule, rules)
}

// adoptWorker limits a paused worker's sockets, and lets it run. Its other requests pass through its page's gate.
func (g *gate) adoptWorker(s session) {
	if g.Gate != nil && len(g.Sockets) > 0 {
		send(s, network.Enable, network.EnableParams{MaxTotalBufferSize: new(int64(0))})
		g.limitSockets(s)
	}
	send(s, runtime.RunIfWaitingForDebugger, proto.Empty{})
}

// handle takes a held request to the judge. One that cannot be read stays held.
func (g *gate) handle(t *Tab, s session, msg *cdproto.Message) {
	on(msg, func(e *struct {
		networkEvent
		Type string `json:"resourceType"`
	}) {
		d := Departure{Tab: t, From: t.main.doc, PageURL: t.main.url, Kind: e.Type, Method: e.Request.Method, URL: e.Request.URL, Body: e.Request.Body}
		if f := t.knownFrame(e.Frame); f != nil {
			d.PageURL, d.Main = f.url, f == t.main && d.Kind == KindDocument
		}
		if d.Kind == "XHR" {
			d.Kind = KindFetch
		}
		refusal := fetch.FailRequestParams{RequestID: fetch.RequestID(e.ID), ErrorReason: "AccessDenied"}
		if d.Kind == KindDocument {
			refusal.ErrorReason = "Aborted" // The page that was there stays, with what was typed in it.
		}
		if g.shut || g.Gate == nil {
			send(s, fetch.FailRequest, refusal)
			return
		}
		g.judging.Go(func() {
			if g.Judge(d) {
				send(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: refusal.RequestID})
			} else {
				send(s, fetch.FailRequest, refusal)
			}
		})
	})
}
