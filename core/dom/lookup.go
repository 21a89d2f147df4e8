package dom

import (
	"context"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"errand/core/cdp"
)

// Selected is an element of a snapshot.
type Selected struct {
	snapshot *Snapshot
	node     *html.Node
}

// Select returns the elements that match a CSS selector, which here reaches into frames and shadow roots.
func (s *Snapshot) Select(selector string) (found []Selected, err error) {
	parsed, err := cascadia.ParseGroup(selector)
	if err != nil {
		return nil, err
	}
	for _, node := range cascadia.QueryAll(s.root, parsed) {
		found = append(found, Selected{s, node})
	}
	return found, nil
}

// Tag returns the element's name.
func (e Selected) Tag() string { return e.node.Data }

// Hidden reports whether the element is not drawn.
func (e Selected) Hidden() bool { return e.snapshot.items[e.node].Hidden }

// Attribute returns an attribute. Addresses are absolute, and value, checked and selected are as they are now.
func (e Selected) Attribute(name string) (value string, has bool) {
	return attribute(e.node, strings.ToLower(name))
}

// Text returns what the element says, or would say if it were drawn.
func (e Selected) Text() string { return e.snapshot.markdownOf(e.node, Markup{hidden: e.Hidden()}) }

// Holds reports whether another element lies within this one.
func (e Selected) Holds(other Selected) bool {
	return slices.Contains(slices.Collect(other.node.Ancestors()), e.node)
}

// ScrollTo brings the first place that shows a text into view, whatever its case and spacing. It says how many there are.
func (s *Snapshot) ScrollTo(ctx context.Context, text string) (places int, err error) {
	squeeze := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), "")) }
	r, sought := s.texts(false, "", squeeze), squeeze(text)
	at := strings.Index(r.text, sought)
	if at < 0 || sought == "" {
		return 0, nil
	}
	after, _ := slices.BinarySearch(r.starts, at+1)
	it := s.items[r.nodes[after-1]]
	if it.doc == nil { // A remark of Errand's own.
		return 0, nil
	}
	var shown bool
	if err := it.doc.Call(ctx, &shown, "showRead", it.position); err != nil {
		return 0, err
	}
	if !shown {
		return 0, cdp.ErrGone
	}
	return strings.Count(r.text, sought), NextFrame(ctx, it.doc)
}

// Choices returns the options of a native list, or of one that the page draws itself.
func (e *Element) Choices(ctx context.Context) (options []Option, err error) {
	if e.Kind == KindSelect {
		field, err := e.Read(ctx)
		return field.Options, err
	}
	err = e.Document.Call(ctx, &options, "listedOptions", e.ID)
	return options, err
}

// FileFieldNear returns the file field that an element stands for, if the page leaves no doubt.
func (e *Element) FileFieldNear(ctx context.Context) (field cdp.Node, found bool, err error) {
	fields, err := e.Document.Nodes(ctx, "fileFieldNear", e.ID)
	if err != nil || len(fields) == 0 {
		return field, false, err
	}
	return fields[0].Node, true, nil
}
