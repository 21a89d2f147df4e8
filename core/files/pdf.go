package files

import (
	"context"
	"errors"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	failure "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"golang.org/x/text/unicode/norm"

	"errand/core/problem"
)

const (
	// MaxPages is how many pages the longest PDF that is read has.
	MaxPages = 2000
	// pdfLimit and pdfMemory (in pages of 64 KB) stop a file that was made to exhaust its reader.
	pdfLimit  = 2 * time.Minute
	pdfMemory = 8192
	// cellGap is how wide a gap is, in heights of the text, before it parts two cells and not two words.
	cellGap = 0.9
)

// engine is PDFium, as WebAssembly that sees no files and no network. It is compiled when the first PDF is read.
var engine = sync.OnceValues(func() (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithCloseOnContextDone(true).WithMemoryLimitPages(pdfMemory)
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), runtime.NumCPU()),
		MaxTotal: 4, RuntimeConfig: config, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
})

// ErrNoText is the cause of the problem with a PDF that has only pictures.
var ErrNoText = errors.New("no page has text")

func readPDF(ctx context.Context, name string, data []byte) ([]string, error) {
	limited, cancel := context.WithTimeout(ctx, pdfLimit)
	defer cancel()
	type outcome struct {
		pages []string
		err   error
	}
	done := make(chan outcome, 1)
	go func() { // Compiling cannot be interrupted, and Stop must not wait for it.
		pages, err := pagesOf(limited, name, data)
		done <- outcome{pages, err}
	}()
	var read outcome
	select {
	case read = <-done:
	case <-limited.Done():
	}
	_, explained := errors.AsType[*problem.Problem](read.err)
	switch err := read.err; {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		return nil, refuse("Use a part of it.", "%s could not be read within the limit of %.0f minutes.", name, pdfLimit.Minutes())
	case errors.Is(err, failure.ErrPassword), errors.Is(err, failure.ErrSecurity):
		return nil, refuse("Save a copy without the password.", "%s is encrypted: it needs a password.", name)
	case err != nil && !explained:
		return nil, refuse("Get another copy.", "%s is damaged, or is not a PDF.", name).Because(err)
	case err == nil && !slices.ContainsFunc(read.pages, func(page string) bool { return page != "" }):
		return nil, refuse("Run text recognition (OCR) on it, or save its pages as pictures.", "%s has no text: it is a scan, or blank.", name).Because(ErrNoText)
	}
	return read.pages, read.err
}

func pagesOf(ctx context.Context, name string, data []byte) (pages []string, err error) {
	pool, err := engine()
	if err != nil {
		return nil, refuse("", "Errand's PDF reader could not start on this computer.").Because(err)
	}
	reader, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, err
	}
	spare := context.AfterFunc(ctx, func() { _ = reader.Kill() }) // The call that it interrupts has the error.
	defer func() {
		if spare() {
			_ = reader.Close() // Its memory goes either way.
		}
	}()
	opened, err := reader.OpenDocument(&requests.OpenDocument{File: &data})
	if err != nil {
		return nil, err
	}
	count, err := reader.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return nil, err
	}
	if count.PageCount > MaxPages {
		return nil, refuse("Use a part of it.", "%s has %d pages, more than the limit of %d.", name, count.PageCount, MaxPages)
	}
	size := 0
	for i := range count.PageCount {
		text, err := pageText(reader, requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}})
		if err != nil {
			return nil, err
		}
		if size += len(text); size > MaxText {
			return nil, refuse("Use a part of it.", "%s has more text than the limit of %s.", name, Size(MaxText))
		}
		pages = append(pages, text)
	}
	return pages, nil
}

// pageText returns a page's text in the order that it was written, which keeps columns apart, with | between cells.
func pageText(reader pdfium.Pdfium, page requests.Page) (string, error) {
	loaded, err := reader.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return "", err
	}
	text := loaded.TextPage
	defer func() { _, _ = reader.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: text}) }() // It goes with the reader anyway.
	count, err := reader.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: text})
	if err != nil || count.Count <= 0 {
		return "", err
	}
	all, err := reader.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: text, Count: count.Count})
	if err != nil {
		return "", err
	}
	units := utf16.Encode([]rune(all.Text))
	var out []uint16
	for i, unit := range units {
		// Positions are only known while the text has one unit for each of PDFium's characters.
		if unit == ' ' && len(units) == count.Count && i > 0 && i+1 < len(units) && partsCells(reader, text, i) {
			out = append(out, ' ', '|')
		}
		out = append(out, unit)
	}
	return plainLetters(string(utf16.Decode(out))), nil
}

// partsCells reports whether the space at a position stands for a wide gap.
func partsCells(reader pdfium.Pdfium, text references.FPDF_TEXTPAGE, at int) bool {
	if made, err := reader.FPDFText_IsGenerated(&requests.FPDFText_IsGenerated{TextPage: text, Index: at}); err != nil || !made.IsGenerated {
		return false
	}
	before, err := reader.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: text, Index: at - 1})
	if err != nil {
		return false
	}
	after, err := reader.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: text, Index: at + 1})
	if err != nil {
		return false
	}
	a, b := before.Rect, after.Rect
	return float64(max(b.Left-a.Right, a.Left-b.Right)) > cellGap*math.Abs(float64(a.Top-a.Bottom))
}

// plainLetters undoes what fonts make of letters: ligatures, shaped Arabic, and radicals that stand in for ideographs.
// Other compatibility forms, such as ² and ½, mean something and stay.
func plainLetters(text string) string {
	var out strings.Builder
	for _, r := range lineEnds.Replace(text) {
		switch {
		case r >= 0xfb00 && r <= 0xfdff, r >= 0xfe70 && r <= 0xfefc, r >= 0x2e80 && r <= 0x2fdf:
			out.WriteString(norm.NFKC.String(string(r)))
		case r == 0x02, r == 0xfffe: // PDFium's marks for a hyphen at the end of a line.
			out.WriteByte('-')
		case r == '\n', r == '\t', !unicode.IsControl(r):
			out.WriteRune(r)
		}
	}
	return strings.TrimSpace(norm.NFC.String(out.String()))
}
