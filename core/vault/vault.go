// Package vault keeps secrets and API keys encrypted in one file, which several Errand processes may use at
// once. Its key is in the system's keychain, or comes from a passphrase. Its errors are Problems.
package vault

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"errand/core/problem"
)

// PassphraseVariable names the environment variable that opens the vault with nobody there.
const PassphraseVariable = "ERRAND_VAULT_PASSPHRASE"

// MaxValueBytes is the size of the largest value.
const MaxValueBytes = 10_000

// The kinds of Entry. They are stored, so their names are fixed.
const (
	Password = "password"
	Seed     = "totp" // an otpauth:// address, from which one-time codes are made
	APIKey   = "api_key"
)

// Entry is one thing in the vault. All but its value can be read while the vault is locked.
type Entry struct {
	Kind  string `json:"kind"`
	Name  string `json:"name"`
	Site  string `json:"site"`
	Label string `json:"label,omitempty"`
	// KeptAt is in Unix milliseconds.
	KeptAt int64  `json:"kept_at"`
	Value  string `json:"-"`
}

// same reports whether two entries compete for one place. Passwords and seeds share their names.
func (e Entry) same(other Entry) bool {
	return e.Name == other.Name && e.Site == other.Site && (e.Kind == APIKey) == (other.Kind == APIKey)
}

// Vault is safe for concurrent use.
type Vault struct {
	dir string
	// passphrase is the environment's, or empty.
	passphrase string

	mu sync.Mutex
	// attempts are by the file's ID.
	attempts map[string]attempt
}

// New returns the vault of a data folder. It touches neither the disk nor the keychain.
func New(dir string) *Vault {
	return &Vault{dir: dir, passphrase: os.Getenv(PassphraseVariable), attempts: map[string]attempt{}}
}

// List returns the entries without their values, by site and name. It needs no key.
func (v *Vault) List() ([]Entry, error) {
	f, err := v.read()
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, len(f.Entries))
	for i, sealed := range f.Entries {
		entries[i] = sealed.Entry
	}
	return entries, nil
}

// Read returns the wanted entries with their values, and seeks the key only if there are any. Those that it
// cannot open come without a value, and err says why.
func (v *Vault) Read(ctx context.Context, wanted func(Entry) bool) (entries []Entry, err error) {
	f, err := v.read()
	if err != nil {
		return nil, err
	}
	var k *key
	for _, sealed := range f.Entries {
		entry := sealed.Entry
		if !wanted(entry) {
			continue
		}
		if len(entries) == 0 {
			k, err = v.keyOf(ctx, f)
		}
		if k != nil {
			var failure error
			entry.Value, failure = k.open(sealed)
			err = cmp.Or(err, failure)
		}
		entries = append(entries, entry)
	}
	return entries, err
}

// Keep stores an entry, and sets the vault up if it is the first. Unless replace is set, another value under
// the same name and site stays, with a Problem of CodeDiffers.
func (v *Vault) Keep(ctx context.Context, entry Entry, replace bool) (err error) {
	if entry, err = entry.Checked(); err != nil {
		return err
	}
	entry.KeptAt = time.Now().UnixMilli()
	return v.change(ctx, v.keyForWriting, func(f *file, k *key) error {
		if i := slices.IndexFunc(f.Entries, func(old sealedEntry) bool { return old.same(entry) }); i >= 0 {
			if old, _ := k.open(f.Entries[i]); old != entry.Value && !replace {
				return Differs(entry)
			}
			entry.Label = cmp.Or(entry.Label, f.Entries[i].Label)
			f.Entries = slices.Delete(f.Entries, i, i+1)
		}
		f.header, f.Entries = k.header, append(f.Entries, k.seal(entry))
		return nil
	})
}

// Checked returns the entry as it would be kept. Its errors never quote the value.
func (e Entry) Checked() (_ Entry, err error) {
	switch {
	case e.Value == "":
		return e, problem.New(problem.BadInput, "The secret is empty.", "Enter its value.")
	case len(e.Value) > MaxValueBytes:
		return e, problem.New(problem.BadInput, "The secret is longer than the limit of 10,000 bytes.", "Enter only the password or key.")
	case !utf8.ValidString(e.Value) || strings.Contains(e.Value, padding):
		return e, problem.New(problem.BadInput, "The secret is not plain text.", "Type it, or give it as UTF-8.")
	case e.Kind == Seed || e.Kind == Password && isSeed(e):
		e.Kind = Seed
		e.Value, err = parseSeed(e.Value)
	}
	return e, err
}

// Forget removes the entry of this kind, name and site, and reports whether there was one. It needs no key.
func (v *Vault) Forget(ctx context.Context, entry Entry) (found bool, err error) {
	err = v.locked(ctx, func() error {
		f, err := v.load()
		if err != nil {
			return err
		}
		before := len(f.Entries)
		f.Entries = slices.DeleteFunc(f.Entries, func(old sealedEntry) bool { return old.same(entry) })
		if found = len(f.Entries) < before; !found {
			return nil
		}
		return v.save(f)
	})
	return found, err
}

// change edits the file in one step. The key is sought before the file is locked, since that may wait for a
// person, and again if another process has changed it meanwhile.
func (v *Vault) change(ctx context.Context, seek func(context.Context, *file) (*key, error), edit func(*file, *key) error) error {
	for {
		seen, err := v.read()
		if err != nil {
			return err
		}
		k, err := seek(ctx, seen)
		if err != nil {
			return err
		}
		again := false
		err = v.locked(ctx, func() error {
			f, err := v.load()
			if err != nil {
				return err
			}
			// An empty vault needs no key of its own, but it may have been filled since.
			if again = f.ID != seen.ID || len(f.Entries) > 0 && (k == nil || k.ID != f.ID); again {
				return nil
			}
			if err := edit(f, k); err != nil {
				return err
			}
			return v.save(f)
		})
		if !again {
			return err
		}
	}
}
