package cli

import (
	"context"

	"github.com/spf13/cobra"

	"errand/core/llm"
	"errand/core/runner"
)

func (s *session) observeCommand() *cobra.Command {
	var repeat int
	command := &cobra.Command{
		Use:   "observe URL",
		Short: "Print what a model is shown of a page",
		Args:  takes("URL"),
		RunE: s.withRunner(func(ctx context.Context, r *runner.Runner, args []string) error {
			page, err := r.Observe(ctx, args[0], repeat)
			switch {
			case err != nil:
				return err
			case s.json:
				s.printJSON(page)
			default:
				s.say("%s", page.Text)
				s.note("Described in %.1f ms.", page.ElapsedMS)
			}
			return nil
		}),
	}
	command.Flags().IntVar(&repeat, "repeat", 1, "describe the page `N` times, and give the median time")
	return command
}

var checkTitles = map[string]string{"data": "Data folder", "browser": "Browser", "model": "Model"}

func (s *session) doctorCommand() *cobra.Command {
	var model string
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the data folder, the browser and the model",
		Args:  takes(),
		RunE: s.withRunner(func(ctx context.Context, r *runner.Runner, _ []string) (err error) {
			if _, err := llm.ParseModel(model); model != "" && err != nil {
				return err
			}
			if err := s.unlockFor(ctx, r, func() bool { return r.ModelUsesVault(model) }); err != nil {
				return err
			}
			checks := r.Doctor(ctx, model)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			status := runner.StatusDone
			for _, check := range checks {
				s.say("%-12s %-8s %s", checkTitles[check.Name], check.Status, oneLine(check.Detail))
				if check.Status == runner.CheckFailed {
					s.say("  %s", sentences(check.Problem))
					if check.Problem.Details != "" {
						s.say("  Details: %s", oneLine(check.Problem.Details))
					}
					status, err = runner.StatusStopped, errReported
				}
			}
			if s.json {
				s.printJSON(map[string]any{"status": status, "checks": checks})
			}
			return err
		}),
	}
	command.Flags().StringVar(&model, "model", "", "check the model `PROVIDER:NAME` instead of the one in Settings")
	return command
}
