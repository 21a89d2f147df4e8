package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"

	"errand/core/llm"
	"errand/core/problem"
	"errand/core/runner"
)

func (s *session) pullModel(ctx context.Context, r *runner.Runner, args []string) error {
	choice, err := r.ModelNamed(withProvider(args[0]))
	if err != nil {
		return err
	}
	bar := &pullBar{s: s, redraws: s.terminal != nil && term.IsTerminal(int(os.Stderr.Fd()))}
	stopShowing := r.Subscribe(func(event runner.Event) {
		if event.Type == runner.EventPulls {
			bar.show(r.Pulls()[0])
		}
	})
	defer stopShowing()
	pull, err := r.StartPull(choice)
	if err != nil {
		return err
	}
	id := pull.ID
	defer context.AfterFunc(ctx, func() { _ = r.CancelPull(id) })()
	pull, err = r.WaitForPull(context.WithoutCancel(ctx), id)
	switch {
	case err != nil:
		return err
	case pull.Status == runner.StatusCancelled:
		return problem.New(errCancelled.Code, "You stopped the download.", "Pull the model again to go on from there.")
	case pull.Problem != nil:
		return problem.New(pull.Problem.Code, pull.Problem.What, pull.Problem.Next).Because(errors.New(pull.Problem.Details))
	}
	return s.done(map[string]any{"model": llm.Ollama + ":" + pull.Name, "bytes": pull.Total},
		"Downloaded %s. See whether it is up to the job with: errand models try %[1]s", pull.Name)
}

// pullBar shows a download on one line of a terminal, or else as a line for each tenth.
type pullBar struct {
	s       *session
	redraws bool
	shown   string
}

func (b *pullBar) show(pull runner.Pull) {
	const width = 20
	if pull.Status != runner.StatusRunning {
		if b.redraws && b.shown != "" {
			fmt.Fprintln(os.Stderr)
		}
		return
	}
	line, tenths := "Preparing the download", int64(0)
	if pull.Stage == llm.StageChecking {
		line = "Checking the download"
	} else if pull.Total > 0 {
		done := min(max(pull.Completed, 0), pull.Total)
		tenths = 10 * done / pull.Total
		line = fmt.Sprintf("[%-*s] %3d%%  %s of %s", width, strings.Repeat("#", int(width*done/pull.Total)), 100*done/pull.Total,
			humanize.Bytes(uint64(done)), humanize.Bytes(uint64(pull.Total)))
	}
	news := fmt.Sprint(pull.Stage, tenths)
	if b.redraws {
		fmt.Fprintf(os.Stderr, "\r%-50s", line)
	} else if news != b.shown {
		b.s.note("%s", line)
	}
	b.shown = news
}
