package actions

import (
	"context"
	"errors"
	"strings"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/script"
)

func (t *turn) key(ctx context.Context, name string) error {
	chords, err := cdp.ParseChords(name)
	if err != nil {
		return err
	}
	return t.Tab.Keys(ctx, chords...)
}

type keysArgs struct {
	Keys string `json:"keys"`
}

var sendKeys = define(action[keysArgs]{
	Name: script.SendKeys,
	Help: "Press keys such as Enter, Escape or Control+a, where the focus is.",
	Check: func(a keysArgs) error {
		_, err := cdp.ParseChords(a.Keys)
		return err
	},
	Aims:   aimsMaybe,
	Hidden: []string{"index"},
	Label: func(s script.Step, a keysArgs) string {
		if s.Target == nil {
			return "Press " + a.Keys
		}
		return "Press " + a.Keys + " in " + dom.Name(s.Target)
	},
	Run: func(ctx context.Context, t *turn, a keysArgs) error {
		chords, _ := cdp.ParseChords(a.Keys) // Check has passed them.
		press := func(doc *cdp.Document, el *dom.Element) error {
			if doc == nil {
				return cdp.ErrGone
			}
			intent := dom.ToLook
			if strings.Contains(a.Keys, "Enter") {
				intent = dom.ToSubmit
			}
			if t.live {
				if err := t.mayStrike(ctx, chords[0], el); err != nil {
					return err
				}
			}
			if err := t.begin(ctx, doc, el, intent, false); err != nil {
				return err
			}
			defer t.acted()
			return t.strike(ctx, chords)
		}
		if _, numbered := indexOf(t.step); numbered || t.step.Target != nil {
			return t.use(ctx, func(el *dom.Element) error {
				if field, err := el.Focus(ctx); err != nil || !field.Focused {
					return errors.Join(err, &dom.Obstacle{Reason: dom.Covered})
				}
				return press(el.Document, el)
			})
		}
		el, target, err := dom.PortrayFocused(ctx, t.Tab)
		if err != nil {
			return err
		}
		if el == nil {
			return press(t.Tab.Top(), nil)
		}
		if t.live && !t.env.withheld(el.Document) {
			t.adopt(el, target)
		}
		return press(el.Document, el)
	},
})

// strike presses keys. Each of a model's after the first is judged where the ones before have left the focus.
func (t *turn) strike(ctx context.Context, chords []cdp.Chord) error {
	for i, chord := range chords {
		if t.live && i > 0 {
			el, _, err := dom.PortrayFocused(ctx, t.Tab)
			if err == nil {
				err = t.mayStrike(ctx, chord, el)
			}
			if err != nil {
				return err
			}
		}
		if err := t.Tab.Keys(ctx, chord); err != nil {
			return err
		}
	}
	return nil
}
