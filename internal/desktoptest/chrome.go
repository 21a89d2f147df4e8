package desktoptest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"errand/internal/chrometest"
)

// Chrome is a person's everyday browser: in its usual folder, and with no debugging switch on its command line.
type Chrome struct {
	*Display
	// Dir is its user-data folder, and Downloads the folder that the person chose in its settings.
	Dir, Downloads string
}

// StartChrome opens pages with white backgrounds in a browser whose remote debugging box is ticked.
// With askWhere, it asks where to save each download.
func (d *Display) StartChrome(askWhere bool, addresses ...string) *Chrome {
	d.t.Helper()
	c := &Chrome{Display: d, Dir: filepath.Join(d.Home, ".config", "chromium"), Downloads: filepath.Join(d.Home, "Chosen folder")}
	type object = map[string]any
	for path, content := range map[string]any{
		filepath.Join(c.Dir, "Local State"):        object{"devtools": object{"remote_debugging": object{"user-enabled": true}}},
		filepath.Join(c.Dir, "DevToolsActivePort"): 0, // a free port instead of the usual one
		filepath.Join(c.Dir, "Default", "Preferences"): object{
			"download": object{"default_directory": c.Downloads, "prompt_for_download": askWhere},
			"savefile": object{"default_directory": c.Downloads},
			// Its bubble would take the keyboard.
			"download_bubble": object{"partial_view_enabled": false},
		},
	} {
		encoded, err := json.Marshal(content)
		for _, err := range []error{err, os.MkdirAll(filepath.Dir(path), 0o700), os.MkdirAll(c.Downloads, 0o700), os.WriteFile(path, encoded, 0o600)} {
			if err != nil {
				d.t.Fatal(err)
			}
		}
	}
	args := []string{"--user-data-dir=" + c.Dir, "--no-first-run", "--window-position=0,0", "--window-size=1200,900"}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	d.start(exec.Command(chrometest.Path(d.t), append(args, addresses...)...), syscall.SIGKILL)
	return c
}

// Asking reports whether the Allow dialog is up. It has no window of its own, but it dims the page.
func (c *Chrome) Asking() bool { return c.green(1100, 800) < 160 }

// Allow waits for the dialog and allows the connection, until answered says that this has been heard.
func (c *Chrome) Allow(answered func() bool) { c.answer(answered, "Return", "Tab") }

// Refuse is Allow's opposite.
func (c *Chrome) Refuse(answered func() bool) { c.answer(answered, "Escape") }

// answer repeats its key because Chrome ignores input for a moment after the dialog appears.
func (c *Chrome) answer(answered func() bool, key string, first ...string) {
	c.t.Helper()
	c.Until("the Allow dialog", c.Asking)
	if len(first) > 0 {
		c.Press(first...)
	}
	c.Photograph("asking")
	c.Until("the answer to be heard", func() bool {
		if !answered() {
			c.Press(key)
		}
		return answered()
	})
	c.Until("the Allow dialog to go", func() bool { return !c.Asking() })
}

// Files lists the names in the person's download folder.
func (c *Chrome) Files() (names []string) {
	entries, err := os.ReadDir(c.Downloads)
	if err != nil {
		c.t.Fatal(err)
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
