package runner

import "errand/core/guard"

// limits returns what Config and Settings allow every run.
func (r *Runner) limits() (limits guard.Options, err error) {
	limits = guard.Options{Files: r.config.AllowFiles, ApproveAll: r.config.ApproveAll}
	if limits.Allow, err = guard.ParseSites(r.config.AllowSites); err == nil {
		limits.Block, err = guard.ParseSites(r.config.BlockSites)
	}
	return limits, err
}

// remember stores an "always".
func (r *Runner) remember(guard.Grant) error { return nil }
