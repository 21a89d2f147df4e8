package runner

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"strings"

	"errand/core/cdp"
	"errand/core/llm"
	"errand/core/problem"
	"errand/core/vault"
)

// Settings are the person's lasting choices.
type Settings struct {
	Model ModelChoice `json:"model"`
	// Browser is own or guest.
	Browser string `json:"browser"`
	// Profile names the own browser's profile, and is empty for the first.
	Profile string `json:"profile"`
	// BrowserPath is empty to find Chrome, Chromium, Edge or Brave.
	BrowserPath string `json:"browser_path"`

	// KeyKept says where the key for Model's address is: "" or vault. SaveSettings ignores it.
	KeyKept string `json:"key_kept"`
	// DataDir is the data folder. SaveSettings ignores it.
	DataDir string `json:"data_dir"`
}

// KeyInVault is Settings.KeyKept when there is a key.
const KeyInVault = "vault"

// ModelChoice names a model and where it is served.
type ModelChoice struct {
	// Provider is ollama, openai, anthropic or gemini.
	Provider string `json:"provider"`
	Name     string `json:"name"`
	// BaseURL is empty for the provider's usual address.
	BaseURL string `json:"base_url"`
	// APIKey goes in only: it is never stored in the database or handed back. Empty means the key
	// already kept for this address.
	APIKey string `json:"api_key,omitempty"`
}

// The names of the settings in the database.
const (
	settingProvider    = "model.provider"
	settingModel       = "model.name"
	settingModelURL    = "model.address"
	settingBrowser     = "browser"
	settingProfile     = "browser.profile"
	settingBrowserPath = "browser.path"
)

// Settings returns the stored settings. It does not touch the keychain.
func (r *Runner) Settings() (Settings, error) {
	stored, err := r.store.Settings()
	model := ModelChoice{Provider: cmp.Or(stored[settingProvider], llm.Ollama), Name: stored[settingModel], BaseURL: stored[settingModelURL]}
	settings := Settings{
		Model:       model,
		Browser:     cmp.Or(stored[settingBrowser], BrowserOwn),
		BrowserPath: stored[settingBrowserPath],
		Profile:     stored[settingProfile],
		DataDir:     r.config.DataDir,
	}
	if r.keyKept(model) {
		settings.KeyKept = KeyInVault
	}
	return settings, err
}

// SaveSettings stores the settings, and keeps Model.APIKey, when given, in the vault for Model's address.
// With a vault that cannot take it, nothing is stored.
func (r *Runner) SaveSettings(settings Settings) (Settings, error) {
	before, err := r.Settings()
	if err != nil {
		return Settings{}, err
	}
	model, err := settings.Model.checked()
	if err != nil {
		return Settings{}, err
	}
	if err := checkBrowser(settings.Browser); err != nil {
		return Settings{}, err
	}
	if settings.Profile != before.Profile {
		if err := r.checkProfile(settings.Profile); err != nil {
			return Settings{}, err
		}
	}
	path := strings.TrimSpace(settings.BrowserPath)
	if path != "" && path != before.BrowserPath {
		if _, err := cdp.Find(path); err != nil {
			return Settings{}, err
		}
	}
	if model.APIKey != "" {
		if err := r.keepKey(model); err != nil {
			return Settings{}, err
		}
	}
	return r.settingsChanged(r.store.SetSettings(map[string]string{
		settingProvider: model.Provider, settingModel: model.Name, settingModelURL: model.BaseURL,
		settingBrowser: settings.Browser, settingProfile: strings.TrimSpace(settings.Profile), settingBrowserPath: path,
	}))
}

// ForgetKey removes the key kept for the address in Settings.
func (r *Runner) ForgetKey() (Settings, error) {
	settings, err := r.Settings()
	if err != nil {
		return Settings{}, err
	}
	return r.settingsChanged(r.forgetKey(settings.Model))
}

func (r *Runner) settingsChanged(err error) (Settings, error) {
	if r.announce(EventSettings, err) != nil {
		return Settings{}, err
	}
	return r.Settings()
}

// Models lists the models at a choice's address. The choice need not be saved.
func (r *Runner) Models(ctx context.Context, choice ModelChoice) ([]llm.Info, error) {
	config, err := r.modelConfig(ctx, choice)
	if err != nil {
		return nil, err
	}
	return llm.List(ctx, config)
}

// CheckModel tries a choice that need not be saved: reachable, key accepted, model there.
func (r *Runner) CheckModel(ctx context.Context, choice ModelChoice) error {
	config, err := r.modelConfig(ctx, choice)
	if err != nil {
		return err
	}
	return llm.Check(ctx, config)
}

// ModelNamed returns the choice that PROVIDER:NAME stands for, or the one in Settings for "".
func (r *Runner) ModelNamed(spec string) (ModelChoice, error) { return r.chooseModel(spec) }

// chooseModel returns the model that spec names, or the one in Settings. A named model is sought at the
// environment's address, then at the one saved for its provider: never at the provider's own behind the
// back of someone who chose another.
func (r *Runner) chooseModel(spec string) (ModelChoice, error) {
	settings, err := r.Settings()
	if err != nil {
		return ModelChoice{}, err
	}
	if spec == "" {
		if settings.Model.Name == "" {
			return ModelChoice{}, problem.New(llm.CodeNoModel, "No model has been chosen.", "Choose one in Settings, or pass --model PROVIDER:NAME.")
		}
		return settings.Model, nil
	}
	named, err := llm.ParseModel(spec)
	choice := ModelChoice{Provider: named.Provider, Name: named.Name}
	if choice.Provider == settings.Model.Provider && os.Getenv(llm.AddressVariable(choice.Provider)) == "" {
		choice.BaseURL = settings.Model.BaseURL
	}
	return choice, err
}

// modelConfig adds the key that is kept for the choice's address.
func (r *Runner) modelConfig(ctx context.Context, choice ModelChoice) (llm.Config, error) {
	choice, err := choice.checked()
	if err == nil && choice.APIKey == "" {
		choice.APIKey, err = r.keptKey(ctx, choice)
	}
	config := choice.config()
	if config.APIKey != "" {
		config.BaseURL = config.Address() // the address that the key belongs to, even if the environment names it
	}
	return config, err
}

func (c ModelChoice) config() llm.Config {
	return llm.Config{Provider: c.Provider, Name: c.Name, BaseURL: c.BaseURL, APIKey: c.APIKey}
}

// checked trims what was typed. Its errors do not quote the address, which may be a key in the wrong box.
func (c ModelChoice) checked() (ModelChoice, error) {
	c.Provider = cmp.Or(c.Provider, llm.Ollama)
	c.Name, c.APIKey = strings.TrimSpace(c.Name), strings.TrimSpace(c.APIKey)
	c.BaseURL = strings.TrimRight(strings.TrimSpace(c.BaseURL), "/")
	if llm.AddressVariable(c.Provider) == "" {
		return c, badInput("Errand does not know that model provider.", "Choose ollama, openai, anthropic or gemini.")
	}
	if c.BaseURL != "" && (!strings.HasPrefix(c.BaseURL, "http://") && !strings.HasPrefix(c.BaseURL, "https://")) {
		return c, badInput("The model's address is not a web address.", "Begin it with http:// or https://, or leave it empty.")
	}
	if strings.ContainsAny(c.BaseURL, "@?#") {
		return c, badInput("The model's address may not hold a key or a password, since it is stored as it is.", "Put the key in its own box.")
	}
	return c, nil
}

// keyEntry is the key's place in the vault. It leaves out any password in the environment's address.
func (c ModelChoice) keyEntry() vault.Entry {
	entry := vault.Entry{Kind: vault.APIKey, Name: c.Provider, Value: c.APIKey}
	if address, err := url.Parse(c.config().Address()); err == nil {
		entry.Site = address.Scheme + "://" + strings.ToLower(address.Host) + strings.TrimRight(address.Path, "/")
	}
	return entry
}
