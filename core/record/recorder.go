// Package record turns what a person does in the browser into steps.
package record

import (
	"context"
	"slices"
	"sync"
	"time"

	"errand/core/actions"
	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/problem"
	"errand/core/script"
)

const (
	// tick is how often the steps are shown again, and navigations looked for, while something is happening.
	tick = 80 * time.Millisecond
	// lastWord is how long Stop gives the page to report the gesture that came just before.
	lastWord = 200 * time.Millisecond
)

// Options configure a recording.
type Options struct {
	// URL is the page to start on. With none, the person begins on a blank tab.
	URL string
	// Joined says that the person is taking over a run that is under way. End such a recording with Leave.
	Joined bool
	// OnChange gets all the steps in plain words, each time they change.
	OnChange func(labels []string)
}

// Recorder listens to one run's tabs. Its methods may be called from any goroutine.
type Recorder struct {
	env      *actions.Env
	onChange func([]string)
	joined   bool
	// ctx ends the recorder's calls to pages when it stops.
	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup
	ended   chan struct{}

	inboxMu sync.Mutex
	inbox   []cdp.Signal
	wake    chan struct{}

	mu       sync.Mutex
	gestures []*gesture
	paused   bool
	pausedOn string
	labels   []string
	// unrecorded holds the passwords typed during a pause: they make no step, but must still be masked.
	unrecorded map[dom.Ref]string
	frames     map[*cdp.Document][]script.Frame
	// navigated and chosen are when the last navigation and file dialog that have been dealt with began.
	navigated, chosen time.Time
	// traversedAt is when a page last went back or forward by itself.
	traversedAt time.Time
}

// Start opens the first page and returns once the person can begin.
func Start(ctx context.Context, env *actions.Env, options Options) (*Recorder, error) {
	r := &Recorder{
		env: env, onChange: options.OnChange, joined: options.Joined, ended: make(chan struct{}), wake: make(chan struct{}, 1),
		unrecorded: map[dom.Ref]string{}, frames: map[*cdp.Document][]script.Frame{},
	}
	r.ctx, r.cancel = context.WithCancel(context.WithoutCancel(ctx))
	if err := r.open(ctx, options.URL); err != nil {
		r.cancel()
		return nil, err
	}
	r.workers.Go(r.run)
	return r, nil
}

func (r *Recorder) open(ctx context.Context, address string) error {
	r.env.Lend()
	if err := r.env.Group().Listen(ctx, "errand.record()", r.receive); err != nil {
		return problem.From(err)
	}
	first := &gesture{Entry: actions.Entry{Tab: r.env.Tab(), Start: time.Now(), Dropped: address == ""}, fixed: true}
	first.Acted = first.Start
	r.gestures = []*gesture{first}
	if address != "" {
		first.Step = script.Step{Action: script.Navigate, Params: map[string]any{"url": script.Escape(dom.WithoutSignIn(address))}}
		if err := r.env.Visit(ctx, address); err != nil {
			return err
		}
	}
	r.navigated = time.Now()
	return nil
}

// receive runs inside the browser's event loop, so it only queues.
func (r *Recorder) receive(s cdp.Signal) {
	r.inboxMu.Lock()
	r.inbox = append(r.inbox, s)
	r.inboxMu.Unlock()
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

func (r *Recorder) run() {
	defer close(r.ended)
	group := r.env.Group()
	interval := tick
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for changed, stirred := group.Changed(), time.Now(); ; {
		select {
		case <-r.ctx.Done():
			return
		case <-group.Done():
			return
		case <-r.wake:
			r.catchUp(false)
		case <-changed:
			changed, stirred = group.Changed(), time.Now()
			r.catchUp(false)
			if len(group.Tabs()) == 0 {
				return
			}
		case <-ticker.C:
			if began := time.Now(); time.Since(stirred) < 2*navigationLimit+interval {
				r.catchUp(false)
				r.show()
				interval = max(tick, 10*time.Since(began)) // A long recording takes longer to put into words.
				ticker.Reset(interval)
			}
		}
	}
}

func (r *Recorder) catchUp(final bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.inboxMu.Lock()
	signals := r.inbox
	r.inbox = nil
	r.inboxMu.Unlock()
	for _, s := range signals {
		r.handle(s)
	}
	r.followChoosers()
	r.followNavigations(final)
}

func (r *Recorder) show() {
	r.mu.Lock()
	labels := r.currentLabels()
	changed := !slices.Equal(labels, r.labels)
	r.labels = labels
	r.mu.Unlock()
	if changed && r.onChange != nil {
		r.onChange(labels)
	}
}

func (r *Recorder) currentLabels() []string {
	labels := []string{}
	if a := r.compile(""); a != nil {
		for _, step := range a.Steps {
			labels = append(labels, actions.Label(step, a))
		}
	}
	return labels
}

func (r *Recorder) compile(name string) *script.Automation { return r.env.Compile(name, r.entries()) }

func (r *Recorder) entries() []*actions.Entry {
	entries := make([]*actions.Entry, len(r.gestures))
	for i, g := range r.gestures {
		entry := g.Entry
		entry.Dropped = entry.Dropped || r.idle(i)
		entries[i] = &entry
	}
	return entries
}

// Pause stops recording until Resume. What the person does meanwhile is left out.
func (r *Recorder) Pause() {
	r.catchUp(false)
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.paused {
		tab := r.last().Tab
		r.add(&gesture{Entry: actions.Entry{Tab: tab, Start: time.Now(), Dropped: true}})
		r.paused, r.pausedOn = true, tab.State().URL
	}
}

// Resume goes on recording. If the person went to another page meanwhile, opening it becomes a step.
func (r *Recorder) Resume() {
	r.restartEdits()
	r.catchUp(false)
	r.mu.Lock()
	if r.paused {
		r.seal()
		r.paused, r.navigated = false, time.Now()
		tab := r.last().Tab
		if state := tab.State(); state.URL != r.pausedOn && !state.Closed {
			r.visit(tab, time.Now(), dom.WithoutTokens(state.URL))
		}
	}
	r.mu.Unlock()
	r.show()
}

// Undo takes back the last step. It does not undo what the step did on the site.
func (r *Recorder) Undo() {
	r.restartEdits()
	r.catchUp(false)
	r.mu.Lock()
	before := r.currentLabels()
	for _, g := range slices.Backward(r.gestures) {
		if g.fixed || !slices.Equal(r.currentLabels(), before) {
			break
		}
		g.Dropped = true
	}
	r.mu.Unlock()
	r.show()
}

// Ended is closed when the browser or the last recorded tab has been closed, or the recorder has stopped.
func (r *Recorder) Ended() <-chan struct{} { return r.ended }

// Snapshot returns the steps so far, or nil when there are none.
func (r *Recorder) Snapshot(name string) *script.Automation {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.compile(name)
}

// Stop ends the recording and returns its steps, or nil when there are none. It works after Ended too.
func (r *Recorder) Stop(name string) *script.Automation {
	select {
	case <-r.ended:
	case <-time.After(lastWord):
	}
	r.catchUp(true)
	r.cancel()
	r.workers.Wait()
	r.mu.Lock()
	r.seal()
	r.mu.Unlock()
	r.show()
	return r.Snapshot(name)
}

// Leave ends a recording that joined a run. Its steps become the run's own, and are returned as Stop would.
func (r *Recorder) Leave() *script.Automation {
	r.restartEdits()
	did := r.Stop("")
	r.env.Group().Deafen()
	r.env.Adopt(r.entries())
	return did
}
