package dom

import (
	"cmp"
	"slices"
	"strings"

	"errand/core/script"
)

// This file picks the landmarks that set an element apart when it is recorded.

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
		len(words) > 0 && !verbs[words[0]] && !f.showsValue()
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
		if i == title || len(marks) < 3 && len(text) <= 60 && codePattern.MatchString(text) && (!bareNumber || i == 0 || i == 1 && len(text) > 3 && !f.showsValue()) {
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
		case !strings.ContainsFunc(s.Text, isWordRune):
			continue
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
