package files

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// oleMagic begins the container of Office's older formats, and of its encrypted files.
var oleMagic = []byte("\xd0\xcf\x11\xe0")

const mostColumns = 63

// wordReader turns WordprocessingML into Markdown.
type wordReader struct {
	styles, lists, shapes map[string]*element
	addresses             map[string]string
	// counts are the numbers that each list's levels have reached.
	counts map[string]*[deepest + 1]int
	// size counts what was made up, such as markers and addresses, which a small file can repeat without end.
	size int
}

func readDOCX(name string, data []byte) (string, error) {
	if bytes.HasPrefix(data, oleMagic) {
		return "", refuse("Save a copy as DOCX, without a password.", "%s is encrypted with a password, or is in Word's older .doc format.", name)
	}
	damaged := refuse("Get another copy, or save it again as DOCX.", "%s is damaged, or is not a Word document.", name)
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return "", damaged.Because(err)
	}
	p := &parts{archive: archive}
	main := append(p.relationsOf("").parts["officeDocument"], "word/document.xml")[0]
	body, related := p.open(main).find("body"), p.relationsOf(main)
	numbering := p.first(related.parts["numbering"])
	r := &wordReader{
		styles: p.first(related.parts["styles"]).by("style", "styleId"), addresses: related.addresses,
		lists: numbering.by("num", "numId"), shapes: numbering.by("abstractNum", "abstractNumId"), counts: map[string]*[deepest + 1]int{},
	}
	blocks := r.blocks(body)
	r.addresses = nil // The other parts have ids of their own.
	blocks = slices.Concat(r.margin(p, "Header", related.parts["header"]), blocks, r.notes(p, "footnote", related), r.notes(p, "endnote", related),
		r.margin(p, "Footer", related.parts["footer"]))
	switch {
	case errors.Is(p.err, errBomb) || r.size > MaxText:
		return "", refuse("Use a part of it.", "%s unpacks to more than the limit of %s, or %d XML elements.", name, Size(MaxUnpacked), mostElements)
	case p.err != nil || body == nil:
		return "", damaged.Because(p.err)
	case len(blocks) == 0:
		return "", refuse("If it holds scans, save them as pictures.", "%s has no text: it is blank, or holds only pictures.", name)
	}
	return strings.Join(blocks, "\n\n") + "\n", nil
}

// margin returns each different header or footer once.
func (r *wordReader) margin(p *parts, label string, names []string) (lines []string) {
	for _, name := range names {
		text := strings.Join(r.blocks(p.open(name)), " ")
		if line := label + ": " + text; text != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

func (r *wordReader) notes(p *parts, kind string, related relations) (lines []string) {
	for _, note := range p.first(related.parts[kind+"s"]).all(kind) {
		if text := strings.Join(r.blocks(note), " "); text != "" {
			lines = append(lines, noteMark(kind, note)+": "+text)
		}
	}
	return lines
}

func noteMark(kind string, e *element) string { return "[^" + kind[:1] + e.attr("id") + "]" }

func (r *wordReader) blocks(parent *element) (blocks []string) {
	if parent == nil {
		return nil
	}
	for _, e := range parent.children {
		switch e.name {
		case "p":
			if marker, text := r.marker(e), strings.TrimSpace(r.inline(e)); text != "" {
				blocks = append(blocks, marker+text)
			}
		case "tbl":
			blocks = append(blocks, r.table(e))
		case "del", "moveFrom":
		default:
			blocks = append(blocks, r.blocks(e)...)
		}
	}
	return blocks
}

func (r *wordReader) inline(parent *element) string {
	var out strings.Builder
	for _, e := range parent.children {
		switch e.name {
		case "pPr", "rPr", "del", "moveFrom", "Fallback", "rt": // Fallback repeats a text box for older programs.
		case "t":
			out.WriteString(e.text)
		case "tab", "ptab":
			out.WriteString("\t")
		case "br", "cr":
			out.WriteString("\n")
		case "noBreakHyphen":
			out.WriteString("-")
		case "footnoteReference", "endnoteReference":
			out.WriteString(noteMark(e.name, e))
		case "checkBox":
			out.WriteString(map[bool]string{false: "☐", true: "☑"}[e.isOn("checked") || e.find("checked") == nil && e.isOn("default")])
		case "txbxContent":
			out.WriteString("\n" + strings.Join(r.blocks(e), "\n") + "\n")
		case "hyperlink":
			text, address := r.inline(e), r.addresses[e.attr("id")]
			if address != "" && strings.TrimPrefix(address, "mailto:") != text && r.affords(address) {
				text = "[" + text + "](" + address + ")"
			}
			out.WriteString(text)
		default:
			if !e.isOn("rPr", "vanish") {
				out.WriteString(r.inline(e))
			}
		}
	}
	return out.String()
}

func (r *wordReader) affords(text string) bool {
	r.size += len(text)
	return r.size <= MaxText
}

var inCell = strings.NewReplacer("|", `\|`, "\n", "<br>")

func (r *wordReader) table(table *element) string {
	var lines []string
	for _, row := range table.all("tr") {
		if row.find("trPr", "del") != nil {
			continue
		}
		gap := func(columns int) []string { return make([]string, min(max(columns, 0), mostColumns)) }
		cells := gap(row.number("trPr", "gridBefore"))
		for _, cell := range row.all("tc") {
			if text := inCell.Replace(strings.Join(r.blocks(cell), "\n")); r.affords(text) {
				cells = append(append(cells, text), gap(cell.number("tcPr", "gridSpan")-1)...)
			}
		}
		if lines = append(lines, "| "+strings.Join(cells, " | ")+" |"); len(lines) == 1 {
			lines = append(lines, strings.Repeat("| --- ", len(cells))+"|")
		}
	}
	return strings.Join(lines, "\n")
}

var (
	headingStyle = regexp.MustCompile(`(?i)^heading ?([1-9])$`)
	levelMark    = regexp.MustCompile(`%[1-9]`)
)

// marker returns what goes before a paragraph: a heading's hashes, and a list's bullet or number.
func (r *wordReader) marker(p *element) string {
	numbered, level := p.find("pPr", "numPr"), 0
	style := r.styles[p.value("pPr", "pStyle")]
	for range 10 { // A style may be based on itself.
		numbered = cmp.Or(numbered, style.find("pPr", "numPr"))
		if name := headingStyle.FindStringSubmatch(style.value("name")); name != nil && level == 0 {
			level = int(name[1][0] - '0')
		} else if strings.EqualFold(style.value("name"), "title") {
			level = cmp.Or(level, 1)
		}
		style = r.styles[style.value("basedOn")]
	}
	marker := r.listMarker(numbered.value("numId"), min(max(numbered.number("ilvl"), 0), deepest))
	if level > 0 {
		return strings.Repeat("#", min(level, 6)) + " " + strings.TrimLeft(marker, " ")
	}
	return marker
}

// listMarker counts an item, since Word stores only how to number it.
func (r *wordReader) listMarker(id string, depth int) string {
	list := r.lists[id]
	shape := list.value("abstractNumId")
	levels, overrides := r.shapes[shape].by("lvl", "ilvl"), list.by("lvlOverride", "ilvl")
	level := levels[strconv.Itoa(depth)]
	if level == nil || level.value("numFmt") == "none" {
		return ""
	}
	indent := strings.Repeat("   ", depth)
	if level.value("numFmt") == "bullet" {
		return indent + "- "
	}
	if len(overrides) > 0 { // Lists of one shape share their count, unless one starts afresh.
		shape += "/" + id
	}
	if r.counts[shape] == nil {
		r.counts[shape] = new([deepest + 1]int)
	}
	counts := r.counts[shape]
	counts[depth]++
	clear(counts[depth+1:])
	return indent + levelMark.ReplaceAllStringFunc(Head(level.value("lvlText"), 40), func(mark string) string {
		at := int(mark[1] - '1')
		its, override := levels[strconv.Itoa(at)], overrides[strconv.Itoa(at)]
		start := cmp.Or(override.find("startOverride"), its.find("start")).number()
		return numeral(start+max(counts[at], 1)-1, its.value("numFmt"))
	}) + " "
}

func numeral(n int, format string) string {
	text := strconv.Itoa(n)
	switch {
	case n < 1 || n > 399:
	case strings.HasSuffix(format, "Letter"):
		text = strings.Repeat(string(rune('a'+(n-1)%26)), 1+(n-1)/26)
	case strings.HasSuffix(format, "Roman"):
		text = strings.Repeat("c", n/100) + strings.Split(",x,xx,xxx,xl,l,lx,lxx,lxxx,xc", ",")[n/10%10] + strings.Split(",i,ii,iii,iv,v,vi,vii,viii,ix", ",")[n%10]
	case format == "decimalZero":
		text = fmt.Sprintf("%02d", n)
	}
	if strings.HasPrefix(format, "upper") {
		return strings.ToUpper(text)
	}
	return text
}
