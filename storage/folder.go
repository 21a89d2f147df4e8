package storage

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"

	"errand/core/problem"
)

// ownName matches what Errand puts at the top of its data folder.
var ownName = regexp.MustCompile(`^(errand\.db(-wal|-shm|-journal)?|errand-v\d+\.backup\.db(\.partial)?|` +
	`vault\.(json|lock)|vault-.*\.old\.json|\.errand-.*\.tmp|locks|profiles|downloads|files|pictures)$`)

func (s *Store) prepareFolder() error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	if err := s.makePrivate(); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(s.dir, locksName), 0o700); err != nil {
		return err
	}
	if err := createPrivate(s.path()); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// makePrivate undoes what a copy, a restored backup or a careless chmod has loosened. A private folder hides
// all that is below it, so only the top needs looking at.
func (s *Store) makePrivate() error {
	if runtime.GOOS == "windows" {
		return nil // it has no modes: a folder inherits the rights of the one above
	}
	entries, err := os.ReadDir(s.dir)
	if err != nil {
		return err
	}
	shared := false
	for _, entry := range entries {
		if !ownName.MatchString(entry.Name()) {
			shared = true
		} else if err := closeOff(filepath.Join(s.dir, entry.Name())); err != nil {
			return err
		}
	}
	if !shared {
		return closeOff(s.dir)
	}
	// A folder with other things in it is not ours to close off. But whoever may replace its files could
	// give themselves standing approvals.
	info, err := os.Stat(s.dir)
	if err == nil && info.Mode()&0o002 != 0 && info.Mode()&fs.ModeSticky == 0 {
		return problem.New(CodeStorage, fmt.Sprintf("Anyone on this computer may change what is in %s, so Errand keeps no data there.", s.dir),
			"Name an empty folder with --data-dir, or take away others' right to write in this one.")
	}
	return err
}

func closeOff(path string) error {
	info, err := os.Stat(path)
	if err == nil && info.Mode().Perm()&0o077 != 0 {
		err = os.Chmod(path, info.Mode()&^0o077)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) { // another process may just have removed it
		return problem.New(CodeStorage, fmt.Sprintf("Errand cannot make %s private.", path),
			"Check that it is yours, or name another folder with --data-dir.").Because(err)
	}
	return nil
}

// createPrivate makes an empty file for SQLite, which would let everyone read one of its own. It never opens
// a file that exists: closing that would drop this process's locks on it.
func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}
