package cli

import (
	"io/fs"
	"os"
	"unicode"

	"errand/core/runner"
)

// steering is what single keys do while a run is going on.
type steering interface {
	// wantsKeys is asked after each change, until it agrees.
	wantsKeys(run runner.Run) bool
	// explain tells of the keys once they are being read.
	explain()
	press(key rune, run runner.Run)
}

// runKeys pause a task or a replay, take it over and give it back.
type runKeys struct {
	s *session
	r *runner.Runner
}

// wantsKeys leaves the keyboard to the shell in a background job, and to a pager in a pipeline.
func (k runKeys) wantsKeys(run runner.Run) bool {
	stdout, err := os.Stdout.Stat()
	piped := err == nil && stdout.Mode()&fs.ModeNamedPipe != 0
	return k.s.terminal != nil && (run.TakenOver || run.Status == runner.StatusRunning && !piped && k.s.terminal.inForeground())
}

func (k runKeys) explain() { k.s.note("Keys: p pauses, t takes the browser over, Ctrl-C stops.") }

func (k runKeys) press(key rune, run runner.Run) {
	var err error
	held := run.Pausing || run.Paused || run.TakenOver
	switch key = unicode.ToLower(key); {
	case key == controlC:
		k.s.terminal.interrupt()
	case key == 't' && !run.TakenOver:
		err = k.r.TakeOver(run.ID)
	case key == 'p' && !held:
		err = k.r.Pause(run.ID)
	case held && (key == '\r' || key == '\n' || key == 'p' && !run.TakenOver):
		err = k.r.Resume(run.ID)
	}
	if err != nil {
		k.s.explain(runner.ProblemOf(err))
	}
}

// holdNote says who has the run, or "" while it goes on by itself.
func holdNote(run runner.Run) string {
	switch {
	case run.Kind == runner.KindRecording:
		return ""
	case run.TakenOver:
		return "You have the browser, and what you do there is recorded. Press Enter here to give it back."
	case run.Paused:
		return "Paused. Press Enter to go on, or t to take the browser over."
	case run.Pausing:
		return "Finishing this step first."
	}
	return ""
}

// recordingKeys pause a recording, take a step back and finish.
type recordingKeys struct {
	s         *session
	r         *runner.Runner
	announced bool
}

func (k *recordingKeys) wantsKeys(run runner.Run) bool {
	if !run.Listening || k.announced {
		return false
	}
	k.announced = true
	k.s.say("recording")
	if k.s.terminal == nil || !k.s.terminal.inForeground() {
		k.s.note("Do the task in the browser. To finish, press Ctrl-C or close the browser.")
		return false
	}
	return true
}

func (k *recordingKeys) explain() {
	k.s.note("Do the task in the browser. Keys here: p pauses and resumes, u takes back a step, s or Ctrl-C finishes.")
}

// press ignores the runner's refusals, which come only when the recording has just ended.
func (k *recordingKeys) press(key rune, run runner.Run) {
	switch key = unicode.ToLower(key); {
	case key == 's' || key == controlC || key == controlD:
		_ = k.r.Stop(run.ID)
	case key == 'u':
		_ = k.r.Undo(run.ID)
	case key == 'p' && run.Paused:
		_ = k.r.Resume(run.ID)
		k.s.note("Recording again.")
	case key == 'p':
		_ = k.r.Pause(run.ID)
		k.s.note("Paused. Press p to go on.")
	}
}
