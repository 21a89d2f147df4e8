package runner

import (
	"fmt"
	"os"
	"path/filepath"

	"errand/core/problem"
	"errand/internal/private"
	"errand/storage"
)

// Runs lists up to limit runs, newest first, that are older than the run before (0: from the newest).
func (r *Runner) Runs(before int64, limit int) ([]Run, error) {
	rows, err := r.store.Runs(before, limit)
	return each(rows, r.present), err
}

// Run returns a run with its steps.
func (r *Runner) Run(id int64) (Run, error) {
	if j := r.job(id); j != nil {
		if run := j.journal.shown(); run.Warning != nil {
			return run, nil // the database is behind
		}
	}
	row, steps, err := r.store.Run(id)
	if err != nil {
		return Run{}, err
	}
	run := r.present(row)
	run.Steps = each(steps, stepOf)
	return run, nil
}

// present adds to a stored run what only its own process knows.
func (r *Runner) present(row storage.Run) Run {
	run := runOf(row)
	if j := r.job(run.ID); j != nil {
		live := j.journal.shown()
		run.Warning, run.Unlisted, run.Passwords = live.Warning, live.Unlisted, live.Passwords
		// The database is written first, so for a moment it can be ahead.
		if live.Status == run.Status {
			run.CanContinue, run.Question, run.Listening = live.CanContinue, live.Question, live.Listening
			run.Paused, run.Pausing, run.TakenOver = live.Paused, live.Pausing, live.TakenOver
		}
	}
	return run
}

// Picture returns a JPEG by the ID in Run.Picture or Step.Picture. An ID's picture never changes.
func (r *Runner) Picture(pictureID int64) ([]byte, error) { return r.store.Picture(pictureID) }

// PictureFile writes a run's latest picture into the data folder, and returns its path.
func (r *Runner) PictureFile(run Run) (string, error) {
	jpeg, err := r.store.Picture(run.Picture)
	if err != nil {
		return "", err
	}
	path := r.picturePath(run.ID, "")
	if err := writePicture(path, jpeg); err != nil {
		return "", err
	}
	return path, nil
}

// QuestionPictureFile writes an open question's picture into the data folder, until remove is called.
func (r *Runner) QuestionPictureFile(id, questionID int64) (path string, remove func(), err error) {
	jpeg, err := r.QuestionPicture(id, questionID)
	if err != nil {
		return "", nil, err
	}
	path = r.picturePath(id, questionPicture)
	return path, func() { _ = os.Remove(path) }, writePicture(path, jpeg)
}

const questionPicture = "-question"

func (r *Runner) picturePath(id int64, suffix string) string {
	return filepath.Join(r.config.DataDir, "pictures", fmt.Sprintf("run-%d%s.jpg", id, suffix))
}

func writePicture(path string, jpeg []byte) error {
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = private.Write(path, jpeg)
	}
	if err != nil {
		return problem.New(storage.CodeStorage, "Errand could not write the picture "+path+".", "Check that the disk has room.").Because(err)
	}
	return nil
}

// PageText returns what the model saw at a step.
func (r *Runner) PageText(id int64, step int) (string, error) { return r.store.PageText(id, step) }

// DeleteRun removes a finished run. The files that it downloaded stay.
func (r *Runner) DeleteRun(id int64) error {
	if j := r.job(id); j != nil && j.journal.shown().Finished() {
		r.mu.Lock()
		idle := j.ctx.Err() != nil // not so when it has just been continued
		r.endHold(j, false)
		r.mu.Unlock()
		if idle {
			<-j.released
		}
	}
	if err := r.store.DeleteRun(id); err != nil {
		return err
	}
	// Most runs have neither. A command that was killed while asking leaves the second.
	_, _ = os.Remove(r.picturePath(id, "")), os.Remove(r.picturePath(id, questionPicture))
	r.tell(Event{Type: EventRuns})
	return nil
}
