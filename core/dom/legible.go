package dom

import (
	"context"

	"errand/core/cdp"
)

// Box is a part of a tab's viewport, in shares of its width and height.
type Box struct {
	Left   float64 `json:"left"`
	Top    float64 `json:"top"`
	Right  float64 `json:"right"`
	Bottom float64 `json:"bottom"`
}

// Where returns the boxes of an element, in whatever frame.
func (e *Element) Where(ctx context.Context) (boxes []Box, err error) {
	if err := e.Document.Call(ctx, &boxes, "whereElement", e.ID); err != nil {
		return nil, err
	}
	for doc := e.Document; doc.Parent != nil; doc = doc.Parent {
		frame, err := whereFrame(ctx, doc)
		if err != nil || len(frame) == 0 {
			return nil, err
		}
		f := frame[0]
		width, height := f.Right-f.Left, f.Bottom-f.Top
		for i, b := range boxes {
			boxes[i] = Box{f.Left + b.Left*width, f.Top + b.Top*height, f.Left + b.Right*width, f.Top + b.Bottom*height}
		}
	}
	return boxes, nil
}

func whereFrame(ctx context.Context, doc *cdp.Document) (boxes []Box, err error) {
	o, err := ownerOf(ctx, doc)
	if err == nil {
		err = doc.Parent.Call(ctx, &boxes, "whereElement", o.ID)
	}
	return boxes, err
}

// Private returns what a picture of the tab must not show: the texts that pick chooses by position, and the
// documents that are withheld. A frame is covered whole, since it may be scaled or turned. Either may be nil.
func Private(ctx context.Context, tab *cdp.Tab, pick func(texts []string) []int, withheld func(*cdp.Document) bool) (all []Box, err error) {
	docs := tab.Documents()
	if len(docs) == 0 {
		return nil, cdp.ErrGone
	}
	for _, doc := range docs {
		var boxes []Box
		if withheld != nil && withheld(doc) {
			boxes = []Box{{0, 0, 1, 1}}
		} else if pick != nil {
			if boxes, err = privateTexts(ctx, doc, pick); err != nil {
				return nil, err
			}
		}
		if len(boxes) > 0 && doc.Parent != nil {
			for doc.Parent.Parent != nil {
				doc = doc.Parent
			}
			if boxes, err = whereFrame(ctx, doc); err != nil {
				return nil, err
			}
		}
		all = append(all, boxes...)
	}
	return all, nil
}

func privateTexts(ctx context.Context, doc *cdp.Document, pick func([]string) []int) (boxes []Box, err error) {
	var read struct {
		Reading int      `json:"reading"`
		Texts   []string `json:"texts"`
	}
	if _, err := OpenRoots(ctx, doc); err != nil {
		return nil, err
	}
	if err := doc.Call(ctx, &read, "legible"); err != nil {
		return nil, err
	}
	positions := pick(read.Texts)
	if len(positions) == 0 {
		return nil, nil
	}
	if err = doc.Call(ctx, &boxes, "whereTexts", read.Reading, positions); err == nil && boxes == nil {
		err = cdp.ErrGone
	}
	return boxes, err
}
