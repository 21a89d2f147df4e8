package script

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Compile makes an automation of steps that have been done: typed values become variables, targets that
// name a typed value follow it, and a sign-in is marked. known are the variables that the steps already use.
func Compile(name string, steps []Step, known []Variable) *Automation {
	c := compiler{variables: slices.Clone(known)}
	a := &Automation{Version: Version, Name: name, Variables: []Variable{}}
	steps = slices.Clone(steps)
	markNotices(steps)
	markCaptchas(steps)
	markSignIn(&Automation{Steps: steps, Variables: known})
	markPaging(steps)
	for _, step := range steps {
		step = c.compile(step.MapText(func(text string) string { return text }))
		c.addSubject(step.Target, a.Steps)
		a.Steps = append(a.Steps, step)
		uses := step.Uses()
		for _, v := range c.variables {
			if slices.Contains(uses, v.Name) && !slices.Contains(a.Variables, v) {
				a.Variables = append(a.Variables, v)
			}
		}
	}
	return a
}

type compiler struct {
	variables []Variable
	// typed are the variables made so far, which later steps may follow.
	typed []Variable
}

func (c *compiler) compile(s Step) Step {
	c.followIn(s.Target)
	c.followIn(s.To)
	switch s.Action {
	case Input:
		typed := c.typed
		s.Params["text"] = c.variable(s.Text("text"), Variable{Label: labelOf(s.Target)})
		if s.Part == PartSignIn {
			c.typed = typed // Signing in as a colleague does not change what is worked on.
		}
	case Search:
		s.Params["query"] = c.variable(s.Text("query"), Variable{Label: "Search for"})
	case UploadFile:
		file := Variable{Label: cmp.Or(labelOf(s.Target), "File"), File: true}
		if path := s.Text("path"); path != "" {
			s.Params["path"] = c.variable(path, file)
		} else if s.Params["path"] != nil {
			// The model wrote the file for that day, so each replay has to be given one.
			file.Name = NewName(file.Label, c.variables)
			c.variables, s.Params["path"] = append(c.variables, file), Placeholder(file.Name)
		}
		if more, ok := s.Params["paths"].([]string); ok {
			s.Params["paths"] = mapAll(more, func(path string) string { return c.variable(path, Variable{Label: "Another file", File: true}) })
		}
	}
	if e := s.Effects; e != nil {
		for i, d := range e.Dialogs {
			e.Dialogs[i].Message = c.follow(d.Message, true)
			if d.Type == "prompt" && d.Accept {
				e.Dialogs[i].Text = c.variable(d.Text, Variable{Label: Expand(d.Message, func(string) string { return "" })})
			}
		}
		e.Heading = c.follow(e.Heading, false)
		for i, message := range e.Messages {
			e.Messages[i] = c.follow(message, true)
		}
	}
	return s
}

func labelOf(t *Target) string {
	if t == nil {
		return ""
	}
	label := Expand(t.Name, func(string) string { return "" })
	if !strings.ContainsFunc(label, unicode.IsLetter) {
		label = t.Hints.Field
		if i := slices.IndexFunc(t.Within, func(l Landmark) bool { return l.Role == RoleColumn }); i >= 0 {
			label = t.Within[i].Text
		}
	}
	return strings.TrimRight(label, ":*? ")
}

// variable turns a typed text into a placeholder. A distinctive text that is typed twice is one variable.
func (c *compiler) variable(template string, v Variable) string {
	if template == "" || len(Names(template)) > 0 {
		return template
	}
	v.Default = Expand(template, nil)
	for _, earlier := range c.typed {
		distinctive := len(v.Default) >= 3 && (len(v.Default) >= 5 || strings.ContainsFunc(v.Default, unicode.IsLetter))
		if earlier.Default == v.Default && earlier.File == v.File && distinctive {
			return Placeholder(earlier.Name)
		}
	}
	v.Name = NewName(v.Label, c.variables)
	if v.Label == "" {
		v.Label = strings.ReplaceAll("T"+v.Name[1:], "_", " ")
	}
	c.variables, c.typed = append(c.variables, v), append(c.typed, v)
	return Placeholder(v.Name)
}

var notName = regexp.MustCompile(`[^\p{L}\p{N}]+`)

// NewName makes a variable's name from a field's label, unlike any of those taken.
func NewName(label string, taken []Variable) string {
	words := strings.Fields(notName.ReplaceAllString(strings.ToLower(label), " "))
	base := cmp.Or(strings.Join(words[:min(len(words), 4)], "_"), "text")
	name := base
	for n := 2; slices.ContainsFunc(taken, func(v Variable) bool { return strings.EqualFold(v.Name, name) }); n++ {
		name = fmt.Sprintf("%s_%d", base, n)
	}
	return name
}

func (c *compiler) followIn(t *Target) {
	if t == nil {
		return
	}
	// A field's label, or a button that is just one word such as Save, stays what it is whatever was typed.
	isLabel := slices.Contains([]string{"textbox", "select", "slider", "file"}, t.Kind)
	if name := c.follow(t.Name, false); !isLabel && (t.Kind != "button" || t.Hints.Listed || !isPlaceholder(name)) {
		t.Name, t.Shown = name, c.follow(t.Shown, false)
	}
	follows := len(Names(t.Name)) > 0
	for i, l := range t.Within {
		if l.Role != RoleColumn {
			t.Within[i].Text = c.follow(l.Text, l.Role == RoleQuestion)
			follows = follows || t.Within[i].Text != l.Text
		}
	}
	// After a search for "Acme", the row is Acme's even where its number set it apart.
	if row := slices.IndexFunc(t.Within, func(l Landmark) bool { return l.Role == "" }); row >= 0 && !follows {
		for _, text := range t.Hints.Nearby {
			if followed := c.follow(text, false); followed != text {
				t.Within = append(t.Within, Landmark{Text: Placeholder(Names(followed)[0]), Ring: t.Within[row].Ring, Mentions: true})
				break
			}
		}
	}
	if t.Page != nil {
		t.Page.Heading = c.follow(t.Page.Heading, false)
	}
}

func isPlaceholder(template string) bool {
	names := Names(template)
	return len(names) == 1 && template == Placeholder(names[0])
}

// follow puts placeholders where a text repeats a typed value as whole words. A value of one or two
// characters is too easily a coincidence, unless it is an amount or the text is a sentence.
func (c *compiler) follow(template string, sentence bool) string {
	if template == "" {
		return ""
	}
	lower := strings.ToLower(template)
	var present []Variable
	for _, v := range slices.Backward(c.typed) {
		value := strings.ToLower(strings.TrimSpace(v.Default))
		if whole, _, _ := strings.Cut(value, "."); !v.File && value != "" && (strings.Contains(lower, value) || number.MatchString(value) && strings.Contains(strings.ReplaceAll(lower, ",", ""), whole)) {
			present = append(present, v)
		}
	}
	slices.SortStableFunc(present, func(a, b Variable) int { return len(b.Default) - len(a.Default) })
	for _, v := range present {
		value := strings.TrimSpace(v.Default)
		pattern := spellings(value)
		template = MapLiterals(template, func(text string) string {
			spans := pattern.FindAllStringIndex(text, -1)
			for _, span := range slices.Backward(spans) {
				before, after := text[:span[0]], text[span[1]:]
				last, _ := utf8.DecodeLastRuneInString(before)
				if standsAlone(before, after) && (len(value) >= 3 || unicode.Is(unicode.Sc, last) || sentence && !strings.ContainsFunc(value, unicode.IsLetter)) {
					text = before + Placeholder(v.Name) + after
				}
			}
			return text
		})
	}
	return template
}

var number = regexp.MustCompile(`^(\d+)(?:\.(\d\d?))?$`)

// spellings matches a value in any case and, for a number, as pages write amounts: 1250 as 1,250.00.
func spellings(value string) *regexp.Regexp {
	parts := number.FindStringSubmatch(value)
	if parts == nil {
		return regexp.MustCompile("(?i)" + regexp.QuoteMeta(value))
	}
	cents := `(?:\.00)?`
	if significant := strings.TrimRight(parts[2], "0"); significant != "" {
		cents = `\.` + significant + `0?`
	}
	return regexp.MustCompile(strings.Join(strings.Split(parts[1], ""), ",?") + cents)
}

var (
	joinedBefore = regexp.MustCompile(`([\p{L}\p{N}]|\d[.,]|[\p{L}\p{N}][.@_])$`)
	joinedAfter  = regexp.MustCompile(`^([\p{L}\p{N}]|[.,]\d*[1-9]|,\d{3}|[.@_-][\p{L}])`)
)

func standsAlone(before, after string) bool {
	return !joinedBefore.MatchString(before) && !joinedAfter.MatchString(after)
}
