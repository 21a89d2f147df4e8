package actions

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/guard"
	"errand/core/problem"
	"errand/core/script"
)

const (
	defaultStepTimeout = 10 * time.Second
	// openLimit bounds opening a tab, and pictureLimit taking a picture, in a browser that has frozen.
	openLimit    = 30 * time.Second
	pictureLimit = 4 * time.Second
)

// Options configure an Env.
type Options struct {
	Guard       *guard.Guard
	DownloadDir string
	// StepTimeout is how long a step waits for its target, and then again for its effects.
	StepTimeout time.Duration
	// FirstTab gives the run its tab. When nil, a blank one is opened.
	FirstTab func(*cdp.Group, context.Context) (*cdp.Tab, error)
}

// Env is one run's tabs, and the steps done in them. Only Picture, Address and Downloads may be called
// beside another method.
type Env struct {
	options Options
	group   *cdp.Group
	tab     atomic.Pointer[cdp.Tab]
	values  script.Values
	journal []*Entry
	// turn is the step under way or, between steps, the one before.
	turn atomic.Pointer[turn]
	// lastActed is the last step that did some of the work, unless one has failed since.
	lastActed *turn
	equipment Equipment
	sentry    sentry
	waiting   waiting
	// captures holds a digest of each named picture or PDF that a model has had made.
	captures map[string][sha256.Size]byte
	// debugAddress is where the browser can be controlled from, if anywhere.
	debugAddress string
	// answering counts the dialogs being answered, and attending says that Errand answers them.
	answering sync.WaitGroup
	attending bool
	// replaying lasts from Use to Rest.
	replaying bool
	// tolerated are the messages that the page also showed when the steps were made.
	tolerated []string
	// kept names the secrets that were made of typed passwords, and reserved the one still being typed.
	kept []string
	// renamed gives, for each of those in the last automation, its name in the run.
	renamed  map[string]string
	reserved string
	// used are the secrets that have been typed, by the names that the steps know them by.
	used map[string]guard.Secret
	// recorded holds the signatures of the requests that the steps made then, and owed the last delayed save.
	recorded map[string]bool
	owed     *debt
	// linked is where the last link that was clicked pointed.
	linked string
	// notice is the button of a recorded notice that was not there, in case it comes late.
	notice *script.Target
	// unwired is a document whose script was waited for in vain.
	unwired *cdp.Document
}

// Open starts a run in a new blank tab.
func Open(ctx context.Context, browser *cdp.Browser, options Options) (*Env, error) {
	options.StepTimeout = cmp.Or(options.StepTimeout, defaultStepTimeout)
	if options.Guard == nil {
		options.Guard = guard.New(guard.Options{})
	}
	options.DownloadDir, _ = filepath.Abs(options.DownloadDir) // Chrome refuses a relative folder, which is all that a failure leaves.
	opening, cancel := context.WithTimeoutCause(ctx, openLimit, errFrozen)
	defer cancel()
	group, err := browser.NewGroup(opening, dom.Script, options.DownloadDir)
	if err != nil {
		return nil, explain(opening, err)
	}
	if options.FirstTab == nil {
		options.FirstTab = (*cdp.Group).NewTab
	}
	tab, err := options.FirstTab(group, opening)
	if err != nil {
		group.Close(false)
		return nil, explain(opening, err)
	}
	e := &Env{options: options, group: group, debugAddress: browser.DebugAddress(), used: map[string]guard.Secret{}, captures: map[string][sha256.Size]byte{}}
	e.StartAfresh()
	group.NameDownloads(func(name string) string { return secretMark.ReplaceAllString(e.Guard().Mask(name), "($1)") })
	e.tab.Store(tab)
	if err := e.start(opening, tab); err != nil {
		e.Close(false)
		return nil, explain(opening, err)
	}
	return e, nil
}

// start puts the lists in force. A page that the person handed over is where the run's steps begin.
func (e *Env) start(ctx context.Context, tab *cdp.Tab) error {
	if address := tab.State().URL; tab.Borrowed {
		if err := e.Guard().Listed(address); err != nil {
			return err
		}
		e.Guard().Name(address)
		opening := script.Step{Action: script.Navigate, Params: map[string]any{"url": script.Escape(dom.WithoutTokens(address))}}
		e.journal = append(e.journal, &Entry{Step: opening, Tab: tab, Start: time.Now(), Acted: time.Now(), Completed: true})
	}
	if !e.Guard().HasLists() {
		return nil
	}
	return e.holdRequests(ctx)
}

// Close ends the run. With keepTabs, its tabs stay open in the browser.
func (e *Env) Close(keepTabs bool) {
	e.Rest()
	e.group.ShutGate(keepTabs)
	e.group.Close(keepTabs)
	if t := e.turn.Load(); t != nil {
		t.endQuestion()
	}
	e.answering.Wait()
}

// Guard returns the run's limits.
func (e *Env) Guard() *guard.Guard { return e.options.Guard }

// Group returns the run's tabs.
func (e *Env) Group() *cdp.Group { return e.group }

// Tab returns the tab that the run is working in.
func (e *Env) Tab() *cdp.Tab { return e.tab.Load() }

// Address returns the current page's address.
func (e *Env) Address() string {
	e.arrive(e.Tab())
	return e.Guard().Mask(e.Tab().State().URL)
}

// Use begins the replay of an automation, with values for some of its variables. Rest ends it.
func (e *Env) Use(a *script.Automation, values map[string]string) {
	e.values = script.Values{Variables: slices.Clone(a.Variables), Given: values}
	e.Lend()
	e.tolerated, e.recorded, e.replaying = nil, map[string]bool{}, true
	for _, v := range a.Variables {
		given := slices.ContainsFunc(e.Guard().Secrets(), func(s guard.Secret) bool { return s.Name == v.Name && !s.Kept && s.Site != "" })
		if v.Secret && (values[v.Name] != "" || !given) {
			e.Guard().AddSecret(guard.Secret{Name: v.Name, Label: v.Label, Value: values[v.Name], Site: cmp.Or(v.Site, e.firstSite(a)), OneTime: v.OneTime})
		}
	}
	for _, step := range a.Steps {
		if step.Effects != nil {
			e.tolerated = append(e.tolerated, e.values.Resolve(step).Effects.Messages...)
			for _, r := range step.Effects.Requests {
				e.recorded[signature(r.Method, r.URL)] = true
			}
		}
	}
}

// firstSite is where a hand-written secret that names no site belongs.
func (e *Env) firstSite(a *script.Automation) string {
	for _, step := range a.Steps {
		if step.Action == script.Navigate {
			address, _ := guard.Address(e.values.Resolve(step).Text("url"))
			return address
		}
	}
	return ""
}

// Resolve returns a step in plain text, with the run's values.
func (e *Env) Resolve(step script.Step) script.Step { return e.values.Resolve(step) }

// Label returns a step in plain words, with the run's values.
func (e *Env) Label(step script.Step) string {
	if index, numbered := indexOf(step); numbered {
		step.Target = dom.Glimpse(e.Tab(), index).MapText(script.Escape)
	}
	return e.Guard().Mask(label(e.values.Resolve(step)))
}

// Downloads lists the files that the run has fetched.
func (e *Env) Downloads() (paths []string) {
	for _, d := range e.group.Since(time.Time{}).Downloads {
		if d.Path != "" {
			paths = append(paths, d.Path)
		}
	}
	return paths
}

// Automation compiles the steps that succeeded. It is nil when there are none.
func (e *Env) Automation(name string) *script.Automation { return e.Compile(name, e.journal) }

// Compile makes an automation of entries that happened in this run's tabs. It is nil when none is worth keeping.
func (e *Env) Compile(name string, entries []*Entry) *script.Automation {
	activity := e.group.Since(time.Time{})
	e.keepPromptSecrets(activity.Dialogs)
	steps := stepsOf(entries, activity)
	if len(steps) == 0 {
		return nil
	}
	for i := range steps {
		steps[i] = e.masking(steps[i])
	}
	variables := slices.Clone(e.values.Variables)
	for _, secret := range slices.Concat(slices.Collect(maps.Values(e.used)), e.Guard().Secrets()) {
		if !slices.ContainsFunc(variables, func(v script.Variable) bool { return v.Name == secret.Name }) && (!secret.Kept || e.used[secret.Name] == secret) {
			variables = append(variables, script.Variable{Name: secret.Name, Label: secret.Label, Secret: true, Site: secret.Site, OneTime: secret.OneTime})
		}
	}
	return e.renumberSecrets(script.Compile(e.Guard().Mask(name), steps, variables))
}

// currentTab returns the tab to work in. When that has closed, work goes on in the tab that opened it.
func (e *Env) currentTab() (*cdp.Tab, error) {
	select {
	case <-e.group.Done():
		return nil, cdp.ErrClosed
	default:
	}
	tab := e.Tab()
	for tab != nil && tab.State().Closed {
		tab = tab.Opener
	}
	if tab == nil {
		open := e.group.Tabs()
		if len(open) == 0 {
			return nil, errTabClosed
		}
		tab = open[len(open)-1]
	}
	if tab.State().Crashed {
		return nil, errCrashed
	}
	e.tab.Store(tab)
	return tab, nil
}

func (e *Env) tabNumbered(id string) (*cdp.Tab, error) {
	for _, tab := range e.group.Tabs() {
		if strconv.Itoa(tab.Number) == id {
			return tab, nil
		}
	}
	return nil, problem.New(CodeNotFound, "There is no tab "+dom.Quote(id)+".", "")
}

// explain turns whatever ended a call into something that a person can read. Stop stays a context's error.
func explain(ctx context.Context, err error) error {
	if cause, ok := errors.AsType[*problem.Problem](context.Cause(ctx)); ok && errors.Is(err, ctx.Err()) {
		return cause
	}
	if errors.Is(err, cdp.ErrGone) {
		return problem.New(CodeNotFound, "The page changed while Errand was using it.", "Check the page, then try again.").Because(err)
	}
	if err == nil || ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return err
	}
	return problem.From(err)
}
