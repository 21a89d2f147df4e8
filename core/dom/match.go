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
	case t.Begins != "" && beginsWith(name, t.Begins), (wasName(c.Shown) || c.Shown == t.Name) && !t.Exact, sameTitle(t, c), t.Hints.Tag == "" && slices.ContainsFunc(c.Aliases, wasName):
		return tolerant
	case t.Exact || !hintsAgree(t, c):
		return other
	case slices.ContainsFunc(t.Aliases, isName), slices.ContainsFunc(c.Aliases, wasName), isName(t.Shown):
		return near
	case slices.Contains(entries, t.Kind):
		if sameEntry(t, c, known) {
			return near
		}
	case isLabel(t, c) && reworded(t.Name, name, known):
		return near
	}
	return other
}

// sameTitle reports whether a link or option made of several texts is still about the same thing, though a
// price or date on it has changed, or a subtitle has been added.
func sameTitle(t *script.Target, c *Facts) bool {
	now := c.lastingParts()
	if len(t.Parts) > 0 {
		return slices.EqualFunc(t.Parts, now, func(a string, b Piece) bool { return fold(a) == fold(b.Text) })
	}
	return len(now) > 0 && !t.Exact && fold(now[0].Text) == fold(t.Name) &&
		(now[0].Heading || !slices.ContainsFunc(now[1:], func(p Piece) bool { return !strings.Contains(p.Text, "@") }))
}

// sameEntry reports whether a field has only been relabelled. One that the server knows by another name
// may be another field, so there a word such as the "SEO" of "SEO title" counts.
func sameEntry(t *script.Target, c *Facts, known map[string]bool) bool {
	sameField := t.Hints.Field != "" && t.Hints.Field == c.Hints.Field
	was, now := wordsOf(t.Name), wordsOf(c.Name)
	switch {
	case relabelled(t.Name, c.Name, sameField), synonymous(was, now), fold(firstSentence(t.Name)) == fold(firstSentence(c.Name)):
		return true
	case sameField && len(was) > 0 && len(now) > 0 && was[0] == "search" && now[0] == "search":
		return true
	}
	return (t.Hints.Field == "" || marked(t, c)) && reworded(t.Name, c.Name, known)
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
		hasRow := slices.ContainsFunc(t.Within, func(l script.Landmark) bool { return l.Role == "" })
		return t.Hints.Href != "" && t.Hints.Href == c.Hints.Href || t.Hints.Href == "" && (hasRow || c.ItemRings == 0 && !addsProperNoun(t.Name, c.Name))
	case KindCheckbox, KindRadio:
		return t.Kind == KindCheckbox && t.Hints.Field != "" && t.Hints.Field == c.Hints.Field && !strings.HasSuffix(t.Hints.Field, "[]") && len(t.Besides) == 0
	case KindButton, "menuitem", "tab":
		// "Save changes" goes on from its verb. "Ann Lee Park" is somebody else.
		isFile := strings.ContainsAny(t.Name, "@_/") || strings.Contains(strings.TrimRight(t.Name, "."), ".")
		return !isFile && (len(t.Within) > 0 || !addsProperNoun(t.Name, c.Name) || marked(t, c) && c.ItemRings == 0 && !t.Hints.Listed || c.Hints.Form != "")
	case KindCombobox, KindSlider, KindCanvas:
		return true
	}
	return false
}

func addsProperNoun(was, now string) bool {
	short, long := strings.Fields(was), strings.Fields(now)
	if len(short) > len(long) {
		short, long = long, short
	}
	return slices.ContainsFunc(long[min(1, len(long)):], func(word string) bool {
		lower := strings.ToLower(word)
		return unicode.IsUpper([]rune(word)[0]) && word != strings.ToUpper(word) && !slices.Contains(short, word) && !filler[lower] && !asking[lower] && !sendable[lower]
	})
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
	case t.Hints.Guessed && recognised, isField && c.Name == "" && t.Hints.Field != "" && t.Hints.Field == c.Hints.Field && t.Kind != KindRadio && t.Kind != KindCheckbox, sameIcon && recognised && c.Name == "":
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

// belongsToAnother catches the button of a tile, such as a related product, passing for the page's own
// button once that has gone.
func belongsToAnother(t *script.Target, c *candidate, all []candidate) bool {
	was := t.Hints.Heading
	stage, _ := c.stage()
	if was == "" || len(t.Within) > 0 || t.Nth != 0 || !slices.Contains(commands, t.Kind) || marked(t, &c.Facts) || Similar(was, stage) {
		return false
	}
	var headings []string
	for _, s := range c.spots(len(c.Rings)) {
		if s.Heading && s.Before && s.Shape != "label" && s.ring <= 1 && !SameWording(s.Text, was) {
			headings = append(headings, s.Text)
		}
	}
	stillThere := SameWording(was, c.Page.Heading) || slices.ContainsFunc(c.spots(len(c.Rings)), func(s spot) bool { return SameWording(was, s.Text) })
	replaced := slices.ContainsFunc(all, func(o candidate) bool { return o.ID != c.ID && marked(t, &o.Facts) })
	keptCompany := slices.ContainsFunc(c.spots(1), func(s spot) bool { return slices.Contains(t.Hints.Nearby, s.Text) })
	return stillThere && !keptCompany && (c.ItemRings > 0 || c.Card && (replaced || len(headings) > 1))
}
