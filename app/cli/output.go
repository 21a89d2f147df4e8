package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"errand/core/problem"
	"errand/core/runner"
)

// say prints the command's result. With --json, stdout is kept for the one object.
func (s *session) say(format string, args ...any) {
	if s.json {
		s.note(format, args...)
		return
	}
	printLine(s.stdout, format, args...)
}

// note prints progress.
func (s *session) note(format string, args ...any) { printLine(s.stderr, format, args...) }

func printLine(to io.Writer, format string, args ...any) {
	fmt.Fprintln(to, harmless(fmt.Sprintf(format, args...)))
}

// harmless drops the characters with which a page's text could steer a terminal or reorder what it shows.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, text)
}

// oneLine keeps a page's text from posing as further lines of Errand's own.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (s *session) printJSON(value any) {
	encoder := json.NewEncoder(s.stdout)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // there is nowhere left to report a closed stdout
}

func (s *session) explain(p *runner.Problem) { printProblem(s.stderr, p) }

func printProblem(to io.Writer, p *runner.Problem) {
	printLine(to, "%s", sentences(p))
	// Where the sentences cannot name the cause, its first line does. The rest may be a stack trace.
	if cause, _, _ := strings.Cut(p.Details, "\n"); cause != "" && p.Code == problem.Unexpected {
		printLine(to, "Details: %s", cause)
	}
}

func (s *session) warn(p *runner.Problem) {
	if p != nil {
		s.note("Warning: %s", sentences(p))
	}
}

func sentences(p *runner.Problem) string {
	if p == nil {
		return ""
	}
	return oneLine(p.What + " " + p.Next)
}

func stepLine(step runner.Step) string {
	line := fmt.Sprintf("%3d. %s", step.Index+1, oneLine(step.Label))
	if step.Status != runner.StatusDone {
		line += " [" + step.Status + "]"
	}
	note := step.Note
	if step.Status == runner.StepFailed && step.Problem != nil {
		note = step.Problem.What
	}
	if note != "" {
		line += "\n     " + oneLine(note)
	}
	return line
}

func duration(milliseconds int64) string {
	d := time.Duration(milliseconds) * time.Millisecond
	if d >= time.Second {
		d = d.Round(100 * time.Millisecond)
	}
	return d.String()
}

func countSteps(n int) string {
	if n == 1 {
		return "1 step"
	}
	return fmt.Sprint(n, " steps")
}
