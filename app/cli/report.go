package cli

import (
	"context"

	"errand/core/problem"
	"errand/core/runner"
	"errand/core/script"
)

var errCancelled = problem.New("cancelled", "You stopped it.", "")

// report is what --json prints for a run, and for any error.
type report struct {
	// Status is done, stopped or error, as the exit code is 0, 1 or 2.
	Status    string         `json:"status"`
	ElapsedMS int64          `json:"elapsed_ms"`
	Steps     []stepReport   `json:"steps"`
	Downloads []string       `json:"downloads"`
	Outputs   map[string]any `json:"outputs"`

	Result  *string         `json:"result,omitempty"`
	Work    *runner.Work    `json:"work,omitempty"`
	RunID   int64           `json:"run_id,omitempty"`
	Browser string          `json:"browser,omitempty"`
	Saved   string          `json:"saved,omitempty"`
	Picture string          `json:"picture,omitempty"`
	Error   string          `json:"error,omitempty"`
	Problem *runner.Problem `json:"problem,omitempty"`

	Unlisted   []string          `json:"unlisted,omitempty"`
	Unanswered []runner.Question `json:"unanswered,omitempty"`
}

type stepReport struct {
	Action string `json:"action"`
	Label  string `json:"label"`
	Status string `json:"status"`
	MS     int64  `json:"ms"`
	Note   string `json:"note,omitempty"`
	Error  string `json:"error,omitempty"`
}

func newReport(run runner.Run) report {
	result := report{Status: runner.StatusDone, ElapsedMS: run.ElapsedMS, Steps: []stepReport{},
		Downloads: append([]string{}, run.Downloads...), Outputs: map[string]any{}, RunID: run.ID, Browser: run.Browser, Unlisted: run.Unlisted}
	for _, step := range run.Steps {
		result.Steps = append(result.Steps, stepReport{step.Action, step.Label, step.Status, step.ElapsedMS, step.Note, sentences(step.Problem)})
	}
	if run.Kind == runner.KindTask || run.Kind == runner.KindDemo {
		result.Result = &run.Answer
	}
	if run.Kind == runner.KindTask {
		result.Work = &run.Work
	}
	if run.Status == runner.StatusCancelled {
		result.stop(runner.ProblemOf(errCancelled))
	} else if run.Status != runner.StatusDone {
		result.stop(run.Problem)
	}
	return result
}

func (r *report) stop(p *runner.Problem) {
	r.Status, r.Error, r.Problem = runner.StatusStopped, sentences(p), p
}

// conclude tells how a run ended, and saves it to file, if there is one, when it worked.
func (s *session) conclude(ctx context.Context, r *runner.Runner, run runner.Run, file *saveFile) error {
	result := newReport(run)
	result.Unanswered = s.unanswered
	var saved *script.Automation
	s.warn(run.Warning)
	if run.Status == runner.StatusDone && run.Kind != runner.KindRecording {
		s.note("Done: %s in %s.", countSteps(len(run.Steps)), duration(run.ElapsedMS))
	}
	if run.Answer != "" && !s.json {
		s.say("%s", run.Answer)
	}
	for _, path := range run.Work.Files {
		s.note("File: %s", oneLine(path))
	}
	if run.Work.Cost != nil {
		s.note("Cost: $%.4f for %d tokens.", *run.Work.Cost, run.Work.Tokens)
	}
	for _, path := range run.Downloads {
		s.say("Downloaded %s", oneLine(path))
	}
	switch {
	case run.Status != runner.StatusDone:
		result.Picture = s.explainStop(r, run, result.Problem)
		if file != nil {
			s.note("Nothing was saved to %s.", file.path)
		}
	case file != nil:
		var err error
		if saved, err = s.save(r, run.ID, file); err != nil {
			result.stop(runner.ProblemOf(err))
			s.explain(result.Problem)
		} else {
			result.Saved = file.path
		}
	}
	s.tellOfUnlisted(run.Unlisted)
	// A password that did not get the run through may be wrong.
	if run.Status == runner.StatusDone {
		s.offerPasswords(ctx, r, run)
	}
	if saved != nil {
		s.tellOfSecrets(r, saved)
	}
	if s.json {
		s.printJSON(result)
	}
	if result.Status != runner.StatusDone {
		return errReported
	}
	return nil
}

// explainStop says where and why a run stopped, and returns the path of the page's picture, if there is one.
func (s *session) explainStop(r *runner.Runner, run runner.Run, why *runner.Problem) (picture string) {
	if n := len(run.Steps); n > 0 && run.Steps[n-1].Status == runner.StatusStopped {
		s.note("Stopped at step %d: %s", n, oneLine(run.Steps[n-1].Label))
	}
	s.explain(why)
	if picture = s.pictureFile(r, run); picture != "" {
		s.note("Picture of the page: %s", picture)
	}
	return picture
}

// pictureFile writes out the picture of a stopped run, and returns its path or "".
func (s *session) pictureFile(r *runner.Runner, run runner.Run) string {
	if run.Status != runner.StatusStopped || run.Picture == 0 {
		return ""
	}
	path, err := r.PictureFile(run)
	s.warn(runner.ProblemOf(err))
	return path
}
