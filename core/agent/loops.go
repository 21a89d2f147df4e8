package agent

import (
	"encoding/json"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"errand/core/actions"
	"errand/core/script"
)

// stuckPages is how many looks at an unchanged page bring a warning.
const stuckPages = 5

// digestSeed is new in each process, so that a stored digest cannot be used to guess what was typed.
var digestSeed = maphash.MakeSeed()

// loops notices a model that goes round in circles. It only advises.
type loops struct {
	// Actions are digests of the latest actions, and Page is one of the last page.
	Actions   []uint64 `json:"actions"`
	Page      uint64   `json:"page"`
	Unchanged int      `json:"unchanged"`
}

func (l *loops) see(page *actions.Observation) {
	digest := maphash.String(digestSeed, page.URL+"\n"+page.Text)
	if l.Unchanged++; digest != l.Page {
		l.Page, l.Unchanged = digest, 0
	}
}

func (l *loops) did(c Call, window int) {
	var p map[string]any
	_ = json.Unmarshal(c.Params, &p) // What cannot be read equals its like.
	var essence any = p
	switch words := func(key string) string { return strings.ToLower(strings.TrimSpace(fmt.Sprint(p[key]))) }; c.Name {
	case script.Wait, script.Done, script.GoBack:
		return
	case script.Click:
		essence = []any{p["index"], p["coordinate_x"], p["coordinate_y"]}
	case script.Input:
		essence = []any{p["index"], words("text")}
	case "search":
		essence = slices.Compact(slices.Sorted(strings.FieldsSeq(words("query"))))
	case script.Scroll:
		essence = []any{p["index"], p["down"] == false}
	}
	l.Actions = append(l.Actions, maphash.String(digestSeed, fmt.Sprint(c.Name, essence)))
	l.Actions = l.Actions[max(0, len(l.Actions)-window):]
}

func (l *loops) advice() (lines []string) {
	counts, most := map[uint64]int{}, 0
	for _, digest := range l.Actions {
		counts[digest]++
		most = max(most, counts[digest])
	}
	switch said := fmt.Sprintf("You have repeated one action %d times lately. ", most); {
	case most >= 12:
		lines = append(lines, said+"Unless each one made progress, stop, and finish with what you have.")
	case most >= 8:
		lines = append(lines, said+"Unless each one made progress, try something quite different.")
	case most >= 5:
		lines = append(lines, said+"Check that it is getting you somewhere.")
	}
	if l.Unchanged >= stuckPages {
		lines = append(lines, fmt.Sprintf("The page has not changed for %d steps.", l.Unchanged))
	}
	return lines
}
