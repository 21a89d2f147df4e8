package cdp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/runtime"
)

// Document is one page in one frame, as Errand's isolated world sees it. Navigation makes a new Document.
type Document struct {
	Tab *Tab
	// Parent is nil for a tab's top document.
	Parent *Document
	// Notes is for what a higher layer remembers about the document, so that it goes when the document does.
	Notes sync.Map

	frame   *Frame
	session session
	context runtime.ExecutionContextID
	unique  string
}

// Documents lists what the tab shows, the top document first. It is empty while that is being replaced.
func (t *Tab) Documents() (docs []*Document) {
	t.group.locked(func() {
		for _, f := range t.frames {
			if f.doc != nil && f.doc.live() {
				docs = append(docs, f.doc)
			}
		}
	})
	return docs
}

// Top returns the tab's top document, or nil while that is being replaced.
func (t *Tab) Top() (doc *Document) {
	t.group.locked(func() { doc = t.main.doc })
	return doc
}

func (d *Document) live() bool {
	if d.frame.doc != d {
		return false
	}
	return d.frame == d.Tab.main || d.Parent != nil && d.Parent.live()
}

func (d *Document) within(f *Frame) bool {
	return d.frame == f || d.Parent != nil && d.Parent.within(f)
}

// Live reports whether the tab still shows the document.
func (d *Document) Live() (live bool) {
	d.Tab.group.locked(func() { live = d.live() })
	return live
}

// Successor returns the document that the same frame shows now, or nil.
func (d *Document) Successor() (next *Document) {
	d.Tab.group.locked(func() {
		if now := d.frame.doc; now != nil && now.live() {
			next = now
		}
	})
	return next
}

// URL returns the document's address, with no round trip.
func (d *Document) URL() (url string) {
	d.Tab.group.locked(func() { url = d.frame.url })
	return url
}

// Leaving reports whether another document is on its way to replace this one.
func (d *Document) Leaving() (leaving bool) {
	d.Tab.group.locked(func() {
		for doc := d; doc != nil && !leaving; doc = doc.Parent {
			leaving = doc.frame.navigating()
		}
	})
	return leaving
}

// Remote reports whether the document lives in another process than its tab's top document.
func (d *Document) Remote() bool { return d.session != d.Tab.session }

// Call runs a function of the page script and decodes its result into out, which may be nil.
// Arguments travel as data, never as code.
func (d *Document) Call(ctx context.Context, out any, function string, args ...any) error {
	result, err := d.call(ctx, function, args, runtime.CallFunctionOnParams{ReturnByValue: new(true)})
	if err != nil || out == nil || result.Value == nil {
		return err
	}
	return json.Unmarshal(result.Value, out)
}

func (d *Document) call(ctx context.Context, function string, args []any, params runtime.CallFunctionOnParams) (*runtime.RemoteObject, error) {
	params.FunctionDeclaration = "function(...args){return errand." + function + "(...args)}"
	params.UniqueContextID, params.AwaitPromise = d.unique, new(true)
	for _, arg := range args {
		if object, ok := arg.(runtime.RemoteObjectID); ok {
			params.Arguments = append(params.Arguments, &runtime.CallArgument{ObjectID: object})
			continue
		}
		value, err := json.Marshal(arg)
		if err != nil {
			return nil, err
		}
		params.Arguments = append(params.Arguments, &runtime.CallArgument{Value: value})
	}
	answer, err := send(d.session, runtime.CallFunctionOn, params).get(ctx)
	if err != nil {
		return nil, gone(err)
	}
	if details := answer.ExceptionDetails; details != nil {
		if details.Exception != nil {
			return nil, fmt.Errorf("page script %s: %s", function, details.Exception.Description)
		}
		return nil, fmt.Errorf("page script %s: %s", function, details.Text)
	}
	return answer.Result, nil
}

// gone reads Chrome's refusal of a well-formed call on a document or node as ErrGone: its wording varies
// with the moment at which the page left.
func gone(err error) error {
	if _, refused := errors.AsType[*cdproto.Error](err); refused {
		return fmt.Errorf("%w: %w", ErrGone, err)
	}
	return err
}
