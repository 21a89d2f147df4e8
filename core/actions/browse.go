package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/guard"
	"errand/core/problem"
	"errand/core/script"
)

// This file holds the actions that work on a tab and not on an element.

const longestWait = 30

type none struct{}

type navigateArgs struct {
	URL    string `json:"url"`
	NewTab bool   `json:"new_tab,omitempty"`
}

var navigate = define(action[navigateArgs]{
	Name:   script.Navigate,
	Help:   "Open a web address.",
	Traits: traits{EndsBatch: true},
	Label: func(_ script.Step, a navigateArgs) string {
		if a.NewTab {
			return "Open " + a.URL + " in a new tab"
		}
		return "Open " + a.URL
	},
	Run: open,
})

func open(ctx context.Context, t *turn, a navigateArgs) error {
	address, err := guard.Address(a.URL)
	if err != nil {
		return err
	}
	if err := t.mayOpen(ctx, address); err != nil {
		return err
	}
	if a.NewTab {
		if t.Tab, err = t.env.group.NewTab(ctx); err != nil {
			return err
		}
		t.env.tab.Store(t.Tab)
	}
	t.acted()
	return visit(ctx, t.Tab, address)
}

var engines = map[string]string{
	"duckduckgo": "https://duckduckgo.com/?q=", "google": "https://www.google.com/search?udm=14&q=", "bing": "https://www.bing.com/search?q=",
}

type searchArgs struct {
	Query  string `json:"query"`
	Engine string `json:"engine,omitempty"`
}

func (a searchArgs) engine() string { return engines[cmp.Or(strings.ToLower(a.Engine), "duckduckgo")] }

var search = define(action[searchArgs]{
	Name:   script.Search,
	Help:   "Search the web. engine: duckduckgo, google or bing.",
	Traits: traits{EndsBatch: true},
	Check: func(a searchArgs) error {
		if strings.TrimSpace(a.Query) == "" || a.engine() == "" {
			return errors.New(`it needs a "query", and its "engine" can only be duckduckgo, google or bing`)
		}
		return nil
	},
	Label: func(_ script.Step, a searchArgs) string { return "Search the web for " + dom.Quote(a.Query) },
	Run: func(ctx context.Context, t *turn, a searchArgs) error {
		return open(ctx, t, navigateArgs{URL: a.engine() + url.QueryEscape(a.Query)})
	},
})

func visit(ctx context.Context, tab *cdp.Tab, address string) error {
	failure, err := tab.Navigate(ctx, address)
	// An error page with no body, and a cancelled "Leave site?", have better explanations to come.
	if failure != "" && failure != "net::ERR_HTTP_RESPONSE_CODE_FAILURE" && failure != "net::ERR_ABORTED" {
		return unreachable(address, failure)
	}
	return err
}

// Visit opens an address for the person to work on. It is not a step, and leaves dialogs to them.
func (e *Env) Visit(ctx context.Context, written string) error {
	address, err := guard.Address(written)
	if err == nil {
		err = e.Guard().Listed(address)
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, e.patience(), problem.New(CodeUnconfirmed, "The site did not answer in time.", "Check the address and try again."))
	defer cancel()
	return explain(ctx, visit(ctx, e.Tab(), address))
}

var goBack = define(action[none]{
	Name:   script.GoBack,
	Help:   "Go back to the page before.",
	Traits: traits{EndsBatch: true},
	Label:  func(script.Step, none) string { return "Go back" },
	Run: func(ctx context.Context, t *turn, _ none) error {
		t.acted()
		err := t.Tab.Back(ctx)
		if errors.Is(err, cdp.ErrNoHistory) {
			return problem.New(CodeNotFound, "There is no page to go back to.", "")
		}
		return err
	},
})

var reload = define(action[none]{
	Name:  script.Reload,
	Label: func(script.Step, none) string { return "Reload the page" },
	Run: func(ctx context.Context, t *turn, _ none) error {
		t.acted()
		return t.Tab.Reload(ctx)
	},
})

type waitArgs struct {
	Seconds float64 `json:"seconds,omitempty"`
}

func (a waitArgs) seconds() float64 { return min(max(cmp.Or(a.Seconds, 3), 0), longestWait) }

var wait = define(action[waitArgs]{
	Name: script.Wait,
	Help: "Wait for a page that is still working, up to 30 seconds.",
	Label: func(_ script.Step, a waitArgs) string {
		if a.seconds() == 1 {
			return "Wait a second"
		}
		return fmt.Sprintf("Wait %g seconds", a.seconds())
	},
	Run: func(ctx context.Context, t *turn, a waitArgs) error {
		length := time.Duration(a.seconds() * float64(time.Second))
		t.progress(length)
		t.Step.Effects = &script.Effects{}
		select {
		case <-time.After(length):
			return nil
		case <-t.env.group.Done():
			return cdp.ErrClosed
		case <-ctx.Done():
			return ctx.Err()
		}
	},
})

type scrollArgs struct {
	Down   *bool   `json:"down,omitempty"`
	Pages  float64 `json:"pages,omitempty"`
	Pixels float64 `json:"pixels,omitempty"`
}

func (a scrollArgs) up() bool { return a.Down != nil && !*a.Down }

var scroll = define(action[scrollArgs]{
	Name:   script.Scroll,
	Help:   "Scroll down (or up, with down false) by so many screens. With index, scroll the box around that element.",
	Hidden: []string{"pixels"},
	Aims:   aimsMaybe,
	Label: func(_ script.Step, a scrollArgs) string {
		if a.up() {
			return "Scroll up"
		}
		return "Scroll down"
	},
	Run: func(ctx context.Context, t *turn, a scrollArgs) error {
		move := func(doc *cdp.Document, id int) error {
			if doc == nil {
				return cdp.ErrGone
			}
			screens := cmp.Or(a.Pages, 1)
			if a.Pixels != 0 {
				view, err := dom.ViewportOf(ctx, doc)
				if err != nil {
					return err
				}
				screens = a.Pixels / max(view.Height, 1)
			}
			if a.up() {
				screens = -screens
			}
			if err := t.begin(ctx, doc, nil, dom.ToLook, false); err != nil {
				return err
			}
			moved, err := dom.Scroll(ctx, doc, id, screens)
			t.acted()
			if err == nil && !moved {
				t.note("It does not scroll any further.")
			}
			return err
		}
		if _, numbered := indexOf(t.step); !numbered && t.step.Target == nil {
			return move(t.Tab.Top(), 0)
		}
		return t.use(ctx, func(el *dom.Element) error { return move(el.Document, el.ID) })
	},
})

type tabArgs struct {
	TabID string `json:"tab_id"`
}

var switchTab = define(action[tabArgs]{
	Name:   script.SwitchTab,
	Help:   "Work in another tab.",
	Traits: traits{EndsBatch: true},
	Label:  func(_ script.Step, a tabArgs) string { return "Go to tab " + a.TabID },
	Run: func(ctx context.Context, t *turn, a tabArgs) error {
		tab, err := t.env.tabNumbered(a.TabID)
		if err != nil {
			return err
		}
		t.env.tab.Store(tab)
		return tab.Show(ctx)
	},
})

var closeTab = define(action[tabArgs]{
	Name:  script.CloseTab,
	Help:  "Close a tab.",
	Label: func(_ script.Step, a tabArgs) string { return "Close tab " + a.TabID },
	Run: func(ctx context.Context, t *turn, a tabArgs) (err error) {
		tab, err := t.env.tabNumbered(a.TabID)
		switch {
		case err != nil && !t.live:
			t.note("It had already closed.")
			return errNotNeeded
		case err != nil:
			return err
		case tab.Borrowed:
			return problem.New(guard.CodeRefused, "That tab is the person's own, so it stays open.", "")
		case len(t.env.group.Tabs()) == 1:
			return problem.New(CodeBadAction, "The last tab cannot be closed.", "")
		}
		t.Tab = tab
		return t.env.shut(ctx, tab)
	},
})

// shut closes a tab, unless it has closed itself, and moves on to another.
func (e *Env) shut(ctx context.Context, tab *cdp.Tab) error {
	pause := newPause(e.group)
	if !tab.State().Closed {
		_ = tab.Close(ctx) // It fails when the tab has just closed, and otherwise so does the wait.
	}
	for !tab.State().Closed {
		if err := pause.wait(ctx); err != nil {
			return err
		}
	}
	_, err := e.currentTab()
	return err
}

type doneArgs struct {
	Text    string   `json:"text"`
	Success *bool    `json:"success,omitempty"`
	Files   []string `json:"files_to_display,omitempty"`
}

var done = define(action[doneArgs]{
	Name: script.Done,
	Help: "Finish. text is the answer for the user; success is false unless the whole task is done.",
	Label: func(_ script.Step, a doneArgs) string {
		if a.Success != nil && !*a.Success {
			return "Give up"
		}
		return "Finish"
	},
	Run: func(ctx context.Context, t *turn, a doneArgs) error {
		shown, err := t.display(ctx, a.Files)
		if err != nil {
			return err
		}
		t.result.Done, t.result.Success, t.result.Answer = true, a.Success == nil || *a.Success, t.env.Guard().Mask(a.Text+shown)
		return nil
	},
})
