package dom

import (
	"context"
	"strings"

	"errand/core/cdp"
	"errand/core/script"
)

// owner is the iframe element that shows a document.
type owner struct {
	ID      int    `json:"id"`
	Title   string `json:"title"`
	Name    string `json:"name"`
	Label   string `json:"label"`
	Twinned bool   `json:"twinned"`
	Visible bool   `json:"visible"`
}

func ownerOf(ctx context.Context, doc *cdp.Document) (o owner, err error) {
	node, err := doc.Owner(ctx)
	if err != nil {
		return o, err
	}
	if err = doc.Parent.CallWith(ctx, &o, "frameFacts", node); err == nil && o.ID == 0 {
		err = cdp.ErrGone
	}
	return o, err
}

// callAny calls one of all a tab's documents. A frame that has gone or is stuck is passed over.
func callAny(ctx context.Context, doc *cdp.Document, out any, function string) error {
	if doc.Parent == nil {
		return unlessGone(doc.Call(ctx, out, function))
	}
	limited, cancel := context.WithTimeout(ctx, frameLimit)
	defer cancel()
	_ = doc.Call(limited, out, function)
	return ctx.Err()
}

// AsksPassword reports whether any document of the tab shows a password field.
func AsksPassword(ctx context.Context, tab *cdp.Tab) (bool, error) {
	for _, doc := range tab.Documents() {
		var page PageFacts
		if err := callAny(ctx, doc, &page, "pageFacts"); err != nil || page.Passwords > 0 {
			return err == nil, err
		}
	}
	return false, nil
}

// FramesOf returns the frames that lead to a document, outermost first, as a target keeps them.
func FramesOf(ctx context.Context, doc *cdp.Document) ([]script.Frame, error) {
	frames, _, err := framesOf(ctx, doc, false)
	return frames, err
}

// framesOf also says whether all of the frames are on show. With labelled, every frame has its label.
func framesOf(ctx context.Context, doc *cdp.Document, labelled bool) (frames []script.Frame, visible bool, err error) {
	if doc.Parent == nil {
		return nil, true, nil
	}
	if frames, visible, err = framesOf(ctx, doc.Parent, labelled); err != nil {
		return nil, false, err
	}
	o, err := ownerOf(ctx, doc)
	frame := script.Frame{URL: Place(doc.URL()), Title: o.Title, Name: o.Name}
	if labelled || o.Twinned {
		frame.Label = o.Label
	}
	return append(frames, frame), visible && o.Visible, err
}

// frameLikeness says how well a frame fits a recorded one. 0 means that it is another frame.
func frameLikeness(recorded, now script.Frame) int {
	addressed := strings.HasPrefix(recorded.URL, "http")
	samePlace := SamePlace(recorded.URL, now.URL)
	sameTitle := recorded.Title != "" && SameWording(recorded.Title, now.Title)
	sameName := recorded.Name != "" && recorded.Name == now.Name
	likeTitle := sameTitle || reworded(recorded.Title, now.Title, nil)
	titlesClash := recorded.Title != "" && now.Title != "" && !likeTitle
	switch {
	case recorded == script.Frame{}:
		return 1
	case recorded.Label != "" && !SameWording(recorded.Label, now.Label) && !reworded(recorded.Label, now.Label, nil):
		return 0
	case titlesClash && (addressed || !sameName):
		return 0
	case addressed && !samePlace && !(likeTitle && SameSite(recorded.URL, now.URL)):
		return 0
	case !addressed && recorded.URL != "" && !sameTitle && !sameName && strings.HasPrefix(now.URL, "http"):
		return 0
	}
	likeness := 1
	for _, agrees := range []bool{samePlace, sameTitle, sameName && recorded.Label == ""} {
		if agrees {
			likeness++
		}
	}
	return likeness
}

// documentsFor returns the documents that may hold a target, all fitting its frames equally well.
func documentsFor(ctx context.Context, tab *cdp.Tab, target *script.Target) ([]*cdp.Document, error) {
	docs := tab.Documents()
	if len(docs) == 0 || len(target.Frames) == 0 {
		return docs[:min(1, len(docs))], nil
	}
	var best []*cdp.Document
	most := 1
	for _, doc := range docs[1:] {
		frames, visible, err := framesOf(ctx, doc, true)
		if unlessGone(err) != nil {
			return nil, err
		}
		if err != nil || !visible {
			continue
		}
		likeness := 0
		for back := 1; back <= min(len(frames), len(target.Frames)); back++ {
			one := frameLikeness(target.Frames[len(target.Frames)-back], frames[len(frames)-back])
			if one == 0 {
				likeness = 0
				break
			}
			likeness += one
		}
		if likeness > most {
			best, most = nil, likeness
		}
		if likeness == most {
			best = append(best, doc)
		}
	}
	return best, nil
}
