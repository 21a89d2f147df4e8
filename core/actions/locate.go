package actions

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/core/cdp"
	"errand/core/dom"
	"errand/core/files"
	"errand/core/guard"
	"errand/core/problem"
)

// This file says which files a model has: its workspace, the run's downloads and what the person picked.

// mostListed is how many files of one origin the prompt names.
const mostListed = 12

type origin int

const (
	fromWorkspace origin = iota
	fromDownloads
	fromPerson
)

// located is a file that the model may use.
type located struct {
	name, path string
	from       origin
}

// workspace is nil when the run has none.
func (e *Env) workspace() *files.Workspace {
	if !hasWorkspace(e.equipment) {
		return nil
	}
	return &files.Workspace{Dir: e.equipment.Workspace, Mask: e.Guard().Mask, Print: e.group.PrintHTML}
}

func baseOf(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// download returns the latest download with a name or path.
func (e *Env) download(name string) (path string, found bool) {
	for _, d := range slices.Backward(e.group.Since(time.Time{}).Downloads) {
		if d.Path != "" && (e.replaying || e.mayUse(d)) && (name == d.Path || name == e.Guard().Mask(filepath.Base(d.Path))) {
			return d.Path, true
		}
	}
	return "", false
}

// mayUse reports whether a model may have a download. A frame can fetch one from a site that it may not see.
func (e *Env) mayUse(d cdp.Download) bool { return e.isOpen(d.From[0]) && e.isOpen(d.From[1]) }

// ModelDownloads lists the downloads that a model may read and upload.
func (e *Env) ModelDownloads() (paths []string) {
	for _, d := range e.group.Since(time.Time{}).Downloads {
		if d.Path != "" && e.mayUse(d) {
			paths = append(paths, d.Path)
		}
	}
	return paths
}

// picked returns the files that the person chose, and those directly inside the folders that they chose.
func (e *Env) picked() (paths []string) {
	for _, path := range e.Guard().Picked() {
		entries, err := os.ReadDir(path)
		if err != nil {
			paths = append(paths, path)
		}
		for _, entry := range entries {
			if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				paths = append(paths, filepath.Join(path, entry.Name()))
			}
		}
	}
	return paths
}

// locate finds a file by its path or its name. Its refusal does not say whether a forbidden file exists.
func (e *Env) locate(written string) (located, error) {
	var all []located
	add := func(path string, from origin, alsoAllowed ...string) {
		resolved, err := e.Guard().File(path, alsoAllowed...)
		if err == nil && !slices.ContainsFunc(all, func(l located) bool { return l.path == resolved }) {
			all = append(all, located{filepath.Base(path), resolved, from})
		}
	}
	if path, found := e.download(written); found {
		add(path, fromDownloads, e.options.DownloadDir)
	}
	if written != baseOf(written) {
		add(written, fromPerson)
	}
	for _, path := range e.picked() {
		if filepath.Base(path) == written {
			add(path, fromPerson)
		}
	}
	if w := e.workspace(); w != nil && (len(all) == 0 || written == baseOf(written)) {
		// The model's own file comes first, but a name that had to be cleaned must not hide another's exact one.
		if name, found := w.Find(written); found && (name == written || len(all) == 0) {
			return located{name, w.Path(name), fromWorkspace}, nil
		}
	}
	switch len(all) {
	case 0:
		return located{}, problem.New(guard.CodeRefused, "This run has no file called "+dom.Quote(written)+".",
			"It can use its own files, its downloads, and those chosen in the window or with --allow-file.")
	case 1:
		return all[0], nil
	}
	return located{}, problem.New(files.CodeFile, fmt.Sprintf("Several files are called %s: %s and %s.", dom.Quote(written), all[0].path, all[1].path), "Give the whole path.")
}

// FileSummary lists the files that the model may read or upload, in a few lines for its prompt.
func (e *Env) FileSummary() string {
	var lines []string
	add := func(heading string, names []string) {
		if more := len(names) - mostListed; more > 0 {
			names = append(names[more:], fmt.Sprintf("and %d more", more))
		}
		if len(names) > 0 {
			lines = append(lines, heading+": "+strings.Join(names, ", "))
		}
	}
	var own []string
	var todo string
	if w := e.workspace(); w != nil {
		for _, info := range w.List() {
			if info.Name() != files.Todo {
				own = append(own, fmt.Sprintf("%s (%s)", info.Name(), files.Size(info.Size())))
			} else if doc, err := w.Read(context.Background(), files.Todo); err == nil {
				todo = strings.TrimSpace(doc.Text())
			}
		}
	}
	quotedNames := func(paths []string) (names []string) {
		for _, path := range paths {
			names = append(names, strconv.Quote(e.Guard().Mask(filepath.Base(path))))
		}
		return names
	}
	add("Yours", own)
	add("Downloaded", quotedNames(e.ModelDownloads()))
	add("From the user", quotedNames(e.picked()))
	if todo != "" {
		lines = append(lines, files.Todo+":\n"+shorten(e.Guard().Mask(todo), remembered))
	}
	return e.Guard().Mask(strings.Join(lines, "\n"))
}
