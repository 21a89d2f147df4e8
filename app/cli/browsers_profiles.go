package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"errand/core/runner"
)

func (s *session) addProfileCommand() *cobra.Command {
	var folder string
	command := &cobra.Command{
		Use:   "add NAME",
		Short: "Add a profile, which keeps sign-ins of its own",
		Args:  takes("NAME"),
		RunE: s.withRunner(func(_ context.Context, r *runner.Runner, args []string) error {
			profile, err := r.AddProfile(args[0], folder)
			if err != nil {
				return err
			}
			return s.done(nil, "Added the profile “%s”. Name it with --profile.", profile.Name)
		}),
	}
	command.Flags().StringVar(&folder, "folder", "", "use the existing user-data folder `DIR` where it is")
	return command
}

func (s *session) removeProfileCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "remove NAME",
		Short: "Delete a profile and its sign-ins; a folder that you named is only forgotten",
		Args:  takes("NAME"),
		RunE: s.withRunner(func(_ context.Context, r *runner.Runner, args []string) error {
			if err := r.RemoveProfile(args[0]); err != nil {
				return err
			}
			return s.done(nil, "Errand no longer has the sign-ins of the profile “%s”.", oneLine(args[0]))
		}),
	}
}

func (s *session) signInCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "sign-in [URL]",
		Short:   "Open a profile in an ordinary window, for you to sign in",
		Example: "  errand browser sign-in https://shop.example --profile work",
		Args:    cobra.MaximumNArgs(1),
		RunE: s.withRunner(func(ctx context.Context, r *runner.Runner, args []string) error {
			if err := r.SignIn(ctx, "", append(args, "")[0]); err != nil {
				return err
			}
			s.note("Sign in in the window that has opened. Then close it, or press Ctrl-C here.")
			if r.AwaitSignIn(ctx, "") != nil {
				if err := r.FinishSignIn(context.WithoutCancel(ctx), ""); err != nil {
					return err
				}
			}
			return s.done(nil, "The window is closed, and the profile keeps what you signed in to.")
		}),
	}
}

func (s *session) carryCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "carry SITE...",
		Short:   "Copy the sign-ins of these sites from your own Chrome into a profile",
		Example: "  errand browser carry shop.example --profile work",
		RunE: s.withRunner(func(ctx context.Context, r *runner.Runner, sites []string) error {
			carried, err := r.CarrySignIns(ctx, "", sites)
			if err != nil {
				return err
			}
			for _, c := range carried {
				if c.LeftOut != "" {
					s.say("%s: left out. %s", c.Site, c.LeftOut)
				} else {
					s.say("%s: carried over (cookies: %d, stored items: %d).", c.Site, c.Cookies, c.Stored)
				}
			}
			status := runner.StatusDone
			if slices.ContainsFunc(carried, func(c runner.Carried) bool { return c.LeftOut != "" }) {
				status, err = runner.StatusStopped, errReported
			}
			if s.json {
				s.printJSON(map[string]any{"status": status, "sites": carried})
			}
			return err
		}),
	}
}
