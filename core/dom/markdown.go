package dom

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// This file writes a snapshot as Markdown. It goes by how the page is drawn and what its fields hold, neither of
// which a converter of HTML knows, and escapes nothing, so that a model can copy what it reads.

const (
	apartByLine = "line"
	// kept stands for a space that tidying must leave.
	kept        = "\x00"
	widestSpan  = 50
	tableBorder = "| "
)

var spaces = regexp.MustCompile(`[\s\x{a0}]+`)

// Markup says what Markdown includes besides the text.
type Markup struct {
	Links, Images bool
	// hidden includes what is not drawn.
	hidden bool
}

type markdownWriter struct {
	*Snapshot
	Markup
	// spanning says, for each column of the current table, how many more rows a cell above covers.
	spanning map[int]int
}

// Markdown returns what the page shows, from top to bottom.
func (s *Snapshot) Markdown(markup Markup) string { return s.markdownOf(s.root, markup) }

func (s *Snapshot) markdownOf(node *html.Node, markup Markup) string {
	w := markdownWriter{s, markup, map[int]int{}}
	return strings.ReplaceAll(tidyLines(w.write(node)), kept, " ")
}

// tidyLines drops empty lines and needless spaces.
func tidyLines(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = oneLine(line); strings.Trim(line, kept+" ") != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func roleOf(node *html.Node) string {
	role, _ := attribute(node, "role")
	switch {
	case node.Type != html.ElementNode:
		return ""
	case node.Data == "table" || slices.Contains([]string{"table", "grid", "treegrid"}, role):
		return "table"
	case node.Data == "tr" || role == "row":
		return "row"
	case node.Data == "td" || node.Data == "th" || slices.Contains([]string{"cell", "gridcell", "columnheader", "rowheader"}, role):
		return "cell"
	case len(node.Data) == 2 && node.Data[0] == 'h' && node.Data[1] >= '1' && node.Data[1] <= '6':
		return "heading"
	}
	if kind, _ := attribute(node, "type"); node.Data == "input" && (kind == "checkbox" || kind == "radio") || slices.Contains([]string{"checkbox", "radio", "switch"}, role) {
		return "tick"
	}
	return node.Data
}

func (w markdownWriter) inside(node *html.Node) string {
	var out strings.Builder
	for child := range node.ChildNodes() {
		out.WriteString(w.write(child))
	}
	return out.String()
}

func (w markdownWriter) write(node *html.Node) string {
	it := w.items[node]
	var text string
	switch {
	case it.Hidden && !w.hidden:
		return w.inside(node) // A child can be visible in a parent that is not.
	case node.Type != html.TextNode:
		text = w.element(node)
	case w.items[node.Parent].KeepsLines:
		text = strings.NewReplacer("  ", kept+kept, "\t", kept+kept).Replace(node.Data)
	default:
		text = spaces.ReplaceAllString(node.Data, " ")
	}
	if it.Struck && strings.TrimSpace(text) != "" {
		text = "~~" + strings.TrimSpace(text) + "~~"
	}
	gap := map[string]string{apartByLine: "\n", "space": " "}[it.Apart]
	return gap + text + gap
}

func (w markdownWriter) element(node *html.Node) string {
	switch roleOf(node) {
	case "br":
		return "\n"
	case "heading":
		if text := oneLine(w.inside(node)); text != "" {
			return strings.Repeat("#", int(node.Data[1]-'0')) + " " + text
		}
		return ""
	case "ul", "ol":
		return w.list(node)
	case "table":
		return w.table(node)
	case "row":
		return w.row(node)
	case "tick":
		if _, checked := attribute(node, "checked"); checked {
			return " [x] " + w.inside(node)
		}
		return " [ ] " + w.inside(node)
	case "sup":
		if text := w.inside(node); strings.Trim(text, "0123456789") == "" && text != "" {
			return "^" + text // Or 10² would read as 102.
		}
	case "img":
		return w.image(node)
	case "a":
		if address, _ := attribute(node, "href"); w.Links && address != "" && !strings.HasPrefix(address, "javascript:") {
			label, _ := attribute(node, "aria-label")
			return "[" + cmp.Or(oneLine(w.inside(node)), label) + "](" + address + ")"
		}
	}
	return w.inside(node)
}

func (w markdownWriter) image(node *html.Node) string {
	alt, _ := attribute(node, "alt")
	switch source, _ := attribute(node, "src"); {
	case w.Images && source != "":
		return " ![" + oneLine(alt) + "](" + source + ") "
	case alt != "":
		return " (picture: " + oneLine(alt) + ") "
	}
	return ""
}

func numberIn(node *html.Node, name string, otherwise int) int {
	value, _ := attribute(node, name)
	if n, err := strconv.Atoi(value); err == nil {
		return n
	}
	return otherwise
}

func (w markdownWriter) list(list *html.Node) string {
	var out strings.Builder
	number := numberIn(list, "start", 1)
	for child := range list.ChildNodes() {
		text := w.write(child)
		if child.Data != "li" || strings.TrimSpace(text) == "" {
			out.WriteString(text)
			continue
		}
		marker := "- "
		if number = numberIn(child, "value", number); list.Data == "ol" {
			marker = strconv.Itoa(number) + ". "
		}
		number++
		out.WriteString("\n" + marker + strings.ReplaceAll(tidyLines(text), "\n", "\n"+kept+kept) + "\n")
	}
	return out.String()
}

func (w markdownWriter) table(table *html.Node) string {
	w.spanning = map[int]int{}
	lines := strings.Split(tidyLines(w.inside(table)), "\n")
	first := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, tableBorder) })
	if first >= 0 && first+1 < len(lines) && !strings.HasPrefix(lines[first+1], "|-") {
		lines = slices.Insert(lines, first+1, strings.Repeat("|---", strings.Count(lines[first], " |"))+"|")
	}
	return "\n" + strings.Join(lines, "\n") + "\n"
}

// cellsOf returns a row's cells, or none for a row that only lays a page out.
func (w markdownWriter) cellsOf(row *html.Node) (cells []*html.Node) {
	for node := range row.Descendants() {
		switch role := roleOf(node); {
		case role == "table":
			return nil
		case role == "cell" && (w.hidden || !w.items[node].Hidden):
			cells = append(cells, node)
		}
	}
	return cells
}

func (w markdownWriter) row(row *html.Node) string {
	cells := w.cellsOf(row)
	if len(cells) < 2 && len(w.spanning) == 0 {
		return w.inside(row)
	}
	var texts []string
	skipCovered := func() {
		for w.spanning[len(texts)] > 0 {
			w.spanning[len(texts)]--
			texts = append(texts, "")
		}
	}
	for _, cell := range cells {
		skipCovered()
		text := strings.ReplaceAll(oneLine(w.inside(cell)), "|", `\|`)
		for range min(max(numberIn(cell, "colspan", 1), 1), widestSpan) {
			w.spanning[len(texts)] = numberIn(cell, "rowspan", 1) - 1
			texts, text = append(texts, text), ""
		}
	}
	skipCovered()
	return "\n" + tableBorder + strings.Join(texts, " | ") + " |\n"
}
