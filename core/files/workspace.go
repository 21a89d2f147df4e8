package files

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Todo is the file that every workspace starts with.
const Todo = "todo.md"

// Workspace is the folder of the files that a run writes. It is made when first used, and never emptied.
// No name or link leads out of it.
type Workspace struct {
	Dir string
	// Mask takes the secrets out of a text.
	Mask func(string) string
	// Print makes a PDF of an HTML page.
	Print Printer
	// Bare is for a folder that needs no todo.md.
	Bare bool
}

// within opens the folder for one use.
func (w *Workspace) within(use func(*os.Root) error) error {
	if err := os.MkdirAll(w.Dir, 0o700); err != nil {
		return diskProblem(err)
	}
	root, err := os.OpenRoot(w.Dir)
	if err != nil {
		return diskProblem(err)
	}
	defer func() { _ = root.Close() }()
	if _, err := root.Lstat(Todo); !w.Bare && errors.Is(err, fs.ErrNotExist) {
		if err := root.WriteFile(Todo, nil, 0o600); err != nil {
			return diskProblem(err)
		}
	}
	return use(root)
}

func diskProblem(err error) error {
	if err == nil {
		return nil
	}
	return refuse("Check that the disk has room, and that no other program has the file open.", "The run's folder could not be written.").Because(err)
}

// List returns the files by name, without making the folder.
func (w *Workspace) List() (infos []fs.FileInfo) {
	entries, _ := os.ReadDir(w.Dir) // A folder that is not there yet has no files.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && !strings.HasPrefix(entry.Name(), ".") {
			infos = append(infos, info)
		}
	}
	return infos
}

// Find returns the name of the file that a written name means, if there is one.
func (w *Workspace) Find(written string) (name string, found bool) {
	name = Clean(written)
	found = name == Todo
	for _, info := range w.List() {
		if info.Name() == written { // A person may have put it there under any name.
			return written, true
		}
		found = found || info.Name() == name
	}
	return name, found
}

// Path returns where a file of the workspace is.
func (w *Workspace) Path(name string) string { return filepath.Join(w.Dir, name) }

// name returns the name to write under.
func (w *Workspace) name(written string) (string, error) {
	name, _ := w.Find(written)
	switch {
	case name == "":
		return "", refuse("Use a name such as notes.md.", "“%s” is not a name for a file.", written)
	case w.Mask(written) != written || w.Mask(name) != name:
		return "", refuse("Use another name.", "A file's name may not hold a secret.")
	}
	return name, nil
}

// Save stores a PDF or picture, or a text that is already masked, beside any earlier file of that name.
func (w *Workspace) Save(written string, data []byte) (name string, err error) {
	first, err := w.name(written)
	if err != nil {
		return "", err
	}
	err = w.within(func(root *os.Root) error {
		name = first
		for n, ext := 2, path.Ext(first); ; n++ {
			if _, err := root.Lstat(name); err != nil {
				return store(root, name, data)
			}
			name = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(first, ext), n, ext)
		}
	})
	return name, err
}

// store replaces a file whole, so that a failure leaves the old one.
func store(root *os.Root, name string, data []byte) error {
	draft := ".draft-" + rand.Text()
	err := root.WriteFile(draft, data, 0o600)
	if err == nil {
		err = root.Rename(draft, name)
	}
	if err != nil {
		_ = root.Remove(draft) // It may never have been made.
	}
	return diskProblem(err)
}

// load returns the bytes of a file of the workspace.
func load(root *os.Root, name string) ([]byte, error) {
	if info, err := root.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return nil, refuse("Write it first.", "There is no file called %s.", name)
	}
	file, err := root.Open(name)
	if err != nil {
		return nil, unopened(name, err)
	}
	return readAll(file, name)
}
