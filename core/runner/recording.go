package runner

var errNoRecorder = badInput("This build of Errand cannot record yet.", "Give it a task instead.")

func (r *Runner) StartRecording(RecordRequest) (Run, error) { return Run{}, errNoRecorder }
func (r *Runner) Pause(int64) error                         { return errNoRecorder }
func (r *Runner) Resume(int64) error                        { return errNoRecorder }
func (r *Runner) Undo(int64) error                          { return errNoRecorder }
