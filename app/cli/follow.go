package cli

import (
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

// wait returns the finished run. It stops the run when ctx ends. react, if set, hears of each change, with a
// context that ends with the run.
func (f *follower) wait(ctx context.Context, r *runner.Runner, id int64, react func(context.Context, runner.Run)) (runner.Run, error) {
	defer context.AfterFunc(ctx, func() { _ = r.Stop(id) })()
	live, ended := context.WithCancel(ctx)
	var reacting sync.WaitGroup
	defer reacting.Wait()
	defer ended()
	reacting.Go(func() {
		for asked := int64(0); ; {
			select {
			case <-live.Done():
				return
			case <-f.news:
				run := f.latest()
				if run.Question != nil && run.Question.ID != asked {
					asked = run.Question.ID
					f.approve(live, r, run)
				}
				if react != nil {
					react(live, run)
				}
			}
		}
	})
	return r.Wait(context.WithoutCancel(ctx), id)
}

// approve puts a run's question to the person. With nobody to ask, the answer is no.
func (f *follower) approve(ctx context.Context, r *runner.Runner, run runner.Run) {
	question, yes := oneLine(run.Question.Text), false
	if f.s.terminal == nil {
		f.s.note("%s No, since there is no terminal to ask at. Pass --yes to approve.", question)
	} else {
		answer := f.s.ask(ctx, question+" [y/N]")
		yes = answer == "y" || answer == "yes"
	}
	var answer runner.Answer
	if yes {
		answer.Choice = "once"
	}
	_ = r.Answer(run.ID, run.Question.ID, answer) // it fails when the run has ended meanwhile
}
