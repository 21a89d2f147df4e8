package actions

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"errand/core/dom"
	"errand/core/problem"
)

// mostNudges bounds the key presses that move a slider.
const mostNudges = 1000

// slide moves a slider that a page drew itself, by its arrow keys, until it reaches or passes the value.
func (f *filling) slide(ctx context.Context) (dom.Field, error) {
	want, err := strconv.ParseFloat(strings.TrimSpace(f.text), 64)
	if err != nil {
		return dom.Field{}, problem.New(CodeBadAction, dom.Name(f.step.Target)+" takes a number, not "+dom.Quote(f.text)+".", "")
	}
	if err := f.begin(ctx, f.el.Document, f.el, dom.ToFill, false); err != nil {
		return dom.Field{}, err
	}
	field, err := f.el.Focus(ctx)
	if err != nil || !field.Focused {
		return field, errors.Join(err, &dom.Obstacle{Reason: dom.Disabled})
	}
	defer f.acted()
	number := func() float64 { n, _ := strconv.ParseFloat(field.Value, 64); return n }
	rising, key := number() < want, "ArrowLeft"
	if rising {
		key = "ArrowRight"
	}
	for nudges := 0; number() != want && number() < want == rising && nudges < mostNudges; nudges++ {
		before := field.Value
		if err := f.key(ctx, key); err != nil {
			return field, err
		}
		if field, err = f.el.Read(ctx); err == nil && field.Value == before {
			err = dom.NextFrame(ctx, f.el.Document)
			field, _ = f.el.Read(ctx)
		}
		if err != nil || field.Value == before {
			break
		}
	}
	return field, err
}
