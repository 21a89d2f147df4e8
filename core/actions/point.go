package actions

import (
	"context"
	"fmt"
	"maps"
	"math"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/problem"
	"errand/core/script"
)

// The parameters by which a model clicks a point of its picture.
const (
	pointX = "coordinate_x"
	pointY = "coordinate_y"
)

func pointOf(params map[string]any) (at cdp.Point, given bool) {
	x, hasX := params[pointX].(float64)
	y, hasY := params[pointY].(float64)
	return cdp.Point{X: x, Y: y}, hasX && hasY
}

// pointAt turns a click on a point into one on the element there, which can be judged, and found again in a replay.
// An index, if the model gave one too, is the surer of the two.
func (t *turn) pointAt(ctx context.Context, at cdp.Point) (bound, error) {
	t.Step = t.Step.MapText(func(template string) string { return template })
	aimed := map[string]any{}
	if _, numbered := indexOf(t.step); !numbered {
		number, within, err := t.numberAt(ctx, at)
		if err != nil {
			return bound{}, err
		}
		if aimed["index"] = number; within != nil {
			aimed["x"], aimed["y"] = math.Round(within.X*1e4)/1e4, math.Round(within.Y*1e4)/1e4
		}
	}
	for _, step := range []script.Step{t.step, t.Step} {
		delete(step.Params, pointX)
		delete(step.Params, pointY)
		maps.Copy(step.Params, aimed)
	}
	_, b, err := bind(t.step)
	return b, err
}

func (t *turn) numberAt(ctx context.Context, at cdp.Point) (number int, within *cdp.Point, err error) {
	equipment, top := t.env.equipment, t.Tab.Top()
	if !t.live || !equipment.Coordinates {
		return 0, nil, problem.New(CodeBadAction, "Clicking a point is switched off for this task.", "Give the element's index.")
	}
	if top == nil {
		return 0, nil, cdp.ErrGone
	}
	view, err := dom.ViewportOf(ctx, top)
	if err != nil {
		return 0, nil, err
	}
	x, y := 1.0, 1.0
	if equipment.PictureScale != nil {
		x, y = equipment.PictureScale()
	}
	number, within, err = dom.NumberAt(ctx, t.Tab, cdp.Point{X: at.X * x / view.Density, Y: at.Y * y / view.Density})
	if err == nil && number == 0 {
		err = problem.New(CodeNotFound, fmt.Sprintf("There is nothing at %g, %g.", at.X, at.Y), "Give a point within the picture.")
	}
	return number, within, err
}
