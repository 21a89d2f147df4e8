package files

import (
	"archive/zip"
	"bytes"
	"embed"
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// wordParts are the parts of a DOCX. In each, <!--content--> is where what differs goes.
//
//go:embed word
var wordParts embed.FS

const (
	// textWidth is that of A4 within its margins, and indentStep that of a list's level, in twentieths of a point.
	textWidth  = 9638
	indentStep = 420
	deepest    = 8
)

var rightToLeft = regexp.MustCompile(`^\PL*[\p{Arabic}\p{Hebrew}]`)

// wordWriter turns Markdown's tree into WordprocessingML.
type wordWriter struct {
	source                      []byte
	body, links, shapes, counts strings.Builder
	linked, lists               int
}

// setting is where a block stands.
type setting struct {
	style string
	// depth counts the lists around it, and list numbers the one whose marker it bears, if any.
	depth, list int
}

// look is how a run of text is drawn.
type look struct{ code, link, bold, italic, struck bool }

func toDOCX(source string) ([]byte, error) {
	w := &wordWriter{source: []byte(source)}
	w.blocks(markdown().Parser().Parse(text.NewReader(w.source)), setting{})
	if w.body.Len() == 0 {
		w.body.WriteString("<w:p/>")
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, part := range []struct{ name, template, content string }{
		{"[Content_Types].xml", "types", ""}, {"_rels/.rels", "package", ""}, {"word/styles.xml", "styles", ""}, {"word/settings.xml", "settings", ""},
		{"word/document.xml", "document", w.body.String()}, {"word/_rels/document.xml.rels", "links", w.links.String()},
		{"word/numbering.xml", "numbering", w.shapes.String() + w.counts.String()},
	} {
		template, err := wordParts.ReadFile("word/" + part.template + ".xml")
		if err != nil {
			return nil, err
		}
		file, err := archive.Create(part.name)
		if err != nil {
			return nil, err
		}
		if _, err := file.Write(bytes.Replace(template, []byte("<!--content-->"), []byte(part.content), 1)); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // A Builder does not fail.
	return out.String()
}

func (w *wordWriter) blocks(parent ast.Node, at setting) {
	for n := parent.FirstChild(); n != nil; n, at.list = n.NextSibling(), 0 {
		switch n := n.(type) {
		case *ast.Heading:
			w.paragraph(n, setting{style: fmt.Sprint("Heading", n.Level)}, "", look{})
		case *ast.Blockquote:
			w.blocks(n, setting{"Quote", at.depth, at.list})
		case *ast.List:
			list := w.newList(n, at.depth)
			for item := n.FirstChild(); item != nil; item = item.NextSibling() {
				w.blocks(item, setting{"ListParagraph", at.depth + 1, list})
			}
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			w.body.WriteString(`<w:p><w:pPr><w:pStyle w:val="Code"/></w:pPr>`)
			w.run(strings.TrimSuffix(string(n.Lines().Value(w.source)), "\n"), look{})
			w.body.WriteString("</w:p>")
		case *ast.ThematicBreak:
			w.body.WriteString(`<w:p><w:pPr><w:pBdr><w:bottom w:val="single" w:sz="6" w:space="1" w:color="999999"/></w:pBdr></w:pPr></w:p>`)
		case *gfm.Table:
			w.table(n)
		case *ast.Paragraph, *ast.TextBlock:
			w.paragraph(n, at, "", look{})
		}
	}
}

// newList gives each list a numbering of its own, so that it counts from its own start.
func (w *wordWriter) newList(list *ast.List, depth int) int {
	w.lists++
	fmt.Fprintf(&w.shapes, `<w:abstractNum w:abstractNumId="%d">`, w.lists)
	for level := range min(depth, deepest) + 1 {
		format, marker := "bullet", "•"
		if list.IsOrdered() {
			format, marker = "decimal", fmt.Sprintf("%%%d.", level+1)
		}
		fmt.Fprintf(&w.shapes, `<w:lvl w:ilvl="%d"><w:start w:val="%d"/><w:numFmt w:val="%s"/><w:lvlText w:val="%s"/><w:pPr><w:ind w:left="%d" w:hanging="%d"/></w:pPr></w:lvl>`,
			level, list.Start, format, marker, (level+1)*indentStep, indentStep)
	}
	w.shapes.WriteString("</w:abstractNum>")
	fmt.Fprintf(&w.counts, `<w:num w:numId="%d"><w:abstractNumId w:val="%[1]d"/></w:num>`, w.lists)
	return w.lists
}

func (w *wordWriter) paragraph(n ast.Node, at setting, align string, base look) {
	w.body.WriteString("<w:p><w:pPr>")
	if at.style != "" {
		fmt.Fprintf(&w.body, `<w:pStyle w:val="%s"/>`, at.style)
	}
	if at.list != 0 {
		fmt.Fprintf(&w.body, `<w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr>`, min(at.depth-1, deepest), at.list)
	}
	if rightToLeft.Match(n.Lines().Value(w.source)) {
		w.body.WriteString("<w:bidi/>")
	}
	if at.list == 0 && at.depth > 0 {
		fmt.Fprintf(&w.body, `<w:ind w:left="%d"/>`, at.depth*indentStep)
	}
	if align != "" {
		fmt.Fprintf(&w.body, `<w:jc w:val="%s"/>`, align)
	}
	w.body.WriteString("</w:pPr>")
	w.inlines(n, base)
	w.body.WriteString("</w:p>")
}

func (w *wordWriter) table(table *gfm.Table) {
	w.body.WriteString(`<w:tbl><w:tblPr><w:tblStyle w:val="TableGrid"/><w:tblW w:w="5000" w:type="pct"/></w:tblPr><w:tblGrid>`)
	w.body.WriteString(strings.Repeat(fmt.Sprintf(`<w:gridCol w:w="%d"/>`, textWidth/len(table.Alignments)), len(table.Alignments)) + "</w:tblGrid>")
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		header := row.Kind() == gfm.KindTableHeader
		w.body.WriteString("<w:tr>")
		if header {
			w.body.WriteString("<w:trPr><w:tblHeader/></w:trPr>")
		}
		for cell, column := row.FirstChild(), 0; cell != nil; cell, column = cell.NextSibling(), column+1 {
			w.body.WriteString("<w:tc>")
			if header {
				w.body.WriteString(`<w:tcPr><w:shd w:val="clear" w:color="auto" w:fill="EEEEEE"/></w:tcPr>`)
			}
			w.paragraph(cell, setting{style: "TableText"}, strings.TrimPrefix(table.Alignments[column].String(), "none"), look{bold: header})
			w.body.WriteString("</w:tc>")
		}
		w.body.WriteString("</w:tr>")
	}
	w.body.WriteString("</w:tbl><w:p/>") // Word joins tables that touch.
}

// resolved undoes Markdown's escapes and character references.
func resolved(written []byte) string {
	return string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(written))))
}

func (w *wordWriter) inlines(parent ast.Node, outer look) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		inner := outer
		switch n := n.(type) {
		case *ast.Text:
			words := string(n.Value(w.source))
			if !outer.code {
				words = resolved(n.Value(w.source))
			}
			if n.SoftLineBreak() || n.HardLineBreak() {
				words += "\n"
			}
			w.run(words, outer)
		case *ast.String:
			w.run(string(n.Value), outer)
		case *gfm.TaskCheckBox:
			w.run(map[bool]string{false: "☐ ", true: "☑ "}[n.IsChecked], outer)
		case *ast.CodeSpan:
			inner.code = true
		case *ast.Emphasis:
			inner.bold, inner.italic = outer.bold || n.Level == 2, outer.italic || n.Level == 1
		case *gfm.Strikethrough:
			inner.struck = true
		case *ast.Link:
			if inner.link = true; !outer.link {
				w.link(n, inner)
				continue
			}
		}
		w.inlines(n, inner)
	}
}

func (w *wordWriter) link(n *ast.Link, inner look) {
	w.linked++
	fmt.Fprintf(&w.links, `<Relationship Id="link%d" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/hyperlink" Target="%s" TargetMode="External"/>`,
		w.linked, escaped(string(util.URLEscape(n.Destination, true))))
	fmt.Fprintf(&w.body, `<w:hyperlink r:id="link%d">`, w.linked)
	w.inlines(n, inner)
	w.body.WriteString("</w:hyperlink>")
}

const openText = `<w:t xml:space="preserve">`

var breaks = strings.NewReplacer("&#xA;", "</w:t><w:br/>"+openText, "&#x9;", "</w:t><w:tab/>"+openText, "&#xD;", "")

func (w *wordWriter) run(words string, l look) {
	w.body.WriteString("<w:r><w:rPr>")
	// Word insists on this order.
	for _, property := range []struct {
		on  bool
		xml string
	}{
		{l.link, `<w:rStyle w:val="Hyperlink"/>`}, {l.code, `<w:rFonts w:ascii="Courier New" w:hAnsi="Courier New"/>`},
		{l.bold, "<w:b/><w:bCs/>"}, {l.italic, "<w:i/><w:iCs/>"}, {l.struck, "<w:strike/>"}, {rightToLeft.MatchString(words), "<w:rtl/>"},
	} {
		if property.on {
			w.body.WriteString(property.xml)
		}
	}
	w.body.WriteString("</w:rPr>" + openText + breaks.Replace(escaped(words)) + "</w:t></w:r>")
}
