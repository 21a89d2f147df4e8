package runner

import (
	"context"
	"sync"

	"errand/core/guard"
	"errand/core/problem"
)

// asker puts one run's questions to the person. A run asks one at a time.
type asker struct {
	mu     sync.Mutex
	id     int64
	answer chan bool // nil when no question is open
}

func (a *asker) ask(ctx context.Context, journal *journal, q guard.Question) bool {
	answer := make(chan bool, 1)
	a.mu.Lock()
	a.id++
	a.answer = answer
	question := &Question{ID: a.id, Text: q.Text, Site: q.Site}
	a.mu.Unlock()

	journal.update(func(run *Run) { run.Question = question })
	defer journal.update(func(run *Run) { run.Question = nil })
	select {
	case yes := <-answer:
		return yes && ctx.Err() == nil
	case <-ctx.Done():
		a.reply(question.ID, false)
		return false
	}
}

// reply reports whether that question was open. The first answer wins.
func (a *asker) reply(id int64, yes bool) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.answer == nil || a.id != id {
		return false
	}
	a.answer <- yes
	a.answer = nil
	return true
}

// Answer answers Run.Question. Its ID keeps a late or doubled yes from approving the next question.
func (r *Runner) Answer(id, questionID int64, yes bool) error {
	if j := r.job(id); j == nil || !j.asker.reply(questionID, yes) {
		return problem.New(CodeTooLate, "That question is no longer open.", "Look at where the run is now.")
	}
	return nil
}
