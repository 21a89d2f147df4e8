package dom

import (
	"cmp"
	"slices"
	"strings"

	"errand/core/script"
)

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
	for r, ring := range f.Rings[:min(rings, len(f.Rings))] {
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

// verbs are link texts that say what is done, and so need their row to say to what.
var verbs = setOf("view edit open show details download delete remove pay print select choose add change manage cancel approve reject more pdf csv export copy share")

// rowLandmarks returns the text that names the element's row, even where nothing else looks like the element:
// tomorrow another row may be the only one with that button.
func rowLandmarks(f *Facts, rivals []*Facts) (marks []script.Landmark) {
	row := slices.DeleteFunc(f.spots(f.rowRings()), func(s spot) bool { return passing(s.Piece) })
	if len(row) == 0 && f.ItemRings > 0 { // All of it has counts or dates, as in "design · 12 members".
		row = slices.DeleteFunc(f.spots(f.ItemRings), func(s spot) bool {
			return s.Control || lasting(s.Text) == s.Text || !hasLetters(lasting(s.Text)) || lasting(s.Text) == fold(s.Text)
		})
		row = row[:min(1, len(row))]
	}
	ownLabel := func(s spot) bool { return fold(s.Text) == fold(f.Name) }
	words := wordsOf(f.Name)
	namesItself := slices.Contains([]string{KindLink, KindText, KindOption, KindArea, "treeitem", "tab", "menuitem"}, f.Kind) &&
		len(words) > 0 && !verbs[words[0]] && !passing(Piece{Text: f.Name})
	switch {
	case len(rivals) > 0:
		if row = slices.DeleteFunc(row, ownLabel); f.ItemRings == 0 || slices.ContainsFunc(row, func(s spot) bool { return tellsApart(f.landmark(s, ""), rivals) }) {
			row = slices.DeleteFunc(row, func(s spot) bool { return !tellsApart(f.landmark(s, ""), rivals) })
		}
	case slices.ContainsFunc(row, ownLabel), f.Kind == KindZone:
		return nil
	case f.ItemRings == 0:
		title := slices.IndexFunc(row, func(s spot) bool { return s.Strong && s.Before })
		if !f.Card || f.Dialog != nil || namesItself || title < 0 || !slices.Contains([]string{KindButton, KindLink, KindImage}, f.Kind) {
			return nil
		}
		return []script.Landmark{f.landmark(row[title], script.RoleTitle)}
	case namesItself:
		row = slices.DeleteFunc(row, func(s spot) bool { return !s.Before })
	}
	if len(row) == 0 {
		return nil
	}
	title := max(0, slices.IndexFunc(row, func(s spot) bool { return s.Strong && (s.Heading || s.index <= row[0].index+1) }))
	// Of the page's heading and a section's, it is the section's.
	for i, s := range row {
		if f.ItemRings == 0 && s.Heading && s.Before && row[title].Heading && s.Shape != "label" {
			title = i
		}
	}
	for i, s := range row {
		text := fold(s.Text)
		bareNumber := strings.Trim(text, "0123456789") == ""
		if i == title || len(marks) < 3 && len(text) <= 60 && codePattern.MatchString(text) && (!bareNumber || i < 2) {
			marks = append(marks, f.landmark(s, ""))
		}
	}
	return marks
}

func tellsApart(l script.Landmark, rivals []*Facts) bool {
	return slices.ContainsFunc(rivals, func(rival *Facts) bool { return rival.holds(l, nil) == other })
}

// calendarLandmarks returns the month and year above a day's number. Its row, the week, says nothing.
func calendarLandmarks(f *Facts) (marks []script.Landmark) {
	if name := fold(f.Name); name == "" || len(name) > 2 || strings.Trim(name, "0123456789") != "" {
		return nil
	}
	for _, s := range f.spots(len(f.Rings)) {
		if len(marks) > 0 && s.ring > marks[0].Ring {
			break
		}
		if s.Before && s.ring >= f.ItemRings && monthPattern.MatchString(fold(s.Text)) {
			mark := f.landmark(s, script.RoleSection)
			mark.Exact = true
			marks = append(marks, mark)
		}
	}
	return marks
}

// separate adds landmarks until no rival fits them, the most lasting and nearest first. It returns the
// rivals that nothing tells apart.
func separate(f *Facts, marks []script.Landmark, rivals []*Facts) ([]script.Landmark, []*Facts) {
	type option struct {
		script.Landmark
		weakness int
	}
	var options []option
	if f.Column != "" {
		options = append(options, option{script.Landmark{Text: f.Column, Role: script.RoleColumn}, 0})
	}
	// Beyond the row, the text that stands last before the element is the nearest.
	spots := f.spots(len(f.Rings))
	slices.SortStableFunc(spots, func(a, b spot) int {
		distance := func(s spot) int {
			if s.Before && (s.ring >= f.rowRings() || f.ItemRings == 0 && s.Heading) {
				return -s.index
			}
			return s.index + 1
		}
		return cmp.Or(a.ring-b.ring, distance(a)-distance(b))
	})
	for _, s := range spots {
		o := option{f.landmark(s, ""), 0}
		switch {
		case s.Heading && s.ring >= f.ItemRings && !o.Crowded:
			o.Landmark, o.weakness = f.landmark(s, script.RoleSection), 0
		case s.ring < f.rowRings() && !passing(s.Piece):
			o.weakness = 1
		case !passing(s.Piece) && s.Before && !o.Crowded:
			o.Landmark, o.weakness = f.landmark(s, script.RoleSection), 2
		case s.ring < f.rowRings():
			o.weakness = 3
		case s.Before && !o.Crowded:
			o.Landmark, o.weakness = f.landmark(s, script.RoleSection), 4
		default:
			continue
		}
		options = append(options, o)
	}
	for _, o := range slices.Clone(options) {
		if skeleton(o.Text) != fold(o.Text) {
			o.Exact, o.weakness = true, o.weakness+2
			options = append(options, o)
		}
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(a.weakness, b.weakness) })

	without := func(l script.Landmark) {
		rivals = slices.DeleteFunc(rivals, func(rival *Facts) bool { return rival.holds(l, nil) == other })
	}
	rivals = slices.Clone(rivals)
	for _, l := range marks {
		without(l)
	}
	for _, o := range options {
		if tellsApart(o.Landmark, rivals) && f.holds(o.Landmark, nil) == exact {
			marks = append(marks, o.Landmark)
			without(o.Landmark)
		}
	}
	return marks, rivals
}
