package cli

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"errand/core/runner"
)

func (s *session) runsCommand() *cobra.Command {
	var limit int
	command := &cobra.Command{
		Use:   "runs",
		Short: "List past runs, show one, or save one as an automation",
		Args:  takes(),
		RunE: s.withRunner(func(_ context.Context, r *runner.Runner, _ []string) error {
			if limit < 1 {
				return badInput("--limit must be at least 1.", "Give how many runs to list.")
			}
			runs, err := r.Runs(0, limit)
			if err == nil {
				s.listRuns(runs)
			}
			return err
		}),
	}
	command.Flags().IntVar(&limit, "limit", 50, "list the latest `N` runs")
	command.AddCommand(s.showCommand(), s.saveCommand())
	return command
}

func (s *session) listRuns(runs []runner.Run) {
	switch {
	case s.json:
		s.printJSON(map[string]any{"runs": runs})
	case len(runs) == 0:
		s.say("There are no runs yet. Try: errand demo")
	default:
		table := s.table("ID\tSTARTED\tKIND\tSTATUS\tSTEPS\tTITLE")
		for _, run := range runs {
			printLine(table, "%d\t%s\t%s\t%s\t%d\t%.70s", run.ID, clock(run.CreatedAt), run.Kind, run.Status, run.StepCount, oneLine(run.Title))
		}
		table.Flush()
	}
}

func (s *session) showCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show ID",
		Short: "Show a run's steps",
		Args:  takes("ID"),
		RunE: s.withRunner(func(_ context.Context, r *runner.Runner, args []string) error {
			run, err := findRun(r, args[0])
			if err == nil {
				s.showRun(r, run)
			}
			return err
		}),
	}
}

func (s *session) showRun(r *runner.Runner, run runner.Run) {
	if s.json {
		s.printJSON(run)
		return
	}
	s.say("Run %d: %s", run.ID, oneLine(run.Title))
	for _, fact := range [][2]string{
		{"Kind", run.Kind}, {"Status", run.Status}, {"Started", clock(run.CreatedAt)}, {"Took", duration(run.ElapsedMS)},
		{"Browser", run.Browser}, {"Model", run.Model},
	} {
		if fact[1] != "" {
			s.say("%-8s %s", fact[0]+":", oneLine(fact[1]))
		}
	}
	for _, step := range run.Steps {
		s.say("%s", stepLine(step))
	}
	if run.Answer != "" {
		s.say("%s", run.Answer)
	}
	for _, path := range run.Downloads {
		s.say("Downloaded %s", oneLine(path))
	}
	if run.Problem != nil {
		printProblem(s.stdout, run.Problem)
	}
	if picture := s.pictureFile(r, run); picture != "" {
		s.say("Picture of the page: %s", picture)
	}
}

func (s *session) saveCommand() *cobra.Command {
	var name, save string
	command := &cobra.Command{
		Use:   "save ID",
		Short: "Save a task that worked, or a recording, as an automation",
		Args:  takes("ID"),
		RunE: s.withRunner(func(_ context.Context, r *runner.Runner, args []string) error {
			file, err := checkSave(save)
			if err != nil {
				return err
			}
			run, err := findRun(r, args[0])
			if err != nil {
				return err
			}
			result := map[string]any{"status": runner.StatusDone}
			if file != nil {
				saved, err := s.save(r, run.ID, file)
				if err != nil {
					return err
				}
				s.tellOfSecrets(r, saved)
				result["saved"] = file.path
			}
			if file == nil || name != "" {
				automation, err := r.SaveAutomation(run.ID, name)
				if err != nil {
					return err
				}
				s.say("Saved as “%s”.", automation.Name)
				result["name"] = automation.Name
			}
			if s.json {
				s.printJSON(result)
			}
			return nil
		}),
	}
	command.Flags().StringVar(&name, "name", "", "keep it in Errand as `NAME`, for the window and for errand replay NAME")
	command.Flags().StringVar(&save, "save", "", "write it to `FILE`")
	return command
}

func findRun(r *runner.Runner, written string) (runner.Run, error) {
	id, err := strconv.ParseInt(written, 10, 64)
	if err != nil {
		return runner.Run{}, badInput(fmt.Sprintf("“%s” is not the ID of a run.", written), "Use a number that errand runs lists.")
	}
	return r.Run(id)
}

func clock(milliseconds int64) string { return time.UnixMilli(milliseconds).Format("2006-01-02 15:04") }
