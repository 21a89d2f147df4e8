package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"strings"
	"text/tabwriter"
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

// done reports a command that changed something. fields are for its JSON object.
func (s *session) done(fields map[string]any, format string, args ...any) error {
	s.say(format, args...)
	if s.json {
		result := map[string]any{"status": runner.StatusDone}
		maps.Copy(result, fields)
		s.printJSON(result)
	}
	return nil
}

// table lines up the columns of what is printed to it, on Flush.
func (s *session) table(heading string) *tabwriter.Writer {
	table := tabwriter.NewWriter(s.stdout, 0, 0, 2, ' ', 0)
	printLine(table, "%s", heading)
	return table
}

// steers is true of the characters with which a page's text could steer a terminal or reorder what it shows.
func steers(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}

func harmless(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\ufffd"), steers), "")
}

// oneLine keeps a page's text from posing as further lines of Errand's own.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// printJSON also escapes what JSON allows as it is, but a terminal would obey.
func (s *session) printJSON(value any) {
	var encoded, escaped strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // every value is plain data
	for _, r := range encoded.String() {
		if steers(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	fmt.Fprint(s.stdout, escaped.String())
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
