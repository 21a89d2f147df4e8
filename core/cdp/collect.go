package cdp

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A shared browser is never sent Browser.setDownloadBehavior. It applies to every tab, and even "default"
// breaks the person's "Save page as" until Chrome restarts. So Errand's downloads go where the person's
// settings say, are followed through these events of its own tabs, and are then copied.
const (
	tabDownloadBegins     = "Page.downloadWillBegin"
	tabDownloadProgresses = "Page.downloadProgress"
)

const (
	settingsLimit = 8 * time.Second
	// clockSlack allows for disks that round the time of a file.
	clockSlack = 2 * time.Second
)

// readDownloadFolders gives the usual folder, and the one last chosen in a Save dialog.
const readDownloadFolders = `() => {
	const { download, savefile } = JSON.parse(document.body.textContent);
	return [download, savefile].map((group) => group.default_directory.value);
}`

// collect copies a finished download into its group's folder. It returns "" when it cannot find the file.
func (b *Browser) collect(d *Download) string {
	if d.group == nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), settingsLimit)
	defer cancel()
	var folders []string
	if b.withUnseenPage(ctx, func(p unseenPage) error {
		return p.run(ctx, "chrome://prefs-internals", readDownloadFolders, nil, &folders)
	}) != nil {
		return ""
	}
	candidates := d.candidates(slices.Compact(folders))
	d.group.locked(func() {
		for _, path := range candidates {
			if !slices.ContainsFunc(d.group.log.downloads, func(other *Download) bool { return other.original == path && other.At.Sub(d.At).Abs() < clockSlack }) {
				d.original = path
				break
			}
		}
	})
	if d.original == "" {
		return ""
	}
	path, _ := copyInto(d.group.downloadDir, d.Name, d.original) // The original is still where the person can find it.
	return path
}

// candidates lists the files that may be this download, newest first: as large, as new, and of its name
// with any number that Chrome added. One that the person renamed counts when there is no other.
func (d *Download) candidates(folders []string) []string {
	var named, renamed []string
	written := map[string]time.Time{}
	stem, _, _ := strings.Cut(d.suggested, ".")
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder) // It may be on another computer.
		for _, entry := range entries {
			info, err := entry.Info()
			if err != nil || !info.Mode().IsRegular() || info.Size() != d.Bytes || info.ModTime().Before(d.At.Add(-clockSlack)) {
				continue
			}
			path := filepath.Join(folder, entry.Name())
			if written[path] = info.ModTime(); strings.HasPrefix(entry.Name(), stem) {
				named = append(named, path)
			} else if filepath.Ext(path) == filepath.Ext(d.suggested) {
				renamed = append(renamed, path)
			}
		}
	}
	if len(named) == 0 && len(renamed) == 1 {
		return renamed
	}
	slices.SortFunc(named, func(a, b string) int { return written[b].Compare(written[a]) })
	return named
}
