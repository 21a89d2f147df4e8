package actions

import (
	"context"
	"errors"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/script"
)

type dragArgs struct {
	spot
	ToX *float64 `json:"to_x,omitempty"`
	ToY *float64 `json:"to_y,omitempty"`
}

var drag = define(action[dragArgs]{
	Name:  script.Drag,
	Aims:  aimsAlways,
	Label: func(s script.Step, _ dragArgs) string { return "Drag " + dom.Name(s.Target) + " to " + dom.Name(s.To) },
	Run: func(ctx context.Context, t *turn, a dragArgs) error {
		// Both ends are found first: letting go anywhere else would be a wrong action too.
		var to *dom.Element
		if err := t.seek(ctx, t.step.To, func(el *dom.Element) error {
			to = el
			_, err := el.Aim(ctx, nil, dom.ToDrop)
			return err
		}); err != nil {
			return err
		}
		return t.use(ctx, func(el *dom.Element) error {
			from, err := t.aim(ctx, el, offset(a.X, a.Y))
			if err != nil {
				return err
			}
			if err := t.begin(ctx, el.Document, el, dom.ToSubmit, true); err != nil {
				return err
			}
			held, err := t.Tab.Press(ctx, from)
			if err == nil {
				err = t.carry(ctx, held, el, from, to, offset(a.ToX, a.ToY))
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
