package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"errand/core/problem"
	"errand/core/replay"
	"errand/core/runner"
	"errand/core/script"
	"errand/internal/private"
)

func loadFile(path string) (*script.Automation, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, badInput(fmt.Sprintf("Errand cannot open %s: %s.", path, reason(err)), "Check the file's name.")
	}
	defer file.Close()
	automation, err := replay.Load(file, path)
	if err == nil {
		automation.Name = cmp.Or(automation.Name, bareName(path))
	}
	return automation, err
}

func bareName(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// reason is the system's words for a file error, without the path.
func reason(err error) error { return cmp.Or(errors.Unwrap(err), err) }

// saveFile is where --save writes.
type saveFile struct {
	path string
	// target is path with its links followed, so that a link is written through and not replaced.
	target string
}

// checkSave makes sure, before any work is done, that path can be written. It returns nil for no path.
func checkSave(path string) (*saveFile, error) {
	if path == "" {
		return nil, nil
	}
	file := &saveFile{path: path, target: path}
	if err := file.check(); err != nil {
		return nil, badInput(fmt.Sprintf("Errand cannot save to %s: %s.", path, reason(err)), "Name a file in a folder that you may write to.")
	}
	return file, nil
}

func (f *saveFile) check() error {
	info, err := os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("it is not an ordinary file")
	default:
		if f.target, err = filepath.EvalSymlinks(f.path); err != nil {
			return err
		}
		// Renaming over a read-only file would work, but its owner does not want it changed.
		existing, err := os.OpenFile(f.target, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		existing.Close()
	}
	trial, err := private.Temporary(f.target)
	if err != nil {
		return err
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}

// save writes a private file, since an automation holds what was typed.
func (s *session) save(r *runner.Runner, runID int64, file *saveFile) (*script.Automation, error) {
	automation, err := r.Draft(runID)
	if err != nil {
		return nil, err
	}
	data, err := automation.Encode()
	if err == nil {
		err = private.Write(file.target, data)
	}
	if err != nil {
		return nil, problem.New("not_saved", fmt.Sprintf("The run finished, but Errand could not write %s: %s.", file.path, reason(err)),
			fmt.Sprintf("Its steps are in History. Save them with: errand runs save %d --save FILE", runID))
	}
	s.note("Saved %s to %s.", countSteps(len(automation.Steps)), file.path)
	return automation, nil
}
