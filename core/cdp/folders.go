package cdp

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"errand/core/problem"
)

// folderVariable names the user-data folder of the person's browser, when that is not in a usual place.
const folderVariable = "ERRAND_CHROME_DATA"

// everyday is the user-data folder of a browser that the person may use every day.
type everyday struct {
	brand
	dir string
}

// brand says where one make of browser keeps things, below each system's place for them.
type brand struct {
	name                string
	linux, mac, windows []string
	// sandboxed are its Snap and Flatpak folders, below the home folder.
	sandboxed []string
	// policies is its folder on Linux, bundle its name on macOS, and registry its key on Windows.
	policies, bundle, registry string
}

var brands = []brand{
	{
		name:      "Chrome",
		linux:     []string{"google-chrome", "google-chrome-beta", "google-chrome-unstable", "google-chrome-canary"},
		mac:       []string{"Google/Chrome", "Google/Chrome Beta", "Google/Chrome Dev", "Google/Chrome Canary"},
		windows:   []string{"Google/Chrome", "Google/Chrome Beta", "Google/Chrome Dev", "Google/Chrome SxS"},
		sandboxed: []string{".var/app/com.google.Chrome/config/google-chrome"},
		policies:  "/etc/opt/chrome/policies/managed", bundle: "com.google.Chrome", registry: `Google\Chrome`,
	},
	{
		name: "Chromium", linux: []string{"chromium"}, mac: []string{"Chromium"}, windows: []string{"Chromium"},
		sandboxed: []string{"snap/chromium/common/chromium", ".var/app/org.chromium.Chromium/config/chromium"},
		policies:  "/etc/chromium/policies/managed", bundle: "org.chromium.Chromium", registry: "Chromium",
	},
	{
		name:      "Edge",
		linux:     []string{"microsoft-edge", "microsoft-edge-beta", "microsoft-edge-dev"},
		mac:       []string{"Microsoft Edge", "Microsoft Edge Beta", "Microsoft Edge Dev", "Microsoft Edge Canary"},
		windows:   []string{"Microsoft/Edge", "Microsoft/Edge Beta", "Microsoft/Edge Dev", "Microsoft/Edge SxS"},
		sandboxed: []string{".var/app/com.microsoft.Edge/config/microsoft-edge"},
		policies:  "/etc/opt/edge/policies/managed", bundle: "com.microsoft.Edge", registry: `Microsoft\Edge`,
	},
	{
		name: "Brave", linux: braveChannels, mac: braveChannels, windows: braveChannels,
		sandboxed: []string{"snap/brave/current/.config/BraveSoftware/Brave-Browser", ".var/app/com.brave.Browser/config/BraveSoftware/Brave-Browser"},
		policies:  "/etc/brave/policies/managed", bundle: "com.brave.Browser", registry: `BraveSoftware\Brave`,
	},
}

var braveChannels = []string{"BraveSoftware/Brave-Browser", "BraveSoftware/Brave-Browser-Beta", "BraveSoftware/Brave-Browser-Nightly"}

// defaultFolders lists where each browser keeps its data unless told otherwise, whether or not it is installed.
func defaultFolders() (folders []everyday) {
	home, _ := os.UserHomeDir() // Without one, nothing is found below it.
	config, _ := os.UserConfigDir()
	for _, b := range brands {
		add := func(root string, names []string, last string) {
			for _, name := range names {
				if folder := (everyday{b, filepath.Join(root, name, last)}); filepath.IsAbs(root) && !slices.ContainsFunc(folders, func(e everyday) bool { return e.dir == folder.dir }) {
					folders = append(folders, folder)
				}
			}
		}
		switch runtime.GOOS {
		case "darwin":
			add(config, b.mac, "")
		case "windows":
			add(os.Getenv("LocalAppData"), b.windows, "User Data")
		default:
			for _, root := range []string{os.Getenv("CHROME_CONFIG_HOME"), config, filepath.Join(home, ".config")} {
				add(root, b.linux, "")
			}
			add(home, b.sandboxed, "")
		}
	}
	return folders
}

// everydayFolders lists where to look for the person's browser.
func everydayFolders() []everyday {
	if named := os.Getenv(folderVariable); named != "" {
		return []everyday{{brand{name: "Chrome"}, named}}
	}
	return defaultFolders()
}

// CheckFolder refuses a folder that cannot safely be launched as a user-data folder. Only some builds of
// Chrome refuse their default one themselves.
func CheckFolder(dir string) error {
	refuse := func(what, next string) *problem.Problem {
		return problem.New(problem.BadInput, fmt.Sprintf("The folder %s %s.", dir, what), next)
	}
	entries, err := os.ReadDir(dir)
	places := []string{dir}
	for _, entry := range entries {
		if entry.Type()&(os.ModeSymlink|os.ModeIrregular) != 0 {
			places = append(places, filepath.Join(dir, entry.Name()))
		}
	}
	for _, folder := range append(defaultFolders(), everydayFolders()...) {
		if slices.ContainsFunc(places, func(place string) bool { return Within(place, folder.dir) }) {
			return refuse("is, or leads into, the one that "+folder.name+" uses every day",
				"Errand never opens that one itself. Choose your own Chrome as the browser instead (--browser mine).")
		}
	}
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == name })
	}
	switch {
	case err != nil:
		return refuse("cannot be opened", "Check that it exists, and that its disk is connected.").Because(err)
	case len(entries) == 0 || has("Local State") || has("Default"):
		return nil
	case has("Preferences"):
		return refuse("is one profile inside a browser's user-data folder", "Name the folder above it.")
	}
	return refuse("holds other files, and is not a browser's user-data folder", "Name one that has a file called Local State in it, or an empty one.")
}

// Within reports whether a path is dir or lies inside it, through whatever links and spellings.
func Within(path, dir string) bool {
	wanted, err := os.Stat(dir)
	if err != nil {
		return filepath.Clean(path) == filepath.Clean(dir)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	for above := ""; path != above; above, path = path, filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, wanted) {
			return true
		}
	}
	return false
}
