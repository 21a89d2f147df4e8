package runner

import (
	"context"
	"slices"
	"sync"

	"errand/core/guard"
	"errand/core/problem"
)

const maxAnswerLength = 10_000

var errNotOpen = problem.New(CodeTooLate, "That question is no longer open.", "Look at where the run is now.")

// asker puts one run's questions to the person. A run asks one at a time.
type asker struct {
	mu       sync.Mutex
	id       int64
	question guard.Question
	answer   chan guard.Answer // nil when no question is open
}

func (a *asker) ask(ctx context.Context, journal *journal, q guard.Question) guard.Answer {
	answer := make(chan guard.Answer, 1)
	a.mu.Lock()
	a.id++
	a.question, a.answer = q, answer
	shown := &Question{
		ID: a.id, Kind: string(q.Kind), Text: q.Text, Lasts: q.Kind.Lasts(), Site: q.Site, Address: q.Address,
		Element: q.Element, Details: q.Details, HasPicture: q.Picture != nil,
	}
	a.mu.Unlock()

	journal.update(func(run *Run) { run.Question = shown })
	defer journal.update(func(run *Run) { run.Question = nil })
	select {
	case given := <-answer:
		return given
	case <-ctx.Done():
		_ = a.withOpen(shown.ID, func() error { a.answer = nil; return nil }) // It may just have been answered.
		return guard.Answer{}
	}
}

// dismiss answers no to the open question, if any.
func (a *asker) dismiss() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.answer != nil {
		a.answer <- guard.Answer{TakingOver: true}
		a.answer = nil
	}
}

// withOpen calls do if that question is still open.
func (a *asker) withOpen(id int64, do func() error) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.answer == nil || a.id != id {
		return errNotOpen
	}
	return do()
}

// Answer answers Run.Question. The first answer wins, and the ID keeps a late or doubled yes from approving the next question.
func (r *Runner) Answer(id, questionID int64, answer Answer) error {
	j, choice := r.job(id), guard.Choice(answer.Choice)
	if j == nil {
		return errNotOpen
	}
	return j.asker.withOpen(questionID, func() error {
		q := j.asker.question
		switch {
		case choice != guard.No && choice != guard.Once && (!q.Kind.Lasts() || !slices.Contains([]guard.Choice{guard.ThisRun, guard.Always}, choice)):
			return badInput("That is not an answer to this question.", "Choose one of those offered.")
		case choice != guard.No && (q.Kind == guard.Text || q.Kind == guard.Code) && (answer.Text == "" || len(answer.Text) > maxAnswerLength):
			return badInput("The answer is empty, or longer than 10,000 characters.", "Write it again.")
		case choice == guard.Always:
			if err := r.remember(guard.Grant{Kind: q.Kind, Site: q.Site}); err != nil {
				return err
			}
		}
		j.asker.answer <- guard.Answer{Choice: choice, Text: answer.Text}
		j.asker.answer = nil
		return nil
	})
}

// QuestionPicture returns the JPEG of an open question.
func (r *Runner) QuestionPicture(id, questionID int64) (jpeg []byte, err error) {
	j := r.job(id)
	if j == nil {
		return nil, errNotOpen
	}
	err = j.asker.withOpen(questionID, func() error {
		jpeg = j.asker.question.Picture
		return nil
	})
	return jpeg, err
}
