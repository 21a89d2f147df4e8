package llm

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"

	"errand/core/problem"
)

// The stages of a download.
const (
	StagePreparing   = "preparing"
	StageDownloading = "downloading"
	StageChecking    = "checking"
)

// Progress is how far a download has got, over all of a model's files. Total grows as Ollama comes to each file.
type Progress struct {
	Stage            string
	Completed, Total int64
}

// CheckPull refuses what Pull would refuse without asking Ollama.
func CheckPull(config Config) error {
	if config.Provider != Ollama {
		return problem.New(problem.BadInput, "Only Ollama's models can be downloaded.", "Choose one of those, such as "+Suggestions()[1].Name+".")
	}
	if !model.ParseName(config.Name).IsValid() {
		return problem.New(problem.BadInput, fmt.Sprintf("%.80q is not the name of an Ollama model.", config.Name),
			"Write it as ollama.com/library does, such as "+Suggestions()[1].Name+".")
	}
	return nil
}

// Pull has Ollama download config's model. What a cancelled download has fetched is used by the next.
func Pull(ctx context.Context, config Config, report func(Progress)) error {
	if err := CheckPull(config); err != nil {
		return err
	}
	o, err := newOllama(config)
	if err != nil {
		return err
	}
	if _, err := o.version(ctx); err != nil {
		return err
	}
	files, whole := map[string]api.ProgressResponse{}, false
	failed := o.call(ctx, func(ctx context.Context) error {
		return o.client.Pull(ctx, &api.PullRequest{Model: o.name}, func(news api.ProgressResponse) error {
			progress := Progress{Stage: StagePreparing}
			if news.Digest != "" {
				files[news.Digest], progress.Stage = news, StageDownloading
			} else if len(files) > 0 {
				progress.Stage = StageChecking
			}
			for _, file := range files {
				progress.Completed, progress.Total = progress.Completed+file.Completed, progress.Total+file.Total
			}
			whole = news.Status == "success"
			report(progress)
			return nil
		})
	})
	switch {
	case failed == nil && whole:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case failed == nil:
		failed = &failure{said: "the progress ended early"}
	}
	return o.explainPull(failed.said).Because(errors.New(oneLine(failed.said)))
}

// Ollama reports what went wrong with a download only in words.
var (
	notInLibrary = regexp.MustCompile(`(?i)file does not exist|not found`)
	diskFull     = regexp.MustCompile(`(?i)no space left|not enough space`)
	noInternet   = regexp.MustCompile(`(?i)dial tcp|no such host|i/o timeout|tls|proxy|max retries exceeded`)
)

func (o *ollama) explainPull(said string) *problem.Problem {
	switch {
	case strings.Contains(said, "newer version of Ollama"):
		return problem.New(CodeFailed, fmt.Sprintf("The model %q needs a newer Ollama.", o.name), "Update it from ollama.com/download, then try again.")
	case diskFull.MatchString(said):
		return problem.New(CodeFailed, "The disk is too full for this model.", "Free some space and try again, or choose a smaller model.")
	case noInternet.MatchString(said):
		return problem.New(CodeUnreachable, "Ollama could not reach its library of models.", "Check the internet connection, then try again.")
	case notInLibrary.MatchString(said):
		return problem.New(CodeNoModel, fmt.Sprintf("Ollama's library has no model called %q.", o.name), "Check the name at ollama.com/library.")
	}
	return problem.New(CodeFailed, fmt.Sprintf("The download stopped before it was complete: “%s”.", oneLine(said)), "Try again. What has arrived is kept.")
}
