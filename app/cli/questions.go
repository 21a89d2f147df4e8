package cli

import (
	"context"
	"strings"

	"errand/core/guard"
	"errand/core/problem"
	"errand/core/runner"
)

// withoutTerminal says what to do instead, for the kinds of question that --yes does not answer.
var withoutTerminal = map[guard.Kind]string{
	guard.Text: "Put the answer in the task, or run it at a terminal.",
	guard.Code: "Keep it with errand secrets set NAME@SITE, or set ERRAND_SECRET_<NAME>, or run it at a terminal.",
	guard.Help: "Run it at a terminal, or in the window, to take over.",
}

// answer puts a run's question to the person. With nobody to ask, the answer is no.
func (s *session) answer(ctx context.Context, r *runner.Runner, id int64, q runner.Question) {
	s.showQuestion(q)
	if s.terminal == nil {
		next, found := withoutTerminal[guard.Kind(q.Kind)]
		if !found {
			next = "Pass --yes to approve."
		}
		s.note("The answer is no, since there is no terminal to ask at. %s", next)
		s.unanswered = append(s.unanswered, q)
		_ = r.Answer(id, q.ID, runner.Answer{}) // it fails when the run has ended meanwhile
		return
	}
	if q.HasPicture {
		// Without its picture, the question can still be answered.
		if path, remove, err := r.QuestionPictureFile(id, q.ID); err == nil {
			defer remove()
			s.note("  Picture: %s", path)
		}
	}
	for {
		err := r.Answer(id, q.ID, s.prompt(ctx, q))
		if err == nil || problem.Is(err, runner.CodeTooLate) {
			return
		}
		s.explain(runner.ProblemOf(err))
	}
}

// showQuestion indents what comes from the page, so that it cannot pose as Errand's question.
func (s *session) showQuestion(q runner.Question) {
	s.note("\n%s", oneLine(q.Text))
	if q.Address != "" {
		s.note("  Page:    %s", oneLine(q.Address))
	}
	if q.Element != "" {
		s.note("  Element: %s", oneLine(q.Element))
	}
	for _, detail := range q.Details {
		s.note("    | %s", oneLine(detail))
	}
}

var choices = map[string]guard.Choice{"yes": guard.Once, "run": guard.ThisRun, "always": guard.Always}

func (s *session) prompt(ctx context.Context, q runner.Question) (answer runner.Answer) {
	word := ""
	switch kind := guard.Kind(q.Kind); {
	case kind == guard.Text:
		line, _ := s.terminal.line(ctx, "Your answer (Enter for none):", false)
		answer.Text = strings.TrimSpace(line)
	case kind == guard.Code:
		answer.Text, _ = s.terminal.line(ctx, "Type it here, unseen (Enter for none):", true)
	case kind == guard.Help:
		word = s.terminal.choose(ctx, "Take over the browser? No stops the run. [y/N]", "yes", "no")
	case q.Lasts:
		s.note("n: no   y: yes, once   r: for the rest of this run   a: always, for %s", oneLine(q.Site))
		word = s.terminal.choose(ctx, "Approve? [N/y/r/a]", "no", "yes", "run", "always")
	default:
		word = s.terminal.choose(ctx, "Approve? [y/N]", "yes", "no")
	}
	if answer.Text != "" {
		word = "yes"
	}
	answer.Choice = string(choices[word])
	return answer
}
