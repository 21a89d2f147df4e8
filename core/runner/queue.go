package runner

import (
	"context"
	"slices"
	"time"

	"errand/core/problem"
)

// add stores a new run and queues its job.
func (r *Runner) add(j *job, run Run) (Run, error) {
	run.Status, run.CreatedAt = StatusQueued, time.Now().UnixMilli()
	row := run.masked(j.guard.Mask).row()
	claim, err := r.store.AddRun(&row)
	if err != nil {
		return Run{}, err
	}
	run.ID = row.ID
	j.id, j.kind, j.claim, j.journal = run.ID, run.Kind, claim, newJournal(r.store, j.guard, r.tell, run)

	r.mu.Lock()
	if r.closed {
		r.mu.Unlock()
		claim.Release()
		return Run{}, problem.New(CodeTooLate, "Errand is closing.", "Open it again.")
	}
	queued := j.journal.shown()
	j.arm()
	r.jobs[j.id] = j
	r.queue = append(r.queue, j)
	r.endHold(r.held, false)
	if !r.working {
		r.working = true
		r.workers.Go(r.workThroughQueue)
	}
	r.mu.Unlock()

	j.journal.flush()
	return queued, nil
}

func (r *Runner) workThroughQueue() {
	for j := r.next(); j != nil; j = r.next() {
		for again := true; again; {
			again = r.finish(j, r.perform(j))
		}
		r.clear(j)
	}
}

func (r *Runner) next() *job {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.queue) == 0 {
		r.working = false
		return nil
	}
	j := r.queue[0]
	r.queue = slices.Delete(r.queue, 0, 1)
	return j
}

// finish stores how a job ended. A stopped replay, or a task that is kept alive, then holds its page until the
// person continues it, which finish reports, or something else needs the browser.
func (r *Runner) finish(j *job, err error) (continued bool) {
	outcome := j.outcome(err)

	r.mu.Lock()
	j.cancel(nil)
	finished := j.finished
	hold := (outcome.status == StatusStopped && j.stoppedAt >= 0 || j.keepAlive && j.agent != nil) && !gone(j.stage.browser) && len(r.queue) == 0 && !r.closed
	if hold {
		r.held = j
	}
	r.mu.Unlock()

	if hold {
		j.stage.env.Lend()
	}
	j.journal.conclude(outcome, hold)
	close(finished)
	if !hold {
		return false
	}
	select {
	case continued = <-j.holdEnded:
	case <-j.stage.browser.Done():
		r.mu.Lock()
		r.endHold(j, false)
		r.mu.Unlock()
		continued = <-j.holdEnded
	}
	if !continued {
		j.journal.update(func(run *Run) { run.CanContinue = false })
		j.journal.flush()
	}
	return continued
}

// endHold wakes j if it is waiting for Continue. It needs r.mu.
func (r *Runner) endHold(j *job, continued bool) {
	if j != nil && j == r.held {
		r.held = nil
		j.holdEnded <- continued
	}
}

// clear frees what a finished job holds. The last job stays in memory, so that its result can be read even
// when it could not be stored.
func (r *Runner) clear(j *job) {
	j.claim.Release()
	close(j.released)
	if j.stage != nil {
		if j.keepAlive && j.stage.env != nil && j.browser.address != "" {
			j.stage.env.Close(true) // A browser that was reached by its address keeps the page.
			j.stage.env = nil
		}
		j.stage.close()
	}
	if j.cleanUp != nil {
		j.cleanUp()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.last != nil {
		delete(r.jobs, r.last.id)
	}
	r.last = j
}

func (r *Runner) job(id int64) *job {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.jobs[id]
}

// Wait returns the run, with its steps, once it has finished.
func (r *Runner) Wait(ctx context.Context, id int64) (Run, error) {
	r.mu.Lock()
	j := r.jobs[id]
	if j == nil {
		r.mu.Unlock()
		return r.finishedRun(id)
	}
	finished := j.finished
	r.mu.Unlock()
	select {
	case <-finished:
		return j.journal.shown(), nil
	case <-ctx.Done():
		return Run{}, ctx.Err()
	}
}

// finishedRun reads a run that is not among this Runner's jobs.
func (r *Runner) finishedRun(id int64) (Run, error) {
	run, err := r.Run(id)
	if err == nil && !run.Finished() {
		return Run{}, badInput("That run is going on in another Errand window or command.", "Follow it or stop it there.")
	}
	return run, err
}

// Stop cancels a run, finishes a recording, or closes the page of a stopped replay. It returns at once.
func (r *Runner) Stop(id int64) error {
	r.mu.Lock()
	j := r.jobs[id]
	if j == nil {
		r.mu.Unlock()
		_, err := r.finishedRun(id)
		return err
	}
	j.cancel(errCancelled)
	r.endHold(j, false)
	place := slices.Index(r.queue, j)
	if place >= 0 {
		r.queue = slices.Delete(r.queue, place, place+1)
		r.workers.Go(func() {
			r.finish(j, errCancelled)
			r.clear(j)
		})
	}
	r.mu.Unlock()
	return nil
}

// Continue goes on with a stopped replay from its step, or from the next when that was done by hand.
func (r *Runner) Continue(id int64, doneByHand bool) (Run, error) {
	run, held := r.wake(id, func(j *job) bool {
		if j.stoppedAt < 0 {
			return false
		}
		j.from = j.stoppedAt
		if doneByHand {
			j.journal.updateStep(j.position, func(step *Step) {
				step.Status, step.Note, step.Problem = StepSkipped, "You did this step by hand.", nil
			})
			j.from++
		}
		// A step that is tried again keeps its place, unless the person has done something since.
		j.begun = !doneByHand && j.position == j.journal.stepCount()-1
		return true
	})
	if !held {
		return Run{}, problem.New(CodeTooLate, "This run cannot be continued, because its page is no longer open.",
			"Check on the site what it already did, then run it again.")
	}
	return run, nil
}

// wake sets a run that holds its page to work again, if ready agrees.
func (r *Runner) wake(id int64, ready func(*job) bool) (Run, bool) {
	r.mu.Lock()
	j := r.held
	if j == nil || j.id != id || !j.journal.shown().CanContinue || !ready(j) {
		r.mu.Unlock()
		return Run{}, false
	}
	j.journal.update(func(run *Run) { run.Status, run.Problem, run.EndedAt, run.CanContinue = StatusRunning, nil, 0, false })
	j.arm()
	r.endHold(j, true)
	r.mu.Unlock()

	j.journal.flush()
	return j.journal.shown(), true
}
