package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"errand/core/llm"
	"errand/core/runner"
)

func (s *session) modelsCommand() *cobra.Command {
	list := s.withRunner(s.listModels)
	command := &cobra.Command{Use: "models", Short: "List, download and try models", Args: takes(), RunE: list}
	command.AddCommand(
		&cobra.Command{
			Use: "list [PROVIDER]", Short: "Show what Ollama's models can do, or those of openai, anthropic or gemini",
			Args: cobra.MaximumNArgs(1), RunE: list,
		},
		&cobra.Command{
			Use: "pull NAME", Short: "Have Ollama download a model", Example: "  errand models pull qwen3.5:9b",
			Args: takes("NAME"), RunE: s.withRunner(s.pullModel),
		},
		&cobra.Command{
			Use: "try [MODEL]", Short: "See whether a model, or the one in Settings, can order from the practice shop",
			Example: "  errand models try qwen3.5:9b\n  errand models try anthropic:claude-haiku-4-5",
			Args:    cobra.MaximumNArgs(1), RunE: s.withRunner(s.tryModel),
		})
	return command
}

// withProvider takes a name that begins with no provider's to be Ollama's.
func withProvider(name string) string {
	if provider, _, found := strings.Cut(name, ":"); found && llm.AddressVariable(strings.ToLower(provider)) != "" {
		return name
	}
	return llm.Ollama + ":" + name
}

func (s *session) listModels(ctx context.Context, r *runner.Runner, args []string) error {
	provider := strings.ToLower(append(args, llm.Ollama)[0])
	if llm.AddressVariable(provider) == "" {
		return badInput(fmt.Sprintf("There is no provider called “%s”.", provider), "Choose ollama, openai, anthropic or gemini.")
	}
	// A provider is sought where any model of its would be.
	spec := provider + ":any"
	choice, err := r.ModelNamed(spec)
	if err != nil {
		return err
	}
	choice.Name = ""
	trials, err := r.Trials()
	if err != nil {
		return err
	}
	if provider == llm.Ollama {
		return s.listLocalModels(ctx, r, choice.BaseURL, trials)
	}
	if err := s.unlockFor(ctx, r, func() bool { return r.ModelUsesVault(spec) }); err != nil {
		return err
	}
	models, err := r.Models(ctx, choice)
	switch {
	case err != nil:
		return err
	case s.json:
		s.printJSON(map[string]any{"models": models, "trials": trials})
	default:
		s.showModels(models, trials)
	}
	return nil
}

func (s *session) listLocalModels(ctx context.Context, r *runner.Runner, address string, trials []runner.Trial) error {
	local, err := r.LocalModels(ctx, address)
	switch {
	case err != nil:
		return err
	case s.json:
		s.printJSON(struct {
			runner.LocalModels
			Trials []runner.Trial `json:"trials"`
		}{local, trials})
	case local.Problem == nil:
		s.say("Ollama %s is running at %s.\n", local.Version, local.Host)
		s.showModels(local.Models, trials)
		s.showSuggested(local.Suggested)
	}
	if local.Problem != nil {
		s.explain(local.Problem)
		return errReported
	}
	return nil
}

func (s *session) showModels(models []llm.Info, trials []runner.Trial) {
	if len(models) == 0 {
		s.say("It has no models yet.")
		return
	}
	yes := map[bool]string{true: "yes", false: "no"}
	table := s.table("MODEL\tPICTURES\tTHINKING\tWINDOW\tSIZE\tRUNS ON\tNOTES")
	for _, m := range models {
		size := "-"
		if m.Size > 0 && m.Price != nil { // A cloud model's size is that of its stub.
			size = humanize.Bytes(uint64(m.Size))
		}
		printLine(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s", oneLine(m.Name), yes[m.Vision], yes[m.Thinking], humanize.Comma(int64(m.Window)), size,
			oneLine(cmp.Or(m.Remote, "this computer")), notesOn(m, trials))
	}
	table.Flush()
}

func notesOn(m llm.Info, trials []runner.Trial) string {
	if m.Unusable != "" {
		return "Unusable. " + m.Unusable
	}
	var notes []string
	if m.Price != nil && m.Price.Input > 0 {
		notes = append(notes, fmt.Sprintf("$%g in, $%g out per million tokens", m.Price.Input, m.Price.Output))
	}
	for _, trial := range trials {
		if trial.Model == m.Provider+":"+strings.TrimSuffix(m.Name, ":latest") {
			notes = append(notes, fmt.Sprintf("trial: %s, %s a reply", strings.ReplaceAll(trial.Verdict, "_", " "), duration(trial.ReplyMS)))
		}
	}
	return strings.Join(notes, "; ")
}

func (s *session) showSuggested(suggested []llm.Suggestion) {
	if len(suggested) == 0 {
		return
	}
	table := s.table("\nWORTH TRYING\tDOWNLOAD\tNOTES")
	for _, m := range suggested {
		printLine(table, "%s\t%s\t%s", m.Name, humanize.Bytes(uint64(m.Size)), m.Note)
	}
	table.Flush()
	s.say("\nDownload one with “errand models pull NAME”, then test it with “errand models try NAME”.")
}

func (s *session) tryModel(ctx context.Context, r *runner.Runner, args []string) error {
	spec := ""
	if len(args) > 0 {
		spec = withProvider(args[0])
	}
	choice, err := r.ModelNamed(spec)
	if err != nil {
		return err
	}
	if err := s.unlockFor(ctx, r, func() bool { return r.ModelUsesVault(spec) }); err != nil {
		return err
	}
	progress := s.follow(r)
	run, err := r.StartTrial(choice)
	if err != nil {
		return err
	}
	s.note("Asking %s to order from the practice shop. Its first reply may be slow.", oneLine(choice.Name))
	if run, err = progress.wait(ctx, r, run.ID, runKeys{s, r}); err != nil {
		return err
	}
	trials, err := r.Trials()
	if err != nil {
		return err
	}
	result := struct {
		report
		Trial *runner.Trial `json:"trial,omitempty"`
	}{report: newReport(run)}
	if i := slices.IndexFunc(trials, func(t runner.Trial) bool { return t.RunID == run.ID && t.TriedAt >= run.CreatedAt }); i >= 0 {
		result.Trial = &trials[i]
		s.say("%s", oneLine(result.Trial.Summary))
	} else if result.Problem != nil {
		s.explain(result.Problem)
	}
	if s.json {
		s.printJSON(result)
	}
	if run.Status != runner.StatusDone {
		return errReported
	}
	return nil
}
