package agent

import (
	"fmt"
	"slices"
	"strings"

	"errand/core/actions"
	"errand/core/llm"
	"errand/core/replay"
)

const (
	maxLineChars   = 1200
	maxMemoryChars = 2000
)

// memory is what the model is told of earlier steps. It is masked when it is shown, since a value can become
// a secret after it was written here.
type memory struct {
	// Steps holds the lines of each step.
	Steps [][]string `json:"steps"`
	// Notes are the model's own, and Summary stands for the steps that were compacted at step CompactedAt.
	Notes       string `json:"notes"`
	Summary     string `json:"summary"`
	CompactedAt int    `json:"compacted_at"`
}

func (m *memory) beginStep() {
	if len(m.Steps) == 0 || len(m.Steps[len(m.Steps)-1]) > 0 {
		m.Steps = append(m.Steps, []string{})
	}
}

func (m *memory) write(lines ...string) {
	if len(m.Steps) == 0 {
		m.beginStep()
	}
	last := &m.Steps[len(m.Steps)-1]
	*last = append(*last, lines...)
}

func (m *memory) add(step replay.StepReport) {
	switch p := step.Problem; {
	case p == nil:
		m.write(fmt.Sprintf("OK: %s. %s", step.Label, step.Note))
	case isOutage(p) && step.Action == "":
		// The model never got the question.
	case p.Code == llm.CodeCutOff && step.Action == "":
		m.write("FAILED: your reply was too long and was cut off. Be brief.")
	case p.Code == llm.CodeBadReply && step.Action == "":
		m.write(`FAILED: your reply must be one JSON object with a list like "action":[{"click":{"index":1}}].`)
	case step.Action == "":
		m.write("FAILED: " + p.What)
	default:
		m.write(fmt.Sprintf("FAILED: %s. %s %s", step.Label, p.What, step.Note))
	}
}

func (m *memory) addInterlude(interlude replay.Interlude) {
	for _, step := range interlude.Did {
		m.write("DONE BY THE PERSON: " + actions.Label(step, nil) + ".")
	}
}

// noteUndone tells the model which part of its reply was not done, so that it does not assume it was.
func (m *memory) noteUndone(undone []Call) {
	if len(undone) == 0 {
		return
	}
	names := make([]string, len(undone))
	for i, c := range undone {
		names[i] = c.Name
	}
	line := "NOT DONE: the rest of that reply (" + strings.Join(names, ", ") + ")."
	if slices.ContainsFunc(undone, isDone) {
		line += " Check the page first; done must stand alone."
	}
	m.write(line)
}

func (m *memory) written() [][]string {
	return slices.DeleteFunc(slices.Clone(m.Steps), func(lines []string) bool { return len(lines) == 0 })
}

// render writes what fits in budget tokens: the notes, the summary, the first step, and then the newest lines.
// With mostSteps, it shows no more steps than that.
func (m *memory) render(budget, mostSteps int, mask func(string) string) string {
	const omitted = "(Earlier steps are left out.)\n"
	budget -= tokens(omitted)
	part := func(title, text string, share int) string {
		if text == "" {
			return ""
		}
		text = title + fit(quote(mask(text), len(text)), budget/share) + "\n"
		budget -= tokens(text)
		return text
	}
	notes := part("Your memory: ", quote(mask(m.Notes), maxMemoryChars), 2)
	summary := part("Summary of earlier steps: ", m.Summary, 2)
	steps := m.written()
	if len(steps) == 0 {
		return summary + notes
	}
	first, rest, gap := "", slices.Concat(steps...), ""
	if len(steps) > 1 {
		first = part("", strings.Join(steps[0], " "), 4)
		if rest = slices.Concat(steps[1:]...); mostSteps > 0 && len(steps) > mostSteps {
			rest, gap = slices.Concat(steps[len(steps)-mostSteps+1:]...), omitted
		}
	}
	var newestFirst []string
	for _, line := range slices.Backward(rest) {
		if line = quote(mask(line), maxLineChars) + "\n"; tokens(line) > budget {
			if gap = omitted; len(newestFirst) == 0 {
				newestFirst = []string{fit(line, budget) + "\n"}
			}
			break
		}
		newestFirst, budget = append(newestFirst, line), budget-tokens(line)
	}
	slices.Reverse(newestFirst)
	return first + summary + gap + strings.Join(newestFirst, "") + notes
}
