// Package cli is Errand's command line. It runs the same core/runner as the window.
package cli

import "errand/core/runner"

// Main runs a command and returns its exit code. With no command, it calls openWindow.
func Main(args []string, openWindow func(runner.Config) error) int {
	if openWindow(runner.Config{}) != nil {
		return 1
	}
	return 0
}
