package runner

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"errand/core/llm"
	"errand/core/problem"
	"errand/core/vault"
	"errand/internal/modeltest"
)

const apiKey = "sk-marker-90210"

// noKeychain also keeps a test away from the real one.
func noKeychain(t *testing.T) {
	keyring.MockInitWithError(errors.New("no keychain"))
	t.Setenv(vault.PassphraseVariable, "")
}

func mockKeychain(t *testing.T) {
	noKeychain(t)
	keyring.MockInit()
}

func keyedModel(t *testing.T) Settings {
	t.Helper()
	t.Setenv("OPENAI_API_KEY", "")
	t.Setenv("OPENAI_BASE_URL", "")
	model := modeltest.Start(t, nil)
	model.RequireKey(apiKey)
	return Settings{Model: ModelChoice{Provider: llm.OpenAI, Name: modeltest.Name, BaseURL: model.OpenAIURL(), APIKey: apiKey}}
}

func saveKey(t *testing.T, r *Runner) Settings {
	t.Helper()
	settings, err := r.SaveSettings(keyedModel(t))
	check(t, err)
	if shown, _ := json.Marshal(settings); strings.Contains(string(shown), apiKey) {
		t.Errorf("the window was given %s", shown)
	}
	check(t, r.CheckModel(t.Context(), settings.Model))
	expectNowhere(t, r.config.DataDir, apiKey)
	return settings
}

func TestAKeyLastsInTheVaultAndGoesOnlyToItsAddress(t *testing.T) {
	mockKeychain(t)
	r := open(t, Config{})
	settings := saveKey(t, r)
	r = open(t, r.config)
	if err := r.CheckModel(t.Context(), settings.Model); err != nil || settings.KeyKept != KeyInVault {
		t.Errorf("the key is in %q, and after a restart gives %v", settings.KeyKept, err)
	}

	other := modeltest.Start(t, nil)
	other.RequireKey(apiKey)
	elsewhere := settings.Model
	elsewhere.BaseURL = other.OpenAIURL()
	if err := r.CheckModel(t.Context(), elsewhere); !problem.Is(err, llm.CodeKey) {
		t.Errorf("another address gave %v", err)
	}

	forgotten, err := r.ForgetKey()
	check(t, err)
	if err := r.CheckModel(t.Context(), settings.Model); !problem.Is(err, llm.CodeKey) || forgotten.KeyKept != "" {
		t.Errorf("the forgotten key is in %q, %v", forgotten.KeyKept, err)
	}
}

func TestWithNoKeychainAKeyNeedsAPassphrase(t *testing.T) {
	noKeychain(t)
	r := open(t, Config{})
	_, err := r.SaveSettings(keyedModel(t))
	if after, _ := r.Settings(); !problem.Is(err, vault.CodeNeedsPassphrase) || after.Model.Name != "" {
		t.Fatalf("saving gave %v and left %+v", err, after)
	}
	check(t, r.SetVaultPassphrase(t.Context(), "four unrelated words"))
	settings := saveKey(t, r)

	r = open(t, r.config)
	if err := r.CheckModel(t.Context(), settings.Model); !problem.Is(err, vault.CodeLocked) || !r.ModelUsesVault("") {
		t.Errorf("after a restart the model gives %v", err)
	}
	check(t, r.UnlockVault(t.Context(), "four unrelated words"))
	check(t, r.CheckModel(t.Context(), settings.Model))
}

func TestADamagedVaultStopsOnlyAModelWhoseKeyItHeld(t *testing.T) {
	mockKeychain(t)
	r := open(t, Config{})
	settings := saveKey(t, r)
	check(t, os.WriteFile(filepath.Join(r.config.DataDir, "vault.json"), []byte("{"), 0o600))
	if err := r.CheckModel(t.Context(), settings.Model); !problem.Is(err, vault.CodeDamaged) {
		t.Errorf("the model gives %v", err)
	}
	check(t, r.CheckModel(t.Context(), ModelChoice{Name: modeltest.Name, BaseURL: modeltest.Start(t, nil).URL}))
}

func TestBadSettingsChangeNothing(t *testing.T) {
	r := open(t, Config{})
	before, err := r.SaveSettings(Settings{Browser: BrowserGuest, Model: ModelChoice{Name: "small"}})
	check(t, err)
	for _, bad := range []Settings{
		{Browser: "netscape"},
		{BrowserPath: "/no/such/browser"},
		{Model: ModelChoice{Provider: "oracle"}},
		{Model: ModelChoice{BaseURL: apiKey}},
		{Model: ModelChoice{BaseURL: "https://me:" + apiKey + "@models.example"}},
	} {
		_, err := r.SaveSettings(bad)
		if after, _ := r.Settings(); err == nil || after != before || strings.Contains(err.Error(), apiKey) {
			t.Errorf("%+v gave %v and left %+v", bad, err, after)
		}
	}
}
