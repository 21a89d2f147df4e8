package actions

import (
	"context"
	"time"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/script"
)

// This file does what a person would about something that is in the way.

// clear does what a person would about an obstacle: answer a cookie notice, open a menu, scroll on.
func (s *seeker) clear(ctx context.Context, o *dom.Obstacle) error {
	absent := o.Settled && o.Reason != dom.Ambiguous
	switch {
	case s.step.Part == script.PartCookies && (absent && !s.loading() || time.Now().After(s.deadline)):
		s.note("The cookie notice was not there.")
		return errNotNeeded
	case s.step.Part == script.PartNotice && (absent && o.Reason == dom.Missing && !s.loading() || time.Now().After(s.deadline)):
		s.note("The notice was not there.")
		s.env.notice = s.target
		return errNotNeeded
	case s.step.Action == script.Hover && (o.Settled && !s.loading() && time.Since(s.began) > steadyAfter || time.Now().After(s.deadline)):
		s.note("There was nothing to point at.")
		return errNotNeeded
	case s.live || s.step.Part == script.PartCookies:
		return nil
	}
	if (o.Reason == dom.Covered || absent) && s.dismissed < 3 && time.Since(s.askedAt) > 300*time.Millisecond {
		s.askedAt = time.Now()
		if err := s.dismissNotice(ctx, o.Reason == dom.Covered); err != nil {
			return err
		}
	}
	if o.Reason == dom.Disabled && s.target.Hints.ReadToEnd {
		return dom.ReadToEnd(ctx, s.Tab)
	}
	if o.Element != nil && time.Since(s.hoveredAt) > 700*time.Millisecond {
		s.hoveredAt = time.Now()
		at, err := o.Element.AimAround(ctx)
		if err != nil {
			return err
		}
		return s.Tab.Move(ctx, at)
	}
	if o.Reason == dom.Missing && (o.Settled || !s.leafedAt.IsZero()) && (s.target.Hints.Listed || s.target.Hints.Tag == "") {
		return s.leaf(ctx)
	}
	return nil
}

func (s *seeker) dismissNotice(ctx context.Context, covered bool) error {
	button, err := dom.NoticeAnswer(ctx, s.Tab, covered)
	if button == nil && err == nil && s.env.notice != nil {
		var late *dom.Match
		if late, err = dom.Find(ctx, s.Tab, dom.Search{Target: s.env.notice}); err == nil {
			button = &late.Element
		}
	}
	if err != nil || button == nil {
		return unlessObstacle(err)
	}
	at, err := s.aim(ctx, button, nil)
	if err != nil {
		return err
	}
	if _, err := dom.Begin(ctx, button.Document, button.ID, dom.ToLook, true); err != nil {
		return err
	}
	if err := s.Tab.Click(ctx, at, cdp.Click{}); err != nil {
		return err
	}
	s.dismissed++
	s.note("Answered a notice with %s.", dom.Quote(button.Name))
	s.deadline = time.Now().Add(s.env.options.StepTimeout)
	s.progress(0)
	_, err = dom.After(ctx, button.Document)
	return err
}

// leaf scrolls through the page's lists: on to the end, and then once more from the start. The step's
// time does not run out while new rows keep coming.
func (s *seeker) leaf(ctx context.Context) error {
	atEnd := !s.leafedAt.IsZero() && time.Since(s.leafedAt) > 400*time.Millisecond && !s.loading()
	rewind := atEnd && !s.rewound
	leafing, err := dom.Leaf(ctx, s.Tab, s.target, rewind)
	if err != nil {
		return err
	}
	s.rewound = s.rewound || rewind
	if leafing.Moved || leafing.Height != s.height {
		s.height, s.leafedAt = leafing.Height, time.Now()
		if timeout := s.env.options.StepTimeout; time.Since(s.began) < longestLeafing*timeout {
			s.deadline = time.Now().Add(timeout)
			s.progress(0)
		}
	}
	return nil
}
