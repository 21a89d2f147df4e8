package llm

import (
	"cmp"
	"net/netip"
	"net/url"
	"os"
	"strings"

	"github.com/ollama/ollama/envconfig"

	"errand/core/problem"
)

// service is where a provider is usually found.
type service struct {
	provider, title               string
	usualAddress, addressVariable string
	// keyVariables are in the order in which the provider's own tools prefer them.
	keyVariables []string
}

const anthropicTokenVariable = "ANTHROPIC_AUTH_TOKEN"

var services = map[string]service{
	Ollama:    {Ollama, "Ollama", "http://127.0.0.1:11434", "OLLAMA_HOST", nil},
	OpenAI:    {OpenAI, "OpenAI", "https://api.openai.com/v1", "OPENAI_BASE_URL", []string{"OPENAI_API_KEY"}},
	Anthropic: {Anthropic, "Anthropic", "https://api.anthropic.com", "ANTHROPIC_BASE_URL", []string{"ANTHROPIC_API_KEY", anthropicTokenVariable}},
	Gemini:    {Gemini, "Gemini", "https://generativelanguage.googleapis.com", "GOOGLE_GEMINI_BASE_URL", []string{"GOOGLE_API_KEY", "GEMINI_API_KEY"}},
}

// AddressVariable names the environment variable that holds a provider's address. It is "" for an unknown provider.
func AddressVariable(provider string) string { return services[provider].addressVariable }

// Address returns where requests go: BaseURL, else the provider's environment variable, else its default.
func (c Config) Address() string {
	if c.Provider == Ollama {
		return cmp.Or(c.BaseURL, envconfig.ConnectableHost().String())
	}
	return cmp.Or(c.BaseURL, os.Getenv(AddressVariable(c.Provider)), services[c.Provider].usualAddress)
}

// endpoint is a model, its address, and the key that was given for that address.
type endpoint struct {
	service
	name    string
	address *url.URL
	// keyFrom is the environment variable that held the key, if one did.
	key, keyFrom string
}

// locate chooses the address, then its key. The configuration and the environment each hold a pair of them, in
// which a missing address means the provider's own.
func locate(config Config) (e endpoint, err error) {
	e = endpoint{service: services[config.Provider], name: config.Name}
	if e.address, err = parseAddress(config.Address(), e.usualAddress); err != nil || e.keyVariables == nil {
		return e, err
	}
	if sameOrigin(e.address, cmp.Or(config.BaseURL, e.usualAddress)) {
		e.key = strings.TrimSpace(config.APIKey)
	}
	for _, variable := range e.keyVariables {
		if key := strings.TrimSpace(os.Getenv(variable)); e.key == "" && key != "" && sameOrigin(e.address, Config{Provider: e.provider}.Address()) {
			e.key, e.keyFrom = key, variable
		}
	}
	if strings.ContainsFunc(e.key, func(r rune) bool { return r < ' ' || r > '~' }) {
		return e, problem.New(CodeKey, "The API key holds a character that no key has.", "Copy the key again.")
	}
	if e.key == "" && e.official() {
		return e, e.keyProblem()
	}
	return e, nil
}

func (e endpoint) official() bool { return sameOrigin(e.address, e.usualAddress) }

func (e endpoint) who() string {
	switch {
	case e.provider == Ollama:
		return "Ollama at " + e.address.Host
	case e.official():
		return e.title
	}
	return "The model server at " + e.address.Host
}

func (e endpoint) withoutKey(text string) string {
	if e.key == "" {
		return text
	}
	return strings.ReplaceAll(text, e.key, "…")
}

// parseAddress reads a server's address. Errors do not quote it: people paste keys into the wrong box.
func parseAddress(written, example string) (*url.URL, error) {
	address, err := url.Parse(strings.TrimSpace(written))
	if err != nil || address.Hostname() == "" || (address.Scheme != "http" && address.Scheme != "https") {
		return nil, problem.New(problem.BadInput, "The model's address is not a web address.", "Write it like "+example+".")
	}
	return address, nil
}

// remoteHost returns the address's host, or "" when it is this computer.
func remoteHost(address *url.URL) string {
	host := address.Hostname()
	ip, _ := netip.ParseAddr(host)
	if strings.EqualFold(host, "localhost") || ip.IsLoopback() || ip.IsUnspecified() {
		return ""
	}
	return host
}

func sameOrigin(address *url.URL, written string) bool {
	other, err := url.Parse(strings.TrimSpace(written))
	return err == nil && address.Scheme == other.Scheme && strings.EqualFold(address.Host, other.Host)
}
