package dom

import (
	"slices"
	"strings"

	"errand/core/script"
)

type query struct {
	Kinds    []string `json:"kinds"`
	Kind     string   `json:"kind"`
	Names    []string `json:"names"`
	Synonyms []string `json:"synonyms,omitempty"`
	Needles  []string `json:"needles"`
	InRow    bool     `json:"inRow"`
	Quick    bool     `json:"quick"`
	Cells    bool     `json:"cells"`
	Tag      string   `json:"tag"`
	Icon     string   `json:"icon,omitempty"`
	Marks    []string `json:"marks"`
	Classes  []string `json:"classes"`
}

func queryFor(t *script.Target) query {
	listOf := func(texts ...string) []string {
		return append([]string{}, slices.DeleteFunc(texts, func(text string) bool { return text == "" })...)
	}
	q := query{
		Kinds: kindsFor(t.Kind), Kind: t.Kind, Cells: t.AnyName, Tag: t.Hints.Tag, Names: []string{}, Needles: []string{},
		Marks: listOf(t.Hints.ID, t.Hints.Field, t.Hints.TestID), Classes: listOf(slices.Clone(t.Hints.Classes)...),
	}
	if t.Name == "" {
		q.Icon = t.Hints.Icon
	} else {
		for _, name := range listOf(append([]string{t.Name, t.Shown, t.Begins}, t.Aliases...)...) {
			q.Names = append(q.Names, strings.ToLower(name))
		}
		for _, group := range synonyms {
			if slices.Contains(group, fold(t.Name)) {
				q.Synonyms = group
			}
		}
	}
	for _, l := range t.Within {
		if l.Role == "" || l.Role == script.RoleSection {
			q.InRow = q.InRow || len(q.Needles) == 0 && l.Role == ""
			needle := l.Text
			if l.Begins != "" {
				needle = l.Begins
			} else if !l.Exact && skeleton(needle) != fold(needle) {
				needle = lasting(needle)
			}
			q.Needles = append(q.Needles, strings.TrimFunc(needle, func(r rune) bool { return !isWordRune(r) }))
		}
	}
	return q
}
