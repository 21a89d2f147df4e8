package runner

import (
	"context"
	"slices"

	"errand/core/vault"
)

// VaultState says whether the vault can be used.
type VaultState struct {
	// Status is not_set_up, open, locked or unreadable. A vault whose key is in the keychain counts as open
	// until the keychain has refused.
	Status string `json:"status"`
	// Source is keychain, passphrase or environment, and empty when it is not set up or is unreadable.
	Source string `json:"source"`
	// Problem says why it is locked or unreadable. Its code is one of package vault's.
	Problem *Problem `json:"problem,omitempty"`
}

// Vault raises no keychain prompt.
func (r *Runner) Vault() VaultState {
	state := r.vault.State()
	return VaultState{Status: state.Status, Source: state.Source, Problem: ProblemOf(state.Why)}
}

// UnlockVault opens the vault until Errand quits. When its key is in the keychain, that is asked again instead.
func (r *Runner) UnlockVault(ctx context.Context, passphrase string) error {
	return r.vaultUsed(r.vault.Unlock(ctx, passphrase))
}

// SetVaultPassphrase sets the vault up with a passphrase, or gives an open one a new passphrase.
func (r *Runner) SetVaultPassphrase(ctx context.Context, passphrase string) error {
	return r.vaultUsed(r.vault.SetPassphrase(ctx, passphrase))
}

// UseKeychain moves an open vault from its passphrase to the keychain.
func (r *Runner) UseKeychain(ctx context.Context) error {
	return r.vaultUsed(r.vault.UseKeychain(ctx))
}

// ResetVault starts afresh, and returns where the old vault's file now is, or "" when there was none.
func (r *Runner) ResetVault(ctx context.Context) (setAside string, err error) {
	setAside, err = r.vault.StartAfresh(ctx)
	return setAside, r.vaultUsed(err)
}

// vaultUsed tells of a failure too, since a keychain's refusal changes the vault's state.
func (r *Runner) vaultUsed(err error) error {
	r.tell(Event{Type: EventSettings})
	return err
}

func (c ModelChoice) owns(e vault.Entry) bool {
	key := c.keyEntry()
	return e.Kind == key.Kind && e.Name == key.Name && e.Site == key.Site
}

// keyKept is false for a vault that cannot be read, which Vault reports.
func (r *Runner) keyKept(choice ModelChoice) bool {
	entries, _ := r.vault.List()
	return slices.ContainsFunc(entries, choice.owns)
}

// keptKey returns "" when no key is kept for the choice's address. A vault that cannot be read must not stop
// a model that never had one, so the database notes which have.
func (r *Runner) keptKey(ctx context.Context, choice ModelChoice) (string, error) {
	entries, err := r.vault.Read(ctx, choice.owns)
	if len(entries) > 0 {
		return entries[0].Value, err
	}
	if err != nil {
		if stored, unread := r.store.Settings(); unread == nil && stored[choice.keySetting()] == "" {
			return "", nil
		}
	}
	return "", err
}

func (r *Runner) keepKey(choice ModelChoice) error {
	if err := r.vault.Keep(context.Background(), choice.keyEntry(), true); err != nil {
		return r.vaultUsed(err)
	}
	return r.store.SetSettings(map[string]string{choice.keySetting(): "yes"})
}

func (r *Runner) forgetKey(choice ModelChoice) error {
	if _, err := r.vault.Forget(context.Background(), choice.keyEntry()); err != nil {
		return err
	}
	return r.store.SetSettings(map[string]string{choice.keySetting(): ""})
}

func (c ModelChoice) keySetting() string { return "model.key " + c.Provider + " " + c.keyEntry().Site }
