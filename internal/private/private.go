// Package private writes files that only their owner can read.
package private

import (
	"cmp"
	"os"
	"path/filepath"
)

// Temporary makes an empty file beside path.
func Temporary(path string) (*os.File, error) {
	return os.CreateTemp(filepath.Dir(path), ".errand-*.tmp")
}

// Write replaces a file in one step, so that a crash leaves the old one or the new one.
func Write(path string, data []byte) error {
	temporary, err := Temporary(path)
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(data)
	if err := cmp.Or(err, temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	if err := os.Rename(temporary.Name(), path); err != nil {
		return err
	}
	// The new name outlasts a power cut only once its folder is on disk. Not every system can be asked for that.
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
	return nil
}
