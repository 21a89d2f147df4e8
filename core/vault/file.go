package vault

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"errand/internal/private"
)

const (
	// version is the format that this release writes, and the newest that it reads.
	version  = 1
	fileName = "vault.json"
	// lockWait is far longer than any process holds the file.
	lockWait = 30 * time.Second
)

// file is the vault on disk. One that is not set up has no ID.
type file struct {
	Version int `json:"version"`
	header
	Entries []sealedEntry `json:"entries"`
}

// header says how to come by the key.
type header struct {
	// ID is new with each key, and is its name in the keychain. So the folder may move.
	ID string `json:"id"`
	// Argon2id is nil when the key is in the keychain.
	Argon2id *stretching `json:"argon2id,omitempty"`
	// Check opens only with the right key.
	Check []byte `json:"check"`
}

type sealedEntry struct {
	Entry
	Sealed []byte `json:"sealed"`
}

func (v *Vault) path() string { return filepath.Join(v.dir, fileName) }

// read waits for any writer, since Windows cannot replace a file that is being read.
func (v *Vault) read() (f *file, err error) {
	if _, err := os.Lstat(v.path()); errors.Is(err, fs.ErrNotExist) {
		return &file{}, nil
	}
	err = v.locked(context.Background(), func() error {
		f, err = v.load()
		return err
	})
	return f, err
}

// locked keeps every other user of the file out, in this process too.
func (v *Vault) locked(ctx context.Context, do func() error) error {
	waiting, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(v.dir, "vault.lock"))
	if _, err := lock.TryLockContext(waiting, 2*time.Millisecond); err != nil {
		return cmp.Or(ctx.Err(), v.unusable(err))
	}
	defer func() { _ = lock.Unlock() }()
	return do()
}

func (v *Vault) load() (*file, error) {
	data, err := os.ReadFile(v.path())
	if errors.Is(err, fs.ErrNotExist) {
		return &file{}, nil
	}
	if err != nil {
		return nil, v.unusable(err)
	}
	var format struct{ Version int }
	if err := json.Unmarshal(data, &format); err != nil {
		return nil, v.damaged(err)
	}
	if format.Version > version {
		return nil, errNewer
	}
	// What is not understood would be lost by the next write.
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	f := &file{}
	if err := decoder.Decode(f); err != nil {
		return nil, v.damaged(err)
	}
	if f.Version != version || !validID.MatchString(f.ID) || len(f.Check) == 0 || f.Entries == nil || f.Argon2id != nil && !f.Argon2id.sane() {
		return nil, v.damaged(errors.New("a field is missing or out of range"))
	}
	return f, nil
}

func (v *Vault) save(f *file) error {
	f.Version, f.Entries = version, append([]sealedEntry{}, f.Entries...)
	slices.SortFunc(f.Entries, func(a, b sealedEntry) int {
		return cmp.Or(strings.Compare(a.Site, b.Site), strings.Compare(a.Name, b.Name))
	})
	data, err := json.MarshalIndent(f, "", "  ")
	if err == nil {
		err = private.Write(v.path(), append(data, '\n'))
	}
	return v.unusable(err)
}

// StartAfresh sets the file aside, whatever its state, and returns its new path, or "" when there was none.
// Its key stays in the keychain, so that putting the file back undoes this.
func (v *Vault) StartAfresh(ctx context.Context) (setAside string, err error) {
	err = v.locked(ctx, func() error {
		if _, err := os.Lstat(v.path()); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		place, err := os.CreateTemp(v.dir, "vault-"+time.Now().Format(time.DateOnly)+"-*.old.json")
		if err != nil {
			return v.unusable(err)
		}
		if err := cmp.Or(place.Close(), os.Rename(v.path(), place.Name())); err != nil {
			return v.unusable(errors.Join(err, os.Remove(place.Name())))
		}
		setAside = place.Name()
		return nil
	})
	return setAside, err
}
