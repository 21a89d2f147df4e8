package cdp

import (
	"context"
	"path/filepath"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/page"
)

// Paper is how a page is printed. Sizes are in inches.
type Paper struct {
	Width, Height, Scale            float64
	Landscape, Background, Captions bool
	// Header and Footer are HTML that replaces Chrome's own captions.
	Header, Footer string
}

// PDF prints what the tab shows.
func (t *Tab) PDF(ctx context.Context, paper Paper) ([]byte, error) {
	return t.session.print(ctx, page.PrintToPDFParams{
		PaperWidth: paper.Width, PaperHeight: paper.Height, Scale: paper.Scale, Landscape: &paper.Landscape, PrintBackground: &paper.Background,
		DisplayHeaderFooter: &paper.Captions, HeaderTemplate: paper.Header, FooterTemplate: paper.Footer,
	})
}

// PrintHTML prints markup, which sets its own paper, in a passing background tab that runs no script and loads nothing.
func (g *Group) PrintHTML(ctx context.Context, markup string) (pdf []byte, err error) {
	const policy = `<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`
	// Chrome does not print a page that has no tab.
	err = g.browser.withPage(ctx, false, func(p unseenPage) error {
		tree, err := send(p.session, page.GetFrameTree, proto.Empty{}).get(ctx)
		if err != nil {
			return err
		}
		err = waitAll(ctx, []*reply{
			send(p.session, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}).reply,
			send(p.session, page.SetDocumentContent, page.SetDocumentContentParams{FrameID: tree.FrameTree.Frame.ID, HTML: policy + markup}).reply,
		})
		if err != nil {
			return err
		}
		pdf, err = p.print(ctx, page.PrintToPDFParams{PrintBackground: new(true), PreferCSSPageSize: new(true), GenerateTaggedPDF: new(true), GenerateDocumentOutline: new(true)})
		return err
	})
	return pdf, err
}

// print takes the file in pieces, since one message cannot hold a long document.
func (s session) print(ctx context.Context, params page.PrintToPDFParams) (pdf []byte, err error) {
	params.TransferMode = "ReturnAsStream"
	printed, err := send(s, page.PrintToPDF, params).get(ctx)
	if err != nil {
		return nil, err
	}
	defer send(s, io.Close, io.CloseParams{Handle: printed.Stream})
	for {
		piece, err := send(s, io.Read, io.ReadParams{Handle: printed.Stream}).get(ctx)
		if err != nil {
			return nil, err
		}
		if pdf = append(pdf, piece.Data...); piece.EOF {
			return pdf, nil
		}
	}
}

// AddDownload counts a file that Errand made of a page among the group's downloads.
func (g *Group) AddDownload(path string) {
	g.locked(func() {
		g.log.downloads = append(g.log.downloads, &Download{At: time.Now(), Name: filepath.Base(path), Path: path, Ended: true, group: g})
	})
}
