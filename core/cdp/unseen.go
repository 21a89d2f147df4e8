package cdp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
)

// unseenPage is a page with no tab, for reaching what the browser keeps. No request leaves it: every web
// address is answered with an empty page.
type unseenPage struct{ session }

// withUnseenPage closes the page when use returns.
func (b *Browser) withUnseenPage(ctx context.Context, use func(unseenPage) error) error {
	return b.withPage(ctx, true, use)
}

// withPage gives the page a tab in the background unless hidden. Chrome's settings page crashes it without one.
func (b *Browser) withPage(ctx context.Context, hidden bool, use func(unseenPage) error) error {
	created, err := send(b.session, target.CreateTarget, target.CreateTargetParams{URL: startPage, Hidden: &hidden, Background: new(true)}).get(ctx)
	if err != nil {
		return err
	}
	b.mu.Lock()
	b.unseen[created.TargetID] = ""
	b.mu.Unlock()
	defer func() {
		send(b.session, target.CloseTarget, target.CloseTargetParams(created))
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.unseen, created.TargetID)
	}()
	attached, err := send(b.session, target.AttachToTarget, target.AttachToTargetParams{TargetID: created.TargetID, Flatten: new(true)}).get(ctx)
	if err != nil {
		return err
	}
	s := session{b.conn, attached.SessionID}
	err = waitAll(ctx, []*reply{
		send(s, network.Enable, network.EnableParams{}).reply,
		send(s, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true}).reply,
		send(s, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: "http*"}}}).reply,
	})
	if err != nil {
		return err
	}
	return use(unseenPage{s})
}

func (b *Browser) claimUnseen(e *target.EventAttachedToTarget) bool {
	_, ours := b.unseen[e.TargetInfo.TargetID]
	if ours = ours && !e.WaitingForDebugger; ours {
		b.unseen[e.TargetInfo.TargetID] = e.SessionID
	}
	return ours
}

func (b *Browser) handleUnseen(msg *cdproto.Message) {
	for _, id := range b.unseen {
		if id != "" && id == msg.SessionID && string(msg.Method) == fetch.RequestPaused.Method {
			on(msg, func(e *fetch.EventRequestPaused) {
				send(session{b.conn, id}, fetch.FulfillRequest, fetch.FulfillRequestParams{
					RequestID: e.RequestID, ResponseCode: http.StatusOK, Body: []byte("<!doctype html>"),
					ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}, {Name: "Cache-Control", Value: "no-store"}},
				})
			})
		}
	}
}

// run opens an address and, once it has loaded, calls a function there and decodes its result into out.
func (p unseenPage) run(ctx context.Context, address, function string, argument, out any) error {
	opened, err := send(p.session, page.Navigate, page.NavigateParams{URL: address}).get(ctx)
	if err != nil {
		return err
	}
	if opened.ErrorText != "" {
		return errors.New(opened.ErrorText)
	}
	encoded, err := json.Marshal(argument)
	if err != nil {
		return err
	}
	const loaded = `new Promise((done) => document.readyState === "complete" ? done() : addEventListener("load", done))`
	answer, err := send(p.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: fmt.Sprintf("%s.then(() => (%s)(%s))", loaded, function, encoded), AwaitPromise: new(true), ReturnByValue: new(true),
	}).get(ctx)
	if err != nil {
		return err
	}
	if answer.ExceptionDetails != nil {
		return fmt.Errorf("%s refused to be read or written", address) // The exception may quote what is stored.
	}
	return json.Unmarshal(answer.Result.Value, out)
}
