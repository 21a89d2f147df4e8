package actions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/problem"
	"errand/core/script"
)

// This file lets a model use the mouse in the ways that a plain click leaves out.

// pixel is a point as descriptions give it: x and y from an element's top left corner.
type pixel []float64

func (p pixel) check() error {
	if len(p) != 0 && len(p) != 2 {
		return errors.New(`its "at" must be two numbers, x and y`)
	}
	return nil
}

// within returns the point in shares of the element's size, or nil when there is no point.
func (p pixel) within(ctx context.Context, el *dom.Element) (*cdp.Point, error) {
	if len(p) == 0 {
		return nil, nil
	}
	if el.Spot != nil {
		return nil, problem.New(CodeBadAction, `A point is measured in the drawing, so give the drawing's number with "at".`, "")
	}
	box, err := el.Measure(ctx)
	if err != nil {
		return nil, err
	}
	if p[0] < 0 || p[1] < 0 || p[0] >= box.Width || p[1] >= box.Height {
		return nil, problem.New(CodeBadAction, fmt.Sprintf("The point %g,%g is outside the element, which is %.0fx%.0f.", p[0], p[1], box.Width, box.Height), "")
	}
	return &cdp.Point{X: p[0] / box.Width, Y: p[1] / box.Height}, nil
}

// keepSpot stores a point, if any, in the step's parameters x and y, whose names have this prefix.
func (t *turn) keepSpot(prefix string, at *cdp.Point) {
	if at != nil {
		t.Step.Params[prefix+"x"], t.Step.Params[prefix+"y"] = math.Round(at.X*1e4)/1e4, math.Round(at.Y*1e4)/1e4
	}
}

type specialClickArgs struct {
	Right  bool  `json:"right,omitempty"`
	Double bool  `json:"double,omitempty"`
	At     pixel `json:"at,omitempty"`
}

func (a specialClickArgs) click() (c clickArgs) {
	if a.Right {
		c.Button = "right"
	}
	if a.Double {
		c.Count = 2
	}
	return c
}

// specialClick keeps these choices out of click, where a small model would fill them in at random. It is stored as a click.
var specialClick = define(action[specialClickArgs]{
	Name:  "special_click",
	Help:  "Right-click, double-click, or click a drawing at=[x,y].",
	Aims:  aimsAlways,
	Check: func(a specialClickArgs) error { return a.At.check() },
	Label: func(s script.Step, a specialClickArgs) string { return a.click().label(s) },
	Run: func(ctx context.Context, t *turn, a specialClickArgs) error {
		return t.use(ctx, func(el *dom.Element) error {
			at, err := a.At.within(ctx, el)
			if err != nil {
				return err
			}
			how := a.click()
			t.Step.Action, t.Step.Params = script.Click, map[string]any{}
			if a.Right {
				t.Step.Params["button"] = how.Button
			}
			if a.Double {
				t.Step.Params["count"] = how.Count
			}
			t.keepSpot("", cmp.Or(at, el.Spot))
			t.step.Action, t.step.Params = t.Step.Action, t.Step.Params
			return t.press(ctx, el, at, cdp.Click{Button: how.Button, Count: how.Count}, dom.ToSubmit)
		})
	},
})
