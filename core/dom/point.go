package dom

import (
	"context"
	"slices"

	"errand/core/cdp"
)

// Viewport is the part of a document that is on show.
type Viewport struct {
	Height float64 `json:"height"`
	// Density is how many pixels of a picture make one of the page.
	Density float64 `json:"density"`
}

// ViewportOf measures a document's viewport.
func ViewportOf(ctx context.Context, doc *cdp.Document) (v Viewport, err error) {
	err = doc.Call(ctx, &v, "viewport")
	return v, err
}

// NumberAt numbers the element at a point of the viewport as a description would, or returns 0 when nothing is there.
// within is the point in shares of the element, where the place matters.
func NumberAt(ctx context.Context, tab *cdp.Tab, at cdp.Point) (number int, within *cdp.Point, err error) {
	docs := tab.Documents()
	if len(docs) == 0 {
		return 0, nil, cdp.ErrGone
	}
	for doc := docs[0]; ; {
		var hit struct {
			ID    int        `json:"id"`
			Frame bool       `json:"frame"`
			At    *cdp.Point `json:"at"`
		}
		if _, err := OpenRoots(ctx, doc); err != nil {
			return 0, nil, err
		}
		if err := doc.Call(ctx, &hit, "pointedAt", at.X, at.Y); err != nil || hit.ID == 0 {
			return 0, nil, err
		}
		if !hit.Frame {
			return note[numbering](docs[0]).of(Ref{Document: doc, ID: hit.ID}), hit.At, nil
		}
		inner := slices.IndexFunc(docs, func(child *cdp.Document) bool {
			if child.Parent != doc {
				return false
			}
			o, err := ownerOf(ctx, child)
			return err == nil && o.ID == hit.ID
		})
		if inner < 0 {
			return 0, nil, ctx.Err()
		}
		doc, at = docs[inner], *hit.At
	}
}
