package script

import (
	"regexp"
	"slices"
)

var (
	turnsPage = regexp.MustCompile(`(?i)^\W*((load|show|view|see) (\d+ )?(more|older|earlier)\b.*|more|(older|newer)\b.*|(go to )?(the )?(next|previous|prev) (page|month|year)|[<>‹›«»←→]+)\W*$`)
	// mayTurnPage also sends forms on, so it counts only on a link or in a calendar.
	mayTurnPage = regexp.MustCompile(`(?i)^\W*(next|previous|prev)\W*$`)
	namesDay    = regexp.MustCompile(`^\d\d?$|\b\d\d?(st|nd|rd|th)?\b.*\b(19|20)\d\d$`)
)

// markPaging marks the clicks that only turn pages on the way to a row or a day.
func markPaging(steps []Step) {
	for i, step := range steps {
		t := step.Target
		if t == nil || t.Hints.Tag == "" {
			continue
		}
		inRow := slices.ContainsFunc(t.Within, func(l Landmark) bool { return l.Role == "" })
		isDay := namesDay.MatchString(t.Name) && (len(t.Within) > 0 || len(t.Name) > 2)
		for j := i - 1; j >= 0 && (inRow || isDay) && pages(steps[j], isDay); j-- {
			steps[j].Part = PartPaging
		}
	}
}

func pages(s Step, inCalendar bool) bool {
	if s.Action != Click || s.Part != "" || s.Target == nil || s.Effects == nil || len(s.Effects.Dialogs) > 0 || s.Effects.OpensTab || s.writes() {
		return false
	}
	t := s.Target
	ofRow := slices.ContainsFunc(t.Within, func(l Landmark) bool { return l.Role == "" }) && !inCalendar
	return !ofRow && t.Hints.State == "" && (turnsPage.MatchString(t.Name) || mayTurnPage.MatchString(t.Name) && (inCalendar || t.Kind == "link"))
}
