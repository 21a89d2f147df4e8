package runner

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"errand/core/guard"
	"errand/core/problem"
)

// Config holds for every run of a Runner.
type Config struct {
	// DataDir is empty for ERRAND_DATA_DIR, or else the system's usual place.
	DataDir string
	// Browser is empty for the one in Settings.
	Browser string
	// Profile is the name of one of the own browser's profiles, or a folder.
	Profile string
	// Tab is a tab to hand over, as in BrowserUse.
	Tab      string
	CDPURL   string
	Headless bool
	// AllowSites takes the place of the allow list in Settings, and BlockSites adds to the block list.
	AllowSites, BlockSites []string
	// AllowFiles are files and folders that any run may upload.
	AllowFiles []string
	// ApproveAll answers yes to every approval. Otherwise Run.Question is set until Answer is called.
	ApproveAll bool
	// AskAboutCloud asks once for each provider before a signed-in page is sent to it.
	AskAboutCloud bool
}

// checked refuses what cannot be honoured, and makes DataDir absolute.
func (c Config) checked() (Config, error) {
	if _, err := guard.ParseSites(slices.Concat(c.AllowSites, c.BlockSites)); err != nil {
		return c, err
	}
	if err := checkBrowser(c.Browser); err != nil {
		return c, err
	}
	if c.Profile != "" && (c.use().implied() != BrowserOwn || c.CDPURL != "") {
		return c, badInput("--profile names a profile of Errand's own browser, but another browser was asked for.", "Give only one of them.")
	}
	if c.CDPURL != "" {
		if c.Browser != "" {
			return c, badInput("--browser and --cdp-url name two different browsers.", "Give only one of them.")
		}
		address, err := url.Parse(c.CDPURL)
		if err != nil || address.Host == "" || !slices.Contains([]string{"http", "https", "ws", "wss"}, address.Scheme) {
			return c, badInput("--cdp-url is not the address of a browser.", "Write it like http://127.0.0.1:9222, or give a ws:// address.")
		}
	}
	var err error
	if c.DataDir = cmp.Or(c.DataDir, os.Getenv("ERRAND_DATA_DIR")); c.DataDir == "" {
		c.DataDir, err = usualDataDir()
	}
	if err == nil {
		c.DataDir, err = filepath.Abs(c.DataDir)
	}
	if err != nil {
		return c, badInput("Errand cannot tell where to keep its data.", "Name a folder with --data-dir or ERRAND_DATA_DIR.").Because(err)
	}
	return c, nil
}

func (c Config) use() BrowserUse {
	return BrowserUse{Browser: c.Browser, Profile: c.Profile, Tab: c.Tab}
}

func checkBrowser(name string) error {
	switch name {
	case "", BrowserMine, BrowserOwn, BrowserGuest:
		return nil
	case "cloud":
		return badInput(fmt.Sprintf("This version of Errand cannot use the browser “%s”.", name),
			"Choose mine, own or guest, or attach to a running browser with --cdp-url.")
	}
	return badInput(fmt.Sprintf("There is no browser called “%s”.", name), "Choose mine, own or guest.")
}

func usualDataDir() (string, error) {
	switch runtime.GOOS {
	case "windows":
		// Local, not Roaming: a browser profile is large and tied to its computer.
		local, err := os.UserCacheDir()
		return filepath.Join(local, "Errand"), err
	case "darwin":
		support, err := os.UserConfigDir()
		return filepath.Join(support, "Errand"), err
	}
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return filepath.Join(data, "errand"), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share", "errand"), err
}

func badInput(what, next string) *problem.Problem { return problem.New(problem.BadInput, what, next) }
