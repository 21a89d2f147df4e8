package actions

import (
	"cmp"
	"context"
	"errors"
	"math"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/problem"
	"errand/core/script"
)

type dragArgs struct {
	spot
	ToX *float64 `json:"to_x,omitempty"`
	ToY *float64 `json:"to_y,omitempty"`
	// ToIndex and At are how a model names the destination.
	ToIndex int   `json:"to_index,omitempty"`
	At      pixel `json:"at,omitempty"`
}

var drag = define(action[dragArgs]{
	Name:   script.Drag,
	Help:   "Drag an element onto to_index, or to its point at=[x,y].",
	Hidden: []string{"x", "y", "to_x", "to_y"},
	Aims:   aimsAlways,
	Check:  func(a dragArgs) error { return a.At.check() },
	Label:  func(s script.Step, _ dragArgs) string { return "Drag " + dom.Name(s.Target) + " to " + dom.Name(s.To) },
	Run: func(ctx context.Context, t *turn, a dragArgs) error {
		// Both ends are found first: letting go anywhere else would be a wrong action too.
		to, err := t.destination(ctx, a.ToIndex)
		if err != nil {
			return err
		}
		at, judged := offset(a.ToX, a.ToY), !t.live
		return t.use(ctx, func(el *dom.Element) (err error) {
			if !judged {
				if at, err = t.planDrop(ctx, el, to, a.At); err != nil {
					return err
				}
				judged = true
			}
			from, err := t.aim(ctx, el, offset(a.X, a.Y))
			if err != nil {
				return err
			}
			if err := t.begin(ctx, el.Document, el, dom.ToSubmit, true); err != nil {
				return err
			}
			held, err := t.Tab.Press(ctx, from)
			if err == nil {
				err = t.carry(ctx, held, el, from, to, at)
			}
			if err != nil {
				held.Cancel(ctx, from)
				return err
			}
			defer t.acted()
			return held.Drop(ctx)
		})
	},
})

// destination returns what a drag ends on, once it can be reached.
func (t *turn) destination(ctx context.Context, index int) (to *dom.Element, err error) {
	reach := func(el *dom.Element) error {
		to = el
		_, err := el.Aim(ctx, nil, dom.ToDrop)
		return err
	}
	if t.step.To != nil {
		err = t.seek(ctx, t.step.To, reach)
		return to, err
	}
	if index == 0 {
		return nil, problem.New(CodeBadAction, `A drag needs "to_index", the number of the element to drop on.`, "")
	}
	el, target, err := t.numbered(ctx, index, dom.PortrayDestination)
	if err != nil {
		return nil, err
	}
	t.step.To, t.Step.To = target, target.MapText(script.Escape)
	return el, t.seeker(target, min(liveLimit, t.env.options.StepTimeout)).retry(ctx, func() error { return reach(el) })
}

// planDrop has both ends of a model's drag judged as clicks, and returns the point of to at which to let go.
func (t *turn) planDrop(ctx context.Context, el, to *dom.Element, wanted pixel) (at *cdp.Point, err error) {
	if at, err = wanted.within(ctx, to); err == nil && at == nil {
		at, err = pastTheMiddle(ctx, el, to)
	}
	if err != nil {
		return nil, err
	}
	delete(t.Step.Params, "to_index")
	delete(t.Step.Params, "at")
	t.keepSpot("to_", cmp.Or(to.Spot, at))
	if err := t.mayPress(ctx, el, false); err != nil {
		return nil, err
	}
	return at, t.mayPress(ctx, to, false)
}

// pastTheMiddle returns the point at which a list gives one item the place of another, or nil for unlike things.
func pastTheMiddle(ctx context.Context, el, to *dom.Element) (*cdp.Point, error) {
	from, err := el.Measure(ctx)
	if err != nil {
		return nil, err
	}
	onto, err := to.Measure(ctx)
	if err != nil || to.Kind == dom.KindZone || to.Kind == dom.KindCanvas || el.Hints.Tag != to.Hints.Tag || math.Abs(from.Width-onto.Width) > 2 {
		return nil, err
	}
	share := func(from, to float64) float64 {
		return 0.5 + 0.2*float64(cmp.Compare(math.Round(to), math.Round(from)))
	}
	return &cdp.Point{X: share(from.X, onto.X), Y: share(from.Y, onto.Y)}, nil
}

func (t *turn) carry(ctx context.Context, held *cdp.Drag, el *dom.Element, from cdp.Point, to *dom.Element, at *cdp.Point) error {
	if after, err := dom.After(ctx, el.Document); err != nil || after.Press != dom.PressHit {
		return errors.Join(err, &dom.Obstacle{Reason: dom.Moving})
	}
	t.acted()
	if err := held.MoveTo(ctx, cdp.Point{X: from.X + 6, Y: from.Y + 6}, 3); err != nil {
		return err
	}
	// Lists make room as a card passes over them. A zone is aimed at again once they have; a neighbouring
	// card is not, since it has moved aside on purpose.
	for pass, moves := range []int{10, 2} {
		var point cdp.Point
		err := t.seeker(t.step.To, t.env.options.StepTimeout).whileMoving(ctx, func() (err error) {
			if point, err = to.Aim(ctx, at, dom.ToDrop); at != nil && errors.As(err, new(*dom.Obstacle)) && to.Kind != dom.KindCanvas {
				point, err = to.Aim(ctx, nil, dom.ToDrop)
			}
			return err
		})
		if err != nil {
			return err
		}
		if err := held.MoveTo(ctx, point, moves); err != nil {
			return err
		}
		if err := dom.NextFrame(ctx, to.Document); err != nil {
			return err
		}
		if pass == 0 && to.Kind != dom.KindZone {
			return held.MoveTo(ctx, point, 1)
		}
	}
	return nil
}
