package dom

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"errand/core/cdp"
	"errand/core/script"
)

// Purpose is what the mouse is aimed for.
type Purpose string

// The purposes of Aim. Only a press needs the element to be enabled.
const (
	ToPress Purpose = "press"
	ToHover Purpose = "hover"
	ToDrop  Purpose = "drop"
)

type aim struct {
	cdp.Point
	Obstacle Reason `json:"obstacle"`
	By       string `json:"by"`
}

// Aim scrolls the element into view and returns an uncovered point of it, in the tab's coordinates.
// offset, if any, names the point in shares of the element's width and height.
func (e *Element) Aim(ctx context.Context, offset *cdp.Point, purpose Purpose) (cdp.Point, error) {
	return e.aim(ctx, "aim", e.ID, offset, purpose)
}

// AimAround returns a point of the visible box that holds a hidden element.
func (e *Element) AimAround(ctx context.Context) (cdp.Point, error) {
	return e.aim(ctx, "aimAround", e.ID)
}

func (e *Element) aim(ctx context.Context, function string, args ...any) (cdp.Point, error) {
	for doc := e.Document; ; doc = doc.Parent {
		var a aim
		if err := doc.Call(ctx, &a, function, args...); err != nil {
			return a.Point, err
		}
		if a.Obstacle != "" {
			return a.Point, &Obstacle{Reason: a.Obstacle, Saw: a.By}
		}
		if doc.Parent == nil {
			return a.Point, nil
		}
		o, err := ownerOf(ctx, doc)
		if err != nil {
			return a.Point, err
		}
		function, args = "aimThrough", []any{o.ID, a.Point}
	}
}

// Hovered reports whether the mouse's last move reached the element.
func (e *Element) Hovered(ctx context.Context) (hovered bool, err error) {
	err = e.Document.Call(ctx, &hovered, "isHovered", e.ID)
	return hovered, err
}

var (
	pressEvents = []string{"click", "mousedown", "mouseup", "pointerdown", "pointerup", "dblclick", "contextmenu", "dragstart", "submit"}
	keyEvents   = []string{"keydown", "keypress", "keyup"}
	fillEvents  = append([]string{"input", "change", "beforeinput"}, keyEvents...)
)

func hears(listening, events []string) bool {
	return slices.ContainsFunc(listening, func(event string) bool { return slices.Contains(events, event) })
}

// listening returns the events that scripts listen for on the element, then on each thing around it.
func (e *Element) listening(ctx context.Context) ([][]string, error) {
	var chain []cdp.Found
	chained := make(chan error, 1)
	go func() {
		var err error
		chain, err = e.Document.Nodes(ctx, "chain", e.ID)
		chained <- err
	}()
	listeners, err := e.Document.Listeners(ctx)
	if err = errors.Join(err, <-chained); err != nil {
		return nil, err
	}
	events := make([][]string, len(chain))
	for i, link := range chain {
		events[i] = listeners[link.Node]
	}
	return events, nil
}

// HearsButton reports whether the element itself reacts to a mouse button going down or up.
func (e *Element) HearsButton(ctx context.Context) (bool, error) {
	chain, err := e.listening(ctx)
	return len(chain) > 0 && hears(chain[0], []string{"mousedown", "mouseup", "pointerdown", "pointerup"}), err
}

// Wiring says where scripts listen for the use of this element, and whether any of them hears single keys.
func (e *Element) Wiring(ctx context.Context) (wiring script.Wiring, keys bool, err error) {
	chain, err := e.listening(ctx)
	if err != nil {
		return 0, false, err
	}
	events := pressEvents
	if e.Kind == KindTextbox || e.Kind == KindSelect || e.Kind == KindSlider || e.Kind == KindFile {
		events = fillEvents
	} else if e.Checked != nil {
		events = slices.Concat(pressEvents, fillEvents)
	}
	for i, heard := range chain {
		keys = keys || hears(heard, fillEvents) && (i == 0 || hears(heard, keyEvents))
		switch {
		case !hears(heard, events):
		case i == 0:
			wiring = script.WiredItself
		default:
			wiring = max(wiring, script.WiredAbove)
		}
	}
	return wiring, keys, nil
}

// Node returns the element as the protocol knows it.
func (e *Element) Node(ctx context.Context) (cdp.Node, error) {
	chain, err := e.Document.Nodes(ctx, "chain", e.ID)
	if err == nil && len(chain) == 0 {
		err = cdp.ErrGone
	}
	if err != nil {
		return cdp.Node{}, err
	}
	return chain[0].Node, nil
}

// Field is the state of a form field.
type Field struct {
	Gone     bool     `json:"gone"`
	Value    string   `json:"value"`
	Checked  *bool    `json:"checked"`
	Focused  bool     `json:"focused"`
	ReadOnly bool     `json:"readOnly"`
	Multiple bool     `json:"multiple"`
	Options  []Option `json:"options"`
}

// Option is one choice of a native list.
type Option struct {
	Label    string `json:"label"`
	Value    string `json:"value"`
	Selected bool   `json:"selected"`
	Disabled bool   `json:"disabled"`
}

func (e *Element) field(ctx context.Context, function string, args ...any) (field Field, err error) {
	err = e.Document.Call(ctx, &field, function, append([]any{e.ID}, args...)...)
	return field, err
}

// Read returns the field's state.
func (e *Element) Read(ctx context.Context) (Field, error) { return e.field(ctx, "readField") }

// Focus gives the element the keyboard.
func (e *Element) Focus(ctx context.Context) (Field, error) { return e.field(ctx, "focus") }

// Enter focuses a field with all of its text selected, or else with the caret at its end.
func (e *Element) Enter(ctx context.Context, replace bool) (Field, error) {
	return e.field(ctx, "enterField", replace)
}

// SetValue fills a field that has no keys to type its value with.
func (e *Element) SetValue(ctx context.Context, value string) (Field, error) {
	return e.field(ctx, "setValue", value)
}

// Poise focuses a native list and quietly selects the option above a position, for ArrowDown to finish.
func (e *Element) Poise(ctx context.Context, position int) (Field, error) {
	return e.field(ctx, "poise", position)
}

// Choose selects exactly these options of a native list.
func (e *Element) Choose(ctx context.Context, positions []int) (Field, error) {
	return e.field(ctx, "choose", append([]int{}, positions...))
}

// OptionsNamed returns the positions of the options that read as text, taking the strictest reading that finds any.
func (f Field) OptionsNamed(text string) (positions []int) {
	for _, same := range []func(Option) bool{
		func(o Option) bool { return o.Label == text },
		func(o Option) bool { return fold(o.Label) == fold(text) },
		func(o Option) bool { return strings.Contains(text+o.Label, "(") && SameWording(o.Label, text) },
	} {
		for i, option := range f.Options {
			if same(option) {
				positions = append(positions, i)
			}
		}
		if positions != nil {
			break
		}
	}
	return positions
}

// Portray returns the element with this number in a document, and how to find it again.
func Portray(ctx context.Context, doc *cdp.Document, id int) (*Element, *script.Target, error) {
	return portray(ctx, doc, "portrait", id)
}

// PortrayFocused is Portray for the control that has the keyboard. It returns nils when none has.
func PortrayFocused(ctx context.Context, tab *cdp.Tab) (*Element, *script.Target, error) {
	for _, doc := range slices.Backward(tab.Documents()) {
		if e, target, err := portray(ctx, doc, "focusedPortrait"); !errors.Is(err, cdp.ErrGone) {
			return e, target, err
		}
	}
	return nil, nil, nil
}

// PortrayDestination is Portray for an element that something is to be dropped on.
func PortrayDestination(ctx context.Context, doc *cdp.Document, id int) (*Element, *script.Target, error) {
	return portray(ctx, doc, "portrait", id, true)
}

// Bounds is where an element is in its frame's viewport.
type Bounds struct {
	cdp.Point
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Measure returns where the element is.
func (e *Element) Measure(ctx context.Context) (Bounds, error) {
	var box *Bounds
	if err := e.Document.Call(ctx, &box, "box", e.ID); err != nil || box == nil {
		return Bounds{}, cmp.Or(err, cdp.ErrGone)
	}
	return *box, nil
}

func portray(ctx context.Context, doc *cdp.Document, function string, args ...any) (*Element, *script.Target, error) {
	var p *struct {
		Portrait
		Shape *struct {
			ID int `json:"id"`
			cdp.Point
		} `json:"shape"`
	}
	if err := doc.Call(ctx, &p, function, args...); err != nil {
		return nil, nil, err
	}
	if p == nil {
		return nil, nil, cdp.ErrGone
	}
	frames, err := FramesOf(ctx, doc)
	if err != nil {
		return nil, nil, err
	}
	e, target := &Element{Document: doc, Page: p.Page, Facts: p.Element}, p.Target(frames)
	target.Hints.Wiring, target.Hints.Keys, err = e.Wiring(ctx)
	if p.Shape != nil {
		e.ID, e.Spot = p.Shape.ID, &p.Shape.Point
	}
	return e, target, err
}
