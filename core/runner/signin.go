package runner

import (
	"cmp"
	"context"
	"strings"

	"errand/core/cdp"
)

// SignIn opens a profile in an ordinary browser window, which Errand neither controls nor sees into, and
// returns once it is open. An empty name means the profile that runs use.
func (r *Runner) SignIn(ctx context.Context, name, address string) (err error) {
	if strings.TrimSpace(address) == "" {
		address = "about:blank"
	} else if address, err = webAddress(address); err != nil {
		return err
	}
	choice, err := r.chooseProfile(name)
	if err != nil {
		return err
	}
	options, err := choice.launchOptions()
	if err != nil {
		return err
	}
	own := &r.browsers.own
	return own.alone(ctx, choice.profile, func() error {
		window, err := cdp.OpenWindow(ctx, options, address)
		if err == nil {
			own.locked(func() { own.windows[choice.profile.dir] = window })
			r.browsers.announceEnd(window.Done())
		}
		return err
	})
}

// AwaitSignIn returns when the person has closed a profile's sign-in window.
func (r *Runner) AwaitSignIn(ctx context.Context, name string) error {
	return r.withSignInWindow(name, func(window *cdp.Window) error {
		select {
		case <-window.Done():
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	})
}

// FinishSignIn closes a profile's sign-in window for the person, keeping what they signed in to.
func (r *Runner) FinishSignIn(ctx context.Context, name string) error {
	return r.withSignInWindow(name, func(window *cdp.Window) error { return window.Close(ctx) })
}

func (r *Runner) withSignInWindow(name string, do func(*cdp.Window) error) error {
	choice, err := r.chooseProfile(name)
	if window := r.browsers.own.window(choice.profile.dir); err == nil && window != nil {
		return do(window)
	}
	return err
}

// chooseProfile chooses the own browser, whichever one runs use.
func (r *Runner) chooseProfile(name string) (browserChoice, error) {
	settings, err := r.Settings()
	if err != nil {
		return browserChoice{}, err
	}
	p, err := r.findProfile(cmp.Or(name, r.config.Profile, settings.Profile))
	return browserChoice{kind: BrowserOwn, path: settings.chromePath(), profile: p}, err
}
