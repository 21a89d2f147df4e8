package dom

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"errand/core/cdp"
)

// frameReadLimit is how long one frame may take to give its text.
const frameReadLimit = 8 * time.Second

// Censor says what a reader of a page must not get to see.
type Censor struct {
	// Mask takes the secrets out of a text, and Spans says where they are, as byte positions in order.
	Mask     func(string) string
	Spans    func(string) [][2]int
	Withheld func(*cdp.Document) bool
}

// Snapshot is all of a tab's page as one tree, through frames and shadow roots. It holds no secret, no password's
// value and no hidden input, so no search of it can reveal one.
type Snapshot struct {
	Title string
	// ShowsSecret says that a print of the page would hold one, and Filled that a field holds a password, code or card number.
	ShowsSecret, Filled bool

	root  *html.Node
	items map[*html.Node]*item
}

// item is an element or a text, as the page script reads it.
type item struct {
	Depth      int      `json:"depth"`
	Tag        string   `json:"tag"`
	Text       string   `json:"text"`
	Attrs      []string `json:"attrs"`
	Hidden     bool     `json:"hidden"`
	Apart      string   `json:"apart"`
	KeepsLines bool     `json:"keepsLines"`
	Struck     bool     `json:"struck"`
	Frame      int      `json:"frame"`

	doc      *cdp.Document
	position int
}

// Snap reads a tab's whole page.
func Snap(ctx context.Context, tab *cdp.Tab, censor Censor) (*Snapshot, error) {
	docs := tab.Documents()
	if len(docs) == 0 {
		return nil, cdp.ErrGone
	}
	s := &Snapshot{root: &html.Node{Type: html.DocumentNode}, items: map[*html.Node]*item{}}
	s.items[s.root] = &item{}
	if err := s.read(ctx, docs[0], docs, s.root, censor); err != nil {
		return nil, err
	}
	s.maskTexts(censor, false)
	s.maskTexts(censor, true)
	return s, ctx.Err()
}

func (s *Snapshot) read(ctx context.Context, doc *cdp.Document, all []*cdp.Document, into *html.Node, censor Censor) error {
	var reading struct {
		Title   string  `json:"title"`
		Items   []*item `json:"items"`
		Cut     bool    `json:"cut"`
		Filled  bool    `json:"filled"`
		Exposed bool    `json:"exposed"`
	}
	if _, err := OpenRoots(ctx, doc); err != nil {
		return err
	}
	if err := doc.Call(ctx, &reading, "readAll"); err != nil {
		return err
	}
	if doc.Parent == nil {
		s.Title = censor.Mask(reading.Title)
		s.ShowsSecret = s.Title != reading.Title
	}
	s.Filled, s.ShowsSecret = s.Filled || reading.Filled, s.ShowsSecret || reading.Exposed
	open, frames := []*html.Node{into}, map[int]*html.Node{}
	for position, it := range reading.Items {
		it.doc, it.position = doc, position
		node := s.node(it, censor)
		open[it.Depth].AppendChild(node)
		open = append(open[:it.Depth+1], node)
		if it.Frame != 0 && !it.Hidden {
			frames[it.Frame] = node
		}
	}
	if reading.Cut {
		s.remark(into, "(The page is too large to read to its end.)")
	}
	for _, inner := range all {
		if inner.Parent == doc {
			s.readFrame(ctx, inner, all, frames, censor)
		}
	}
	return nil
}

func (s *Snapshot) readFrame(ctx context.Context, doc *cdp.Document, all []*cdp.Document, frames map[int]*html.Node, censor Censor) {
	ctx, cancel := context.WithTimeout(ctx, frameReadLimit)
	defer cancel()
	switch o, err := ownerOf(ctx, doc); {
	case err != nil || !o.Visible || frames[o.ID] == nil:
	case censor.Withheld(doc):
		s.remark(frames[o.ID], "(A frame from "+Host(doc.URL())+" is left out.)")
	case s.read(ctx, doc, all, frames[o.ID], censor) != nil:
		s.remark(frames[o.ID], "(A frame could not be read.)")
	}
}

// remark puts a line of Errand's own where something is missing.
func (s *Snapshot) remark(parent *html.Node, text string) {
	node := &html.Node{Type: html.TextNode, Data: text}
	s.items[node] = &item{Apart: apartByLine}
	parent.AppendChild(node)
}

func (s *Snapshot) node(it *item, censor Censor) *html.Node {
	node := &html.Node{Type: html.TextNode, Data: it.Text}
	if it.Tag != "" {
		node.Type, node.Data = html.ElementNode, it.Tag
	}
	for pair := range slices.Chunk(it.Attrs, 2) {
		attr := html.Attribute{Key: pair[0], Val: censor.Mask(pair[1])}
		// A PDF keeps links, and the names of pictures and controls.
		s.ShowsSecret = s.ShowsSecret || attr.Val != pair[1] && slices.Contains([]string{"href", "alt", "title", "aria-label", "placeholder"}, attr.Key)
		node.Attr = append(node.Attr, attr)
	}
	it.Text, it.Attrs = "", nil
	s.items[node] = it
	return node
}

// run is some of the page's texts end to end, and where each begins.
type run struct {
	text   string
	nodes  []*html.Node
	starts []int
}

// texts joins the hidden or the shown texts, each changed by spell, with gap between those that are not on one line.
func (s *Snapshot) texts(hidden bool, gap string, spell func(string) string) (r run) {
	var out strings.Builder
	for node := range s.root.Descendants() {
		it := s.items[node]
		if it.Hidden != hidden {
			continue
		}
		if it.Apart == apartByLine {
			out.WriteString(gap)
		}
		if node.Type == html.TextNode {
			r.nodes, r.starts = append(r.nodes, node), append(r.starts, out.Len())
			out.WriteString(spell(node.Data))
		}
	}
	r.text = out.String()
	return r
}

// maskTexts masks the texts as one, since a secret may run on through several elements.
func (s *Snapshot) maskTexts(censor Censor, hidden bool) {
	r := s.texts(hidden, "\n", func(text string) string { return text })
	spans := censor.Spans(r.text)
	s.ShowsSecret = s.ShowsSecret || len(spans) > 0 && !hidden
	for i, node := range r.nodes {
		at, end := r.starts[i], r.starts[i]+len(node.Data)
		for len(spans) > 0 && spans[0][1] <= at {
			spans = spans[1:]
		}
		var out strings.Builder
		for _, span := range spans {
			if span[0] >= end {
				break
			}
			if span[0] >= at {
				out.WriteString(r.text[at:span[0]] + censor.Mask(r.text[span[0]:span[1]]))
			}
			at = min(span[1], end)
		}
		node.Data = out.String() + r.text[at:end]
	}
}

func attribute(node *html.Node, name string) (value string, has bool) {
	for _, a := range node.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}
