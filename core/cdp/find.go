package cdp

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"errand/core/problem"
)

const codeNoBrowser = "no_browser"

// Find returns the configured browser or, with none, the first of Chrome, Chromium, Edge and Brave that is installed.
func Find(configured string) (string, error) {
	if configured != "" {
		path, err := exec.LookPath(configured)
		if err != nil {
			return "", problem.New(codeNoBrowser, fmt.Sprintf("There is no browser at %s.", configured),
				"Correct the browser path in Settings, or clear it so that Errand looks for one.").Because(err)
		}
		return path, nil
	}
	for _, candidate := range usualPlaces() {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", problem.New(codeNoBrowser, "Errand could not find Chrome, Chromium, Edge or Brave on this computer.",
		"Install Chrome from google.com/chrome, or give your browser's path in Settings.")
}

func usualPlaces() []string {
	var places []string
	switch runtime.GOOS {
	case "darwin":
		for _, name := range []string{"Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"} {
			for _, root := range []string{"/", os.Getenv("HOME")} {
				places = append(places, filepath.Join(root, "Applications", name+".app", "Contents", "MacOS", name))
			}
		}
	case "windows":
		for _, program := range []string{
			`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`,
			`Microsoft\Edge\Application\msedge.exe`, `BraveSoftware\Brave-Browser\Application\brave.exe`,
		} {
			for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				places = append(places, filepath.Join(os.Getenv(root), program))
			}
		}
	default:
		places = []string{
			"google-chrome", "google-chrome-stable", "chromium", "chromium-browser",
			"microsoft-edge", "microsoft-edge-stable", "brave-browser", "brave",
		}
	}
	return places
}

// HasDisplay reports whether a window can be opened.
func HasDisplay() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}
