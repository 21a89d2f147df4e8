package runner

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"errand/core/problem"
)

// checked refuses what cannot be honoured, and makes DataDir absolute.
func (c Config) checked() (Config, error) {
	if len(c.AllowSites)+len(c.BlockSites) > 0 {
		return c, badInput("This version of Errand cannot limit a run to certain sites, so it did nothing.",
			"Leave out --allow-site and --block-site to run without that limit.")
	}
	if err := checkBrowser(c.Browser); err != nil {
		return c, err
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

func checkBrowser(name string) error {
	switch name {
	case "", BrowserOwn, BrowserGuest:
		return nil
	case "mine", "cloud":
		return badInput(fmt.Sprintf("This version of Errand cannot use the browser “%s”.", name),
			"Choose own or guest, or attach to a running browser with --cdp-url.")
	}
	return badInput(fmt.Sprintf("There is no browser called “%s”.", name), "Choose own or guest.")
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
