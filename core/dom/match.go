package dom

import (
	"slices"
	"strings"
	"unicode"

	"errand/core/script"
)

// This file decides which element, if any, is a recorded target. It reads only facts, so the same page and
// target always give the same choice.

var (
	// commands are the kinds that redesigns swap for one another.
	commands  = []string{KindButton, KindLink, "menuitem", "tab", KindCombobox}
	pressable = append([]string{KindOption, "treeitem", KindCell, KindText, KindImage}, commands...)
	fields    = []string{KindTextbox, KindSelect, KindCheckbox, KindRadio, KindSlider, KindFile}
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

func hasLetters(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func gradeName(t *script.Target, c *Facts, known map[string]bool) grade {
	name := c.label()
	if t.AnyName && t.Kind == c.Kind && strict(name) != strict(t.Name) {
		return tolerant
	}
	if t.Name == "" || name == "" {
		return gradeNameless(t, c)
	}
	// An unchanged hidden label does not excuse new words on the button. A list's words are only its value.
	if slices.Contains(commands, c.Kind) && c.Kind != KindCombobox && t.Hints.State == "" && hasLetters(t.Shown) && hasLetters(c.Shown) &&
		!SameWording(t.Shown, c.Shown) && !SameWording(t.Name, c.Shown) && !reworded(t.Shown, c.Shown, known) {
		return other
	}
	if g := min(gradeText(t.Name, name, t.Exact), gradeText(t.Name, c.Name, t.Exact)); g != other {
		if g == tolerant && c.Kind == KindOption && !strings.Contains(t.Name+name, "(") {
			return other // An option's number or date is the choice itself.
		}
		return g
	}
	isName := func(text string) bool { return hasLetters(text) && fold(text) == fold(name) }
	wasName := func(text string) bool { return hasLetters(text) && fold(text) == fold(t.Name) }
	switch {
	case t.Begins != "" && beginsWith(name, t.Begins), wasName(c.Shown) && !t.Exact, t.Hints.Tag == "" && slices.ContainsFunc(c.Aliases, wasName):
		return tolerant
	case t.Exact || !hintsAgree(t, c):
		return other
	case slices.ContainsFunc(t.Aliases, isName), slices.ContainsFunc(c.Aliases, wasName), isName(t.Shown):
		return near
	case isLabel(t, c) && reworded(t.Name, name, known), t.Kind == KindTextbox && fold(firstSentence(t.Name)) == fold(firstSentence(name)):
		return near
	}
	return other
}

// firstSentence cuts off the advice that follows some labels, such as "Press F1 for help".
func firstSentence(text string) string {
	if first, _, more := strings.Cut(text, ". "); more && len(wordsOf(first)) > 1 && !numbered[wordsOf(first)[len(wordsOf(first))-1]] {
		return first
	}
	return text
}

// isLabel tells a designer's words, which get reworded, from data such as a person or a file, which do not.
func isLabel(t *script.Target, c *Facts) bool {
	switch t.Kind {
	case KindLink:
		return t.Hints.Href == "" || t.Hints.Href == c.Hints.Href
	case KindCheckbox, KindRadio:
		return t.Kind == KindCheckbox && t.Hints.Field != "" && t.Hints.Field == c.Hints.Field && c.ItemRings == 0
	case KindButton, "menuitem", "tab":
		// "Save changes" goes on from its verb. "Ann Lee Park" is somebody else.
		was, now := strings.Fields(t.Name), strings.Fields(c.Name)
		isPerson := len(was) > 1 && !slices.ContainsFunc(was, func(word string) bool { return !unicode.IsUpper([]rune(word)[0]) })
		return len(now) > 0 && (!isPerson || marked(t, c)) && !strings.ContainsAny(t.Name, "@_/") && !strings.Contains(strings.TrimRight(t.Name, "."), ".")
	case KindTextbox, KindSelect, KindCombobox, KindSlider, KindFile, KindCanvas:
		return true
	}
	return false
}

// gradeNameless judges an element that has no words, or had none, by its picture and its author's marks.
func gradeNameless(t *script.Target, c *Facts) grade {
	isField := slices.Contains(fields, c.Kind)
	sameIcon := t.Hints.Icon != "" && t.Hints.Icon == c.Hints.Icon
	recognised := sameIcon || marked(t, c) || styledAlike(t, c)
	nameless := t.Name == "" && (c.label() == "" || c.Guessed && len(t.Within) > 0)
	switch {
	case t.Hints.Icon != "" && c.Hints.Icon != "" && !sameIcon, isField && t.Hints.Tag == c.Hints.Tag && t.Hints.Type != c.Hints.Type && !marked(t, c) && !(t.Hints.Focused && c.Hints.Focused):
		return other
	case nameless && (recognised || t.Hints.Tag == "" || len(t.Within) > 0 && isField):
		return exact
	case nameless && (isField || c.Kind == KindCanvas || len(t.Within) > 0 && t.Hints.Icon == "" || t.Hints.Path == c.Hints.Path):
		return tolerant
	case t.Name == "" && (sameIcon && !slices.ContainsFunc(wordsOf(c.Name), func(word string) bool {
		return grave[word] && !strings.Contains(t.Hints.Icon, "trash") && !strings.Contains(t.Hints.Icon, word)
	}) || isField && (recognised || t.Hints.Focused && c.Hints.Focused)):
		return near
	case t.Hints.Guessed && recognised, sameIcon && recognised && c.Name == "":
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

// knownWords returns the words that stood around a target, in the singular.
func knownWords(t *script.Target) map[string]bool {
	texts := slices.Concat(t.Hints.Nearby, t.Aliases)
	for _, l := range t.Within {
		texts = append(texts, l.Text)
	}
	if t.Page != nil && len(t.Within) == 0 {
		texts = append(texts, t.Page.Heading)
	}
	known := map[string]bool{}
	for _, word := range wordsOf(strings.Join(texts, " ")) {
		known[singular(word)] = true
	}
	return known
}

// choose returns the one element that is the target. With none, tied holds those that fit equally well.
func choose(t *script.Target, all []candidate) (chosen *candidate, tied []candidate) {
	best := other
	stillNamed := false
	for _, c := range all {
		best = min(best, c.grade)
		stillNamed = stillNamed || c.Kind == t.Kind && t.Name != "" && fold(c.label()) == fold(t.Name) && c.named
	}
	if best == other {
		return nil, nil
	}
	for _, c := range all {
		// Where other rows still say "Delete", this row's "Delete draft" is no rewording.
		if (c.grade == best || t.Of != 0 && c.grade <= tolerant && c.Kind == t.Kind) && !(best == near && stillNamed && fold(c.label()) != fold(t.Name)) {
			tied = append(tied, c)
		}
	}
	switch {
	case len(tied) == 0:
		return nil, nil
	case t.Nth != 0:
		return byPosition(t, tied), tied
	case len(tied) == 1:
		return &tied[0], nil
	case !slices.ContainsFunc(tied, func(c candidate) bool { return c.Does == "" || c.Does != tied[0].Does }):
		return &tied[max(0, slices.IndexFunc(tied, func(c candidate) bool { return marked(t, &c.Facts) }))], nil
	case best == near:
		return nil, tied
	case t.Kind == KindLink && t.Hints.Href != "" && len(t.Within) == 0:
		return only(tied, func(c candidate) bool { return c.Hints.Href == t.Hints.Href }), tied
	}
	// A namesake has turned up. The rest of the recorded row may still say which is meant.
	if nearby := t.Hints.Nearby; len(nearby) > 0 {
		if c := only(tied, func(c candidate) bool { return c.sharesNearby(nearby) == len(nearby) }); c != nil && (len(t.Within) > 0 || c.ItemRings == 0 || marked(t, &c.Facts)) {
			c.grade = max(c.grade, tolerant)
			return c, nil
		}
	}
	if t.Hints.Field != "" && slices.Contains(fields, t.Kind) {
		if c := only(tied, func(c candidate) bool { return c.Hints.Field == t.Hints.Field && c.Hints.Form == t.Hints.Form }); c != nil && c.ItemRings == 0 {
			c.grade = max(c.grade, tolerant)
			return c, nil
		}
	}
	return nil, tied
}

func only(all []candidate, test func(candidate) bool) *candidate {
	i := slices.IndexFunc(all, test)
	if i < 0 || slices.ContainsFunc(all[i+1:], test) {
		return nil
	}
	return &all[i]
}

func byPosition(t *script.Target, tied []candidate) *candidate {
	if t.Of != 0 && t.Of != len(tied) {
		return nil
	}
	if t.Of != 0 {
		// Twins may have changed places, and then their marks or styles know better.
		for _, tell := range []func(*script.Target, *Facts) bool{marked, styledAlike} {
			if c := only(tied, func(c candidate) bool { return tell(t, &c.Facts) }); c != nil {
				return c
			}
		}
	}
	i := t.Nth - 1
	if t.Nth < 0 {
		i = len(tied) + t.Nth
	}
	if i < 0 || i >= len(tied) {
		return nil
	}
	return &tied[i]
}
