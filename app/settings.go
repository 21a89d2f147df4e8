package app

import (
	"errand/core/llm"
	"errand/core/runner"
)

// Settings keeps the person's choices of model and browser, and checks them.
type Settings struct{ *session }

func (s *Settings) Get() (runner.Settings, error) { return s.runner.Settings() }

func (s *Settings) Save(settings runner.Settings) (runner.Settings, error) {
	return s.runner.SaveSettings(settings)
}

func (s *Settings) ForgetKey() (runner.Settings, error) { return s.runner.ForgetKey() }

func (s *Settings) Models(choice runner.ModelChoice) ([]llm.Info, error) {
	return s.runner.Models(s.ctx, choice)
}

func (s *Settings) CheckModel(choice runner.ModelChoice) error {
	return s.runner.CheckModel(s.ctx, choice)
}

func (s *Settings) Doctor() []runner.Check { return s.runner.Doctor(s.ctx, "") }
