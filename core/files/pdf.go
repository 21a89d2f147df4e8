package files

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/klippa-app/go-pdfium"
	failure "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"golang.org/x/sync/errgroup"

	"errand/core/problem"
)

const (
	// MaxPages is how many pages the longest PDF that is read has.
	MaxPages = 2000
	// pdfLimit and pdfMemory stop a file that was made to exhaust its reader.
	pdfLimit  = 2 * time.Minute
	pdfMemory = 256 << 20
	// One more reader joins in for every pagesEach pages.
	pagesEach   = 20
	mostReaders = 4
)

// engine is PDFium, as WebAssembly that sees no files and no network. It is compiled when the first PDF is read.
var engine = sync.OnceValues(func() (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithCloseOnContextDone(true).WithMemoryLimitPages(pdfMemory >> 16)
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), runtime.NumCPU()),
		MaxTotal: mostReaders, RuntimeConfig: config, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
})

// ErrNoText is the cause of the problem with a PDF that has only pictures.
var ErrNoText = errors.New("no page has text")

type parsedPDF struct {
	sum   [sha256.Size]byte
	pages []string
}

// lastPDF spares a model that reads a long document in parts from having it parsed for each.
var lastPDF atomic.Pointer[parsedPDF]

func readPDF(ctx context.Context, name string, data []byte) ([]string, error) {
	sum := sha256.Sum256(data)
	if last := lastPDF.Load(); last != nil && last.sum == sum {
		return slices.Clone(last.pages), nil
	}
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
	case errors.Is(err, failure.ErrFormat):
		return nil, refuse("Get another copy.", "%s is damaged, or is not a PDF.", name).Because(err)
	case err != nil && !explained:
		return nil, refuse("Get another copy.", "%s is damaged, or unpacks to more than the limit of %s.", name, Size(pdfMemory)).Because(err)
	case err == nil && !slices.ContainsFunc(read.pages, func(page string) bool { return page != "" }):
		return nil, refuse("Run text recognition (OCR) on it, or save its pages as pictures.", "%s has no text: it is a scan, or blank.", name).Because(ErrNoText)
	case err != nil:
		return nil, err
	}
	lastPDF.Store(&parsedPDF{sum, slices.Clone(read.pages)})
	return read.pages, nil
}

// pagesOf shares a long document's pages among several readers.
func pagesOf(ctx context.Context, name string, data []byte) (pages []string, err error) {
	var next, size atomic.Int64
	readers, ctx := errgroup.WithContext(ctx)
	read := func(reader pdfium.Pdfium, doc references.FPDF_DOCUMENT) error {
		for i := int(next.Add(1) - 1); i < len(pages); i = int(next.Add(1) - 1) {
			text, err := pageText(reader, requests.Page{ByIndex: &requests.PageByIndex{Document: doc, Index: i}})
			if pages[i] = text; err != nil {
				return err
			}
			if size.Add(int64(len(text))) > MaxText {
				return refuse("Use a part of it.", "%s has more text than the limit of %s.", name, Size(MaxText))
			}
		}
		return nil
	}
	readers.Go(func() error {
		return withPDF(ctx, data, func(reader pdfium.Pdfium, doc references.FPDF_DOCUMENT) error {
			count, err := reader.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: doc})
			if err != nil {
				return err
			}
			if count.PageCount > MaxPages {
				return refuse("Use a part of it.", "%s has %d pages, more than the limit of %d.", name, count.PageCount, MaxPages)
			}
			pages = make([]string, max(count.PageCount, 0))
			for range min(len(pages)/pagesEach, runtime.NumCPU()-1, mostReaders-1) {
				readers.Go(func() error { return withPDF(ctx, data, read) })
			}
			return read(reader, doc)
		})
	})
	err = readers.Wait()
	return pages, err
}

// withPDF opens a document in a reader of its own, which ends with ctx.
func withPDF(ctx context.Context, data []byte, use func(pdfium.Pdfium, references.FPDF_DOCUMENT) error) error {
	pool, err := engine()
	if err != nil {
		return refuse("", "Errand's PDF reader could not start on this computer.").Because(err)
	}
	reader, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return err
	}
	spare := context.AfterFunc(ctx, func() { _ = reader.Kill() }) // The call that it interrupts has the error.
	defer func() {
		if spare() {
			_ = reader.Close() // Its memory goes either way.
		}
	}()
	opened, err := reader.OpenDocument(&requests.OpenDocument{File: &data})
	if err != nil {
		return err
	}
	return use(reader, opened.Document)
}
