package cdp

import (
	"errors"
	"io/fs"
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
func removeTraces(dir string) error {
	err := os.RemoveAll(filepath.Join(dir, "segmentation_platform"))
	for _, name := range traces {
		for _, companion := range []string{"", "-journal", "-wal", "-shm"} {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, "Default", name+companion)))
		}
	}
	return err
}

// tidy follows a browser's end. The person may have closed it long ago, and opened the profile again since.
func (o LaunchOptions) tidy() error {
	if o.Borrowed || ProfileInUse(o.ProfileDir) {
		return nil
	}
	return removeTraces(o.ProfileDir)
}

// firstPreferences keep what is typed into forms out of "Web Data", and pages out of the history. Preloading is off
// because no gate can hold its requests.
const firstPreferences = `{"net": {"network_prediction_options": 2}, "autofill": {"profile_enabled": false, "credit_card_enabled": false}, "history": {"saving_disabled": true}}`

// makeProfile leaves the settings of a profile that exists alone.
func makeProfile(dir string) error {
	path := filepath.Join(dir, "Default", "Preferences")
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(firstPreferences), 0o600))
}
