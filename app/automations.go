package app

import "errand/core/runner"

// Automations keeps the saved automations.
type Automations struct{ *session }

// Save keeps a run's steps under a name taken from the run.
func (s *Automations) Save(runID int64) (runner.Automation, error) {
	return s.runner.SaveAutomation(runID, "")
}

func (s *Automations) List() ([]runner.Automation, error)      { return s.runner.Automations() }
func (s *Automations) Get(id int64) (runner.Automation, error) { return s.runner.Automation(id) }
func (s *Automations) Rename(id int64, name string) error      { return s.runner.RenameAutomation(id, name) }
func (s *Automations) Delete(id int64) error                   { return s.runner.DeleteAutomation(id) }
