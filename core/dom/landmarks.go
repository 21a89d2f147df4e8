package dom

import (
	"cmp"
	"slices"
	"strings"

	"errand/core/script"
)

// This file checks recorded landmarks against the text around an element.

// grade is how well something agrees with what was recorded. Lower is better.
type grade int

const (
	exact    grade = iota
	tolerant       // only what may differ does: a count, a date, the kind of button, the depth of a row
	near           // reworded, with hints to back it up
	other          // not the same
)

// spot is a piece, and where it stands around its element.
type spot struct {
	Piece
	ring, index int
}

func (f *Facts) spots(rings int) (spots []spot) {
	for r, ring := range f.Rings[:max(0, min(rings, len(f.Rings)))] {
		for i, piece := range ring {
			spots = append(spots, spot{piece, r, i})
		}
	}
	return spots
}

// rowRings is how many rings make up the element's own row or card.
func (f *Facts) rowRings() int { return max(f.ItemRings, 1) }

// lead returns the first lasting piece of a ring, or -1.
func (f *Facts) lead(ring int) int {
	return slices.IndexFunc(f.Rings[ring], func(p Piece) bool { return !passing(p) })
}

// crowded reports whether text of the same style stands nearer to the element, which makes this spot the
// title of some other row or section.
func (f *Facts) crowded(s spot) bool {
	if s.Heading && s.ring > 0 && !s.Before {
		return true
	}
	return slices.ContainsFunc(f.spots(s.ring+1), func(nearer spot) bool {
		if nearer.Shape != s.Shape || nearer.Control || fold(nearer.Text) == fold(s.Text) {
			return false
		}
		return nearer.ring < s.ring || s.Heading && s.Before && nearer.Before && nearer.index > s.index
	})
}

func (f *Facts) landmark(s spot, role string) script.Landmark {
	return script.Landmark{
		Text: s.Text, Role: role, Ring: s.ring, Under: s.Under, Crowded: f.crowded(s),
		Leads: role == "" && f.lead(s.ring) == s.index,
	}
}

func gradeText(want, have string, exactly bool) grade {
	switch {
	case want == have, exactly && strict(want) == strict(have), !exactly && fold(want) == fold(have):
		return exact
	case !exactly && SameWording(want, have):
		return tolerant
	}
	return other
}

// holds says how well a landmark fits the element. nearby is the rest of the recorded row.
func (f *Facts) holds(l script.Landmark, nearby []string) grade {
	switch l.Role {
	case script.RoleColumn:
		if g := gradeText(l.Text, f.Column, l.Exact); g != other || !sameDayOrMonth(l.Text, f.Column) {
			return g
		}
		return tolerant
	case script.RoleQuestion:
		if f.Dialog != nil && SameWording(l.Text, f.Dialog.Question) {
			return exact
		}
		return other
	case script.RoleStage:
		return f.holdsStage(l)
	case script.RoleTitle:
		return f.holdsTitle(l)
	}
	best := other
	for _, s := range f.spots(len(f.Rings)) {
		g := f.gradeSpot(l, s)
		if g >= best || f.crowded(s) && (!l.Crowded || s.ring > l.Ring) {
			continue
		}
		if l.Role == "" && (f.ItemRings > 0 && s.ring >= max(f.ItemRings, l.Ring+1) || s.ring > l.Ring+1 || !f.playsSamePart(l, s, nearby)) {
			continue
		}
		if s.ring > l.Ring {
			g = max(g, tolerant)
		}
		best = min(best, g)
	}
	return best
}

func (f *Facts) gradeSpot(l script.Landmark, s spot) grade {
	if g := gradeText(l.Text, s.Text, l.Exact); g != other {
		return g
	}
	if l.Begins != "" && beginsWith(s.Text, l.Begins) || l.Mentions && mentions(s.Text, l.Text) {
		return tolerant
	}
	// An identifier stays one inside a sentence, and a section's heading may be reworded.
	if l.Role == "" && !l.Exact && codePattern.MatchString(fold(l.Text)) && !passing(Piece{Text: l.Text}) && beginsWith(s.Text, l.Text) &&
		!codePattern.MatchString(fold(s.Text)[len(fold(l.Text)):]) && !slices.ContainsFunc(wordsOf(s.Text), func(word string) bool { return word == "copy" || word == "old" }) ||
		l.Role == script.RoleSection && s.Heading && !l.Exact && reworded(l.Text, s.Text, nil) {
		return tolerant
	}
	// A redesign may cut one text in two, or run two together.
	if next := s.index + 1; next < len(f.Rings[s.ring]) && fold(s.Text+" "+f.Rings[s.ring][next].Text) == fold(l.Text) {
		return tolerant
	}
	parts := strings.FieldsFunc(s.Text, func(r rune) bool { return strings.ContainsRune("·•|", r) })
	if _, value, labelled := strings.Cut(s.Text, ": "); labelled && !l.Leads {
		parts = append(parts, value)
	}
	if len(parts) > 1 && slices.ContainsFunc(parts, func(part string) bool { return fold(part) == fold(l.Text) }) {
		return tolerant
	}
	return other
}

// playsSamePart tells the row that is called Sam from a row that only mentions Sam.
func (f *Facts) playsSamePart(l script.Landmark, s spot, nearby []string) bool {
	ring := f.Rings[s.ring]
	if l.Under != "" && s.Under != "" {
		if fold(l.Under) == fold(s.Under) {
			return true
		}
		if slices.ContainsFunc(ring, func(p Piece) bool { return fold(p.Under) == fold(l.Under) }) {
			return false
		}
	}
	lead := f.lead(s.ring)
	if !l.Leads || lead < 0 || lead >= s.index || s.Heading && !ring[lead].Heading {
		return true
	}
	return s.Strong && !ring[lead].Strong && ring[lead].Shape != s.Shape || len(nearby) > 0 && f.sharesNearby(nearby) == len(nearby)
}

// stage returns the nearest heading above the element.
func (f *Facts) stage() (string, bool) {
	for _, ring := range f.Rings {
		for _, p := range slices.Backward(ring) {
			if p.Heading && p.Before && p.Shape != "label" {
				return p.Text, true
			}
		}
	}
	return "", false
}

func (f *Facts) standsUnder(heading string) bool {
	stage, _ := f.stage()
	return SameWording(heading, stage)
}

// isAbout says whether the element's pane or page names a subject. The list that it was chosen from, which
// names it in any case, lies further out.
func (e *Element) isAbout(l script.Landmark) grade {
	stage, _ := e.stage()
	texts := []string{stage, e.Page.Heading}
	for _, s := range e.spots(1) {
		if s.Heading || l.Crowded {
			texts = append(texts, s.Text)
		}
	}
	if e.Dialog != nil {
		texts = append(texts, e.Dialog.Title, e.Dialog.Question)
	}
	if slices.ContainsFunc(texts, func(text string) bool { return mentions(text, cmp.Or(l.Begins, lasting(l.Text))) }) {
		return exact
	}
	return other
}

// holdsStage lets a heading be reworded, or be joined by others, but not be replaced or gain a price.
func (f *Facts) holdsStage(l script.Landmark) grade {
	stage, ok := f.stage()
	stillThere := slices.ContainsFunc(f.spots(len(f.Rings)), func(s spot) bool { return s.Heading && SameWording(l.Text, s.Text) })
	switch {
	case SameWording(l.Text, stage):
		return exact
	case !amountPattern.MatchString(stage) && (!ok || stillThere || Similar(l.Text, stage)):
		return tolerant
	}
	return other
}

// holdsTitle lets a title vanish or be reworded, but not turn into the title of something else.
func (f *Facts) holdsTitle(l script.Landmark) grade {
	var titles []string
	if f.Dialog != nil && f.Dialog.Title != "" {
		titles = append(titles, f.Dialog.Title)
	}
	for _, s := range f.spots(l.Ring + 2) {
		if SameWording(l.Text, s.Text) && !f.crowded(s) {
			return exact
		}
		if s.Strong && !s.Control && s.ring <= l.Ring {
			titles = append(titles, s.Text)
		}
	}
	if slices.ContainsFunc(titles, func(title string) bool { return SameWording(l.Text, title) }) {
		return exact
	}
	if len(titles) == 0 || slices.ContainsFunc(titles, func(title string) bool { return reworded(l.Text, title, nil) }) {
		return tolerant
	}
	return other
}

func (f *Facts) sharesNearby(nearby []string) (shared int) {
	spots := f.spots(f.rowRings() + 1)
	for _, text := range nearby {
		if slices.ContainsFunc(spots, func(s spot) bool { return !f.crowded(s) && fold(s.Text) == fold(text) }) {
			shared++
		}
	}
	return shared
}
