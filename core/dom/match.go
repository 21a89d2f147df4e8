package dom

import (
	"slices"
	"strings"

	"errand/core/script"
)

// This file grades an element against a recorded target. It reads only facts, so the same page and
// target always give the same choice.

var (
	// commands are the kinds that redesigns swap for one another.
	commands  = []string{KindButton, KindLink, "menuitem", "tab", KindCombobox}
	pressable = append([]string{KindOption, "treeitem", KindCell, KindText, KindImage}, commands...)
	// entries are the fields whose label says what to put in, and not what is being agreed to.
	entries = []string{KindTextbox, KindSelect, KindFile}
	fields  = []string{KindTextbox, KindSelect, KindCheckbox, KindRadio, KindSlider, KindFile}
)

// Kinds lists every kind that a target may name.
func Kinds() []string {
	return slices.Concat(commands, fields, []string{KindOption, "treeitem", KindCell, KindText, KindImage, KindCanvas, KindArea, KindZone})
}

// kindsFor lists the kinds of element that can stand in for one of this kind.
func kindsFor(kind string) []string {
	switch {
	case kind == "":
		return slices.Concat(pressable, fields)
	case slices.Contains(pressable, kind):
		return pressable
	case kind == KindSelect:
		return []string{KindSelect, KindCombobox}
	}
	return []string{kind}
}

// marked reports whether an element carries a mark that its author gave to the target alone.
func marked(t *script.Target, c *Facts) bool {
	a, b := t.Hints, c.Hints
	same := func(x, y string) bool { return x != "" && x == y }
	return same(a.ID, b.ID) || same(a.Field, b.Field) || same(a.TestID, b.TestID) || same(a.Href, b.Href)
}

func styledAlike(t *script.Target, c *Facts) bool {
	shared := 0
	for _, class := range t.Hints.Classes {
		if slices.Contains(c.Hints.Classes, class) {
			shared++
		}
	}
	return shared > 0 && 2*shared >= min(len(t.Hints.Classes), len(c.Hints.Classes))
}

func hintsAgree(t *script.Target, c *Facts) bool {
	a, b := t.Hints, c.Hints
	return marked(t, c) || styledAlike(t, c) || a.Path != "" && a.Path == b.Path || a.Form != "" && a.Form == b.Form && a.Type == b.Type ||
		slices.ContainsFunc(t.Within, func(l script.Landmark) bool { return l.Role == "" }) || // The row is checked in its own right.
		slices.Contains(entries, t.Kind) && a.Heading != "" && c.standsUnder(a.Heading) ||
		a.Focused && b.Focused || a.Tag == b.Tag && len(a.Nearby) > 0 && 2*c.sharesNearby(a.Nearby) >= len(a.Nearby)
}

func gradeKind(t *script.Target, c *Facts) grade {
	switch {
	case t.Kind == "":
		if c.Kind == KindText || c.Kind == KindImage {
			return tolerant
		}
		return exact
	case t.Kind == c.Kind && t.Kind == KindText && t.Hints.Tag != "" && (t.Hints.Tag != c.Hints.Tag || len(t.Hints.Classes) > 0 && !styledAlike(t, c)):
		return tolerant // The same words may stand anywhere on a page.
	case t.Kind == c.Kind:
		return exact
	case t.Kind == KindSelect && c.Kind == KindCombobox:
		return tolerant
	case !slices.Contains(pressable, t.Kind) || !slices.Contains(pressable, c.Kind):
		return other
	case slices.Contains(commands, t.Kind) && slices.Contains(commands, c.Kind), t.Kind == KindText, t.Kind == KindImage && c.Kind != KindText,
		(t.Kind == KindOption || t.Kind == "menuitem") && (c.Kind == KindOption || c.Kind == "menuitem"):
		return tolerant
	case marked(t, c) || styledAlike(t, c):
		return near
	}
	return other
}

// candidate is an element with its grade, and the part of its identity that failed.
type candidate struct {
	Element
	grade grade
	// named says that only its surroundings are wrong.
	named bool
}

func judge(search Search, e Element, known map[string]bool) candidate {
	t, cookies := search.Target, search.Cookies
	c := candidate{Element: e, grade: other}
	f := &c.Facts
	wasPassword := t.Hints.Type == "password"
	if f.Cookies != cookies || (t.Hints.Tag != "" && f.Kind == KindTextbox && wasPassword && !f.Password) ||
		(t.Hints.Tag != "" && !wasPassword && f.Hints.Type == "password" && !strings.HasSuffix(t.Hints.Autocomplete, "password") && !marked(t, f)) ||
		slices.Contains(t.Besides, f.signature()) {
		return c
	}
	g := max(gradeKind(t, f), gradeName(t, f, known))
	if c.named = g != other; !c.named {
		return c
	}
	if t.Hints.Tag != "" && t.InDialog != (f.Dialog != nil) && !cookies {
		// A button in a dialog that was not there is an answer to a question that nobody has read.
		if f.Dialog != nil && f.Dialog.Question != "" || t.InDialog && !marked(t, f) && !styledAlike(t, f) && t.Kind == KindButton {
			return c
		}
		g = max(g, tolerant)
	}
	for _, l := range t.Within {
		if l.Role == script.RoleSubject {
			g = max(g, e.isAbout(l))
		} else {
			g = max(g, f.holds(l, t.Hints.Nearby))
		}
	}
	if t.Name == "" && t.Hints.Focused && f.Hints.Focused && search.AfterClick {
		g = min(g, near) // A nameless box that opens with the focus in it, as a list's search does.
	}
	c.grade = g
	return c
}
