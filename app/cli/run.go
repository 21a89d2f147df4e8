package cli

import (
	"context"

	"github.com/spf13/cobra"

	"errand/core/runner"
)

func (s *session) runCommand() *cobra.Command {
	var (
		request       runner.TaskRequest
		save, initial string
		vars          []string
	)
	command := &cobra.Command{
		Use:     "run TASK",
		Short:   "Have a model do a task",
		Example: `  errand run "Order a gear at https://shop.example" --model ollama:qwen3:8b --save order.json`,
		Args:    takes("TASK"),
		RunE: s.withRunner(func(ctx context.Context, r *runner.Runner, args []string) error {
			file, err := checkSave(save)
			if err != nil {
				return err
			}
			if request.Values, err = parseVars(vars); err != nil {
				return err
			}
			if initial != "" {
				if request.Initial, err = loadFile(initial); err != nil {
					return err
				}
			}
			request.Task = args[0]
			if err := s.unlockFor(ctx, r, func() bool { return r.TaskUsesVault(request) }); err != nil {
				return err
			}
			progress := s.follow(r)
			run, err := r.StartTask(request)
			if err != nil {
				return err
			}
			if run, err = progress.wait(ctx, r, run.ID, runKeys{s, r}); err != nil {
				return err
			}
			return s.conclude(ctx, r, run, file)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&request.Model, "model", "", "use the model `PROVIDER:NAME` instead of the one in Settings")
	flags.Int64Var(&request.After, "after", 0, "follow up the run `ID`; with \"\" as the task, resume it")
	flags.StringVar(&save, "save", "", "if the task succeeds, write it to `FILE` as an automation")
	flags.StringVar(&initial, "initial-actions", "", "replay the automation in `FILE` before the model is asked")
	flags.StringArrayVar(&vars, "var", nil, "give a variable of the initial actions a value, as `NAME=VALUE` (repeatable)")
	flags.StringArrayVar(&request.Options, "option", nil, "set an option of the agent, as `NAME=VALUE` (repeatable)")
	flags.StringArrayVar(&request.Secrets, "secret", nil, "let the model type ERRAND_SECRET_<NAME>, or else the vault's value, on one site, as `NAME@SITE` (repeatable)")
	s.addYesFlag(command)
	return command
}
