package runner

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/zalando/go-keyring"

	"errand/core/llm"
	"errand/core/problem"
	"errand/storage"
)

const (
	keychainService = "Errand"
	// keychainLimit leaves time to answer the system's prompt to unlock.
	keychainLimit = 30 * time.Second
	// settingKeychain begins the settings that say which accounts have a key in the keychain. Asking the
	// keychain itself could raise that prompt for nothing.
	settingKeychain = "keychain."
)

// keys keeps API keys by account: in the system's keychain, or in memory when there is none.
type keys struct {
	store    *storage.Store
	inMemory sync.Map
}

func (k *keys) place(account string, settings map[string]string) string {
	if _, found := k.inMemory.Load(account); found {
		return KeyInMemory
	}
	if settings[settingKeychain+account] != "" {
		return KeyInKeychain
	}
	return ""
}

func (k *keys) inKeychain(account string) (bool, error) {
	settings, err := k.store.Settings()
	return settings[settingKeychain+account] != "", err
}

func (k *keys) set(account, key string) error {
	_, err := askKeychain(context.Background(), func() (string, error) { return "", keyring.Set(keychainService, account, key) })
	if err != nil {
		// An older key in the keychain must not come back after a restart.
		k.inMemory.Store(account, key)
		return k.store.SetSettings(map[string]string{settingKeychain + account: ""})
	}
	k.inMemory.Delete(account)
	return k.store.SetSettings(map[string]string{settingKeychain + account: "yes"})
}

// get returns "" when no key is kept.
func (k *keys) get(ctx context.Context, account string) (string, error) {
	if key, found := k.inMemory.Load(account); found {
		return key.(string), nil
	}
	if kept, err := k.inKeychain(account); !kept {
		return "", err
	}
	key, err := askKeychain(ctx, func() (string, error) { return keyring.Get(keychainService, account) })
	if err != nil {
		return "", problem.New(llm.CodeKey, "Errand could not get the API key from this computer's keychain.",
			"Unlock the keychain, or enter the key again in Settings.").Because(err)
	}
	return key, nil
}

func (k *keys) forget(account string) error {
	k.inMemory.Delete(account)
	if kept, err := k.inKeychain(account); !kept {
		return err
	}
	_, err := askKeychain(context.Background(), func() (string, error) { return "", keyring.Delete(keychainService, account) })
	if err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return problem.New(llm.CodeKey, "Errand could not remove the API key from this computer's keychain.",
			"Unlock the keychain, then try again.").Because(err)
	}
	return k.store.SetSettings(map[string]string{settingKeychain + account: ""})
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
		return "", ctx.Err()
	}
}
