// Package cdp drives Chrome: profiles, tabs, frames, input and waiting.
//
// It uses chromedp's transports and typed protocol under a session layer of its own, because chromedp's
// contexts cannot adopt a pop-up before its first script runs.
package cdp

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/chromedp/cdproto"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"errand/core/problem"
)

var (
	// ErrClosed is the error of every call once Chrome is gone.
	ErrClosed = problem.New(problem.BrowserClosed, "The browser was closed.", "Start again, and leave it open until Errand has finished.")
	// ErrGone says that the tab, frame or document of a call no longer exists.
	ErrGone = errors.New("the page went away")
)

// conn is one connection to Chrome. Sending never blocks, so calls can be pipelined and a frozen Chrome
// cannot hold up Stop.
type conn struct {
	transport chromedp.Transport
	onEvent   func(*cdproto.Message)
	wake      chan struct{}
	closed    chan struct{}
	loops     sync.WaitGroup

	mu      sync.Mutex
	lastID  int64
	outbox  []*cdproto.Message
	waiting map[int64]*reply
}

type reply struct {
	conn    *conn
	method  string
	session target.SessionID
	done    chan struct{}
	result  jsonv2.Value
	err     error
}

func newConn(transport chromedp.Transport, onEvent func(*cdproto.Message)) *conn {
	return &conn{
		transport: transport, onEvent: onEvent,
		wake: make(chan struct{}, 1), closed: make(chan struct{}), waiting: map[int64]*reply{},
	}
}

func (c *conn) start() {
	c.loops.Go(c.readLoop)
	c.loops.Go(c.writeLoop)
}

func (c *conn) close() {
	_ = c.transport.Close() // It fails only when the other end has closed first.
	c.loops.Wait()
}

func (c *conn) readLoop() {
	defer close(c.closed)
	for {
		msg := new(cdproto.Message)
		if c.transport.Read(context.Background(), msg) != nil {
			return
		}
		if msg.ID == 0 {
			c.onEvent(msg)
			continue
		}
		c.mu.Lock()
		r := c.waiting[msg.ID]
		delete(c.waiting, msg.ID)
		c.mu.Unlock()
		if r == nil {
			continue
		}
		r.result = msg.Result
		if msg.Error != nil {
			r.err = fmt.Errorf("%s: %w", r.method, msg.Error)
		}
		close(r.done)
	}
}

func (c *conn) writeLoop() {
	for {
		select {
		case <-c.closed:
			return
		case <-c.wake:
		}
		c.mu.Lock()
		batch := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		for _, msg := range batch {
			if c.transport.Write(context.Background(), msg) != nil {
				_ = c.transport.Close() // Ends readLoop, which tells every caller.
				return
			}
		}
	}
}

func (c *conn) send(session target.SessionID, method string, params any) *reply {
	r := &reply{conn: c, method: method, session: session, done: make(chan struct{})}
	encoded, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	if err != nil {
		r.err = err
		close(r.done)
		return r
	}
	c.mu.Lock()
	c.lastID++
	c.waiting[c.lastID] = r
	c.outbox = append(c.outbox, &cdproto.Message{ID: c.lastID, SessionID: session, Method: cdproto.MethodType(method), Params: encoded})
	c.mu.Unlock()
	select {
	case c.wake <- struct{}{}:
	default:
	}
	return r
}

// abandon fails the calls of a session that will never answer.
func (c *conn) abandon(session target.SessionID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, r := range c.waiting {
		if r.session == session {
			delete(c.waiting, id)
			r.err = ErrGone
			close(r.done)
		}
	}
}

func (r *reply) wait(ctx context.Context) error {
	select {
	case <-r.done:
		return r.err
	case <-r.conn.closed:
		return ErrClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

func waitAll(ctx context.Context, replies []*reply) error {
	for _, r := range replies {
		if err := r.wait(ctx); err != nil {
			return err
		}
	}
	return nil
}

// session addresses the browser (with no id), a tab, or a frame that lives in a process of its own.
type session struct {
	conn *conn
	id   target.SessionID
}

// future is the typed answer to a command that has been sent.
type future[R any] struct{ *reply }

func send[P, R any](s session, command proto.Command[P, R], params P) future[R] {
	return future[R]{s.conn.send(s.id, command.Method, params)}
}

func (f future[R]) get(ctx context.Context) (R, error) {
	var result R
	if err := f.wait(ctx); err != nil {
		return result, err
	}
	err := jsonv2.Unmarshal(f.result, &result, chromedp.DefaultUnmarshalOptions)
	return result, err
}

// on hands an event's parameters to handle. An event that cannot be decoded is dropped.
func on[E any](msg *cdproto.Message, handle func(*E)) {
	event := new(E)
	if jsonv2.Unmarshal(msg.Params, event, chromedp.DefaultUnmarshalOptions) == nil {
		handle(event)
	}
}
