package dom

import (
	"slices"
	"strings"

	"errand/core/script"
)

const (
	mostBesides = 12
	mostNearby  = 6
)

// label is the element's name, with a badge's count set off so that it is read as a count.
func (f *Facts) label() string {
	if f.Guessed && passing(Piece{Text: f.Name}) && len(f.Name) > 2 {
		return "" // The date or status that happens to stand beside a row's checkbox.
	}
	if rest, ok := strings.CutSuffix(f.Name, f.Badge); ok && f.Badge != "" && strings.TrimSpace(rest) != "" {
		return strings.TrimSpace(rest) + " (" + f.Badge + ")"
	}
	return f.Name
}

// showsValue reports whether the element's text is a figure or state of its row, and not the row's name or number.
func (f *Facts) showsValue() bool {
	return passing(Piece{Text: f.Name}) || !hasLetters(f.Name) && f.Column != "" && slices.ContainsFunc(f.spots(1), func(s spot) bool { return s.Before && !passing(s.Piece) })
}

func (f *Facts) lastingParts() []Piece { return slices.DeleteFunc(slices.Clone(f.Parts), passing) }

func (f *Facts) signature() string { return f.Kind + ":" + fold(f.label()) }

// Target says how a person would recognise the element. Its texts are plain, not yet templates.
func (p *Portrait) Target(frames []script.Frame) *script.Target {
	f := &p.Element
	t := &script.Target{
		Kind: f.Kind, Name: f.label(), Shown: f.Shown, Aliases: f.Aliases, InDialog: f.Dialog != nil, Frames: frames, Hints: f.Hints,
		Page: &script.Page{URL: Place(p.Page.URL), Heading: p.Page.Heading, Passwords: p.Page.Passwords},
	}
	if t.Shown == f.Name {
		t.Shown = ""
	}
	t.Hints.Heading, _ = f.stage()
	t.Hints.State, t.Hints.Guessed = f.State, f.Guessed && t.Name != ""
	t.Hints.Listed = t.Hints.Listed || f.ItemRings > 0

	if lasting := f.lastingParts(); len(lasting) < len(f.Parts) {
		for _, part := range lasting {
			t.Parts = append(t.Parts, part.Text)
		}
		if slices.ContainsFunc(p.Candidates, func(c Facts) bool { return c.ID != f.ID && sameTitle(t, &c) }) {
			t.Parts = nil // What changes is what tells them apart.
		}
	}
	rivals := p.rivals(t)
	marks := calendarLandmarks(f)
	if marks == nil {
		marks = rowLandmarks(f, rivals)
		isValue := f.Kind == KindCell || f.Kind == KindText && f.showsValue()
		t.AnyName = isValue && f.Column != "" && len(marks) > 0 && f.showsValue()
		inMatrix := slices.ContainsFunc(rivals, func(c *Facts) bool { return c.Column != "" && c.Column != f.Column })
		if f.Column != "" && (isValue || inMatrix || f.Kind == KindTextbox && f.Name == "") {
			marks = append(marks, script.Landmark{Text: f.Column, Role: script.RoleColumn})
		}
		marks = append(marks, framing(f)...)
	}
	var twins []*Facts
	t.Within, twins = separate(f, marks, rivals)
	t.Hints.Listed = t.Hints.Listed || len(rivals) > 1
	p.number(t, twins)

	for _, s := range f.spots(f.rowRings()) {
		isMark := slices.ContainsFunc(t.Within, func(l script.Landmark) bool { return l.Text == s.Text })
		if !isMark && !passing(s.Piece) && len(s.Text) <= 80 && len(t.Hints.Nearby) < mostNearby {
			t.Hints.Nearby = append(t.Hints.Nearby, s.Text)
		}
	}
	return t
}

// rivals returns the elements that the name alone would confuse with the target. It notes in t whether
// numbers matter, and which other controls stood beside it.
func (p *Portrait) rivals(t *script.Target) (rivals []*Facts) {
	f := &p.Element
	for i := range p.Candidates {
		c := &p.Candidates[i]
		switch {
		case c.ID == f.ID || c.Hidden || (c.Dialog == nil) != (f.Dialog == nil) || c.Cookies != f.Cookies:
		case c.Kind == f.Kind && SameWording(c.label(), t.Name) && (t.Name != "" || gradeNameless(t, c) != other):
			t.Exact = t.Exact || !sameButForCount(c.label(), t.Name)
			rivals = append(rivals, c)
		case c.signature() != f.signature() && len(t.Besides) < mostBesides && !slices.Contains(t.Besides, c.signature()):
			// Only what could later pass for the target is worth keeping.
			if !t.AnyName && gradeName(t, c, nil) != other || reworded(t.Name, c.label(), nil) {
				t.Besides = append(t.Besides, c.signature())
			}
		}
	}
	return slices.DeleteFunc(rivals, func(c *Facts) bool { return t.Exact && strict(c.label()) != strict(t.Name) })
}

// assent is what a button says when only its surroundings tell what it does.
var assent = setOf("next continue proceed ok okay yes accept agree confirm weiter suivant siguiente avanti volgende")

// framing returns what the dialog or heading around an element says: the same OK answers very different questions.
func framing(f *Facts) []script.Landmark {
	switch {
	case f.Cookies:
		return nil
	case f.Dialog == nil:
		if stage, ok := f.stage(); ok && f.Kind == KindButton && assent[fold(f.Name)] && f.ItemRings == 0 {
			return []script.Landmark{{Text: stage, Role: script.RoleStage}}
		}
	case f.Dialog.Question != "" && f.Kind != KindText && f.Kind != KindArea:
		return []script.Landmark{{Text: f.Dialog.Question, Role: script.RoleQuestion}}
	case f.Dialog.Title != "":
		return []script.Landmark{{Text: f.Dialog.Title, Role: script.RoleTitle}}
	}
	return nil
}

// number falls back on position among twins, unless they all do the very same thing.
func (p *Portrait) number(t *script.Target, twins []*Facts) {
	f := &p.Element
	if !slices.ContainsFunc(twins, func(twin *Facts) bool { return f.Does == "" || twin.Does != f.Does }) {
		return
	}
	t.Nth, t.Of = 1, len(twins)+1
	for i := range p.Candidates {
		if p.Candidates[i].ID == f.ID {
			break
		}
		if slices.Contains(twins, &p.Candidates[i]) {
			t.Nth++
		}
	}
}

// SectionOf returns the heading that an element stands under, as a landmark. Where something is dropped
// next to a card, it is the column that matters.
func (p *Portrait) SectionOf() []script.Landmark {
	f := &p.Element
	for _, s := range f.spots(2) {
		if s.Heading && s.Before && !f.crowded(s) && fold(s.Text) != fold(f.Name) && fold(s.Text) != fold(p.Page.Heading) {
			return []script.Landmark{f.landmark(s, script.RoleSection)}
		}
	}
	return nil
}
