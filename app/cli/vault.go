package cli

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"errand/core/problem"
	"errand/core/runner"
	"errand/core/vault"
)

const passphraseTries = 3

var sourceTexts = map[string]string{
	vault.FromKeychain:    "Its key is in this computer's keychain.",
	vault.FromPassphrase:  "Its key comes from a passphrase.",
	vault.FromEnvironment: "Its key comes from the passphrase in " + vault.PassphraseVariable + ".",
}

func (s *session) vaultCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "vault",
		Short: "Check that the vault opens, change how it is locked, or start afresh",
		Args:  takes(),
		RunE:  s.withRunner(s.showVault),
	}
	command.AddCommand(&cobra.Command{
		Use:   "passphrase",
		Short: "Lock the vault with a new passphrase, typed unseen or read from stdin",
		Args:  takes(),
		RunE: s.withRunner(func(ctx context.Context, r *runner.Runner, _ []string) error {
			s.offerToUnlock(ctx, r)
			if err := s.choosePassphrase(ctx, r); err != nil {
				return err
			}
			return s.done(nil, "The vault now opens with that passphrase.")
		}),
	}, &cobra.Command{
		Use:   "keychain",
		Short: "Keep the vault's key in this computer's keychain, instead of asking for a passphrase",
		Args:  takes(),
		RunE: s.withRunner(func(ctx context.Context, r *runner.Runner, _ []string) error {
			s.offerToUnlock(ctx, r)
			if err := r.UseKeychain(ctx); err != nil {
				return err
			}
			return s.done(nil, "The vault's key is now in the keychain.")
		}),
	}, s.resetVaultCommand())
	return command
}

// showVault does ask the keychain, since the person wants to know whether that works.
func (s *session) showVault(ctx context.Context, r *runner.Runner, _ []string) error {
	if r.Vault().Source == vault.FromKeychain {
		_ = r.UnlockVault(ctx, "") // the state says why not
	}
	s.offerToUnlock(ctx, r)
	state := r.Vault()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case s.json:
		s.printJSON(state)
	case state.Status == vault.NotSetUp:
		s.say("The vault is not set up. That happens when you first keep something: errand secrets set NAME@SITE")
	case state.Problem != nil:
		printProblem(s.stdout, state.Problem)
	default:
		s.say("The vault opens. %s", sourceTexts[state.Source])
	}
	if state.Problem != nil {
		return errReported
	}
	return nil
}

func (s *session) resetVaultCommand() *cobra.Command {
	var sure bool
	command := &cobra.Command{
		Use:   "reset",
		Short: "Start afresh with an empty vault; the old one's file is set aside",
		Args:  takes(),
		RunE: s.withRunner(func(ctx context.Context, r *runner.Runner, _ []string) error {
			if !sure && s.terminal == nil {
				return badInput("Starting afresh means entering every secret and API key again.", "Pass --yes to go on.")
			}
			if !sure && !s.terminal.agrees(ctx, "Start afresh, and enter every secret and API key again?") {
				return errCancelled
			}
			setAside, err := r.ResetVault(ctx)
			if err != nil {
				return err
			}
			if setAside != "" {
				s.say("The old vault is now %s. To undo this, rename it to vault.json.", setAside)
			}
			return s.done(map[string]any{"set_aside": setAside}, "The vault is empty.")
		}),
	}
	command.Flags().BoolVar(&sure, "yes", false, "do not ask first")
	return command
}

// offerToUnlock asks for the passphrase, if the vault wants one and there is someone to ask. It reports
// whether that opened it. If not, what needs the vault will say so.
func (s *session) offerToUnlock(ctx context.Context, r *runner.Runner) bool {
	if state := r.Vault(); s.terminal == nil || state.Problem == nil || state.Problem.Code != vault.CodeLocked {
		return false
	}
	for range passphraseTries {
		passphrase, _ := s.terminal.line(ctx, "The vault's passphrase (Enter leaves it locked):", true)
		if passphrase == "" {
			break
		}
		err := r.UnlockVault(ctx, passphrase)
		if err == nil {
			return true
		}
		s.explain(runner.ProblemOf(err))
	}
	return false
}

// unlockFor offers to unlock the vault for work that uses it. It fails only for Ctrl-C.
func (s *session) unlockFor(ctx context.Context, r *runner.Runner, usesVault func() bool) error {
	// A background job goes without, rather than be suspended.
	if s.terminal != nil && s.terminal.inForeground() && usesVault() {
		s.offerToUnlock(ctx, r)
	}
	return ctx.Err()
}

// withVault does something that writes to the vault, and again once the person has opened it or set it up.
func (s *session) withVault(ctx context.Context, r *runner.Runner, do func() error) error {
	err := do()
	switch {
	case s.terminal == nil:
	case problem.Is(err, vault.CodeLocked) && s.offerToUnlock(ctx, r):
		return do()
	case problem.Is(err, vault.CodeNeedsPassphrase):
		s.note("%s", problem.From(err).What)
		if err = s.choosePassphrase(ctx, r); err == nil {
			return do()
		}
	}
	return err
}

// choosePassphrase lets a person at a terminal try again, since a password may be waiting to be kept.
func (s *session) choosePassphrase(ctx context.Context, r *runner.Runner) error {
	for try := 1; ; try++ {
		passphrase, err := s.readHidden(ctx, "A new passphrase for the vault (it cannot be recovered):")
		if err != nil {
			return err
		}
		again := passphrase
		if s.terminal != nil {
			if again, err = s.readHidden(ctx, "The same again:"); err != nil {
				return err
			}
		}
		if again != passphrase {
			err = badInput("The two passphrases differ.", "Try again.")
		} else {
			err = r.SetVaultPassphrase(ctx, passphrase)
		}
		if s.terminal == nil || try == passphraseTries || !problem.Is(err, problem.BadInput) {
			return err
		}
		s.explain(runner.ProblemOf(err))
	}
}

// readHidden takes a value from the terminal without showing it, or else all of stdin without its last line break.
func (s *session) readHidden(ctx context.Context, prompt string) (string, error) {
	if s.terminal != nil {
		value, given := s.terminal.line(ctx, prompt, true)
		if !given {
			return "", errCancelled
		}
		return value, nil
	}
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return "", badInput("Errand cannot ask for the value while stderr is redirected.", "Leave stderr at the terminal, or pipe the value in.")
	}
	var data []byte
	read := make(chan error, 1)
	// A read cannot be cancelled, and Ctrl-C must not wait for it.
	go func() {
		var err error
		data, err = io.ReadAll(io.LimitReader(os.Stdin, 2*vault.MaxValueBytes))
		read <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-read:
		if err != nil {
			return "", badInput("Errand could not read stdin.", "Pipe the value in, or run this at a terminal.").Because(err)
		}
	}
	// Windows programs begin with a byte order mark, and end lines with two characters.
	return strings.TrimPrefix(strings.TrimSuffix(strings.TrimSuffix(string(data), "\n"), "\r"), "\ufeff"), nil
}
