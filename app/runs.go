package app

import (
	"encoding/base64"
	"path/filepath"
	"slices"

	"github.com/pkg/browser"

	"errand/core/problem"
	"errand/core/runner"
)

// Runs starts replays and recordings, and steers and reads back every kind of run.
type Runs struct{ *session }

// StartReplay replays with values from the window's form, where any path is the person's own choice.
func (s *Runs) StartReplay(automationID int64, values map[string]string) (runner.Run, error) {
	return s.runner.StartReplay(runner.ReplayRequest{AutomationID: automationID, Values: values, PickedFiles: true})
}

func (s *Runs) StartDemo() (runner.Run, error) { return s.runner.StartDemo() }

func (s *Runs) StartRecording(address string, use runner.BrowserUse) (runner.Run, error) {
	return s.runner.StartRecording(runner.RecordRequest{URL: address, Use: use})
}

// FinishRecording stops a recording and returns it once its last step is in.
func (s *Runs) FinishRecording(id int64) (runner.Run, error) {
	if err := s.runner.Stop(id); err != nil {
		return runner.Run{}, err
	}
	return s.runner.Wait(s.ctx, id)
}

func (s *Runs) Stop(id int64) error     { return s.runner.Stop(id) }
func (s *Runs) Pause(id int64) error    { return s.runner.Pause(id) }
func (s *Runs) TakeOver(id int64) error { return s.runner.TakeOver(id) }
func (s *Runs) Resume(id int64) error   { return s.runner.Resume(id) }
func (s *Runs) Undo(id int64) error     { return s.runner.Undo(id) }
func (s *Runs) Delete(id int64) error   { return s.runner.DeleteRun(id) }

func (s *Runs) Continue(id int64, doneByHand bool) (runner.Run, error) {
	return s.runner.Continue(id, doneByHand)
}

func (s *Runs) Answer(id, questionID int64, answer runner.Answer) error {
	return s.runner.Answer(id, questionID, answer)
}

func (s *Runs) List(before int64, limit int) ([]runner.Run, error) {
	return s.runner.Runs(before, limit)
}

func (s *Runs) Get(id int64) (runner.Run, error) { return s.runner.Run(id) }

// Picture returns a picture as a data: address.
func (s *Runs) Picture(pictureID int64) (string, error) {
	return dataAddress(s.runner.Picture(pictureID))
}

// QuestionPicture returns the picture of an open question as a data: address.
func (s *Runs) QuestionPicture(id, questionID int64) (string, error) {
	return dataAddress(s.runner.QuestionPicture(id, questionID))
}

func dataAddress(jpeg []byte, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return "data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(jpeg), nil
}

// ShowInFolder opens the folder of one of a run's files. It never opens the file, which a site or a model chose.
func (s *Runs) ShowInFolder(id int64, path string) error {
	run, err := s.runner.Run(id)
	if err != nil {
		return err
	}
	folder := filepath.Dir(path)
	if !slices.Contains(run.Downloads, path) && !slices.Contains(run.Work.Files, path) {
		return problem.New(problem.BadInput, "That file is not one of this run's.", "Open the run again.")
	}
	if err := browser.OpenFile(folder); err != nil {
		return problem.New(problem.Unexpected, "The folder could not be opened.", "Look for it at "+folder+".").Because(err)
	}
	return nil
}
