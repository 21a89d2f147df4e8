package app

import "errand/core/runner"

// Models finds Ollama, downloads its models, and tries any model on the practice shop.
type Models struct{ *session }

func (s *Models) Local(address string) (runner.LocalModels, error) {
	return s.runner.LocalModels(s.ctx, address)
}

func (s *Models) StartPull(choice runner.ModelChoice) (runner.Pull, error) {
	return s.runner.StartPull(choice)
}

func (s *Models) StartTrial(choice runner.ModelChoice) (runner.Run, error) {
	return s.runner.StartTrial(choice)
}

func (s *Models) Pulls() []runner.Pull            { return s.runner.Pulls() }
func (s *Models) CancelPull(id int64) error       { return s.runner.CancelPull(id) }
func (s *Models) Trials() ([]runner.Trial, error) { return s.runner.Trials() }
