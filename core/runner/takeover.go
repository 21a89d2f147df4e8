package runner

import (
	"context"
	"sync"

	"errand/core/guard"
	"errand/core/problem"
	"errand/core/record"
	"errand/core/replay"
	"errand/core/script"
)

// wish is what the person wants of a task or replay.
type wish int

const (
	goOn wish = iota
	pause
	takeOver
)

// reins carry the person's wish to the run.
type reins struct {
	mu      sync.Mutex
	wish    wish
	changed chan struct{}
}

func (r *reins) set(w wish) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.changed != nil {
		close(r.changed)
	}
	r.wish, r.changed = w, nil
}

func (r *reins) get() (wish, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.changed == nil {
		r.changed = make(chan struct{})
	}
	return r.wish, r.changed
}

// Pause holds a task or replay once its step has ended, or makes a recording ignore the person, until Resume.
func (r *Runner) Pause(id int64) error {
	if j := r.job(id); j != nil && j.kind == KindRecording {
		return r.control(id, (*record.Recorder).Pause, func(run *Run) { run.Paused = run.Listening })
	}
	return r.steer(id, pause)
}

// Resume undoes Pause, and gives the browser back after TakeOver.
func (r *Runner) Resume(id int64) error {
	if j := r.job(id); j != nil && j.kind == KindRecording {
		return r.control(id, (*record.Recorder).Resume, func(run *Run) { run.Paused = false })
	}
	return r.steer(id, goOn)
}

// TakeOver gives the person the browser once the step under way has ended. An open question gets a no.
func (r *Runner) TakeOver(id int64) error { return r.steer(id, takeOver) }

func (r *Runner) steer(id int64, w wish) error {
	j := r.job(id)
	switch {
	case j == nil || j.kind == KindRecording || j.journal.shown().Finished():
		return problem.New(CodeTooLate, "That run is not under way.", "Look at where it is now.")
	case w == takeOver && j.browser.headless:
		return badInput("This run's browser is hidden, so it cannot be taken over.", "Run it again with the browser on show.")
	}
	j.journal.update(func(run *Run) {
		j.reins.set(w)
		run.Pausing = w != goOn && !run.Paused
	})
	if w == takeOver {
		j.asker.dismiss()
	}
	j.journal.flush()
	return nil
}

// Between blocks while the person has paused the run or taken it over.
func (j *job) Between(ctx context.Context) (interlude replay.Interlude, err error) {
	for {
		w, changed := j.reins.get()
		if w == goOn || err != nil {
			if interlude.Happened {
				j.journal.update(func(run *Run) { run.Paused, run.TakenOver = false, false })
			}
			return interlude, err
		}
		interlude.Happened = true
		j.stage.env.ForPerson(func() {
			if w == takeOver {
				err = j.lend(ctx, &interlude)
				return
			}
			j.journal.update(func(run *Run) { run.Pausing, run.Paused, run.TakenOver = false, true, false })
			select {
			case <-changed:
			case <-ctx.Done():
				err = ctx.Err()
			}
		})
	}
}

// Call asks the person to take over, and reports whether they did.
func (j *job) Call(ctx context.Context, why string) (_ replay.Interlude, came bool, err error) {
	if j.browser.headless {
		return replay.Interlude{}, false, nil
	}
	env := j.stage.env
	if w, _ := j.reins.get(); w != takeOver {
		env.ForPerson(func() {
			picture, _ := env.Picture(ctx) // The words are enough to call them.
			came = j.guard.Approve(ctx, guard.Question{Kind: guard.Help, Text: why, Site: guard.SiteName(env.Address()), Address: env.Address(), Picture: picture})
		})
		if w, _ = j.reins.get(); !came && w != takeOver {
			return replay.Interlude{}, false, ctx.Err()
		}
	}
	j.reins.set(takeOver)
	interlude, err := j.Between(ctx)
	return interlude, true, err
}

// lend records the person into the run until they give the browser back.
func (j *job) lend(ctx context.Context, interlude *replay.Interlude) error {
	env, first := j.stage.env, j.journal.stepCount()
	j.camera.wait() // What they type cannot be masked until they have finished it.
	recorder, err := record.Start(ctx, env, record.Options{Joined: true, OnChange: func(labels []string) {
		j.noteLabels(first, labels, ActionPerson)
	}})
	if err != nil {
		return err
	}
	_ = env.Tab().Raise(ctx) // They can find the tab themselves, and a closed one ends the recorder.
	j.journal.update(func(run *Run) { run.Pausing, run.Paused, run.TakenOver = false, true, true })
	for w, changed := j.reins.get(); w == takeOver; w, changed = j.reins.get() {
		select {
		case <-changed:
		case <-recorder.Ended():
			j.reins.set(goOn)
		case <-ctx.Done():
			j.reins.set(goOn)
		}
	}
	if did := recorder.Leave(); did != nil {
		for _, step := range did.Steps {
			interlude.Did = append(interlude.Did, script.Values{Variables: did.Variables}.Resolve(step))
		}
		j.offerPasswords(did)
	}
	j.camera.want()
	return ctx.Err()
}
