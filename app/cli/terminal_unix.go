//go:build unix

package cli

import "golang.org/x/sys/unix"

// inForeground is false for a background job, which touching the terminal would suspend.
func (t *terminal) inForeground() bool {
	owner, err := unix.IoctlGetInt(t.fd, unix.TIOCGPGRP)
	return err == nil && owner == unix.Getpgrp()
}
