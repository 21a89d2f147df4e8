package app

import "errand/core/runner"

// Vault keeps secrets. Values go in, and none comes back out.
type Vault struct{ *session }

func (s *Vault) State() runner.VaultState       { return s.runner.Vault() }
func (s *Vault) Unlock(passphrase string) error { return s.runner.UnlockVault(s.ctx, passphrase) }
func (s *Vault) UseKeychain() error             { return s.runner.UseKeychain(s.ctx) }
func (s *Vault) Reset() (string, error)         { return s.runner.ResetVault(s.ctx) }
func (s *Vault) List() ([]runner.Secret, error) { return s.runner.Secrets() }
func (s *Vault) Forget(name, site string) error { return s.runner.ForgetSecret(s.ctx, name, site) }

func (s *Vault) SetPassphrase(passphrase string) error {
	return s.runner.SetVaultPassphrase(s.ctx, passphrase)
}

func (s *Vault) Keep(request runner.SecretRequest) (runner.Secret, error) {
	return s.runner.KeepSecret(s.ctx, request)
}

// KeepPasswords keeps those of a run's passwords that have these names, and returns those that need replace.
func (s *Vault) KeepPasswords(runID int64, names []string, replace bool) ([]runner.TypedPassword, error) {
	return s.runner.KeepPasswords(s.ctx, runID, names, replace)
}

func (s *Vault) ServesTask() bool { return s.runner.TaskUsesVault(runner.TaskRequest{}) }

func (s *Vault) ServesReplay(automationID int64, values map[string]string) bool {
	return s.runner.ReplayUsesVault(runner.ReplayRequest{AutomationID: automationID, Values: values})
}
