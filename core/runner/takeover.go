package runner

// TakeOver gives the person the browser once the step under way has ended. Resume gives it back.
func (r *Runner) TakeOver(int64) error { return errNotOpen }
