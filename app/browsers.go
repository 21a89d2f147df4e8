package app

import "errand/core/runner"

// Browsers chooses the browser, connects to the person's Chrome and keeps Errand's own profiles.
type Browsers struct{ *session }

func (s *Browsers) Get() (runner.Browsers, error) { return s.runner.Browsers() }

// Choose saves the browser that runs use from now on. profile counts only for the own browser.
func (s *Browsers) Choose(browser, profile string) error {
	settings, err := s.runner.Settings()
	if err != nil {
		return err
	}
	if settings.Browser = browser; browser == runner.BrowserOwn {
		settings.Profile = profile
	}
	_, err = s.runner.SaveSettings(settings)
	return err
}

// Connect returns once the person has answered Chrome's question, or Disconnect is called.
func (s *Browsers) Connect() error                    { return s.runner.ConnectMine(s.ctx) }
func (s *Browsers) Disconnect() error                 { return s.runner.DisconnectMine() }
func (s *Browsers) MyTabs() ([]runner.OpenTab, error) { return s.runner.MyTabs(s.ctx) }

func (s *Browsers) RemoveProfile(name string) error {
	s.closeTaskPage()
	return s.runner.RemoveProfile(name)
}

func (s *Browsers) SignIn(profile, address string) error {
	s.closeTaskPage()
	return s.runner.SignIn(s.ctx, profile, address)
}

func (s *Browsers) FinishSignIn(profile string) error { return s.runner.FinishSignIn(s.ctx, profile) }

func (s *Browsers) AddProfile(name, folder string) (runner.Profile, error) {
	return s.runner.AddProfile(name, folder)
}

func (s *Browsers) CarrySignIns(profile string, sites []string) ([]runner.Carried, error) {
	s.closeTaskPage()
	return s.runner.CarrySignIns(s.ctx, profile, sites)
}

// closeTaskPage lets go of the page that a finished task keeps for a follow-up, which would count as using its
// profile. Should that fail, the call that needs the profile says that it is in use.
func (s *Browsers) closeTaskPage() {
	const recent = 50
	runs, _ := s.runner.Runs(0, recent)
	for _, run := range runs {
		if run.Kind == runner.KindTask && run.CanContinue {
			_ = s.runner.Stop(run.ID)
		}
	}
}
