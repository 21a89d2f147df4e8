package cli

import (
	"cmp"
	"context"
	"sync"

	"errand/core/runner"
)

// follower prints a run's steps as they finish, and hands its other news to the goroutine that waits for it.
type follower struct {
	s    *session
	news chan struct{}

	mu      sync.Mutex
	run     runner.Run
	printed map[int]string
	named   bool
	// withdraw ends the prompt for the question of run.
	withdraw func()
}

// follow begins to follow the one run that a command starts.
func (s *session) follow(r *runner.Runner) *follower {
	f := &follower{s: s, news: make(chan struct{}, 1), printed: map[int]string{}}
	r.Subscribe(f.hear)
	return f
}

func (f *follower) hear(event runner.Event) {
	if event.Type != runner.EventRun {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	run := *event.Run
	if run.StepCount > 0 && !f.named {
		f.s.note("Browser: %s", oneLine(run.Browser))
		f.named = true
	}
	for gone := f.run.StepCount - 1; gone >= run.StepCount; gone-- {
		f.s.note("%3d. (taken back)", gone+1)
		delete(f.printed, gone)
	}
	for _, step := range event.Steps {
		// The step where a run stops is told of with the reason.
		if line := stepLine(step); step.Status != runner.StatusRunning && step.Status != runner.StatusStopped && line != f.printed[step.Index] {
			f.s.note("%s", line)
			f.printed[step.Index] = line
		}
	}
	if note := holdNote(run); note != holdNote(f.run) && !run.Finished() {
		f.s.note("%s", cmp.Or(note, "Going on."))
	}
	if f.withdraw != nil && (run.Question == nil || run.Question.ID != f.run.Question.ID) {
		f.withdraw()
		f.withdraw = nil
	}
	f.run = run
	select {
	case f.news <- struct{}{}:
	default:
	}
}

func (f *follower) latest() runner.Run {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.run
}

// wait returns the finished run, and sees to its questions and keys meanwhile. It stops the run when ctx ends.
func (f *follower) wait(ctx context.Context, r *runner.Runner, id int64, keys steering) (runner.Run, error) {
	defer context.AfterFunc(ctx, func() { _ = r.Stop(id) })()
	live, ended := context.WithCancel(ctx)
	var attending sync.WaitGroup
	defer attending.Wait()
	defer ended()
	attending.Go(func() { f.attend(live, r, keys) })
	return r.Wait(context.WithoutCancel(ctx), id)
}

// attend is the only reader of the terminal while a run goes on.
func (f *follower) attend(ctx context.Context, r *runner.Runner, keys steering) {
	var asked int64
	for reading := false; ctx.Err() == nil; {
		run := f.latest()
		if !reading && keys.wantsKeys(run) {
			restore, err := f.s.terminal.raw()
			defer restore()
			if reading = err == nil; reading {
				keys.explain()
			}
		}
		switch {
		case run.Question != nil && run.Question.ID != asked:
			asked = run.Question.ID
			f.ask(ctx, r, asked)
		case reading:
			if key := f.s.terminal.key(ctx, f.news); key == noMoreKeys {
				f.s.terminal.interrupt() // the terminal has gone, and with it whoever could resume or answer
			} else if key != noKey {
				keys.press(key, f.latest())
			}
		default:
			select {
			case <-ctx.Done():
			case <-f.news:
			}
		}
	}
}

// ask puts a question to the person for as long as it is open.
func (f *follower) ask(ctx context.Context, r *runner.Runner, questionID int64) {
	ctx, withdraw := context.WithCancel(ctx)
	defer withdraw()
	f.mu.Lock()
	run := f.run
	open := run.Question != nil && run.Question.ID == questionID
	if open {
		f.withdraw = withdraw
	}
	f.mu.Unlock()
	if open {
		f.s.answer(ctx, r, run.ID, *run.Question)
	}
}
