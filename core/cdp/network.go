package cdp

import (
	"time"

	"github.com/chromedp/cdproto"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
)

// maxBody is the largest request body that Chrome is asked to report.
const maxBody = 4096

// The kinds of Request that are followed. Pictures, styles and beacons are not.
const (
	KindDocument = "Document"
	KindFetch    = "Fetch"
	KindScript   = "Script"
)

// Request is a page, or a call that a page made.
type Request struct {
	At     time.Time
	Tab    *Tab
	Kind   string
	Method string
	URL    string
	// Body stays in memory: it tells a request that typing caused from one that it did not.
	Body string
	// PageURL is the address of the document that made it.
	PageURL string
	// Main says that it belongs to the tab's top frame.
	Main bool

	Status     int
	AnsweredAt time.Time
	EndedAt    time.Time
	// Failure is Chrome's name for a network error. A request that the page cancelled has none.
	Failure string

	frame  *Frame
	loader string
}

// Loads reports whether the request fetches the document that replaces this one.
func (r Request) Loads(d *Document) bool {
	return r.Kind == KindDocument && (r.Main || d != nil && d.within(r.frame))
}

// networkEvent is the little that Errand reads of Chrome's large network events.
type networkEvent struct {
	ID      string        `json:"requestId"`
	Loader  string        `json:"loaderId"`
	Frame   proto.FrameID `json:"frameId"`
	Type    string        `json:"type"`
	PageURL string        `json:"documentURL"`
	Request struct {
		Method  string `json:"method"`
		URL     string `json:"url"`
		Body    string `json:"postData"`
		Headers struct {
			Referer string `json:"Referer"`
		} `json:"headers"`
	} `json:"request"`
	Response struct {
		Status int `json:"status"`
	} `json:"response"`
	Failure  string `json:"errorText"`
	Canceled bool   `json:"canceled"`
}

func (t *Tab) handleNetwork(msg *cdproto.Message) bool {
	switch string(msg.Method) {
	case network.RequestWillBeSent.Method:
		on(msg, t.requestSent)
	case network.ResponseReceived.Method:
		on(msg, func(e *networkEvent) {
			if r := t.requests[e.ID]; r != nil {
				r.Status, r.AnsweredAt = e.Response.Status, time.Now()
			}
		})
	case network.LoadingFinished.Method, network.LoadingFailed.Method:
		on(msg, t.requestEnded)
	default:
		return false
	}
	return true
}

func (t *Tab) requestSent(e *networkEvent) {
	kind := e.Type
	if kind == "XHR" {
		kind = KindFetch
	}
	redirected := t.requests[e.ID] != nil
	if redirected || e.Frame == "" || (kind != KindDocument && kind != KindFetch && kind != KindScript) {
		return
	}
	f := t.frame(e.Frame)
	// Another frame or window can send this one on its way, which only the request shows.
	if n := f.arriving; kind == KindDocument && n != nil && !n.Traversal && !n.Reload && e.Request.Headers.Referer != "" {
		n.ByPage = true
	}
	r := &Request{
		At: time.Now(), Tab: t, Kind: kind, Method: e.Request.Method, URL: e.Request.URL, Body: e.Request.Body,
		PageURL: e.PageURL, Main: f == t.main, frame: f, loader: e.Loader,
	}
	t.requests[e.ID] = r
	if kind != KindScript {
		t.group.log.requests = append(t.group.log.requests, r)
	}
}

func (t *Tab) requestEnded(e *networkEvent) {
	r := t.requests[e.ID]
	if r == nil {
		return
	}
	delete(t.requests, e.ID)
	r.EndedAt = time.Now()
	if !e.Canceled {
		r.Failure = e.Failure
	} else if r.frame.loader == e.ID {
		r.frame.arriving = nil // A download, or an answer with no content: the old document stays.
	}
}

// abandonRequests ends requests whose document has gone, since Chrome reports no more of them.
func (t *Tab) abandonRequests(gone func(*Request) bool) {
	for id, r := range t.requests {
		if gone(r) {
			r.EndedAt = time.Now()
			delete(t.requests, id)
		}
	}
}
