package actions

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/problem"
	"errand/core/script"
)

// errNotNeeded ends a step that has nothing to do. Its note says why.
var errNotNeeded = errors.New("not needed")

// Result is what came of a step.
type Result struct {
	// Step is the step as it was done, with its target.
	Step  script.Step
	Label string
	// Note is what a model or a report should know of it.
	Note string
	// Skipped says that the page was already as the step wanted it.
	Skipped bool
	// Moved says that the address or the tab changed.
	Moved bool

	// Wrote says that the step, though it failed, may have changed something on the site. Acted says that it got as
	// far as sending input.
	Acted, Wrote bool
	// Help is why a model wants the person to take over.
	Help string

	// Content is what a reading action found, masked. A model is shown it once, and Note from then on.
	Content string
	// Pictures are for the model's next look, and Attachments are the paths of files for the person.
	Pictures    [][]byte
	Attachments []string
	// EndsBatch says that the rest of the model's reply was made for a page that may be no more.
	EndsBatch bool

	Done, Success bool
	Answer        string
}

// turn is one step being done.
type turn struct {
	*Entry
	env *Env
	// question bounds an approval, which may outlast a call.
	question    context.Context
	endQuestion context.CancelFunc
	// step is Entry.Step in plain text.
	step  script.Step
	label func(script.Step) string
	// want is what was recorded, or nil.
	want *script.Effects
	// live says that a model chose the step just now, and is there to be told how it went.
	live     bool
	previous *turn
	result   Result
	frozen   *time.Timer
	address  string
	top      *cdp.Document
	// holds, when set, returns what is still wrong with a value that the step set.
	holds func(context.Context) error
	// seen is the last look at the page, and said all that it has said since the step began.
	seen *dom.Aftermath
	said []dom.Message
	// looked says that seen was taken as part of the action, and unread holds the messages of a page still loading.
	looked bool
	unread []dom.Message
	// interruptions counts the presses whose click had to be swallowed.
	interruptions int
	lastByte      time.Time
	// cleared is the element that the model has leave to press, and typedCode says that a one-time code was typed.
	cleared   dom.Ref
	typedCode bool
	// over says that the step has returned.
	over atomic.Bool

	mu       sync.Mutex
	notes    []string
	answered int
	surprise error
	// promptAnswer is what a model wants typed into a prompt.
	promptAnswer *string
}

// patience is how long a slow server or a busy page is given.
func (e *Env) patience() time.Duration { return 3 * e.options.StepTimeout }

// Do runs a step: it waits for the target, acts, and waits for the effects. A step with an "index" is a
// model's; any other is found by its target.
func (e *Env) Do(ctx context.Context, step script.Step) (Result, error) {
	t := &turn{Entry: &Entry{Step: step, Start: time.Now()}, env: e, step: e.resolve(step), previous: e.turn.Load()}
	t.question, t.endQuestion = context.WithCancel(ctx)
	t.want = t.step.Effects
	t.live = step.Effects == nil && step.Target == nil && !e.replaying
	if t.previous != nil {
		t.previous.previous = nil
		t.previous.endQuestion()
	}
	var err error
	if t.live {
		err = e.supervise(ctx)
	}
	if err == nil {
		err = t.limited(ctx, t.run)
	}
	t.over.Store(true)
	e.endGesture()
	if errors.Is(err, errNotNeeded) {
		t.result.Skipped, err = true, nil
	}
	t.Dropped = t.Dropped || err != nil || t.result.Done
	t.Completed = t.Step.Effects != nil || t.result.Skipped
	e.journal = append(e.journal, t.Entry)
	// Answering a notice says nothing of how the work itself ended.
	if err != nil {
		e.lastActed = nil
	} else if !t.Acted.IsZero() && t.step.Part != script.PartCookies && t.step.Part != script.PartNotice && t.step.Action != script.Hover {
		e.lastActed = t
	}

	if t.result.Acted = !t.Acted.IsZero(); err != nil {
		t.result.Wrote = t.result.Acted && slices.ContainsFunc(e.group.Since(t.Start).Requests, isWork)
	}
	for _, notice := range e.takeNotices() {
		t.note("%s", notice)
	}
	mask := e.Guard().Mask
	t.result.Step, t.result.Label, t.result.Note = t.Step, mask(label(t.step)), mask(t.takeNotes())
	t.result.Content = mask(t.result.Content)
	t.result.Moved = t.Tab != nil && (e.Tab() != t.Tab || e.Tab().State().URL != t.address || t.top != e.Tab().Top())
	return t.result, e.masked(err)
}

// Confirm gives the last step that did anything a moment more to fail, and waits for saves that the page still owes.
// A run is not done until it has returned nil.
func (e *Env) Confirm(ctx context.Context) error {
	t := e.lastActed
	if t == nil {
		return nil
	}
	if t.Tab != e.Tab() && t != e.turn.Load() { // The run has since moved to another tab.
		return e.masked(explain(ctx, e.settleDebt(ctx)))
	}
	return e.masked(t.limited(ctx, func(ctx context.Context) error { return t.await(ctx, true) }))
}

func (e *Env) masked(err error) error {
	p, ok := errors.AsType[*problem.Problem](err)
	if !ok {
		return err
	}
	mask := e.Guard().Mask
	clean := problem.New(p.Code, mask(p.What), mask(p.Next))
	if p.Err != nil {
		clean.Err = errors.New(mask(p.Err.Error()))
	}
	return clean
}

// limited ends calls that a frozen page would never answer.
func (t *turn) limited(ctx context.Context, do func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	t.mu.Lock()
	t.frozen = time.AfterFunc(t.env.patience(), func() {
		if _, asked := t.env.waiting.state(); time.Since(asked) < t.env.patience() {
			t.progress(0)
		} else if t.env.Tab().State().Navigating {
			cancel(unconfirmed("The site did not answer in time."))
		} else {
			cancel(errFrozen)
		}
	})
	t.mu.Unlock()
	defer t.frozen.Stop()
	err := do(ctx)
	if errors.Is(err, errNotNeeded) {
		return err
	}
	if _, gone := t.env.currentTab(); err != nil && gone != nil && ctx.Err() == nil {
		return gone
	}
	return explain(ctx, err)
}

// progress restarts the wait for a frozen page, with extra time for something that is known to be slow.
func (t *turn) progress(extra time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.frozen.Reset(t.env.patience() + time.Second + extra)
}

// slowly runs work that may take long though the page is well, such as a model's reading.
func (t *turn) slowly(work func() error) error {
	const longest = 10 * time.Minute
	t.progress(longest)
	defer t.progress(0)
	return work()
}

func (t *turn) run(ctx context.Context) (err error) {
	d, b, err := bind(t.step)
	switch {
	case err != nil:
	case t.live && d.Needs != nil && !d.Needs(t.env.equipment):
		err = errors.New("it is switched off for this task")
	case !t.live && d.NoReplay != "":
		err = errors.New(d.NoReplay)
	}
	if err != nil {
		return problem.New(CodeBadAction, fmt.Sprintf("The action %q cannot be used: %v.", t.step.Action, err), "")
	}
	if t.Tab, err = t.env.currentTab(); err != nil {
		return err
	}
	t.Dropped, t.result.EndsBatch = d.NoReplay != "", d.EndsBatch
	if at, pointed := pointOf(t.step.Params); pointed {
		if b, err = t.pointAt(ctx, at); err != nil {
			return err
		}
	}
	t.label, t.address, t.top = b.label, t.Tab.State().URL, t.Tab.Top()
	t.env.turn.Store(t)
	t.env.attend()
	if p := t.previous; p != nil && !p.Dropped && !t.live {
		if err := p.takeSurprise(); err != nil {
			return err
		}
	}
	if err := errors.Join(t.awaitSave(ctx), t.awaitUnknownSave(ctx)); err != nil {
		return err
	}
	if err := b.run(ctx, t); err != nil || t.Acted.IsZero() {
		return err
	}
	t.progress(0)
	return t.await(ctx, false)
}

// begin marks the moment just before input is sent to a document. el may be nil.
func (t *turn) begin(ctx context.Context, doc *cdp.Document, el *dom.Element, intent dom.Intent, press bool) error {
	id := 0
	if el != nil {
		id = el.ID
	}
	before, err := dom.Begin(ctx, doc, id, intent, press)
	if err != nil {
		return err
	}
	if p := t.previous; p != nil && p.Document == doc && !p.Dropped && t.Document == nil {
		if err := p.hear(before.Messages); err != nil && !t.live {
			return err
		}
	} else if t.Document == nil && (p == nil || p.Document != doc) {
		// What a page showed before it was touched is a standing notice, wherever else it turns up.
		t.env.tolerated = append(t.env.tolerated, before.Standing...)
	}
	if t.live && intent == dom.ToFill && !press {
		t.env.touch(t.Tab, &gesture{label: t.label(t.step), element: el})
	}
	t.Emptied = max(t.Emptied, len(before.Emptied))
	if t.want != nil && t.Emptied > t.want.Emptied {
		return problem.New(CodeNotFound, "The page changed what Errand had entered in "+dom.Quote(before.Emptied[0])+", so Errand did not go on.",
			"Fill it in yourself, then continue.")
	}
	t.Document, t.Start = doc, time.Now()
	return nil
}

// acted marks that input has been sent. From here on nothing is tried again.
func (t *turn) acted() { t.Acted = time.Now() }

// unact takes that back, for input that the page is known not to have acted on.
func (t *turn) unact() { t.Acted, t.looked = time.Time{}, false }

func (t *turn) note(format string, args ...any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if text := fmt.Sprintf(format, args...); !slices.Contains(t.notes, text) && len(t.notes) < 8 {
		t.notes = append(t.notes, text)
	}
}

func (t *turn) takeNotes() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.Join(t.notes, " ")
}

// pause waits a little before another look: briefly at first, and no longer than until the browser's next event.
type pause struct {
	group   *cdp.Group
	changed <-chan struct{}
	length  time.Duration
}

func newPause(group *cdp.Group) *pause {
	return &pause{group: group, changed: group.Changed(), length: 2 * time.Millisecond}
}

func (p *pause) wait(ctx context.Context) error {
	p.length = min(2*p.length, 40*time.Millisecond)
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-p.group.Done():
		return cdp.ErrClosed
	case <-p.changed:
	case <-time.After(p.length):
	}
	p.changed = p.group.Changed()
	return nil
}
