package runner

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"errand/core/llm"
	"errand/core/problem"
	"errand/internal/modeltest"
)

const apiKey = "sk-marker-90210"

func saveKey(t *testing.T) (*Runner, Settings) {
	t.Helper()
	t.Setenv("OPENAI_API_KEY", "")
	t.Setenv("OPENAI_BASE_URL", "")
	model := modeltest.Start(t, nil)
	model.RequireKey(apiKey)
	r := open(t, Config{})
	settings, err := r.SaveSettings(Settings{Model: ModelChoice{Provider: llm.OpenAI, Name: modeltest.Name, BaseURL: model.OpenAIURL(), APIKey: apiKey}})
	check(t, err)
	if shown, _ := json.Marshal(settings); strings.Contains(string(shown), apiKey) {
		t.Errorf("the window was given %s", shown)
	}
	check(t, r.CheckModel(t.Context(), settings.Model))
	expectNowhere(t, r.config.DataDir, apiKey)
	return r, settings
}

func TestAKeyLastsInTheKeychainAndGoesOnlyToItsAddress(t *testing.T) {
	keyring.MockInit()
	r, settings := saveKey(t)
	r = open(t, r.config)
	if err := r.CheckModel(t.Context(), settings.Model); err != nil || settings.KeyKept != KeyInKeychain {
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
	if _, err := keyring.Get(keychainService, settings.Model.account()); !errors.Is(err, keyring.ErrNotFound) || forgotten.KeyKept != "" {
		t.Errorf("the forgotten key is in %q, %v", forgotten.KeyKept, err)
	}
}

func TestWithNoKeychainAKeyLastsUntilErrandQuits(t *testing.T) {
	keyring.MockInitWithError(errors.New("no keychain"))
	r, settings := saveKey(t)
	r = open(t, r.config)
	after, err := r.Settings()
	check(t, err)
	if err := r.CheckModel(t.Context(), after.Model); settings.KeyKept != KeyInMemory || after.KeyKept != "" || !problem.Is(err, llm.CodeKey) {
		t.Errorf("the key was in %q, then %q, and gives %v", settings.KeyKept, after.KeyKept, err)
	}
}

func TestBadSettingsChangeNothing(t *testing.T) {
	r := open(t, Config{})
	before, err := r.SaveSettings(Settings{Browser: BrowserGuest, Model: ModelChoice{Name: "small"}})
	check(t, err)
	for _, bad := range []Settings{
		{Browser: "mine"},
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
