package actions

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"sync"
	"time"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/guard"
	"errand/core/problem"
	"errand/core/script"
)

// This file judges each request before it leaves. The lists hold for every run. While a model is in charge, so
// do the approvals, whatever the words on the page made its action look like.

const (
	mostNotices = 5
	// coverLasts is how long after its step a yes still covers requests.
	coverLasts = 2 * time.Second
)

// sentry is what the gate remembers.
type sentry struct {
	mu sync.Mutex
	// modelActs says that a model is in charge. ctx bounds its questions, and ends when the run rests.
	modelActs bool
	ctx       context.Context
	cancel    context.CancelFunc
	// gesture is the model's latest input.
	gesture *gesture
	// visits are the sites that the person agreed to once, for as long as the run stays there.
	visits []string
	// declined are the questions that got a no and the notices that were given, neither of which is repeated.
	declined map[string]bool
	// notices are the refusals that no step has told of yet.
	notices []string
	// unapproved is what the model was kept from doing, until it is allowed the like.
	unapproved map[guard.Grant]error
	// signingIn says that the model's last press was a stage of a sign-in.
	signingIn bool
	// asking is held while a request is asked about, so that the answer can settle those behind it.
	asking sync.Mutex
}

// gesture is one click, key or edit of a model's, and what it has leave to cause.
type gesture struct {
	label   string
	element *dom.Element
	details []string
	// approved is the kind of action that the person agreed to, and sent the requests that they agreed to since.
	approved guard.Kind
	sent     []guard.Grant
	// endedAt is when its step ended.
	endedAt time.Time
}

// covers reports whether a request needs no question of its own. It needs sentry.mu.
func (g *gesture) covers(request guard.Grant) bool {
	return g != nil && (g.endedAt.IsZero() || time.Since(g.endedAt) < coverLasts) && (g.approved.Includes(request.Kind) ||
		slices.ContainsFunc(g.sent, func(sent guard.Grant) bool { return sent.Site == request.Site && sent.Kind.Includes(request.Kind) }))
}

// pastOf is what the gate knows of a top document.
type pastOf struct {
	sync.Mutex
	touched bool
	// habits are the writes that the page made before it was touched.
	habits map[string]bool
}

func past(top *cdp.Document) *pastOf {
	if top == nil {
		return &pastOf{habits: map[string]bool{}}
	}
	value, _ := top.Notes.LoadOrStore((*pastOf)(nil), &pastOf{habits: map[string]bool{}})
	return value.(*pastOf)
}

func (s *sentry) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (e *Env) holdRequests(ctx context.Context) error {
	gate := cdp.Gate{Everything: e.Guard().HasLists(), Script: "errand.forbidSpeculation()", PageScript: dom.ConfineScript, Judge: e.judge}
	for _, rule := range e.Guard().SocketRules() {
		gate.Sockets = append(gate.Sockets, cdp.SocketRule(rule))
	}
	return e.group.Hold(ctx, gate)
}

// supervise begins, or goes on with, a stretch in which a model is in charge.
func (e *Env) supervise(ctx context.Context) error {
	s := &e.sentry
	s.locked(func() {
		if s.modelActs = true; s.ctx == nil || s.ctx.Err() != nil {
			s.ctx, s.cancel = context.WithCancel(context.WithoutCancel(ctx))
		}
	})
	if err := e.waiting.settle(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, e.patience(), errFrozen)
	defer cancel()
	return explain(ctx, e.holdRequests(ctx))
}

// Lend leaves the tabs to the person, who needs no approval for what they do. The lists still hold.
func (e *Env) Lend() {
	e.Rest()
	e.sentry.locked(func() { e.sentry.modelActs = false })
}

func (e *Env) judge(d cdp.Departure) bool {
	err := e.Guard().Listed(d.URL)
	if err == nil {
		err = e.judgeForModel(d)
	}
	if err == nil {
		return true
	}
	popUp := d.Main && d.Tab.Opener != nil && guard.SiteName(d.PageURL) == ""
	if t := e.turn.Load(); t != nil && t.foiledBy(d, popUp, err) {
		t.setSurprise(err)
	} else {
		e.tellLater(err)
	}
	if popUp {
		ctx, cancel := context.WithTimeout(context.Background(), pictureLimit)
		defer cancel()
		_ = d.Tab.Close(ctx) // It may have closed itself.
	}
	return false
}

// foiledBy reports whether a step cannot have worked without a request that was refused.
func (t *turn) foiledBy(d cdp.Departure, popUp bool, why error) bool {
	switch {
	case t.over.Load():
		return false
	case !isUnlisted(why):
		return true
	case t.want == nil:
		return d.Main
	case popUp:
		return t.want.OpensTab
	}
	return d.Main || isWrite(d.Method) && slices.ContainsFunc(t.want.Requests, func(r script.Request) bool {
		return signature(r.Method, r.URL) == signature(d.Method, d.URL)
	})
}

func isUnlisted(err error) bool { return problem.Is(err, guard.CodeUnlisted) }

func (e *Env) tellLater(refusal error) {
	s, text := &e.sentry, problem.From(refusal).What
	s.locked(func() {
		if len(s.notices) < mostNotices && !s.declined[text] {
			s.notices, s.declined[text] = append(s.notices, text), true
		}
	})
}

func (e *Env) takeNotices() (notices []string) {
	e.sentry.locked(func() { notices, e.sentry.notices = e.sentry.notices, nil })
	return notices
}

func (e *Env) judgeForModel(d cdp.Departure) error {
	s := &e.sentry
	var modelActs bool
	var ctx context.Context
	var last *gesture
	s.locked(func() { modelActs, ctx, last = s.modelActs, s.ctx, cmp.Or(s.gesture, &gesture{}) })
	if !modelActs {
		return nil
	}
	if d.Main {
		if err := e.mayVisit(ctx, d.URL, last.label, nil); err != nil {
			return err
		}
	}
	request := guard.Grant{Kind: e.consequenceOf(d), Site: guard.SiteName(d.URL)}
	covered := func() (is bool) {
		s.locked(func() { is = last.covers(request) })
		return is
	}
	if request.Kind == "" || covered() {
		return nil
	}
	s.asking.Lock()
	defer s.asking.Unlock()
	if covered() {
		return nil
	}
	q := guard.Question{
		Kind: request.Kind, Site: request.Site, Address: d.PageURL, Element: last.label, Details: slices.Concat(last.details, []string{requestLine(d)}),
		Text: fmt.Sprintf("The page now wants to %s on %s. Allow that?", doing[request.Kind], request.Site),
	}
	if last.label != "" {
		q.Text = last.label + ". " + q.Text
	}
	var tab *cdp.Tab
	if !d.Main { // Chrome draws nothing for us while a tab's next page is held.
		tab = d.Tab
	}
	if !e.approve(ctx, q, tab, last.element) {
		return e.unapproved(request, last.label)
	}
	s.locked(func() {
		if last.sent = append(last.sent, request); !last.endedAt.IsZero() {
			last.approved, last.sent, last.endedAt = "", []guard.Grant{request}, time.Now()
		}
	})
	return nil
}

// consequenceOf returns what a request would do on the model's account, or "".
func (e *Env) consequenceOf(d cdp.Departure) guard.Kind {
	if !slices.Contains([]string{cdp.KindDocument, cdp.KindFetch, cdp.KindPing}, d.Kind) {
		return ""
	}
	kind := guard.OfRequest(d.Method, d.URL, d.Body)
	from := d.From
	if d.Tab.Opener != nil && guard.SiteName(d.PageURL) == "" {
		from = d.Tab.Opener.Top()
	}
	before := past(from)
	before.Lock()
	defer before.Unlock()
	habit := d.Method + " " + dom.Place(d.URL) + " " + d.Body
	switch {
	case kind == "":
	case d.Kind == cdp.KindPing && !dom.SameSite(d.URL, d.PageURL):
		return ""
	case kind != guard.Change || !isWrite(d.Method):
	case d.Kind == cdp.KindDocument && guard.HandsOverSignIn(d.Body), before.habits[habit]:
		return ""
	case d.Main: // A link in a message can lead to a form that sends itself.
	case !before.touched:
		before.habits[habit] = true
		return ""
	}
	return kind
}

func requestLine(d cdp.Departure) string {
	address, err := url.Parse(d.URL)
	if err != nil {
		return "Sent by: " + d.Method
	}
	return "Sent to: " + address.Host + address.RequestURI() + " (" + d.Method + ")"
}

// touch notes input of the model's that is about to be sent. What it causes is judged in its light.
func (e *Env) touch(tab *cdp.Tab, g *gesture) {
	if before := past(tab.Top()); g.element != nil || g.label != "" {
		before.Lock()
		before.touched = true
		before.Unlock()
	}
	e.sentry.locked(func() { e.sentry.gesture = g })
}

// endGesture starts the time after which the latest gesture covers no more.
func (e *Env) endGesture() {
	e.sentry.locked(func() {
		if g := e.sentry.gesture; g != nil && g.endedAt.IsZero() {
			g.endedAt = time.Now()
		}
	})
}
