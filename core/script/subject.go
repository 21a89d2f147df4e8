package script

import (
	"slices"
	"strings"
	"unicode"
)

// lookBack is how many steps earlier a choice may have been made that a pane is still about.
const lookBack = 8

// addSubject makes "the Delete button" into "the Delete button of the mail that was just opened", wherever
// the heading above a target repeats what an earlier step chose. earlier are the compiled steps before it.
func (c *compiler) addSubject(t *Target, earlier []Step) {
	if t == nil || t.Page == nil || slices.ContainsFunc(t.Within, func(l Landmark) bool { return l.Role == "" && l.Ring == 0 && t.Hints.Listed }) {
		return
	}
	defaults := Values{Variables: c.variables}
	for _, step := range slices.Backward(earlier[max(0, len(earlier)-lookBack):]) {
		for _, chosen := range choicesOf(step) {
			text := strings.ToLower(Expand(chosen, defaults.Get))
			inHeading := func(heading string) bool {
				return strings.Contains(strings.ToLower(Expand(heading, defaults.Get)), text)
			}
			isNearby := func(nearby string) bool { return strings.EqualFold(nearby, text) }
			switch {
			case len(text) < 3 || strings.EqualFold(t.Name, text):
			case inHeading(t.Hints.Heading) || inHeading(t.Page.Heading):
				t.Within = append(t.Within, Landmark{Text: chosen, Role: RoleSubject})
				return
			case slices.ContainsFunc(t.Hints.Nearby, isNearby) && !slices.ContainsFunc(step.Target.Hints.Nearby, func(beside string) bool {
				return slices.Contains(t.Hints.Nearby, beside)
			}) && step.Target.Kind != "option":
				t.Within = append(t.Within, Landmark{Text: chosen, Role: RoleSubject, Crowded: true})
				return
			}
		}
	}
}

// choicesOf returns the texts that name what a click chose. A plain link to a page of the site chooses nothing.
func choicesOf(s Step) (texts []string) {
	t := s.Target
	if s.Action != Click || t == nil || t.Nth != 0 || s.Part != "" {
		return nil
	}
	for _, l := range t.Within {
		if l.Role == "" && !l.Mentions {
			texts = append(texts, l.Text)
		}
	}
	isData := strings.ContainsFunc(t.Name, unicode.IsDigit) || len(Names(t.Name)) > 0 || s.Effects != nil && s.Effects.Navigates == "" || t.Hints.Listed
	if isData && t.Kind != "textbox" && t.Kind != "tab" && !t.AnyName && (t.Kind != "button" || t.Hints.Listed && len(texts) == 0) {
		texts = append([]string{t.Name}, texts...)
	}
	if slices.ContainsFunc(t.Within, func(l Landmark) bool { return l.Mentions }) {
		return nil // Another value leads to another row, about which nothing is known.
	}
	// Where the choice follows a variable, the rest of its row belongs to the old value.
	if following := slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return len(Names(text)) == 0 }); len(following) > 0 {
		return following
	}
	return texts
}
