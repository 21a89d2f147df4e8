package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"errand/core/cdp"
	"errand/core/problem"
)

// The states of the person's Chrome.
const (
	MineClosed    = "closed"
	MineOff       = "off"       // it is open, but its switch is not ticked
	MineForbidden = "forbidden" // by a policy
	MineOn        = "on"
	MineWaiting   = "waiting" // it is asking the person whether to allow Errand
	MineConnected = "connected"
	MineRefused   = "refused" // it is on, and the person's last answer was no
)

// CodeUnanswered is the Problem of a wait for Allow that ended with no answer.
const CodeUnanswered = "mine_unanswered"

const allowLimit = 10 * time.Minute

var errClosing = problem.New(CodeTooLate, "Errand is closing.", "Open it again.")

// Mine is the state of the Chrome that the person already uses.
type Mine struct {
	State string `json:"state"`
	// Name is Chrome, Chromium, Edge or Brave.
	Name string `json:"name"`
	// Address is the page of the switch, which the person has to paste themselves.
	Address string `json:"address"`
	// Problem explains closed, off, forbidden and refused.
	Problem *Problem `json:"problem,omitempty"`
}

// OpenTab is a tab that the person can hand over.
type OpenTab struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Address string `json:"address"`
}

// ConnectMine has the person's Chrome ask them to allow Errand, and waits for the answer. The connection
// then serves every run until DisconnectMine, or until either program quits.
func (r *Runner) ConnectMine(ctx context.Context) error {
	_, err := r.browsers.mine.connect(ctx)
	return err
}

// WaitingForAllow reports whether a browser of the person's is asking them now, and which.
func (r *Runner) WaitingForAllow() (name string, waiting bool) {
	state, _ := r.browsers.mine.known()
	return state.Name, state.State == MineWaiting
}

// DisconnectMine lets go of the person's Chrome, or ends the wait for their answer.
func (r *Runner) DisconnectMine() error {
	if c := r.browsers.mine.latest(); c != nil && c.connected() && c.browser.Working() {
		return badInput("A run is using your "+c.name+".", "Let it finish or stop it, then disconnect.")
	}
	r.browsers.mine.disconnect()
	return r.announce(EventBrowsers, nil)
}

// MyTabs lists the web pages that are open in the person's Chrome, connecting to it if need be.
func (r *Runner) MyTabs(ctx context.Context) ([]OpenTab, error) {
	browser, release, err := r.personsBrowser(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	tabs, err := browser.OpenTabs(ctx)
	return each(tabs, func(t cdp.OpenTab) OpenTab { return OpenTab{t.ID, t.Title, t.URL} }), err
}

// personsBrowser is their Chrome, or the one that Config gives the address of.
func (r *Runner) personsBrowser(ctx context.Context) (browser *cdp.Browser, release func(), err error) {
	if r.config.CDPURL != "" {
		release, err = r.browsers.own.use(ctx, browserChoice{kind: BrowserAtAddress, address: r.config.CDPURL}, func(b *cdp.Browser) error {
			browser = b
			return nil
		})
		return browser, release, err
	}
	c, err := r.browsers.mine.connect(ctx)
	if err != nil {
		return nil, nil, err
	}
	return c.browser, func() {}, nil
}

// borrow takes over the one tab that has this ID, or these words in its title or address.
func borrow(ctx context.Context, browser *cdp.Browser, group *cdp.Group, wanted string) (*cdp.Tab, error) {
	tabs, err := browser.OpenTabs(ctx)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(tabs, func(t cdp.OpenTab) bool { return t.ID == wanted }) {
		return group.Borrow(ctx, wanted)
	}
	tabs = slices.DeleteFunc(tabs, func(t cdp.OpenTab) bool {
		return !strings.Contains(strings.ToLower(t.Title+"\n"+t.URL), strings.ToLower(wanted))
	})
	switch len(tabs) {
	case 0:
		return nil, badInput("The tab to work on is not open.", "Open the page in your browser, then choose its tab again.")
	case 1:
		return group.Borrow(ctx, tabs[0].ID)
	}
	return nil, badInput(fmt.Sprintf("%d open tabs could be the one to work on.", len(tabs)), "Give more of its title or address, or its ID from errand browser tabs.")
}

// mine holds the one connection to the person's Chrome.
type mine struct {
	all *browsers

	mu      sync.Mutex
	current *connection
}

// connection is one Allow dialog and what came of it. It goes on when nobody waits for it any longer,
// because Chrome keeps the dialog up: the next to ask joins it rather than stack another.
type connection struct {
	name string
	// answered is closed once browser or err is set.
	answered chan struct{}
	browser  *cdp.Browser
	err      error
	// dismissed is closed by disconnect, and replaced when somebody joins. It is guarded by mine.mu.
	dismissed chan struct{}
}

func (c *connection) connected() bool { return ended(c.answered) && c.err == nil && !gone(c.browser) }

func (c *connection) alive() bool { return c != nil && (!ended(c.answered) || c.connected()) }

func (m *mine) latest() *connection {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.current
}

func (m *mine) connect(ctx context.Context) (*connection, error) {
	c, dismissed, err := m.join(ctx)
	if err != nil {
		return nil, err
	}
	if !ended(c.answered) {
		m.all.changed()
	}
	unanswered := problem.New(CodeUnanswered, "Errand stopped waiting for you to choose Allow in your "+c.name+".", "Try again, and look for the question in its window.")
	select {
	case <-c.answered:
		return c, c.err
	case <-dismissed:
		return nil, unanswered
	case <-time.After(allowLimit):
		return nil, unanswered
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// join returns the connection that is made or being made, and otherwise begins one.
func (m *mine) join(ctx context.Context) (*connection, <-chan struct{}, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.current.alive() {
		found, err := cdp.FindSwitch(ctx)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, nil, err
		}
		c := &connection{name: found.Name, answered: make(chan struct{}), dismissed: make(chan struct{})}
		if !m.all.watch(func() { m.dial(c, found) }) {
			return nil, nil, errClosing
		}
		m.current = c
	} else if ended(m.current.dismissed) {
		m.current.dismissed = make(chan struct{})
	}
	return m.current, m.current.dismissed, nil
}

func (m *mine) dial(c *connection, found cdp.Switch) {
	browser, err := found.Connect(m.all.ctx)
	m.mu.Lock()
	if err == nil && ended(c.dismissed) {
		_ = browser.Close() // Closing an attached browser only lets go of it.
	}
	c.browser, c.err = browser, err
	close(c.answered)
	m.mu.Unlock()
	if err == nil {
		m.all.announceEnd(browser.Done())
	}
	m.all.changed()
}

func (m *mine) disconnect() {
	m.mu.Lock()
	defer m.mu.Unlock()
	c := m.current
	if c == nil {
		return
	}
	if !ended(c.dismissed) {
		close(c.dismissed)
	}
	if ended(c.answered) {
		if m.current = nil; c.browser != nil {
			_ = c.browser.Close() // As above.
		}
	}
}

// known is what the connection tells without looking for the switch. Its State is empty when there is none.
func (m *mine) known() (state Mine, refusal error) {
	state = Mine{Name: "Chrome", Address: cdp.SwitchAddress}
	m.mu.Lock()
	defer m.mu.Unlock()
	if c := m.current; c != nil {
		switch {
		case !ended(c.answered) && !ended(c.dismissed):
			state.State, state.Name = MineWaiting, c.name
		case c.connected():
			state.State, state.Name = MineConnected, c.name
		case problem.Is(c.err, cdp.CodeRefused) && !ended(c.dismissed):
			refusal = c.err
		}
	}
	return state, refusal
}

func (m *mine) state() Mine {
	state, refusal := m.known()
	if state.State != "" {
		return state
	}
	found, err := cdp.FindSwitch(m.all.ctx)
	switch {
	case err != nil:
		state.Problem = ProblemOf(err)
		state.State = map[string]string{cdp.CodeNotRunning: MineClosed, cdp.CodeSwitchOff: MineOff, cdp.CodeForbidden: MineForbidden}[state.Problem.Code]
	case refusal != nil:
		state.State, state.Name, state.Problem = MineRefused, found.Name, ProblemOf(refusal)
	default:
		state.State, state.Name = MineOn, found.Name
	}
	return state
}
