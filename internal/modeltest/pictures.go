package modeltest

import (
	"bytes"
	"image"
	"image/png"
)

// PNG returns a blank picture.
func PNG(width, height int) []byte {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
		panic(err)
	}
	return encoded.Bytes()
}
