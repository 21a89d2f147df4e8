package cdp

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
)

// Download is a file that a tab fetched.
type Download struct {
	At   time.Time
	Name string
	// From holds its address, and that of the frame that fetched it.
	From [2]string
	// Bytes is how much has arrived.
	Bytes int64
	Ended bool
	// Path is where the file is, under its real name. It stays empty when the download failed.
	Path string
	// Elsewhere says that it arrived, but where Errand cannot read it, so that Path is empty all the same.
	Elsewhere bool

	group *Group // nil for a download of the person's own tabs
	// suggested is its name before NameDownloads.
	suggested string
	// original is the file in a shared browser's folder that Path is a copy of.
	original string
}

// NameDownloads has rename, which must not block, turn the name that a site suggests into the one to use.
func (g *Group) NameDownloads(rename func(string) string) { g.locked(func() { g.rename = rename }) }

func (b *Browser) downloadBegins(e *browser.EventDownloadWillBegin) {
	d := &Download{At: time.Now(), Name: e.SuggestedFilename, suggested: e.SuggestedFilename}
	b.downloads[e.GUID] = d
	for g := range b.groups {
		for _, tab := range g.tabs {
			if f := tab.knownFrame(e.FrameID); f != nil {
				if d.group, d.From = g, [2]string{e.URL, f.url}; g.rename != nil {
					d.Name = g.rename(d.Name)
				}
				g.log.downloads = append(g.log.downloads, d)
				g.notify()
				return
			}
		}
	}
}

func (b *Browser) downloadProgresses(e *browser.EventDownloadProgress) {
	d := b.downloads[e.GUID]
	if d == nil {
		return
	}
	d.Bytes = int64(e.ReceivedBytes)
	if e.State == "inProgress" {
		return
	}
	delete(b.downloads, e.GUID)
	b.chores.Go(func() {
		path, arrived := "", e.State == "completed"
		if arrived && b.shared {
			path = b.collect(d)
		} else if arrived {
			path = d.file(e)
		}
		b.mu.Lock()
		defer b.mu.Unlock()
		d.Ended, d.Path, d.Elsewhere = true, path, arrived && b.shared && path == ""
		if d.group != nil {
			d.group.notify()
		}
	})
}

// file gives a finished download its real name, and returns where it is. Errand's browser has one download
// folder for all tabs, so what the person fetched there meanwhile is passed on to their own.
func (d *Download) file(e *browser.EventDownloadProgress) string {
	arrived, dir := e.FilePath, ""
	if d.group != nil {
		dir = d.group.downloadDir
		if arrived == "" { // Older browsers do not say.
			arrived = filepath.Join(dir, e.GUID)
		}
	} else if home, err := os.UserHomeDir(); err == nil && filepath.Base(arrived) == e.GUID {
		dir = filepath.Join(home, "Downloads")
	} else {
		return arrived
	}
	path, err := moveInto(dir, d.Name, arrived)
	if err == nil {
		return path
	}
	if _, err := os.Stat(arrived); err != nil {
		return ""
	}
	return arrived
}

// moveInto moves a file into dir.
func moveInto(dir, name, from string) (string, error) {
	if filepath.Dir(from) == dir {
		return create(dir, name, func(to *os.File) error {
			return errors.Join(to.Close(), os.Chmod(from, 0o600), os.Rename(from, to.Name()))
		})
	}
	path, err := copyInto(dir, name, from)
	if err != nil {
		return "", err
	}
	return path, os.Remove(from)
}

func copyInto(dir, name, from string) (string, error) {
	return create(dir, name, func(to *os.File) error { return errors.Join(copyFrom(to, from), to.Close()) })
}

// create makes a file in dir for fill to write and close, adding a number to its name rather than overwrite another.
func create(dir, name string, fill func(*os.File) error) (string, error) {
	if name = filepath.Base(name); !filepath.IsLocal(name) || name == "." {
		name = "download"
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	extension := filepath.Ext(name)
	path := filepath.Join(dir, name)
	for n := 2; ; n++ {
		to, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			path = filepath.Join(dir, fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, extension), n, extension))
			continue
		}
		if err != nil {
			return "", err
		}
		if err := fill(to); err != nil {
			return "", errors.Join(err, os.Remove(path))
		}
		return path, nil
	}
}

func copyFrom(to io.Writer, path string) error {
	from, err := os.Open(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, from.Close())
}
