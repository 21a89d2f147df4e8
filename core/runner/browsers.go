package runner

import (
	"cmp"
	"context"
	"net/url"
	"os"

	"errand/core/cdp"
)

// The browsers that a run can use.
const (
	BrowserMine  = "mine"  // the Chrome that the person already uses
	BrowserOwn   = "own"   // one of Errand's lasting profiles
	BrowserGuest = "guest" // a temporary profile, removed after the run
	// BrowserAtAddress is the one at Config.CDPURL. It cannot be chosen by name.
	BrowserAtAddress = "address"
)

// BrowserUse says which browser one run uses. Its zero value leaves that to Config and Settings.
type BrowserUse struct {
	Browser string `json:"browser,omitempty"`
	// Profile names one of the own browser's profiles.
	Profile string `json:"profile,omitempty"`
	// Tab hands over one of the tabs of the person's Chrome, to work on as it is. It is the ID of an
	// OpenTab, or words from the title or address of exactly one.
	Tab string `json:"tab,omitempty"`
}

// Browsers is the state of every browser that a run could use.
type Browsers struct {
	// Browser and Profile are what a run uses unless it asks for another, and InUse says so in plain words.
	Browser string `json:"browser"`
	Profile string `json:"profile"`
	InUse   string `json:"in_use"`
	// Fixed says that the command line chose it, so that Settings cannot change it.
	Fixed bool `json:"fixed"`
	// Problem says why runs cannot use that choice, such as a profile that is gone.
	Problem  *Problem  `json:"problem,omitempty"`
	Mine     Mine      `json:"mine"`
	Profiles []Profile `json:"profiles"`
}

// Browsers is quick and raises no dialog. No event says that the person has ticked Chrome's switch, or has
// opened a profile outside Errand, so a screen that waits for either asks again.
func (r *Runner) Browsers() (Browsers, error) {
	profiles, err := r.profiles()
	if err != nil {
		return Browsers{}, err
	}
	choice, err := r.chooseBrowser(BrowserUse{})
	state := Browsers{
		Browser: choice.kind, Profile: choice.profile.Name, InUse: choice.String(), Problem: ProblemOf(err),
		Fixed: r.config.CDPURL != "" || r.config.use() != BrowserUse{},
		Mine:  r.browsers.mine.state(), Profiles: each(profiles, r.browsers.own.describe),
	}
	if choice.kind == BrowserMine {
		state.InUse = "Your " + state.Mine.Name
	}
	return state, nil
}

// browserChoice says which browser a run uses.
type browserChoice struct {
	kind    string
	address string
	tab     string
	// These are for a browser that Errand starts.
	path     string
	profile  profile
	headless bool
}

// implied names the browser that a profile or a tab belongs to, when use names none.
func (use BrowserUse) implied() string {
	switch {
	case use.Browser != "":
		return use.Browser
	case use.Tab != "":
		return BrowserMine
	case use.Profile != "":
		return BrowserOwn
	}
	return ""
}

// chooseBrowser follows Config first, then use, then Settings.
func (r *Runner) chooseBrowser(use BrowserUse) (browserChoice, error) {
	choice := browserChoice{kind: BrowserAtAddress, address: r.config.CDPURL, tab: cmp.Or(r.config.Tab, use.Tab)}
	if choice.address != "" {
		return choice, nil
	}
	settings, err := r.Settings()
	if err != nil {
		return choice, err
	}
	choice.kind = cmp.Or(r.config.use().implied(), use.implied(), settings.Browser)
	if err := checkBrowser(choice.kind); err != nil || choice.kind == BrowserMine {
		return choice, err
	}
	if choice.tab != "" {
		return choice, badInput("A tab can be handed over only in your own Chrome, and this run would use another browser.", "Choose your own Chrome (--browser mine).")
	}
	choice.path, choice.headless = settings.chromePath(), r.config.Headless
	if choice.kind == BrowserOwn {
		choice.profile, err = r.findProfile(cmp.Or(r.config.Profile, use.Profile, settings.Profile))
	}
	return choice, err
}

func (s Settings) chromePath() string { return cmp.Or(os.Getenv("ERRAND_CHROME"), s.BrowserPath) }

func (c browserChoice) guest() bool { return c.kind == BrowserGuest }

func (c browserChoice) String() string {
	switch c.kind {
	case BrowserAtAddress:
		// The rest of the address may be a token. Config has checked that it parses.
		address, _ := url.Parse(c.address)
		return "The browser at " + address.Host
	case BrowserMine:
		return "Your Chrome"
	case BrowserGuest:
		return "A guest browser"
	}
	if c.profile.Name == DefaultProfile {
		return "Errand's own browser"
	}
	return "Errand's own browser, profile “" + c.profile.Name + "”"
}

func (c browserChoice) launchOptions() (cdp.LaunchOptions, error) {
	path, err := cdp.Find(c.path)
	return cdp.LaunchOptions{
		Path: path, ProfileDir: c.profile.dir, Borrowed: c.profile.Named, Lasting: !c.guest() && !c.profile.Named, Headless: c.headless,
	}, err
}

// connect starts the browser, or attaches to the one at an address.
func (c browserChoice) connect(ctx context.Context) (*cdp.Browser, error) {
	if c.address != "" {
		return cdp.Attach(ctx, c.address)
	}
	options, err := c.launchOptions()
	if err != nil {
		return nil, err
	}
	return cdp.Launch(ctx, options)
}
