package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"errand/core/guard"
	"errand/core/problem"
	"errand/core/runner"
	"errand/core/script"
	"errand/core/vault"
)

func (s *session) secretsCommand() *cobra.Command {
	list := &cobra.Command{Use: "list", Short: "List the secrets' names and sites", Args: takes(), RunE: s.withRunner(s.listSecrets)}
	command := &cobra.Command{Use: "secrets", Short: "Keep passwords and one-time code keys in the vault", Args: takes(), RunE: list.RunE}
	command.AddCommand(list, s.setSecretCommand(), &cobra.Command{
		Use:   "forget NAME@SITE",
		Short: "Remove a secret",
		Args:  takes("NAME@SITE"),
		RunE: s.withRunner(func(ctx context.Context, r *runner.Runner, args []string) error {
			name, site, _ := strings.Cut(args[0], "@")
			if err := r.ForgetSecret(ctx, name, site); err != nil {
				return err
			}
			return s.done(nil, "Forgot “%s” for %s.", name, site)
		}),
	})
	return command
}

func (s *session) listSecrets(_ context.Context, r *runner.Runner, _ []string) error {
	secrets, err := r.Secrets()
	switch {
	case err != nil:
		return err
	case s.json:
		s.printJSON(map[string]any{"secrets": secrets})
	case len(secrets) == 0:
		s.say("The vault holds no secrets. Keep one with: errand secrets set NAME@SITE")
	default:
		table := s.table("NAME\tSITE\tKIND\tKEPT")
		for _, secret := range secrets {
			kind := "password"
			if secret.TOTP {
				kind = "one-time codes"
			}
			printLine(table, "%s\t%s\t%s\t%s", oneLine(secret.Name), oneLine(secret.Site), kind, clock(secret.KeptAt))
		}
		table.Flush()
	}
	return nil
}

func (s *session) setSecretCommand() *cobra.Command {
	var request runner.SecretRequest
	command := &cobra.Command{
		Use:     "set NAME@SITE",
		Short:   "Keep a secret, typed unseen or read from stdin",
		Example: "  errand secrets set password@shop.example\n  errand secrets set code@shop.example --totp",
		Args: func(command *cobra.Command, args []string) error {
			if len(args) > 1 {
				return fmt.Errorf("the value is typed at a prompt or read from stdin, since other programs can see an argument")
			}
			return takes("NAME@SITE")(command, args)
		},
		RunE: s.withRunner(func(ctx context.Context, r *runner.Runner, args []string) error {
			name, site, _ := strings.Cut(args[0], "@")
			kept, err := runner.SecretPlace(name, site)
			if err != nil {
				return err
			}
			request.Name, request.Site = kept.Name, kept.Site
			if request.Value, err = s.readHidden(ctx, fmt.Sprintf("“%s” for %s (unseen):", kept.Name, kept.Site)); err != nil {
				return err
			}
			keep := func() (err error) {
				kept, err = r.KeepSecret(ctx, request)
				return err
			}
			if err = s.withVault(ctx, r, keep); problem.Is(err, vault.CodeDiffers) {
				what := problem.From(err).What
				if request.Replace = s.terminal != nil && s.terminal.agrees(ctx, what+" Replace it?"); !request.Replace {
					return problem.New(vault.CodeDiffers, what, "It was left as it is. Pass --replace, or choose another name.")
				}
				err = keep()
			}
			if err != nil {
				return err
			}
			return s.done(map[string]any{"name": kept.Name, "site": kept.Site, "totp": kept.TOTP}, "Kept “%s” for %s.", kept.Name, kept.Site)
		}),
	}
	command.Flags().BoolVar(&request.TOTP, "totp", false, "the value is a set-up key for one-time codes")
	command.Flags().BoolVar(&request.Replace, "replace", false, "replace a different value without asking")
	return command
}

// offerPasswords asks about each password that the person typed. A failure here does not fail the run.
func (s *session) offerPasswords(ctx context.Context, r *runner.Runner, run runner.Run) {
	if s.terminal == nil {
		return
	}
	for _, typed := range run.Passwords {
		what := fmt.Sprintf("“%s” for %s", cmp.Or(typed.Label, typed.Name), typed.Site)
		if !s.terminal.agrees(ctx, "Keep "+what+" in the vault?") {
			continue
		}
		var differing []runner.TypedPassword
		err := s.withVault(ctx, r, func() (err error) {
			differing, err = r.KeepPasswords(ctx, run.ID, []string{typed.Name}, false)
			return err
		})
		if len(differing) > 0 && s.terminal.agrees(ctx, "The vault holds a different one, which other automations may use. Replace it?") {
			differing, err = r.KeepPasswords(ctx, run.ID, []string{typed.Name}, true)
		}
		switch {
		case err != nil:
			s.note("It was not kept. %s", sentences(runner.ProblemOf(err)))
		case len(differing) > 0:
			s.note("The vault keeps the one that it had. Replays will use that, unless %s is set.", guard.SecretVariable(typed.Name))
		default:
			s.note("Kept %s.", oneLine(what))
		}
	}
}

// tellOfSecrets says how to give a saved automation the secrets that it still lacks.
func (s *session) tellOfSecrets(r *runner.Runner, automation *script.Automation) {
	for _, v := range automation.Variables {
		if v.Secret && !v.OneTime && !r.ReplayUsesVault(runner.ReplayRequest{Script: &script.Automation{Variables: []script.Variable{v}}}) {
			s.note("To replay it, put “%s” in the environment variable %s, or keep it with: errand secrets set %s@%s",
				oneLine(cmp.Or(v.Label, v.Name)), guard.SecretVariable(v.Name), v.Name, safeToPaste(v.Site))
		}
	}
}
