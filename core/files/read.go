package files

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/disintegration/imaging"
	"github.com/gogs/chardet"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxRead is the size of the largest PDF, DOCX or picture that is read, and MaxText that of the largest text.
	MaxRead = 100 << 20
	MaxText = 20 << 20
	// MaxPixels bounds a picture, which is shrunk to longestSide.
	MaxPixels   = 50_000_000
	longestSide = 1568
)

// Document is what a file holds.
type Document struct {
	// Pages is the text: one item, unless Paged says that it is a PDF's.
	Pages []string
	Paged bool
	// Picture is a JPEG.
	Picture []byte
}

// Masked returns the document with mask applied to its text. That must come before any cutting or searching.
func (d Document) Masked(mask func(string) string) Document {
	d.Pages = slices.Clone(d.Pages)
	for i, page := range d.Pages {
		d.Pages[i] = mask(page)
	}
	return d
}

// Text returns all of the text, with a line before each page of a PDF.
func (d Document) Text() string {
	if !d.Paged {
		return strings.Join(d.Pages, "")
	}
	return strings.Join(d.pieces(), "\n")
}

// Read reads a file of the workspace. A document that was written here gives its Markdown, which is what Replace sees.
func (w *Workspace) Read(ctx context.Context, name string) (doc Document, err error) {
	err = w.within(func(root *os.Root) error {
		data, err := load(root, name)
		if err != nil {
			return err
		}
		if source, err := root.ReadFile(sourceOf(data)); err == nil {
			doc.Pages = []string{string(source)}
			return nil
		}
		doc, err = Parse(ctx, name, data)
		return err
	})
	return doc, err
}

// Read reads a file that the caller has found to be permitted.
func Read(ctx context.Context, path string) (Document, error) {
	name := filepath.Base(path)
	file, err := os.Open(path)
	if err != nil {
		return Document{}, unopened(name, err)
	}
	data, err := readAll(file, name)
	if err != nil {
		return Document{}, err
	}
	return Parse(ctx, name, data)
}

func unopened(name string, err error) error {
	return refuse("Check that you may open it, and that no other program has it open.", "%s could not be opened.", name).Because(err)
}

func isText(name string) bool {
	return slices.Contains(textTypes, Type(name)) || slices.Contains([]string{"tsv", "htm", "log"}, Type(name))
}

// readAll closes the file.
func readAll(file *os.File, name string) ([]byte, error) {
	defer func() { _ = file.Close() }()
	limit := int64(MaxRead)
	if isText(name) {
		limit = MaxText
	}
	info, err := file.Stat()
	if err == nil && info.Size() > limit {
		return nil, refuse("Use a part of it.", "%s is larger than the limit of %s for its type.", name, Size(limit))
	}
	data, err := io.ReadAll(io.LimitReader(file, limit))
	if err != nil {
		return nil, unopened(name, err)
	}
	return data, nil
}

// Parse reads a file's bytes as the type that its name gives.
func Parse(ctx context.Context, name string, data []byte) (doc Document, err error) {
	var text string
	switch kind := Type(name); {
	case isText(name):
		text, err = decode(name, data)
	case !slices.Contains([]string{"pdf", "docx", "png", "jpg", "jpeg"}, kind):
		return doc, refuse("Save it as CSV, text, PDF or DOCX.", "%s is not a type of file that Errand reads.", name)
	case len(data) == 0:
		return doc, refuse("Get another copy.", "%s is empty.", name)
	case kind == "pdf":
		doc.Pages, err = readPDF(ctx, name, data)
		doc.Paged = true
		return doc, err
	case kind == "docx":
		text, err = readDOCX(name, data)
	default:
		doc.Picture, err = readPicture(name, data)
		return doc, err
	}
	return Document{Pages: []string{text}}, err
}

// lineEnds also drops the NULs that exports pad their values with.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "")

// controls counts the bytes that are rare in text, and common in UTF-16 and binary data.
func controls(data []byte) (count int) {
	for _, b := range data {
		if b < '\t' {
			count++
		}
	}
	return count
}

// decode takes UTF-8, and UTF-16 with a byte-order mark. Any other encoding could only be guessed.
func decode(name string, data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err == nil && utf8.Valid(text) && controls(text) <= len(text)/10 {
		return lineEnds.Replace(string(text)), nil
	}
	return "", refuse("Save it as UTF-8 (in Excel, as “CSV UTF-8”).", "%s is not UTF-8 text: it looks like %s.", name, nameEncoding(data))
}

func nameEncoding(data []byte) string {
	sample := data[:min(len(data), 1<<16)]
	switch zeros := bytes.Count(sample, []byte{0}); {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")), bytes.HasPrefix(data, oleMagic):
		return "an Office file or archive under another name"
	case zeros > len(sample)*6/10 && zeros < len(sample)*8/10:
		return "UTF-32"
	case controls(sample) > len(sample)/3:
		return "UTF-16 without a byte-order mark, or binary data"
	case bytes.Contains(data, []byte{0}):
		return "binary data"
	}
	guess, err := chardet.NewTextDetector().DetectBest(sample)
	if err != nil || strings.HasPrefix(guess.Charset, "UTF") {
		return "an older encoding, such as windows-1252"
	}
	return fmt.Sprintf("an older encoding, perhaps %s", strings.Replace(guess.Charset, "ISO-8859-1", "windows-1252", 1))
}

func readPicture(name string, data []byte) ([]byte, error) {
	damaged := refuse("Save it again as PNG or JPEG.", "%s is damaged, or is not a PNG or JPEG picture.", name)
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || format != "png" && format != "jpeg" {
		return nil, damaged.Because(err)
	}
	if int64(size.Width)*int64(size.Height) > MaxPixels {
		return nil, refuse("Save a smaller copy.", "%s has more than the limit of %d million pixels.", name, MaxPixels/1_000_000)
	}
	picture, err := imaging.Decode(bytes.NewReader(data), imaging.AutoOrientation(true))
	if err != nil {
		return nil, damaged.Because(err)
	}
	small := imaging.Fit(picture, longestSide, longestSide, imaging.Linear)
	// JPEG has no transparency, and would show it as black.
	onPaper := imaging.Overlay(imaging.New(small.Rect.Dx(), small.Rect.Dy(), color.White), small, image.Point{}, 1)
	var out bytes.Buffer
	err = jpeg.Encode(&out, onPaper, &jpeg.Options{Quality: 85})
	return out.Bytes(), err
}
