package llm

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/jpeg"
	_ "image/png" // Pictures may be PNGs.
	"net/http"
	"slices"

	"golang.org/x/image/draw"

	"errand/core/problem"
)

// pictureLimits are what a provider takes in one request. Sizes are before base64, which adds a third.
type pictureLimits struct {
	count, side, each, total int
	// Anthropic allows only crowdedSide once there are more than crowd pictures.
	crowd, crowdedSide int
}

var picturesAllowed = map[string]pictureLimits{
	Ollama:    {count: 100, side: 8000, each: 15e6, total: 30e6},
	OpenAI:    {count: 500, side: 8000, each: 14e6, total: 33e6},
	Anthropic: {count: 100, side: 8000, each: 3.7e6, total: 20e6, crowd: 20, crowdedSide: 2000},
	Gemini:    {count: 3000, side: 8000, each: 12e6, total: 12e6},
}

// maxPixels bounds the memory that shrinking one picture takes.
const maxPixels = 100e6

// message is what follows the system text. The first stable parts are the same from one request to the next.
type message struct {
	parts  []Part
	stable int
}

// compose lays a request out with no empty text, and with its pictures shrunk to what the provider takes.
func (e endpoint) compose(request Request, sees bool) (m message, err error) {
	add := func(parts ...Part) {
		for _, part := range parts {
			if len(bytes.TrimSpace([]byte(part.Text))) > 0 {
				m.parts = append(m.parts, Part{Text: part.Text})
			}
			if sees && len(part.Picture) > 0 {
				m.parts = append(m.parts, Part{Picture: part.Picture})
			}
		}
	}
	add(request.Samples...)
	m.stable = len(m.parts)
	add(Part{Text: request.User})
	for _, picture := range request.Pictures {
		add(Part{Picture: picture})
	}

	limits, count, total := picturesAllowed[e.provider], m.pictures(), 0
	if count > limits.count {
		return m, problem.New(CodeTooLong, fmt.Sprintf("%s takes at most %d pictures at once, and there are %d.", e.title, limits.count, count), "Give it fewer.")
	}
	if limits.crowd > 0 && count > limits.crowd {
		limits.side = limits.crowdedSide
	}
	for _, part := range m.parts {
		total += min(len(part.Picture), limits.each)
	}
	if total > limits.total {
		limits.each = limits.total / count
	}
	for i, part := range m.parts {
		if part.Picture != nil {
			if m.parts[i].Picture, err = shrink(part.Picture, limits.side, limits.each); err != nil {
				return m, err
			}
		}
	}
	return m, nil
}

func (m message) pictures() (count int) {
	for _, part := range m.parts {
		if part.Picture != nil {
			count++
		}
	}
	return count
}

// with returns the message's parts and then a closing text, if there is one.
func (m message) with(text string) []Part {
	if text == "" {
		return m.parts
	}
	return append(slices.Clone(m.parts), Part{Text: text})
}

// shrink returns a picture that is within the limits as it is, and any other as a smaller JPEG.
func shrink(picture []byte, maxSide, maxBytes int) ([]byte, error) {
	unreadable := problem.New(problem.BadInput, "A picture for the model is damaged, too large, or not a JPEG or PNG.", "Save it again as one of those.")
	size, format, err := image.DecodeConfig(bytes.NewReader(picture))
	if err != nil || (format != "jpeg" && format != "png") || size.Width*size.Height > maxPixels {
		return nil, unreadable
	}
	longest := max(size.Width, size.Height)
	if longest <= maxSide && len(picture) <= maxBytes {
		return picture, nil
	}
	original, _, err := image.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, unreadable.Because(err)
	}
	for side := min(longest, maxSide); side > 0; side = side * 2 / 3 {
		smaller := image.NewRGBA(image.Rect(0, 0, max(size.Width*side/longest, 1), max(size.Height*side/longest, 1)))
		draw.Draw(smaller, smaller.Bounds(), image.White, image.Point{}, draw.Src) // A JPEG would make what is clear black.
		draw.ApproxBiLinear.Scale(smaller, smaller.Bounds(), original, original.Bounds(), draw.Over, nil)
		var encoded bytes.Buffer
		if err := jpeg.Encode(&encoded, smaller, &jpeg.Options{Quality: 85}); err != nil {
			return nil, unreadable.Because(err)
		}
		if encoded.Len() <= maxBytes {
			return encoded.Bytes(), nil
		}
	}
	return nil, unreadable
}

func (p Part) mediaType() string { return http.DetectContentType(p.Picture) }

func (p Part) base64() string { return base64.StdEncoding.EncodeToString(p.Picture) }
