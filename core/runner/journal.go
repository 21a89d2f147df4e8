package runner

import (
	"maps"
	"slices"
	"sync"
	"time"

	"errand/core/agent"
	"errand/core/guard"
	"errand/core/script"
	"errand/storage"
)

// writeDelay gathers a burst of changes into one write and one event.
const writeDelay = 50 * time.Millisecond

// journal is the one way from a run to the database and to subscribers. Noting a change costs a step nothing
// but a lock; a timer's goroutine writes it soon after.
type journal struct {
	tell func(Event)

	mu      sync.Mutex
	now     state
	timer   *time.Timer // nil when there is nothing to write
	written Run

	writing sync.Mutex
	writer  *writer
}

// state is a run as its work reported it, before masking.
type state struct {
	run   Run
	pages map[int]string
	draft *script.Automation
	agent *agent.State
	setup setup
	// pictures are those taken since the last write.
	pictures []storage.Picture
}

func newJournal(store *storage.Store, guard *guard.Guard, tell func(Event), run Run) *journal {
	j := &journal{tell: tell, written: run.masked(guard.Mask), writer: newWriter(store, guard)}
	j.change(func(s *state) { *s = state{run: run, pages: map[int]string{}} })
	return j
}

func (j *journal) change(do func(*state)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	do(&j.now)
	if j.timer == nil {
		j.timer = time.AfterFunc(writeDelay, j.flush)
	}
}

func (j *journal) update(do func(*Run)) { j.change(func(s *state) { do(&s.run) }) }

// updateStep changes a step, adding it if it is new.
func (j *journal) updateStep(index int, do func(*Step)) {
	j.update(func(run *Run) {
		for len(run.Steps) <= index {
			run.Steps = append(run.Steps, Step{Index: len(run.Steps)})
		}
		do(&run.Steps[index])
	})
}

func (j *journal) addPage(step int, text string) { j.change(func(s *state) { s.pages[step] = text }) }

func (j *journal) addPicture(step int, jpeg []byte) {
	j.change(func(s *state) {
		s.pictures = append(s.pictures, storage.Picture{Position: step, TakenAt: time.Now().UnixMilli(), JPEG: jpeg})
	})
}

// setDraft keeps what the run would be saved as. The automation must not change afterwards.
func (j *journal) setDraft(draft *script.Automation) { j.change(func(s *state) { s.draft = draft }) }

func (j *journal) draft() *script.Automation {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.now.draft
}

func (j *journal) stepCount() int {
	j.mu.Lock()
	defer j.mu.Unlock()
	return len(j.now.run.Steps)
}

// lastFinishedStep returns -1 when there is none.
func (j *journal) lastFinishedStep() int {
	j.mu.Lock()
	defer j.mu.Unlock()
	for i, step := range slices.Backward(j.now.run.Steps) {
		if step.Status != StatusRunning {
			return i
		}
	}
	return -1
}

// conclude writes how the run ended.
func (j *journal) conclude(end outcome, canContinue bool) {
	j.update(func(run *Run) {
		run.Status, run.Problem, run.EndedAt = end.status, end.problem, time.Now().UnixMilli()
		run.CanContinue, run.Question = canContinue, nil
		run.Listening, run.Paused, run.Pausing, run.TakenOver = false, false, false, false
		// The step that was cut short ends as the run did.
		for i, step := range slices.Backward(run.Steps) {
			if step.Status == StatusRunning || step.Status == StatusStopped {
				run.Steps[i].Status, run.Steps[i].Problem = end.status, end.problem
			}
			if step.Action != ActionPerson {
				break
			}
		}
	})
	j.flush()
}

// flush writes what has changed, then tells the subscribers.
func (j *journal) flush() {
	j.writing.Lock()
	defer j.writing.Unlock()

	j.mu.Lock()
	if j.timer == nil {
		j.mu.Unlock()
		return
	}
	j.timer.Stop()
	now := j.now
	now.run.Steps, now.pages = slices.Clone(now.run.Steps), maps.Clone(now.pages)
	j.timer, j.now.pictures = nil, nil
	before := j.written
	j.mu.Unlock()

	run := j.writer.write(now)

	j.mu.Lock()
	j.written = run
	j.mu.Unlock()
	changed := changedSteps(before.Steps, run.Steps)
	run.Steps = []Step{}
	j.tell(Event{Type: EventRun, Run: &run, Steps: changed})
}

// shown returns the run as it was last written: masked, with its steps.
func (j *journal) shown() Run {
	j.mu.Lock()
	defer j.mu.Unlock()
	run := j.written
	run.Steps = slices.Clone(run.Steps)
	return run
}

func changedSteps(before, after []Step) (changed []Step) {
	for i, step := range after {
		if i >= len(before) || !step.equal(before[i]) {
			changed = append(changed, step)
		}
	}
	return changed
}
