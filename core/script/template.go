package script

import (
	"regexp"
	"slices"
	"strings"
)

const namePattern = `[\p{L}\p{N}_]+`

var (
	validName   = regexp.MustCompile(`^` + namePattern + `$`)
	placeholder = regexp.MustCompile(`\{\{\{\}\}|\{\{\s*` + namePattern + `\s*\}\}`)
)

// literalBrace is how a template writes a "{" that would otherwise begin a placeholder.
const literalBrace = "{{{}}"

// Placeholder returns the template that stands for a variable.
func Placeholder(name string) string { return "{{" + name + "}}" }

// Escape returns the template that expands to exactly this text.
func Escape(text string) string {
	if !strings.Contains(text, "{{") {
		return text
	}
	return strings.ReplaceAll(text, "{", literalBrace)
}

// Expand replaces each {{name}} with its value, in one pass: a value is never read as a template.
func Expand(template string, value func(name string) string) string {
	if !strings.Contains(template, "{{") {
		return template
	}
	return placeholder.ReplaceAllStringFunc(template, func(match string) string {
		if match == literalBrace {
			return "{"
		}
		return value(strings.TrimSpace(match[2 : len(match)-2]))
	})
}

// Names lists the variables that a template uses.
func Names(template string) []string {
	var names []string
	Expand(template, func(name string) string {
		names = append(names, name)
		return ""
	})
	return names
}

// MapLiterals applies change to the stretches of a template that lie between its placeholders.
func MapLiterals(template string, change func(string) string) string {
	var out strings.Builder
	from := 0
	for _, span := range placeholder.FindAllStringIndex(template, -1) {
		out.WriteString(change(template[from:span[0]]))
		out.WriteString(template[span[0]:span[1]])
		from = span[1]
	}
	return out.String() + change(template[from:])
}

// Uses lists the variables that the step mentions anywhere.
func (s Step) Uses() []string {
	var names []string
	s.MapText(func(text string) string {
		names = append(names, Names(text)...)
		return text
	})
	slices.Sort(names)
	return slices.Compact(names)
}
