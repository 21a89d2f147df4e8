package files

import (
	"bytes"
	"context"
	_ "embed"
	"html"
	"path"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	render "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Printer makes a PDF of an HTML page, without running or fetching anything that it names.
type Printer func(ctx context.Context, page string) ([]byte, error)

//go:embed print.css
var printStyle string

// markdown lacks the parsers for HTML, so that a tag in a page's text stays text.
func markdown() goldmark.Markdown {
	p := parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100), util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300), util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500), util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700), util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewParagraphParser(), 1000)),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100), util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300), util.Prioritized(breakParser{}, 400), util.Prioritized(parser.NewEmphasisParser(), 500)),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithASTTransformers(util.Prioritized(linkTamer{}, 100)),
	)
	return goldmark.New(goldmark.WithParser(p), goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(render.WithHardWraps()))
}

var (
	breakTag = regexp.MustCompile(`(?i)^<br ?/?>`)
	webLink  = regexp.MustCompile(`(?i)^(https?://|mailto:)`)
)

// breakParser reads <br>, the only way to break a line in a table's cell.
type breakParser struct{}

func (breakParser) Trigger() []byte { return []byte{'<'} }

func (breakParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	tag := breakTag.Find(line)
	if tag == nil {
		return nil
	}
	block.Advance(len(tag))
	lineBreak := ast.NewText()
	lineBreak.SetHardLineBreak(true)
	return lineBreak
}

// linkTamer turns pictures into links, since a document loads nothing, and links to anything but the web into text.
type linkTamer struct{}

func (linkTamer) Transform(doc *ast.Document, reader text.Reader, _ parser.Context) {
	var links []ast.Node
	_ = ast.Walk(doc, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // The walker has no error to return.
		if entering && (n.Kind() == ast.KindImage || n.Kind() == ast.KindLink || n.Kind() == ast.KindAutoLink) {
			links = append(links, n)
		}
		return ast.WalkContinue, nil
	})
	for _, n := range links {
		link := ast.NewLink()
		switch n := n.(type) {
		case *ast.Image:
			link.Destination = n.Destination
		case *ast.Link:
			link.Destination = n.Destination
		case *ast.AutoLink:
			if link.Destination = n.URL(reader.Source()); n.AutoLinkType == ast.AutoLinkEmail {
				link.Destination = append([]byte("mailto:"), link.Destination...)
			}
			link.AppendChild(link, ast.NewString(n.Label(reader.Source())))
		}
		for n.HasChildren() {
			link.AppendChild(link, n.FirstChild())
		}
		if !link.HasChildren() {
			link.AppendChild(link, ast.NewString(link.Destination))
		}
		parent := n.Parent()
		parent.ReplaceChild(parent, n, link)
		if !webLink.Match(link.Destination) {
			for link.HasChildren() {
				parent.InsertBefore(parent, link, link.FirstChild())
			}
			parent.RemoveChild(parent, link)
		}
	}
}

func toPDF(ctx context.Context, printer Printer, name, source string) ([]byte, error) {
	page := bytes.NewBufferString(`<!doctype html><meta charset="utf-8"><title>` + html.EscapeString(strings.TrimSuffix(name, path.Ext(name))) +
		"</title><style>" + printStyle + "</style>")
	if err := markdown().Convert([]byte(source), page); err != nil {
		return nil, err
	}
	return printer(ctx, page.String())
}
