package script

import (
	"slices"
	"strings"
)

// Values are what a run's variables hold, beside what they held when the steps were made.
type Values struct {
	Variables []Variable
	Given     map[string]string
}

// Lookup returns a variable by name.
func (v Values) Lookup(name string) (Variable, bool) {
	return (&Automation{Variables: v.Variables}).Variable(name)
}

// Get returns a variable's value. A secret stays a placeholder: only typing reveals it.
func (v Values) Get(name string) string {
	variable, known := v.Lookup(name)
	if variable.Secret || !known {
		return "<secret>" + name + "</secret>"
	}
	if given, ok := v.Given[name]; ok {
		return given
	}
	return variable.Default
}

// Differ reports whether a template uses a variable that no longer has its default.
func (v Values) Differ(template string) bool {
	return slices.ContainsFunc(Names(template), func(name string) bool {
		variable, known := v.Lookup(name)
		return known && !variable.Secret && v.Get(name) != variable.Default
	})
}

// AnyDiffer reports whether any variable no longer has its default.
func (v Values) AnyDiffer() bool {
	return slices.ContainsFunc(v.Variables, func(variable Variable) bool { return v.Differ(Placeholder(variable.Name)) })
}

// Resolve returns the step with plain text in place of its templates.
func (v Values) Resolve(s Step) Step {
	s.Target, s.To = v.follow(s.Target), v.follow(s.To)
	return s.MapText(func(template string) string { return Expand(template, v.Get) })
}

// follow lets a target that names a variable move to the row of its new value. What was recorded of the
// old row no longer applies.
func (v Values) follow(t *Target) *Target {
	if t == nil {
		return nil
	}
	moved := *t
	moved.Within = slices.DeleteFunc(slices.Clone(t.Within), func(l Landmark) bool { return l.Mentions && !v.Differ(l.Text) })
	landmarks := moved.Within
	inName := v.Differ(t.Name)
	inRow := slices.ContainsFunc(t.Within, func(l Landmark) bool { return l.Role == "" && v.Differ(l.Text) })
	if !inName && !inRow {
		return &moved
	}
	moved.Within, moved.Besides, moved.Hints.Nearby, moved.Hints.Href = nil, nil, nil, ""
	if moved.Of != 0 {
		moved.Nth, moved.Of = 0, 0
	}
	if inName {
		moved.Begins, moved.Shown, moved.Aliases, moved.Parts = v.beginning(t.Name), "", nil, nil
	}
	// A name that is the new value picks its own row. "Pay {{amount}}" still needs to be told which.
	ownsRow := inRow || strings.HasPrefix(t.Name, "{{")
	for _, l := range landmarks {
		if v.Differ(l.Text) {
			l.Begins = v.beginning(l.Text)
		} else if l.Role == "" && ownsRow && len(Names(l.Text)) == 0 {
			continue
		}
		moved.Within = append(moved.Within, l)
	}
	return &moved
}

// beginning returns the value of the variable that a template begins with, when more words follow it.
func (v Values) beginning(template string) string {
	names := Names(template)
	if len(names) != 1 {
		return ""
	}
	if rest, ok := strings.CutPrefix(template, Placeholder(names[0])); ok && rest != "" && !strings.ContainsAny(v.Get(names[0]), "\n") {
		return v.Get(names[0])
	}
	return ""
}
