package runner

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"errand/core/cdp"
	"errand/core/problem"
)

// CodeSigningIn is the Problem of a profile whose sign-in window is open.
const CodeSigningIn = "signing_in"

// tidyLimit is how long a run that has just ended may take to let go of its browser.
const tidyLimit = 3 * time.Second

// own holds the browsers on Errand's lasting profiles, or the one at an address.
type own struct {
	all *browsers
	// turn is held by whoever starts or ends a browser, which takes too long to do under mu.
	turn chan struct{}

	mu      sync.Mutex
	kept    []*kept
	windows map[string]*cdp.Window // by folder
}

type kept struct {
	browser *cdp.Browser
	choice  browserChoice
	users   int
}

func (o *own) locked(do func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	do()
}

func (o *own) inTurn(ctx context.Context, do func() error) error {
	select {
	case o.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer o.all.changed()
	defer func() { <-o.turn }()
	if o.all.ctx.Err() != nil {
		return errClosing
	}
	return do()
}

// use hands begin the chosen browser, which stays open for the next run after release.
func (o *own) use(ctx context.Context, choice browserChoice, begin func(*cdp.Browser) error) (release func(), err error) {
	choice.tab = ""
	var k *kept
	err = o.inTurn(ctx, func() (err error) {
		if k = o.keptOn(choice.profile.dir); k != nil && k.choice == choice {
			// A browser that is still closing looks alive until it is asked for a tab.
			if err = begin(k.browser); err == nil || ctx.Err() != nil || o.busy(k) || problem.Is(err, problem.BadInput) {
				return o.count(k, err)
			}
		}
		if err := o.vacate(ctx, choice.profile); err != nil {
			return err
		}
		_ = o.closeKept(func(other *kept) bool { return other.users == 0 }) // Traces that stay are removed at the next start.
		k = &kept{choice: choice}
		if k.browser, err = choice.connect(ctx); err != nil {
			return err
		}
		o.locked(func() { o.kept = append(o.kept, k) })
		o.all.announceEnd(k.browser.Done())
		return o.count(k, begin(k.browser))
	})
	if err != nil {
		return nil, err
	}
	return sync.OnceFunc(func() {
		o.locked(func() { k.users-- })
		o.all.changed()
	}), nil
}

// count adds a user unless they failed to begin.
func (o *own) count(k *kept, err error) error {
	if err == nil {
		o.locked(func() { k.users++ })
	}
	return err
}

func (o *own) keptOn(dir string) *kept {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, k := range o.kept {
		if k.choice.profile.dir == dir && !gone(k.browser) {
			return k
		}
	}
	return nil
}

func (o *own) busy(k *kept) (busy bool) {
	o.locked(func() { busy = k != nil && k.users > 0 && !gone(k.browser) })
	return busy
}

func (o *own) window(dir string) (w *cdp.Window) {
	o.locked(func() { w = o.windows[dir] })
	if w == nil || ended(w.Done()) {
		return nil
	}
	return w
}

// vacate closes Errand's idle browser on a profile, or says why the profile cannot be had. It needs the turn.
func (o *own) vacate(ctx context.Context, p profile) error {
	if o.window(p.dir) != nil {
		return problem.New(CodeSigningIn, fmt.Sprintf("The sign-in window of the profile “%s” is still open.", p.Name),
			"Finish signing in and close that window, then try again.")
	}
	for tick, limit := time.Tick(20*time.Millisecond), time.After(tidyLimit); o.busy(o.keptOn(p.dir)); {
		select {
		case <-tick:
		case <-limit:
			return problem.New(cdp.CodeProfileInUse, fmt.Sprintf("A run is using the profile “%s”.", p.Name), "Let it finish or stop it, then try again.")
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	_ = o.closeKept(func(k *kept) bool { return k.choice.profile.dir == p.dir }) // Traces that stay are removed at the next start.
	if p.dir != "" && cdp.ProfileInUse(p.dir) {
		return cdp.ErrProfileInUse
	}
	return nil
}

// alone runs do while no browser has the profile open.
func (o *own) alone(ctx context.Context, p profile, do func() error) error {
	return o.inTurn(ctx, func() error {
		if err := o.vacate(ctx, p); err != nil {
			return err
		}
		return do()
	})
}

// closeKept needs the turn. A browser stays listed while it closes, or its profile would seem to be open elsewhere.
func (o *own) closeKept(unwanted func(*kept) bool) (err error) {
	var closing, staying []*kept
	o.locked(func() {
		for _, k := range o.kept {
			if unwanted(k) {
				closing = append(closing, k)
			} else {
				staying = append(staying, k)
			}
		}
	})
	for _, k := range closing {
		err = errors.Join(err, k.browser.Close())
	}
	o.locked(func() { o.kept = staying })
	return err
}

func (o *own) close() error {
	o.turn <- struct{}{}
	defer func() { <-o.turn }()
	return o.closeKept(func(*kept) bool { return true })
}

func (o *own) describe(p profile) Profile {
	view := Profile{Name: p.Name, State: ProfileClosed}
	if p.Named {
		view.Folder = p.dir
	}
	switch k := o.keptOn(p.dir); {
	case o.window(p.dir) != nil:
		view.State = ProfileSigningIn
	case o.busy(k):
		view.State = ProfileBusy
	case k != nil:
		view.State = ProfileReady
	case cdp.ProfileInUse(p.dir):
		view.State = ProfileElsewhere
	}
	return view
}
