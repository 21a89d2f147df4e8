package files

import (
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// This file reads which table cell a character is in, where a PDF says so. Cells can stand as close as words.
// Tags are optional, so a call that fails only means that there are none.

const deepestTag = 40

// readTags numbers the page's cells from 1, by the marks of their content.
func (p *pdfPage) readTags(page requests.Page) {
	opened, err := p.reader.FPDF_StructTree_GetForPage(&requests.FPDF_StructTree_GetForPage{Page: page})
	if err != nil {
		return
	}
	tree := opened.StructTree
	defer func() { _, _ = p.reader.FPDF_StructTree_Close(&requests.FPDF_StructTree_Close{StructTree: tree}) }()
	count, err := p.reader.FPDF_StructTree_CountChildren(&requests.FPDF_StructTree_CountChildren{StructTree: tree})
	for i := 0; err == nil && i < count.Count; i++ {
		if child, err := p.reader.FPDF_StructTree_GetChildAtIndex(&requests.FPDF_StructTree_GetChildAtIndex{StructTree: tree, Index: i}); err == nil {
			p.readTag(child.StructElement, 0, 0)
		}
	}
}

func (p *pdfPage) readTag(tag references.FPDF_STRUCTELEMENT, cell, depth int) {
	if kind, err := p.reader.FPDF_StructElement_GetType(&requests.FPDF_StructElement_GetType{StructElement: tag}); err == nil && (kind.Type == "TD" || kind.Type == "TH") {
		cell = len(p.cells) + 1
	}
	count, err := p.reader.FPDF_StructElement_CountChildren(&requests.FPDF_StructElement_CountChildren{StructElement: tag})
	for i := 0; err == nil && i < count.Count && depth < deepestTag; i++ {
		if child, err := p.reader.FPDF_StructElement_GetChildAtIndex(&requests.FPDF_StructElement_GetChildAtIndex{StructElement: tag, Index: i}); err == nil {
			p.readTag(child.StructElement, cell, depth+1)
		} else if cell == 0 {
			continue
		} else if mark, err := p.reader.FPDF_StructElement_GetChildMarkedContentID(&requests.FPDF_StructElement_GetChildMarkedContentID{StructElement: tag, Index: i}); err == nil {
			p.cells[mark.ChildMarkedContentID] = cell
		}
	}
}

// cellAt returns 0 for a character that is in no cell.
func (p *pdfPage) cellAt(at int) int {
	if len(p.cells) == 0 {
		return 0
	}
	object, err := p.reader.FPDFText_GetTextObject(&requests.FPDFText_GetTextObject{TextPage: p.text, Index: at})
	if err != nil {
		return 0
	}
	mark, err := p.reader.FPDFPageObj_GetMarkedContentID(&requests.FPDFPageObj_GetMarkedContentID{PageObject: object.TextObject})
	if err != nil {
		return 0
	}
	return p.cells[mark.MarkedContentID]
}
