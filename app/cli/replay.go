package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"errand/core/runner"
)

const maxStepTimeout = 24 * time.Hour

func (s *session) replayCommand() *cobra.Command {
	var (
		request runner.ReplayRequest
		vars    []string
	)
	command := &cobra.Command{
		Use:     "replay FILE|NAME",
		Short:   "Repeat an automation, with no model",
		Example: `  errand replay order.json --var quantity=5`,
		Args:    takes("FILE or NAME"),
		RunE: s.withRunner(func(ctx context.Context, r *runner.Runner, args []string) (err error) {
			if request.StepTimeout <= 0 || request.StepTimeout > maxStepTimeout {
				return badInput("--step-timeout must be more than nothing and at most a day.", "Give a time such as 10s or 2m.")
			}
			if request.Values, err = parseVars(vars); err != nil {
				return err
			}
			if err := findAutomation(r, args[0], &request); err != nil {
				return err
			}
			if err := s.unlockFor(ctx, r, func() bool { return r.ReplayUsesVault(request) }); err != nil {
				return err
			}
			return s.replay(ctx, r, func() (runner.Run, error) { return r.StartReplay(request) })
		}),
	}
	command.Flags().StringArrayVar(&vars, "var", nil, "give a variable a value, as `NAME=VALUE` (repeatable)")
	command.Flags().DurationVar(&request.StepTimeout, "step-timeout", 10*time.Second, "let each step wait this long, as a `TIME` such as 30s")
	command.Flags().BoolVar(&request.AllowScripts, "allow-scripts", false, "let the automation run scripts in the page, each after approval")
	s.addYesFlag(command)
	return command
}

func (s *session) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Replay an example on a built-in practice shop; needs no model or network",
		Args:  takes(),
		RunE: s.withRunner(func(ctx context.Context, r *runner.Runner, _ []string) error {
			return s.replay(ctx, r, r.StartDemo)
		}),
	}
}

// findAutomation prefers a file to a saved automation of the same name.
func findAutomation(r *runner.Runner, name string, request *runner.ReplayRequest) (err error) {
	if info, err := os.Stat(name); os.IsPermission(err) || (err == nil && !info.IsDir()) {
		request.Script, err = loadFile(name)
		return err
	}
	if request.AutomationID, err = r.AutomationNamed(name); err != nil || request.AutomationID != 0 {
		return err
	}
	saved, err := r.Automations()
	if err != nil {
		return err
	}
	next := "Check the name."
	if len(saved) > 0 {
		var names []string
		for _, automation := range saved[:min(len(saved), 10)] {
			names = append(names, "“"+automation.Name+"”")
		}
		next = "The latest saved ones are " + strings.Join(names, ", ") + "."
	}
	return badInput(fmt.Sprintf("There is no file or saved automation called “%s”.", name), next)
}

// parseVars reads NAME=VALUE pairs. Its errors never quote a value.
func parseVars(pairs []string) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range pairs {
		name, value, found := strings.Cut(pair, "=")
		if !found || name == "" {
			return nil, badInput("A --var lacks its name or its value.", "Write it as --var NAME=VALUE.")
		}
		if _, twice := values[name]; twice {
			return nil, badInput(fmt.Sprintf("The variable “%s” is given twice.", name), "Give it once.")
		}
		values[name] = value
	}
	return values, nil
}

// replay follows a replay to its end. When it stops, a person at the terminal may have it go on.
func (s *session) replay(ctx context.Context, r *runner.Runner, start func() (runner.Run, error)) error {
	progress := s.follow(r)
	run, err := start()
	for err == nil {
		if run, err = progress.wait(ctx, r, run.ID, runKeys{s, r}); err != nil {
			break
		}
		err = s.conclude(ctx, r, run, nil)
		if !run.CanContinue || s.terminal == nil || s.json {
			break
		}
		answer := s.terminal.choose(ctx, "The page is still open. Try the step again (t), go on since you did it by hand (h), or quit (q)? [t/h/Q]", "try", "hand", "quit")
		if answer != "try" && answer != "hand" {
			break
		}
		run, err = r.Continue(run.ID, answer == "hand")
	}
	return err
}
