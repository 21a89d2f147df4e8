package dom

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"errand/core/script"
)

// This file puts targets, and what was found in their place, into plain words.

const longestQuote = 70

var kindWords = map[string]string{
	KindTextbox: "field", KindSelect: "list", KindCombobox: "list", KindRadio: "choice", KindFile: "file field", KindCanvas: "drawing",
	KindImage: "icon", KindZone: "area", "menuitem": "menu item", "treeitem": "item", "": "element",
}

// Quote sets off a text from a page or a person, shortened to a line.
func Quote(text string) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > longestQuote {
		runes = append(runes[:longestQuote-1], '…')
	}
	return "“" + string(runes) + "”"
}

// Name returns a target in few words: “Delete” for “Invoice 1041”.
func Name(t *script.Target) string {
	if t == nil {
		return "the element"
	}
	if t.Name == "" {
		return Describe(t)
	}
	return Quote(strings.TrimRight(t.Name, ":* ")) + whereabouts(t)
}

// Describe returns a target with its kind: the button “Delete” for “Invoice 1041”.
func Describe(t *script.Target) string {
	kind := "the " + cmp.Or(kindWords[t.Kind], t.Kind)
	switch {
	case t.Name != "":
		return kind + " " + Name(t)
	case t.Hints.Tag == "body" && t.Kind == KindArea, t.Hints.Tag == "html":
		return "the page's background"
	case len(t.Within) == 0 && len(t.Frames) > 0 && t.Frames[len(t.Frames)-1].Title != "":
		return kind + " in " + Quote(t.Frames[len(t.Frames)-1].Title)
	}
	return kind + whereabouts(t)
}

func whereabouts(t *script.Target) string {
	for _, l := range t.Within {
		switch l.Role {
		case "":
			return " for " + Quote(l.Text)
		case script.RoleSection, script.RoleTitle, script.RoleStage, script.RoleSubject:
			return " under " + Quote(l.Text)
		}
	}
	return ""
}

func sawTied(t *script.Target, tied []candidate) string {
	switch {
	case t.Nth != 0 && t.Of != 0:
		return fmt.Sprintf("%d like it, where there were %d", len(tied), t.Of)
	case len(tied) < 2:
		return "too many like it"
	}
	return fmt.Sprintf("%d that look the same", len(tied))
}

// sawInstead names the look-alikes in other rows or, with none, the controls that come closest.
func sawInstead(t *script.Target, all []candidate) string {
	var rows, others []string
	for _, c := range all {
		switch spots := c.spots(c.rowRings()); {
		case (c.named || t.InDialog) && c.Dialog != nil && c.Dialog.Question != "" && !slices.ContainsFunc(t.Within, func(l script.Landmark) bool { return SameWording(l.Text, c.Dialog.Question) }):
			return "the page is asking another question: " + Quote(c.Dialog.Question)
		case c.named && len(t.Within) > 0 && t.Within[0].Role != "" && t.Within[0].Role != script.RoleColumn && len(spots) > 0:
			if stage, ok := c.stage(); ok {
				rows = append(rows, Quote(stage))
			}
		case c.named && c.Column != "" && slices.ContainsFunc(t.Within, func(l script.Landmark) bool { return l.Role == script.RoleColumn && c.holds(l, nil) == other }):
			others = append(others, "one under "+Quote(c.Column))
		case c.named && len(spots) > 0:
			rows = append(rows, Quote(spots[max(0, slices.IndexFunc(spots, func(s spot) bool { return !passing(s.Piece) }))].Text))
		case c.Name != "" && c.Kind == t.Kind && marked(t, &c.Facts):
			others = slices.Insert(others, 0, Quote(c.Name))
		case c.Name != "" && (c.Kind == t.Kind || c.Kind != KindText):
			others = append(others, Quote(c.Name))
		}
	}
	if len(rows) > 0 {
		return "it found one only for " + ListOf(rows)
	}
	if len(others) > 0 {
		return "it found only " + ListOf(others)
	}
	return "it found nothing like it"
}

// ListOf joins the first few of some names.
func ListOf(names []string) string {
	const most = 4
	seen := map[string]bool{}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		again := seen[name]
		seen[name] = true
		return again
	})
	switch last := len(names) - 1; {
	case last < 1:
		return strings.Join(names, "")
	case last >= most:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), last+2-most)
	default:
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
}
