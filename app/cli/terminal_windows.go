package cli

// inForeground is always true, since a console has no background jobs.
func (t *terminal) inForeground() bool { return true }
