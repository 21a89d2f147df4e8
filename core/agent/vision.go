package agent

import (
	"bytes"
	"context"
	"image"
	"image/jpeg"
	_ "image/png" // Sample pictures may be PNGs.
	"strings"
	"sync"

	"golang.org/x/image/draw"
)

// sonnetSize is the largest picture in which Claude Sonnet's coordinates are still exact.
var sonnetSize = image.Pt(1400, 850)

// photograph takes the step's picture, and returns a function that waits for it. One that is only for the
// history is taken while the model thinks.
func (a *Agent) photograph(ctx context.Context, l *look) func() []byte {
	if l.page.URL == "about:blank" {
		return func() []byte { return nil }
	}
	picture := sync.OnceValue(func() []byte {
		taken, _ := a.env.ModelPicture(ctx) // The description is enough to go on.
		return taken
	})
	if a.options.UseVision == VisionAlways && a.models.main.info.Vision {
		l.picture = picture()
	} else {
		go picture()
	}
	return picture
}

func sizeOf(picture []byte) (image.Point, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(picture))
	return image.Pt(config.Width, config.Height), err
}

// scaled returns a picture of the page at the size for the model, and notes how to turn its points back.
func (a *Agent) scaled(picture []byte) []byte {
	have, err := sizeOf(picture)
	want := image.Pt(a.options.ScreenshotSize[0], a.options.ScreenshotSize[1])
	if want == (image.Point{}) && strings.Contains(a.models.main.info.Name, "claude-sonnet") && (have.X > sonnetSize.X || have.Y > sonnetSize.Y) {
		want = sonnetSize
	}
	a.scale = [2]float64{1, 1}
	if err != nil || want == (image.Point{}) || want == have {
		return picture
	}
	decoded, _, err := image.Decode(bytes.NewReader(picture))
	if err != nil {
		return picture
	}
	resized := image.NewRGBA(image.Rectangle{Max: want})
	draw.ApproxBiLinear.Scale(resized, resized.Rect, decoded, decoded.Bounds(), draw.Src, nil)
	var out bytes.Buffer
	_ = jpeg.Encode(&out, resized, nil) // Writing to memory cannot fail.
	a.scale = [2]float64{float64(have.X) / float64(want.X), float64(have.Y) / float64(want.Y)}
	return out.Bytes()
}
