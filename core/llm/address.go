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

// Address returns where requests go: BaseURL, else the provider's environment variable, else its default.
func (c Config) Address() string {
	if c.Provider == Ollama {
		return cmp.Or(c.BaseURL, envconfig.ConnectableHost().String())
	}
	return cmp.Or(c.BaseURL, os.Getenv("OPENAI_BASE_URL"), openAIAddress)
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
