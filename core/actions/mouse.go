package actions

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/script"
)

// spot is a point of an element, in shares of its width and height. Only where the place matters, as on a canvas.
type spot struct {
	X *float64 `json:"x,omitempty"`
	Y *float64 `json:"y,omitempty"`
}

func offset(x, y *float64) *cdp.Point {
	if x == nil || y == nil {
		return nil
	}
	return &cdp.Point{X: *x, Y: *y}
}

type clickArgs struct {
	spot
	Button    string   `json:"button,omitempty"`
	Count     int      `json:"count,omitempty"`
	Modifiers []string `json:"modifiers,omitempty"`
	Answer    *string  `json:"answer,omitempty"`
}

func (a clickArgs) check() error {
	if !slices.Contains([]string{"", "left", "right", "middle"}, a.Button) || a.Count < 0 || a.Count > 3 {
		return errors.New(`its "button" must be left, right or middle, and its "count" at most 3`)
	}
	_, err := cdp.ParseModifiers(a.Modifiers)
	return err
}

func (a clickArgs) label(s script.Step) string {
	verb := "Click "
	switch {
	case a.Count > 1:
		verb = "Double-click "
	case a.Button == "right":
		verb = "Right-click "
	case len(a.Modifiers) > 0:
		verb = strings.Join(a.Modifiers, "+") + "-click "
	case s.Target != nil && s.Target.Kind == dom.KindOption:
		verb = "Choose "
	}
	return verb + dom.Name(s.Target)
}

var click = define(action[clickArgs]{
	Name:   script.Click,
	Help:   "Click an element. answer is only for a box that the page said it will open to ask for text.",
	Hidden: []string{"x", "y", "button", "count", "modifiers"},
	Aims:   aimsAlways,
	Check:  clickArgs.check,
	Label:  func(s script.Step, a clickArgs) string { return a.label(s) },
	Run: func(ctx context.Context, t *turn, a clickArgs) error {
		t.mu.Lock()
		t.promptAnswer = a.Answer
		t.mu.Unlock()
		held, _ := cdp.ParseModifiers(a.Modifiers) // Check has passed them.
		return t.use(ctx, func(el *dom.Element) error {
			if t.live && el.Checked != nil {
				// What is worth replaying is the state that the model wanted, not the click.
				checked := !*el.Checked || el.Kind == dom.KindRadio
				t.Step.Action, t.Step.Params = script.SetChecked, map[string]any{"checked": checked}
				t.step.Action, t.step.Params = t.Step.Action, t.Step.Params
				return t.check(ctx, el, checked)
			}
			if t.alreadyToggled(el) {
				t.note("It was already %s.", el.State)
				return errNotNeeded
			}
			if el.Kind == dom.KindLink && el.Does != "" && (t.step.Target.Hints.Href == "" || dom.SameWording(el.Name, t.step.Target.Name) || el.Badge != "") {
				t.env.linked = el.Does
			}
			intent := dom.ToSubmit
			if el.Kind == dom.KindTextbox || el.Checked != nil {
				intent = dom.ToLook
			}
			return t.press(ctx, el, offset(a.X, a.Y), cdp.Click{Button: a.Button, Count: a.Count, Modifiers: held}, intent)
		})
	},
})

// alreadyToggled reports whether a click would undo what it did when it was recorded.
func (t *turn) alreadyToggled(el *dom.Element) bool {
	if t.want == nil || t.want.Navigates != "" || t.step.Params["button"] != nil || t.step.Params["count"] != nil {
		return false
	}
	change := t.step.Target.Hints.State + ">" + el.State
	return change == "closed>open" || change == "off>on" || change == "on>off"
}

// aim returns where to press an element. Between processes, Chrome routes the mouse by where frames were
// last drawn, so there the pointer first has to be seen arriving.
func (t *turn) aim(ctx context.Context, el *dom.Element, at *cdp.Point) (cdp.Point, error) {
	point, err := el.Aim(ctx, at, dom.ToPress)
	if err != nil || !slices.ContainsFunc(t.Tab.Documents(), (*cdp.Document).Remote) {
		return point, err
	}
	if err := t.Tab.Move(ctx, point); err != nil {
		return point, err
	}
	if hovered, err := el.Hovered(ctx); err != nil || !hovered {
		return point, cmp.Or(err, error(&dom.Obstacle{Reason: dom.Moving}))
	}
	return point, nil
}

// press clicks an element. It returns an obstacle, and may be tried again, only when the page saw no click.
func (t *turn) press(ctx context.Context, el *dom.Element, at *cdp.Point, how cdp.Click, intent dom.Intent) error {
	point, err := t.aim(ctx, el, at)
	if err == nil && t.live {
		// Aiming brought the element into view for the question, during which the page may move.
		if err = t.mayPress(ctx, el, false); err == nil {
			point, err = t.aim(ctx, el, at)
		}
	}
	if err != nil {
		return err
	}
	if err := t.begin(ctx, el.Document, el, intent, true); err != nil {
		return err
	}
	err = t.Tab.Click(ctx, point, how)
	t.acted()
	if err != nil || el.Document.Leaving() {
		return err
	}
	after, err := t.after(ctx, el.Document)
	switch {
	case errors.Is(err, cdp.ErrGone):
		return nil
	case err != nil:
		return err
	case after.Press == dom.PressInterrupted && !t.mayPressAgain(ctx, el):
		return unconfirmed("The page changed under " + dom.Describe(t.step.Target) + " while Errand was pressing it.")
	case after.Press == dom.PressMissed, after.Press == dom.PressInterrupted:
		t.unact()
		return &dom.Obstacle{Reason: dom.Moving}
	case after.Press != dom.PressHit:
		return unconfirmed("Errand clicked " + dom.Describe(t.step.Target) + ", but the page did not receive the click.")
	}
	t.seen, t.looked, t.Changes = &after, true, t.Changes || after.Changed
	return t.hear(after.Messages)
}

// mayPressAgain reports whether a press without its click can have done nothing.
func (t *turn) mayPressAgain(ctx context.Context, el *dom.Element) bool {
	t.interruptions++
	hears, err := el.HearsButton(ctx)
	return err == nil && !hears && t.interruptions <= 2
}

var hover = define(action[spot]{
	Name:   script.Hover,
	Help:   "Point at an element, to open its menu or tip.",
	Hidden: []string{"x", "y"},
	Aims:   aimsAlways,
	Label:  func(s script.Step, _ spot) string { return "Point at " + dom.Name(s.Target) },
	Run: func(ctx context.Context, t *turn, a spot) error {
		return t.use(ctx, func(el *dom.Element) error {
			if err := t.mayPress(ctx, el, false); err != nil {
				return err
			}
			point, err := el.Aim(ctx, offset(a.X, a.Y), dom.ToHover)
			if err != nil {
				return err
			}
			if err := t.begin(ctx, el.Document, el, dom.ToLook, false); err != nil {
				return err
			}
			defer t.acted()
			return t.Tab.Move(ctx, point)
		})
	},
})
