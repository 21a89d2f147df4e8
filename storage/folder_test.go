//go:build unix

package storage

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"errand/core/problem"
)

func modeOf(t *testing.T, path string) fs.FileMode {
	t.Helper()
	info, err := os.Stat(path)
	check(t, err)
	return info.Mode().Perm()
}

func TestWhatWasLoosenedIsMadePrivateAgain(t *testing.T) {
	for _, shared := range []bool{false, true} {
		dir := t.TempDir()
		check(t, opened(t, dir).Close())
		for _, name := range []string{"downloads", "pictures", "profiles"} {
			check(t, os.Mkdir(filepath.Join(dir, name), 0o700))
		}
		for _, name := range []string{"vault.json", "vault-2027-01-04-1.old.json", "errand-v1.backup.db"} {
			check(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
		}
		own, _ := filepath.Glob(filepath.Join(dir, "*"))
		notes := filepath.Join(dir, "notes.txt")
		loose := append([]string{dir}, own...)
		if shared {
			check(t, os.WriteFile(notes, nil, 0o600))
			loose = append(loose, notes)
		}
		for _, path := range loose {
			check(t, os.Chmod(path, 0o755))
		}

		added(t, opened(t, dir), "Task")
		for _, path := range append(own, filepath.Join(dir, "errand.db-wal")) {
			if mode := modeOf(t, path); mode&0o077 != 0 {
				t.Errorf("%s is %v", path, mode)
			}
		}
		if mode := modeOf(t, dir); shared && (mode != 0o755 || modeOf(t, notes) != 0o755) || !shared && mode != 0o700 {
			t.Errorf("the folder is %v; it holds other things: %v", mode, shared)
		}
	}
}

func TestAFolderThatAnyoneMayChangeIsRefused(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "notes.txt"), nil, 0o600))
	check(t, os.Chmod(dir, 0o777))
	_, err := Open(dir)
	if left, _ := os.ReadDir(dir); !problem.Is(err, CodeStorage) || len(left) != 1 {
		t.Errorf("opening gave %v and left %v", err, left)
	}
}
