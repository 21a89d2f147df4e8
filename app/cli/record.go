package cli

import (
	"context"
	"unicode"

	"github.com/spf13/cobra"

	"errand/core/runner"
)

// While the terminal passes on single keys, these arrive as characters.
const (
	controlC = 3
	controlD = 4
)

func (s *session) recordCommand() *cobra.Command {
	var address, save string
	command := &cobra.Command{
		Use:     "record --url START --save FILE",
		Short:   "Record what you do in the browser as an automation",
		Long:    "Record what you do in the browser as an automation.\nPress Ctrl-C, or close the browser, to finish.",
		Example: `  errand record --url https://shop.example --save order.json`,
		Args:    takes(),
		RunE: s.withRunner(func(ctx context.Context, r *runner.Runner, _ []string) error {
			if save == "" {
				return badInput("Errand needs a file to save the recording in.", "Add --save FILE.")
			}
			file, err := checkSave(save)
			if err != nil {
				return err
			}
			if s.terminal != nil {
				s.stderr = rawLines{s.stderr, s.terminal}
			}
			progress := s.follow(r)
			run, err := r.StartRecording(runner.RecordRequest{URL: address, Name: bareName(save)})
			if err != nil {
				return err
			}
			announced := false
			run, err = progress.wait(ctx, r, run.ID, func(ctx context.Context, run runner.Run) {
				if run.Listening && !announced {
					announced = true
					s.say("recording")
					s.steerRecording(ctx, r, run.ID)
				}
			})
			if err != nil {
				return err
			}
			return s.conclude(r, run, file)
		}),
	}
	command.Flags().StringVar(&address, "url", "", "open the address `START` (without it, a blank tab)")
	command.Flags().StringVar(&save, "save", "", "write the automation to `FILE`")
	return command
}

// steerRecording takes the person's keys until the recording ends.
func (s *session) steerRecording(ctx context.Context, r *runner.Runner, id int64) {
	if s.terminal == nil {
		s.note("Do the task in the browser. To finish, press Ctrl-C or close the browser.")
		return
	}
	defer s.terminal.singleKeys()()
	s.note("Do the task in the browser. Keys here: p pauses and resumes, u takes back a step, s or Ctrl-C finishes.")
	// The runner refuses these only when the recording has just ended, which the next key finds out.
	for paused := false; ; {
		switch unicode.ToLower(s.terminal.key(ctx)) {
		case noKey:
			return
		case 's', controlC, controlD:
			_ = r.Stop(id)
			return
		case 'u':
			_ = r.Undo(id)
		case 'p':
			if paused = !paused; paused {
				_ = r.Pause(id)
				s.note("Paused. Press p to go on.")
			} else {
				_ = r.Resume(id)
				s.note("Recording again.")
			}
		}
	}
}
