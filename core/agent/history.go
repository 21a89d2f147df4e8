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
	maxLineChars   = 500
	maxMemoryChars = 2000
)

// history is what the model is told of earlier steps. It is masked when it is shown, since a value can become
// a secret after it was written here.
type history struct {
	lines  []string
	memory string
}

func (h *history) add(step replay.StepReport) {
	switch p := step.Problem; {
	case p == nil:
		h.lines = append(h.lines, fmt.Sprintf("OK: %s. %s", step.Label, step.Note))
	case isOutage(p):
		// The model never got the question.
	case p.Code == llm.CodeCutOff:
		h.lines = append(h.lines, "FAILED: your reply was too long and was cut off. Be brief.")
	case p.Code == llm.CodeBadReply:
		h.lines = append(h.lines, `FAILED: your reply must be one JSON object with a list like "action":[{"click":{"index":1}}].`)
	case step.Action == "":
		h.lines = append(h.lines, "FAILED: "+p.What)
	default:
		h.lines = append(h.lines, fmt.Sprintf("FAILED: %s. %s %s", step.Label, p.What, step.Note))
	}
}

func (h *history) addInterlude(interlude replay.Interlude) {
	for _, step := range interlude.Did {
		h.lines = append(h.lines, "DONE BY THE PERSON: "+actions.Label(step, nil)+".")
	}
}

// noteUndone tells the model which part of its reply was not done, so that it does not assume it was.
func (h *history) noteUndone(undone []call) {
	if len(undone) == 0 {
		return
	}
	names := make([]string, len(undone))
	for i, c := range undone {
		names[i] = c.name
	}
	line := "NOT DONE: the rest of that reply (" + strings.Join(names, ", ") + ")."
	if slices.ContainsFunc(undone, isDone) {
		line += " Check the page first; done must stand alone."
	}
	h.lines = append(h.lines, line)
}

// render writes the memory and as many of the newest lines as fit in budget tokens.
func (h *history) render(budget int, mask func(string) string) string {
	const omitted = "(Earlier steps are left out.)\n"
	budget -= tokens(omitted)
	var newestFirst []string
	if h.memory != "" {
		memory := "Your memory: " + quote(mask(h.memory), min(maxMemoryChars, budget/2)) + "\n"
		newestFirst, budget = append(newestFirst, memory), budget-tokens(memory)
	}
	for _, line := range slices.Backward(h.lines) {
		line = quote(mask(line), maxLineChars) + "\n"
		if budget -= tokens(line); budget < 0 {
			newestFirst = append(newestFirst, omitted)
			break
		}
		newestFirst = append(newestFirst, line)
	}
	slices.Reverse(newestFirst)
	return strings.Join(newestFirst, "")
}
