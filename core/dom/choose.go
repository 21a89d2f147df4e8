package dom

import (
	"slices"

	"errand/core/script"
)

// This file picks among graded candidates.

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
