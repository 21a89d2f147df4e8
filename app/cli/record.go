package cli

import (
	"context"

	"github.com/spf13/cobra"

	"errand/core/runner"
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
			progress := s.follow(r)
			run, err := r.StartRecording(runner.RecordRequest{URL: address, Name: bareName(save)})
			if err != nil {
				return err
			}
			if run, err = progress.wait(ctx, r, run.ID, &recordingKeys{s: s, r: r}); err != nil {
				return err
			}
			return s.conclude(ctx, r, run, file)
		}),
	}
	command.Flags().StringVar(&address, "url", "", "open the address `START` (without it, a blank tab)")
	command.Flags().StringVar(&save, "save", "", "write the automation to `FILE`")
	return command
}
