package dom

import (
	"slices"
	"strings"
	"unicode"

	"errand/core/script"
)

// This file grades an element's name against a recorded one.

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
	case isLabel(t, c) && reworded(t.Name, name, known), t.Kind == KindText && !t.Hints.Listed && c.ItemRings == 0 && rephrased(t.Name, name):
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
