package files

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"golang.org/x/text/unicode/norm"
)

// cellGap is how wide a gap is, in heights of the text, before it parts two cells and not two words.
const cellGap = 0.7

// pdfPage is a page's characters in the order that they were written, which keeps columns apart.
type pdfPage struct {
	reader pdfium.Pdfium
	text   references.FPDF_TEXTPAGE
	chars  []rune
	cells  map[int]int
	// err is the last failure of a call.
	err error
}

func pageText(reader pdfium.Pdfium, page requests.Page) (string, error) {
	loaded, err := reader.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return "", err
	}
	p := &pdfPage{reader: reader, text: loaded.TextPage, cells: map[int]int{}}
	defer func() { _, _ = reader.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: p.text}) }() // It goes with the reader anyway.
	if err := p.load(); err != nil {
		return "", err
	}
	p.readTags(page)
	text := layOut(p.stretches())
	return text, p.err
}

func (p *pdfPage) load() error {
	count, err := p.reader.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: p.text})
	if err != nil || count.Count <= 0 {
		return err
	}
	all, err := p.reader.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: p.text, Count: count.Count})
	if err != nil {
		return err
	}
	// That one call drops some characters and pairs others, and then positions no longer agree.
	if p.chars = []rune(all.Text); len(p.chars) == count.Count {
		return nil
	}
	p.chars = make([]rune, count.Count)
	for i := range p.chars {
		one, err := p.reader.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: p.text, Index: i})
		if err != nil {
			return err
		}
		p.chars[i] = rune(one.Unicode)
	}
	return nil
}

func (p *pdfPage) box(at int) box {
	got, err := p.reader.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: p.text, Index: at})
	if err != nil {
		p.err = err
		return box{}
	}
	return box{got.Rect.Left, got.Rect.Right, -got.Rect.Top, -got.Rect.Bottom}
}

// word is a range of characters, and how far it stands from the word before, in heights of the text.
type word struct {
	from, to int
	box
	gap float32
}

func (p *pdfPage) wordsOf(from, to int) (words []word) {
	var before box
	for at := from; at < to; at++ {
		if p.chars[at] == ' ' {
			continue
		}
		w := word{from: at, to: at}
		for w.to < to && p.chars[w.to] != ' ' {
			w.to++
		}
		if w.box = p.box(at).join(p.box(w.to - 1)); len(words) > 0 {
			w.gap = -w.overlap(before) / max(w.height(), before.height(), 1)
		}
		words, before, at = append(words, w), w.box, w.to
	}
	return words
}

// isJustified reports whether a line is prose that was stretched to fill its column.
func (p *pdfPage) isJustified(words []word) bool {
	isPlain := func(w word) bool { return unicode.IsLower(p.chars[w.from]) }
	isUneven := func(w word) bool { return max(w.gap-words[1].gap, words[1].gap-w.gap) > 0.05 }
	return len(words) > 2 && !slices.ContainsFunc(words[1:], isUneven) && slices.ContainsFunc(words[1:], isPlain)
}

func isListMarker(letters []rune) bool {
	return len(letters) == 1 && (strings.ContainsRune("•◦▪‣", letters[0]) || unicode.Is(unicode.Co, letters[0]))
}

// stretches cuts the page at the ends of lines and of cells.
func (p *pdfPage) stretches() (all []stretch) {
	for from, to := 0, 0; from < len(p.chars); from = to + 1 {
		for to = from; to < len(p.chars) && p.chars[to] != '\r' && p.chars[to] != '\n'; {
			to++
		}
		all = append(all, p.cellsOf(p.wordsOf(from, to))...)
	}
	return all
}

func (p *pdfPage) cellsOf(words []word) (cells []stretch) {
	justified := p.isJustified(words)
	for len(words) > 0 {
		from, count := words[0].from, 1
		for cell := p.cellAt(from); count < len(words); count++ {
			next := words[count]
			wide := next.gap > cellGap && !justified && !isListMarker(p.chars[from:words[count-1].to])
			if wide || cell != 0 && p.cellAt(next.from) != cell {
				break
			}
		}
		to := words[count-1].to
		if text := plainLetters(p.inReadingOrder(from, to)); text != "" {
			cells = append(cells, stretch{text, words[0].join(words[count-1].box)})
		}
		words = words[count:]
	}
	return cells
}

func readsLeftwards(r rune) bool {
	return r >= 0x590 && unicode.In(r, unicode.Arabic, unicode.Hebrew) && !unicode.IsDigit(r)
}

// inReadingOrder turns round the Arabic words that Chrome writes, and PDFium gives, from their last letter to their first.
func (p *pdfPage) inReadingOrder(from, to int) (chars []rune) {
	for at := from; at < to; {
		end := at + 1
		for end < to && readsLeftwards(p.chars[at]) && readsLeftwards(p.chars[end]) {
			end++
		}
		if end == at+1 || p.box(at).left >= p.box(end-1).left {
			chars, at = append(chars, p.chars[at:end]...), end
			continue
		}
		var glyphs [][]rune // The letters of a ligature are in order already.
		for i := at; i < end; i++ {
			if i == at || p.box(i) != p.box(i-1) {
				glyphs = append(glyphs, nil)
			}
			glyphs[len(glyphs)-1] = append(glyphs[len(glyphs)-1], p.chars[i])
		}
		slices.Reverse(glyphs)
		chars, at = append(chars, slices.Concat(glyphs...)...), end
	}
	return chars
}

// plainLetters undoes what fonts make of letters: ligatures, shaped Arabic, and radicals that stand in for ideographs.
// Other compatibility forms, such as ² and ½, mean something and stay.
func plainLetters(chars []rune) string {
	var out strings.Builder
	for i, r := range chars {
		switch {
		case utf16.IsSurrogate(r):
			if i > 0 && r >= 0xdc00 {
				out.WriteRune(utf16.DecodeRune(chars[i-1], r))
			}
		case r >= 0xfb00 && r <= 0xfdff, r >= 0xfe70 && r <= 0xfefc, r >= 0x2e80 && r <= 0x2fdf:
			out.WriteString(norm.NFKC.String(string(r)))
		case r == 0x02, r == 0xfffe: // PDFium's marks for a hyphen at the end of a line.
			out.WriteByte('-')
		case r == '\t', !unicode.IsControl(r):
			out.WriteRune(r)
		}
	}
	return strings.TrimSpace(norm.NFC.String(out.String()))
}
