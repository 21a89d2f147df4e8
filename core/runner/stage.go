package runner

import (
	"context"
	"fmt"
	"sync"

	"errand/core/actions"
	"errand/core/cdp"
)

// browsers holds the browsers that stay open from run to run.
type browsers struct {
	mine mine
	own  own

	// ctx ends when the Runner closes, and with it the watchers.
	ctx      context.Context
	cancel   context.CancelFunc
	watchers sync.WaitGroup
	closing  sync.Mutex
	changed  func()
}

func (b *browsers) init(changed func()) {
	b.ctx, b.cancel = context.WithCancel(context.Background())
	b.changed, b.mine.all, b.own.all = changed, b, b
	b.own.turn, b.own.windows = make(chan struct{}, 1), map[string]*cdp.Window{}
	b.watch(sweepGuests)
}

// watch runs work beside the caller, unless the Runner is closing.
func (b *browsers) watch(work func()) (started bool) {
	b.closing.Lock()
	defer b.closing.Unlock()
	if started = b.ctx.Err() == nil; started {
		b.watchers.Go(work)
	}
	return started
}

// announceEnd tells subscribers when a browser has gone.
func (b *browsers) announceEnd(done <-chan struct{}) {
	b.watch(func() {
		select {
		case <-done:
			b.changed()
		case <-b.ctx.Done():
		}
	})
}

// stop ends the watchers, and lets no browser start from now on.
func (b *browsers) stop() {
	b.closing.Lock()
	b.cancel()
	b.closing.Unlock()
	b.watchers.Wait()
}

// close leaves the person's Chrome running, and any sign-in window open.
func (b *browsers) close() error {
	b.mine.disconnect()
	return b.own.close()
}

// stage is where one run happens: its tabs, and the browser that holds them.
type stage struct {
	env     *actions.Env
	browser *cdp.Browser
	// name says which browser it is, in plain words.
	name string
	// release gives the browser back.
	release func()
}

func (s *stage) close() {
	if s.env != nil {
		s.env.Close(false)
	}
	if s.release != nil {
		s.release()
	}
}

func gone(browser *cdp.Browser) bool { return ended(browser.Done()) }

func ended(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// open returns a stage with one tab: a blank one, or the one that is handed over.
func (b *browsers) open(ctx context.Context, choice browserChoice, options actions.Options) (*stage, error) {
	s := &stage{name: choice.String()}
	begin := func(browser *cdp.Browser) (err error) {
		if s.browser = browser; choice.tab != "" {
			options.FirstTab = func(group *cdp.Group, ctx context.Context) (*cdp.Tab, error) {
				return borrow(ctx, browser, group, choice.tab)
			}
		}
		s.env, err = actions.Open(ctx, browser, options)
		return err
	}
	var err error
	switch choice.kind {
	case BrowserMine:
		var c *connection
		if c, err = b.mine.connect(ctx); err == nil {
			s.name, err = "Your "+c.name, begin(c.browser)
		}
	case BrowserGuest:
		s.release, err = useGuest(ctx, choice, begin)
	default:
		s.release, err = b.own.use(ctx, choice, begin)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	s.name = fmt.Sprintf("%s (%s)", s.name, s.browser.Version())
	return s, nil
}
