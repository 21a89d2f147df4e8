package cdp

import (
	"errors"
	"os"
	"path/filepath"
)

// traces are the parts of a profile that remember pages, and so any password that a page showed. None holds
// a sign-in. Sessions must also go because keeping session cookies restores tabs, and reloading a run's last
// page could repeat an order. "Web Data" stays: without it Chrome signs out of Google.
var traces = []string{
	"Sessions", "Sessions_Encrypted", "Session Storage", "Cache", "Code Cache", "History", "Favicons", "Top Sites", "Shortcuts", "Visited Links",
	"Network Action Predictor", "shared_proto_db",
}

// removeTraces is only for a closed profile that Errand made.
func removeTraces(dir string) (err error) {
	for _, name := range traces {
		for _, companion := range []string{"", "-journal", "-wal", "-shm"} {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, "Default", name+companion)))
		}
	}
	return err
}
