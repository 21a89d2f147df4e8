package runner

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"errand/core/llm"
)

// The types of Event about models. They carry nothing: read the new state back.
const (
	EventPulls  = "pulls"  // Pulls has changed, which it does a few times a second during a download
	EventModels = "models" // a download has ended well, or a trial has its verdict
)

// LocalModels is what Ollama has to offer.
type LocalModels struct {
	// State is running, stopped, not_installed or unreachable. Unless it is running, Problem says what to do.
	State   string   `json:"state"`
	Problem *Problem `json:"problem,omitempty"`
	// Host is where Ollama was sought.
	Host    string `json:"host"`
	Version string `json:"version"`
	// Models are all that it has, the unusable ones too.
	Models []llm.Info `json:"models"`
	// Suggested are models worth pulling that it does not have.
	Suggested []llm.Suggestion `json:"suggested"`
}

// LocalModels looks for Ollama at an address, or at its usual one for "". Not finding it is no error.
func (r *Runner) LocalModels(ctx context.Context, baseURL string) (LocalModels, error) {
	choice, err := ModelChoice{Provider: llm.Ollama, BaseURL: baseURL}.checked()
	if err != nil {
		return LocalModels{}, err
	}
	config, local := choice.config(), LocalModels{Models: []llm.Info{}}
	if address, err := url.Parse(config.Address()); err == nil {
		local.Host = address.Host
	}
	if local.State, local.Version, err = llm.FindOllama(ctx, config); err != nil {
		local.Problem = ProblemOf(err)
	} else if local.Models, err = llm.Installed(ctx, config); err != nil {
		return LocalModels{}, err
	}
	local.Suggested = slices.DeleteFunc(llm.Suggestions(), func(s llm.Suggestion) bool {
		return slices.ContainsFunc(local.Models, func(m llm.Info) bool { return m.Name == s.Name })
	})
	return local, ctx.Err()
}

// spec is PROVIDER:NAME, with one spelling for Ollama's two.
func (c ModelChoice) spec() string {
	if c.Provider == llm.Ollama {
		c.Name = strings.TrimSuffix(c.Name, ":latest")
	}
	return c.Provider + ":" + c.Name
}
