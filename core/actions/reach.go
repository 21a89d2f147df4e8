package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/problem"
	"errand/core/script"
)

const (
	// liveLimit is how long a model's element may stay out of reach before the model is told.
	liveLimit = 3 * time.Second
	// steadyAfter is how long a near match must have stood on a page that never settles.
	steadyAfter = 1500 * time.Millisecond
	// wiringLimit is how long a page's script is waited for, once nothing is loading.
	wiringLimit = 3 * time.Second
	// longestLeafing bounds the search of a list that never ends, in step timeouts.
	longestLeafing = 6
)

// seeker is the one loop in which agent and replay wait for a target to be usable.
type seeker struct {
	*turn
	target   *script.Target
	began    time.Time
	deadline time.Time

	nearID    int
	nearSince time.Time
	hoveredAt time.Time
	dismissed int
	askedAt   time.Time
	height    float64
	leafedAt  time.Time
	rewound   bool
}

// use finds the step's element and hands it to act, again and again while act meets an obstacle before
// having sent any input.
func (t *turn) use(ctx context.Context, act func(*dom.Element) error) error {
	index, numbered := indexOf(t.step)
	if !numbered {
		return t.seek(ctx, t.step.Target, act)
	}
	el, target, err := t.numbered(ctx, index, dom.Portray)
	if err != nil {
		return err
	}
	t.adopt(el, target)
	s := t.seeker(target, min(liveLimit, t.env.options.StepTimeout))
	return s.retry(ctx, func() error { return act(el) })
}

// numbered returns the element that the page's description gave a number to.
func (t *turn) numbered(ctx context.Context, index int, portray func(context.Context, *cdp.Document, int) (*dom.Element, *script.Target, error)) (*dom.Element, *script.Target, error) {
	ref, known := dom.Numbered(t.Tab, index)
	if !known {
		return nil, nil, problem.New(CodeNotFound, fmt.Sprintf("There is no element [%d] on this page.", index), "")
	}
	if t.env.withheld(ref.Document) || ref.ID == 0 {
		t.Dropped = true
		t.note("Look at the page again.")
		return nil, nil, cmp.Or(t.env.mayVisit(ctx, ref.Document.URL(), "", nil), errNotNeeded)
	}
	el, target, err := portray(ctx, ref.Document, ref.ID)
	if errors.Is(err, cdp.ErrGone) {
		err = problem.New(CodeNotFound, fmt.Sprintf("Element [%d] has changed or gone since the page was described.", index), "")
	}
	return el, target, err
}

// adopt makes a model's element the step's target.
func (t *turn) adopt(el *dom.Element, target *script.Target) {
	t.Step = t.Step.MapText(func(template string) string { return template })
	delete(t.Step.Params, "index")
	t.step.Target, t.Step.Target = target, target.MapText(script.Escape)
	if el.Spot != nil && slices.Contains([]string{script.Click, script.Hover, script.Drag}, t.step.Action) {
		t.keepSpot("", el.Spot)
	}
	if el.Cookies {
		t.Step.Part = script.PartCookies
	}
}

func (t *turn) seeker(target *script.Target, limit time.Duration) *seeker {
	return &seeker{turn: t, target: target, began: time.Now(), deadline: time.Now().Add(limit)}
}

func (t *turn) seek(ctx context.Context, target *script.Target, act func(*dom.Element) error) error {
	s := t.seeker(target, t.env.options.StepTimeout)
	return s.retry(ctx, func() error {
		el, err := s.find(ctx)
		if err != nil {
			return err
		}
		if err := s.awaitWiring(ctx, el); err != nil {
			return err
		}
		return act(el)
	})
}

func (s *seeker) retry(ctx context.Context, attempt func() error) error {
	for pause := newPause(s.env.group); ; {
		err := attempt()
		obstacle, blocked := errors.AsType[*dom.Obstacle](err)
		if !blocked && errors.Is(err, cdp.ErrGone) {
			obstacle, blocked = &dom.Obstacle{Reason: dom.Gone}, true
		}
		if !blocked || !s.Acted.IsZero() {
			return err
		}
		if s.live && obstacle.Reason == dom.Gone {
			return obstacleProblem(s.target, obstacle)
		}
		if err := unlessObstacle(s.clear(ctx, obstacle)); err != nil {
			return err
		}
		if _, asked := s.env.waiting.state(); asked.After(s.began) {
			s.began, s.deadline = asked, asked.Add(s.deadline.Sub(s.began))
		}
		if time.Now().After(s.deadline) && (!s.Tab.State().Navigating || time.Since(s.began) > s.env.patience()) {
			return s.giveUp(ctx, obstacle)
		}
		if err := pause.wait(ctx); err != nil {
			return err
		}
		if s.Tab, err = s.env.currentTab(); err != nil {
			return err
		}
	}
}

// unlessObstacle passes over what only means "not now".
func unlessObstacle(err error) error {
	if errors.As(err, new(*dom.Obstacle)) {
		return nil
	}
	return unlessGone(err)
}

// whileMoving waits out an animation in the middle of a gesture, where no other obstacle can be cleared.
func (s *seeker) whileMoving(ctx context.Context, attempt func() error) error {
	for pause := newPause(s.env.group); ; {
		err := attempt()
		obstacle, blocked := errors.AsType[*dom.Obstacle](err)
		if !blocked {
			return err
		}
		if obstacle.Reason != dom.Moving || time.Now().After(s.deadline) {
			return obstacleProblem(s.target, obstacle)
		}
		if err := pause.wait(ctx); err != nil {
			return err
		}
	}
}

// giveUp prefers what the page itself says went wrong, which is usually why the target never came.
func (s *seeker) giveUp(ctx context.Context, obstacle *dom.Obstacle) error {
	p := obstacleProblem(s.target, obstacle)
	if before := s.previous; before != nil && before.Document != nil && !s.live {
		if after, err := dom.After(ctx, before.Document); err == nil {
			if said := before.hear(after.Messages); said != nil {
				p.What += " " + problem.From(said).What
			}
		}
	}
	return p
}

func (t *turn) search(target *script.Target) dom.Search {
	p := t.previous
	afterClick := p != nil && p.step.Action == script.Click && !p.Dropped && p.step.Target.Kind != dom.KindTextbox
	return dom.Search{Target: target, AfterClick: afterClick, Linked: t.env.linked, Cookies: t.step.Part == script.PartCookies, OtherValues: t.env.values.AnyDiffer()}
}

// find returns an exact match at once, and any other only when nothing better can still turn up.
func (s *seeker) find(ctx context.Context) (*dom.Element, error) {
	match, err := dom.Find(ctx, s.Tab, s.search(s.target))
	if err != nil || match.Exact {
		s.nearID = 0
		if err != nil {
			return nil, err
		}
		return &match.Element, nil
	}
	if s.nearID != match.ID {
		s.nearID, s.nearSince = match.ID, time.Now()
	}
	if steady := time.Since(s.nearSince) > min(steadyAfter, s.env.options.StepTimeout/2); !steady && (!match.Settled || s.loading()) {
		return nil, &dom.Obstacle{Reason: dom.Moving}
	}
	if now := (&script.Target{Kind: match.Kind, Name: match.Name}); s.target.Kind != "" && now.Kind != s.target.Kind || s.target.Name != "" && !dom.SameWording(now.Name, s.target.Name) {
		s.note("Used %s, which was %s.", dom.Describe(now), dom.Describe(&script.Target{Kind: s.target.Kind, Name: s.target.Name}))
	}
	return &match.Element, nil
}

// loading reports whether the page is still fetching something that it set out for lately.
func (s *seeker) loading() bool {
	state := s.Tab.State()
	recent := s.env.group.Since(s.began.Add(-steadyAfter)).Requests
	return state.Navigating || state.Scripts > 0 ||
		slices.ContainsFunc(recent, func(r cdp.Request) bool { return r.Tab == s.Tab && !answered(r) && !repeats(r, recent) })
}

// awaitWiring holds a step back while the page looks ready but its script, which listened when the step
// was made, has not started.
func (s *seeker) awaitWiring(ctx context.Context, el *dom.Element) error {
	recorded := s.target.Hints.Wiring
	if recorded == script.WiredNowhere || s.env.unwired == el.Document || s.target != s.step.Target {
		return nil
	}
	wiring, _, err := el.Wiring(ctx)
	if err != nil || wiring >= recorded {
		return err
	}
	limit := wiringLimit
	if el.Does != "" && el.Kind == dom.KindLink {
		limit /= 10 // A link works without any script.
	}
	if time.Until(s.deadline) > 200*time.Millisecond && (time.Since(s.began) < limit || s.Tab.State().Scripts > 0) {
		return &dom.Obstacle{Reason: dom.Loading}
	}
	if limit == wiringLimit {
		s.env.unwired = el.Document
	}
	s.deadline = time.Now().Add(s.env.options.StepTimeout)
	s.progress(0)
	return nil
}
