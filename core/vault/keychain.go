package vault

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"time"

	"github.com/zalando/go-keyring"
)

const (
	keychainService = "Errand"
	// keychainLimit leaves time to answer the system's prompt to unlock.
	keychainLimit = time.Minute
)

func account(id string) string { return "vault " + id }

// newKeychainKey returns a key only once the keychain has given it back.
func newKeychainKey(ctx context.Context) (*key, error) {
	secret := random(keyBytes)
	k := newKey(secret, nil)
	_, err := askKeychain(ctx, func() (string, error) {
		return "", keyring.Set(keychainService, account(k.ID), hex.EncodeToString(secret))
	})
	if err == nil {
		k, err = keychainKey(ctx, k.header)
	}
	if err != nil {
		return nil, cmp.Or[error](ctx.Err(), errNoKeychain.Because(err))
	}
	return k, nil
}

func keychainKey(ctx context.Context, h header) (*key, error) {
	kept, err := askKeychain(ctx, func() (string, error) { return keyring.Get(keychainService, account(h.ID)) })
	if errors.Is(err, keyring.ErrNotFound) {
		return nil, errKeyLost
	}
	if err != nil {
		return nil, cmp.Or[error](ctx.Err(), errKeychainShut.Because(err))
	}
	if secret, _ := hex.DecodeString(kept); len(secret) == keyBytes {
		if k := keyFor(h, secret); k.fits() {
			return k, nil
		}
	}
	return nil, errKeyUnfit
}

// askKeychain gives up on a call that takes too long. The library cannot cancel one, so it is left to end.
func askKeychain(ctx context.Context, call func() (string, error)) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, keychainLimit)
	defer cancel()
	var value string
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return "", errors.New("the keychain did not answer")
	}
}
