package vault

import (
	"context"
	"errors"
	"unicode/utf8"
)

const minPassphraseLength = 8

// Where the key comes from.
const (
	FromKeychain    = "keychain"
	FromPassphrase  = "passphrase"
	FromEnvironment = "environment"
)

// The statuses of a State.
const (
	NotSetUp   = "not_set_up"
	Open       = "open"       // it is open, or will ask the keychain when it is needed
	Locked     = "locked"     // it wants its passphrase, or the keychain last refused
	Unreadable = "unreadable" // the file is damaged, newer or out of reach
)

// State says whether the vault can be used.
type State struct {
	Status string
	// Source is empty when the vault is not set up or is unreadable.
	Source string
	// Why is set when it is locked or unreadable.
	Why error
}

// State never asks the keychain, which could raise a prompt.
func (v *Vault) State() State {
	f, err := v.read()
	switch {
	case err != nil:
		return State{Status: Unreadable, Why: err}
	case f.ID == "":
		return State{Status: NotSetUp}
	}
	state := State{Status: Open, Source: FromKeychain}
	if f.Argon2id == nil {
		_, state.Why = v.recall(f.ID)
	} else {
		var k *key
		state.Source = FromPassphrase
		if k, state.Why = v.keyOf(context.Background(), f); k != nil && k.fromEnvironment {
			state.Source = FromEnvironment
		}
	}
	if state.Why != nil {
		state.Status = Locked
	}
	return state
}

// Unlock opens the vault until this process ends. One whose key is in the keychain ignores the passphrase.
func (v *Vault) Unlock(ctx context.Context, passphrase string) error {
	f, err := v.read()
	if err != nil || f.ID == "" {
		return err
	}
	if f.Argon2id == nil {
		_, err = v.keyOf(ctx, f)
		return err
	}
	k := keyFor(f.header, f.Argon2id.secret(passphrase))
	if !k.fits() {
		return errWrongPassphrase
	}
	v.remember(f.ID, k, nil)
	return nil
}

// SetPassphrase puts the vault under a passphrase. One that holds anything must be open.
func (v *Vault) SetPassphrase(ctx context.Context, passphrase string) error {
	if utf8.RuneCountInString(passphrase) < minPassphraseLength {
		return errShortPassphrase
	}
	return v.changeKey(ctx, func(context.Context) (*key, error) { return passphraseKey(passphrase), nil })
}

// UseKeychain puts the vault under a key in the keychain. One that holds anything must be open.
func (v *Vault) UseKeychain(ctx context.Context) error { return v.changeKey(ctx, newKeychainKey) }

// changeKey seals everything anew, so that the old passphrase with an old copy of the file opens nothing
// that is kept later. An old key stays in the keychain, since a backup may need it.
func (v *Vault) changeKey(ctx context.Context, create func(context.Context) (*key, error)) error {
	var next *key
	err := v.change(ctx, func(ctx context.Context, f *file) (old *key, err error) {
		if len(f.Entries) > 0 {
			old, err = v.keyOf(ctx, f)
		}
		if err == nil && next == nil {
			next, err = create(ctx)
		}
		return old, err
	}, func(f *file, old *key) (err error) {
		for i, sealed := range f.Entries {
			if sealed.Value, err = old.open(sealed); err != nil {
				return err
			}
			f.Entries[i] = next.seal(sealed.Entry)
		}
		f.header = next.header
		return nil
	})
	if err == nil {
		v.remember(next.ID, next, nil)
	}
	return err
}

func passphraseKey(passphrase string) *key {
	stretched := newStretching()
	return newKey(stretched.secret(passphrase), stretched)
}

// keyOf returns the key of a file that is set up.
func (v *Vault) keyOf(ctx context.Context, f *file) (*key, error) {
	k, err := v.recall(f.ID)
	switch {
	case k != nil:
		return k, nil
	case f.Argon2id == nil:
		k, err = keychainKey(ctx, f.header)
	case v.passphrase == "":
		return nil, errLocked
	case err != nil:
		return nil, err // the environment has not changed since
	default:
		if k = keyFor(f.header, f.Argon2id.secret(v.passphrase)); k.fits() {
			k.fromEnvironment = true
		} else {
			k, err = nil, errWrongVariable
		}
	}
	if ctx.Err() == nil {
		v.remember(f.ID, k, err)
	}
	return k, err
}

// keyForWriting makes a key when there is none and nothing depends on one.
func (v *Vault) keyForWriting(ctx context.Context, f *file) (k *key, err error) {
	if f.ID != "" {
		if k, err = v.keyOf(ctx, f); len(f.Entries) > 0 || !errors.Is(err, errKeyLost) {
			return k, err
		}
	}
	switch {
	case v.passphrase == "":
		k, err = newKeychainKey(ctx)
	case utf8.RuneCountInString(v.passphrase) < minPassphraseLength:
		return nil, errShortVariable
	default:
		k, err = passphraseKey(v.passphrase), nil
		k.fromEnvironment = true
	}
	if err == nil {
		v.remember(k.ID, k, nil)
	}
	return k, err
}

// attempt is what came of seeking a key.
type attempt struct {
	key *key
	err error
}

func (v *Vault) recall(id string) (*key, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.attempts[id].key, v.attempts[id].err
}

func (v *Vault) remember(id string, k *key, err error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.attempts[id].key == nil {
		v.attempts[id] = attempt{k, err}
	}
}
