package cdp

import (
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto/input"
)

// Point is a place in a viewport, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Click says how a mouse button is pressed.
type Click struct {
	// Button is left, right or middle. Empty means left.
	Button string
	// Count is 2 for a double click. 0 means 1.
	Count     int
	Modifiers Modifiers
}

type dragData = *input.DragData

var buttonBits = map[input.MouseButton]int64{"left": 1, "right": 2, "middle": 4}

func (t *Tab) mouse(kind input.DispatchMouseEventType, at Point, event input.DispatchMouseEventParams) *reply {
	event.Type, event.X, event.Y = kind, at.X, at.Y
	return send(t.session, input.DispatchMouseEvent, event).reply
}

// delivered waits for input events. A page may close or leave because of one, before it acknowledges it.
func delivered(ctx context.Context, replies ...*reply) error {
	if err := gone(waitAll(ctx, replies)); !errors.Is(err, ErrGone) {
		return err
	}
	return nil
}

// Move moves the mouse.
func (t *Tab) Move(ctx context.Context, to Point) error {
	return delivered(ctx, t.mouse("mouseMoved", to, input.DispatchMouseEventParams{}))
}

// Click moves the mouse and clicks. The events go out together: awaiting a move costs a whole frame.
func (t *Tab) Click(ctx context.Context, at Point, click Click) error {
	event := input.DispatchMouseEventParams{Modifiers: int64(click.Modifiers)}
	replies := []*reply{t.mouse("mouseMoved", at, event)}
	if event.Button = input.MouseButton(click.Button); event.Button == "" {
		event.Button = "left"
	}
	for event.ClickCount = 1; event.ClickCount <= int64(max(click.Count, 1)); event.ClickCount++ {
		event.Buttons = buttonBits[event.Button]
		replies = append(replies, t.mouse("mousePressed", at, event))
		event.Buttons = 0
		replies = append(replies, t.mouse("mouseReleased", at, event))
	}
	return delivered(ctx, replies...)
}

// DropFiles drops files on a point, as from a file manager.
func (t *Tab) DropFiles(ctx context.Context, at Point, paths []string) error {
	const copying = 1
	d := &Drag{tab: t, at: at, data: &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: copying}}
	if err := delivered(ctx, d.event("dragEnter"), d.event("dragOver")); err != nil {
		return err
	}
	return d.Drop(ctx)
}

// Drag is a press of the left button that is still held. It serves pages that follow the pointer
// themselves and pages that use the browser's drag and drop.
type Drag struct {
	tab  *Tab
	at   Point
	data dragData // set once the browser's own drag has begun
}

// Press begins a drag. End it with Drop or Cancel.
func (t *Tab) Press(ctx context.Context, at Point) (*Drag, error) {
	select {
	case <-t.dragged:
	default:
	}
	return &Drag{tab: t, at: at}, delivered(ctx,
		send(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true}).reply,
		t.mouse("mouseMoved", at, input.DispatchMouseEventParams{}),
		t.mouse("mousePressed", at, input.DispatchMouseEventParams{Button: "left", Buttons: 1, ClickCount: 1}))
}

func (t *Tab) dragStarted(e *input.EventDragIntercepted) {
	select {
	case t.dragged <- e.Data:
	default:
	}
}

// MoveTo carries the drag to a point in several moves, since pages ignore a drag that jumps.
func (d *Drag) MoveTo(ctx context.Context, to Point, moves int) error {
	from := d.at
	for i := 1; i <= moves; i++ {
		share := float64(i) / float64(moves)
		d.at = Point{from.X + (to.X-from.X)*share, from.Y + (to.Y-from.Y)*share}
		var replies []*reply
		select {
		case d.data = <-d.tab.dragged:
			replies = append(replies, d.event("dragEnter"))
		default:
		}
		if d.data != nil {
			replies = append(replies, d.event("dragOver"))
		} else {
			replies = append(replies, d.tab.mouse("mouseMoved", d.at, input.DispatchMouseEventParams{Button: "left", Buttons: 1}))
		}
		if err := delivered(ctx, replies...); err != nil {
			return err
		}
	}
	return nil
}

func (d *Drag) event(kind input.DispatchDragEventType) *reply {
	return send(d.tab.session, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: d.at.X, Y: d.at.Y, Data: d.data}).reply
}

// Drop lets go.
func (d *Drag) Drop(ctx context.Context) error { return d.end(ctx, "drop") }

// Cancel takes the drag back to a point and lets go there, even when ctx has ended.
func (d *Drag) Cancel(ctx context.Context, back Point) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 500*time.Millisecond)
	defer cancel()
	_ = errors.Join(d.MoveTo(ctx, back, 2), d.end(ctx, "dragCancel")) // The step has already failed.
}

func (d *Drag) end(ctx context.Context, kind input.DispatchDragEventType) error {
	var last *reply
	if d.data != nil {
		last = d.event(kind)
	} else {
		last = d.tab.mouse("mouseReleased", d.at, input.DispatchMouseEventParams{Button: "left", ClickCount: 1})
	}
	return delivered(ctx, last, send(d.tab.session, input.SetInterceptDrags, input.SetInterceptDragsParams{}).reply)
}
