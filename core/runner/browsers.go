package runner

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"errand/core/actions"
	"errand/core/cdp"
	"errand/core/problem"
)

// The browsers that a run can use, besides one at Config.CDPURL.
const (
	BrowserOwn   = "own"   // Errand's lasting profile, in the data folder
	BrowserGuest = "guest" // a temporary profile, removed after the run
)

// BrowserUse says which browser one run uses. Its zero value leaves that to Config and Settings.
type BrowserUse struct {
	Browser string `json:"browser,omitempty"`
	// Profile names one of the own browser's profiles.
	Profile string `json:"profile,omitempty"`
	// Tab hands over one of the tabs of the person's Chrome, to work on as it is.
	Tab string `json:"tab,omitempty"`
}

// browserChoice says which browser a run uses: the one at address, or else a launched one.
type browserChoice struct {
	address string
	path    string
	// profile is empty for a guest.
	profile  string
	headless bool
}

// chooseBrowser follows Config first, then use, then Settings.
func (r *Runner) chooseBrowser(use BrowserUse) (browserChoice, error) {
	if r.config.CDPURL != "" {
		return browserChoice{address: r.config.CDPURL}, nil
	}
	settings, err := r.Settings()
	if err != nil {
		return browserChoice{}, err
	}
	choice := browserChoice{path: cmp.Or(os.Getenv("ERRAND_CHROME"), settings.BrowserPath), headless: r.config.Headless}
	name := cmp.Or(r.config.Browser, use.Browser, settings.Browser)
	if name == BrowserOwn {
		choice.profile = filepath.Join(r.config.DataDir, "profiles", "default")
	}
	return choice, checkBrowser(name)
}

func (c browserChoice) guest() bool { return c.address == "" && c.profile == "" }

func (c browserChoice) String() string {
	switch {
	case c.address != "":
		// The rest of the address may be a token. Config has checked that it parses.
		address, _ := url.Parse(c.address)
		return "The browser at " + address.Host
	case c.guest():
		return "A guest browser"
	}
	return "Errand's own browser"
}

func (c browserChoice) connect(ctx context.Context) (*cdp.Browser, error) {
	if c.address != "" {
		return cdp.Attach(ctx, c.address)
	}
	path, err := cdp.Find(c.path)
	if err != nil {
		return nil, err
	}
	return cdp.Launch(ctx, cdp.LaunchOptions{Path: path, ProfileDir: c.profile, Headless: c.headless})
}

// stage is where one run happens: its tabs, and the browser that holds them.
type stage struct {
	env     *actions.Env
	browser *cdp.Browser
	// name says which browser it is, in plain words.
	name string
	// guestProfile is set when the browser lasts only as long as the stage.
	guestProfile string
}

func (s *stage) close() {
	if s.env != nil {
		s.env.Close(false)
	}
	if s.guestProfile != "" {
		if s.browser != nil {
			_ = s.browser.Close() // nothing in it is to be kept
		}
		_ = os.RemoveAll(s.guestProfile)
	}
}

func gone(browser *cdp.Browser) bool {
	select {
	case <-browser.Done():
		return true
	default:
		return false
	}
}

// browsers keeps one browser open from run to run.
type browsers struct {
	mu     sync.Mutex
	kept   *cdp.Browser
	choice browserChoice
}

// open returns a stage with one blank tab.
func (b *browsers) open(ctx context.Context, choice browserChoice, options actions.Options) (*stage, error) {
	s := &stage{}
	var err error
	if choice.guest() {
		err = s.openGuest(ctx, choice, options)
	} else {
		err = b.openKept(ctx, s, choice, options)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	s.name = fmt.Sprintf("%s (%s)", choice, s.browser.Version())
	return s, nil
}

func (s *stage) openGuest(ctx context.Context, choice browserChoice, options actions.Options) (err error) {
	if s.guestProfile, err = os.MkdirTemp("", "errand-guest-"); err != nil {
		return problem.New(problem.Unexpected, "Errand could not make a temporary folder for the guest browser.",
			"Check that the disk has room.").Because(err)
	}
	choice.profile = s.guestProfile
	if s.browser, err = choice.connect(ctx); err != nil {
		return err
	}
	s.env, err = actions.Open(ctx, s.browser, options)
	return err
}

func (b *browsers) openKept(ctx context.Context, s *stage, choice browserChoice, options actions.Options) (err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.kept != nil && b.choice == choice && !gone(b.kept) {
		s.browser = b.kept
		// A browser that is still closing looks alive until it is asked for a tab.
		if s.env, err = actions.Open(ctx, b.kept, options); err == nil || ctx.Err() != nil {
			return err
		}
	}
	if b.kept != nil {
		_ = b.kept.Close()
	}
	if b.kept, err = choice.connect(ctx); err != nil {
		return err
	}
	b.choice, s.browser = choice, b.kept
	s.env, err = actions.Open(ctx, b.kept, options)
	return err
}

func (b *browsers) close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.kept == nil {
		return nil
	}
	return b.kept.Close()
}
