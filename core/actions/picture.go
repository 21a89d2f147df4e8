package actions

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"slices"
	"strings"

	"errand/core/cdp"
	"errand/core/dom"
)

const (
	// margin is how many pixels are added around a box, and the width of an outline.
	margin  = 4
	quality = 70
)

var (
	coverColour   = image.NewUniform(color.Gray{Y: 0x30})
	outlineColour = image.NewUniform(color.RGBA{R: 0xe5, G: 0x2b, B: 0x50, A: 0xff})
)

// Picture returns a JPEG of the current tab with its secrets painted over. It is nil when they would not keep still.
func (e *Env) Picture(ctx context.Context) ([]byte, error) { return e.picture(ctx, e.Tab(), nil, nil) }

// ModelPicture is Picture without the sites that the model may not see.
func (e *Env) ModelPicture(ctx context.Context) ([]byte, error) {
	return e.picture(ctx, e.Tab(), e.withheld, nil)
}

func (e *Env) picture(ctx context.Context, tab *cdp.Tab, withheld func(*cdp.Document) bool, outlined *dom.Element) ([]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, pictureLimit, errFrozen)
	defer cancel()
	private := func() ([]dom.Box, error) {
		e.arrive(tab)
		if e.Guard().Masking() > 0 {
			return dom.Private(ctx, tab, e.secretTexts, withheld)
		} else if withheld != nil {
			return dom.Private(ctx, tab, nil, withheld)
		}
		return nil, nil
	}
	// The page is read on both sides of the picture, since steps go on meanwhile.
	top := tab.Top()
	covered, err := private()
	if err != nil {
		return nil, explain(ctx, err)
	}
	picture, err := tab.Picture(ctx)
	if err != nil {
		return nil, explain(ctx, err)
	}
	if after, err := private(); err != nil || !slices.Equal(covered, after) || tab.Top() != top && (withheld != nil || e.Guard().Masking() > 0) {
		return nil, explain(ctx, err)
	}
	var outline []dom.Box
	if outlined != nil {
		outline, _ = outlined.Where(ctx) // The picture is of use without it.
	}
	if len(covered)+len(outline) == 0 {
		return picture, nil
	}
	return paint(picture, covered, outline)
}

// secretTexts returns the positions of the texts that hold a secret, or a part of one that runs on through others.
func (e *Env) secretTexts(texts []string) (positions []int) {
	spans := e.Guard().Spans(strings.Join(texts, ""))
	at := 0
	for i, text := range texts {
		for len(spans) > 0 && spans[0].To <= at {
			spans = spans[1:]
		}
		if at += len(text); len(spans) > 0 && spans[0].From < at {
			positions = append(positions, i)
		}
	}
	return positions
}

func paint(picture []byte, covered, outlined []dom.Box) ([]byte, error) {
	decoded, err := jpeg.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(decoded.Bounds())
	draw.Draw(canvas, canvas.Rect, decoded, image.Point{}, draw.Src)
	width, height := float64(canvas.Rect.Dx()), float64(canvas.Rect.Dy())
	around := func(b dom.Box) image.Rectangle {
		return image.Rect(int(b.Left*width), int(b.Top*height), int(b.Right*width)+1, int(b.Bottom*height)+1).Inset(-margin)
	}
	for _, b := range covered {
		draw.Draw(canvas, around(b), coverColour, image.Point{}, draw.Src)
	}
	for _, b := range outlined {
		in := around(b)
		out := in.Inset(-margin)
		for _, side := range []image.Rectangle{
			image.Rect(out.Min.X, out.Min.Y, out.Max.X, in.Min.Y), image.Rect(out.Min.X, in.Max.Y, out.Max.X, out.Max.Y),
			image.Rect(out.Min.X, out.Min.Y, in.Min.X, out.Max.Y), image.Rect(in.Max.X, out.Min.Y, out.Max.X, out.Max.Y),
		} {
			draw.Draw(canvas, side, outlineColour, image.Point{}, draw.Src)
		}
	}
	var painted bytes.Buffer
	err = jpeg.Encode(&painted, canvas, &jpeg.Options{Quality: quality})
	return painted.Bytes(), err
}
