package dom

import (
	"context"

	"errand/core/cdp"
	"errand/core/script"
)

// Scroll moves the box around an element, or with id 0 the page, by so many screens. It reports whether anything moved.
func Scroll(ctx context.Context, doc *cdp.Document, id int, screens float64) (moved bool, err error) {
	if err := doc.Call(ctx, &moved, "scroll", id, screens); err != nil {
		return false, err
	}
	return moved, NextFrame(ctx, doc)
}

// Leafing is the outcome of one move through a page's lists.
type Leafing struct {
	Moved bool `json:"moved"`
	// Height grows when more has loaded.
	Height float64 `json:"height"`
}

// Leaf scrolls the lists that could hold a target on by a screen or, with rewind, back to their start.
func Leaf(ctx context.Context, tab *cdp.Tab, target *script.Target, rewind bool) (all Leafing, err error) {
	docs, err := documentsFor(ctx, tab, target)
	if err != nil {
		return all, err
	}
	for _, doc := range docs {
		var one Leafing
		if err := doc.Call(ctx, &one, "leaf", target.Hints.Tag, rewind); err != nil {
			return all, err
		}
		all = Leafing{all.Moved || one.Moved, all.Height + one.Height}
		if err := NextFrame(ctx, doc); err != nil {
			return all, err
		}
	}
	return all, nil
}

// NextFrame returns when the page has had a frame to react.
func NextFrame(ctx context.Context, doc *cdp.Document) error { return doc.Call(ctx, nil, "nextFrame") }

// ReadToEnd scrolls every box of the tab to its end.
func ReadToEnd(ctx context.Context, tab *cdp.Tab) error {
	for _, doc := range tab.Documents() {
		if err := callAny(ctx, doc, nil, "readToEnd"); err != nil {
			return err
		}
	}
	return nil
}
