// Package llm asks language models for JSON that fits a schema. Every failure is a problem.Problem, except
// that a context which ends gives its own error.
package llm

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/core/problem"
)

// The providers that Config may name.
const (
	Ollama    = "ollama"
	OpenAI    = "openai"
	Anthropic = "anthropic"
	Gemini    = "gemini"
)

// Config names a model and says how to reach it. An empty BaseURL or APIKey stands for the provider's usual
// environment variable, then its default.
type Config struct {
	Provider string
	Name     string
	BaseURL  string
	APIKey   string
}

// String returns PROVIDER:NAME, so that printing a Config never shows its key.
func (c Config) String() string { return c.Provider + ":" + c.Name }

// Info is what is known of a model.
type Info struct {
	Provider string `json:"provider"`
	Name     string `json:"name"`
	// Window is how many tokens a request and its reply may hold together.
	Window int `json:"window"`
	// Vision is false for a model that is known not to take pictures.
	Vision bool `json:"vision"`
	// Thinking says that the model is known to be able to reason before it answers.
	Thinking bool `json:"thinking"`
	// Size is the bytes that an Ollama model takes on disk. Only List and Installed tell it.
	Size int64 `json:"size"`
	// Unusable says why Errand cannot use one of Installed's models, or is "".
	Unusable string `json:"unusable"`
	// Remote is the host that prompts go to when they leave this computer, or "".
	Remote string `json:"remote"`
	// Price is nil when it is not known. A model on this computer costs nothing.
	Price *Price `json:"price,omitempty"`
}

// Request is one question to a model.
type Request struct {
	System string
	// Samples follow System, and like it are the same from one request to the next.
	Samples []Part
	User    string
	// Pictures are JPEGs or PNGs that follow User. Like those in Samples, they are left out for a model that cannot see.
	Pictures [][]byte
	// Detail is how closely pictures are read, where the provider can be told: low, high or auto.
	Detail string
	// Schema describes the reply, an object. Whole numbers that change from one request to the next belong in an
	// enum of its $defs, where they do not spoil a provider's cache. Ollama enforces a schema without showing it to
	// the model, so the prompt should say what the fields mean.
	Schema *jsonschema.Schema
	// MaxTokens is the room kept for the reply in the model's window. A model that reasons gets more for that.
	MaxTokens int
}

// Part is a text or a picture.
type Part struct {
	Text    string
	Picture []byte
}

// Usage counts tokens as the provider reports them.
type Usage struct {
	Input  int `json:"input"`
	Output int `json:"output"`
	// Cached and CacheWritten are the parts of Input that were read from the provider's cache, and added to it.
	Cached       int `json:"cached"`
	CacheWritten int `json:"cache_written"`
}

// Reply is a model's answer.
type Reply struct {
	// JSON is one object. Not every server enforces the schema, so callers still check it.
	JSON json.RawMessage
	// Usage is also set beside an error about an unusable reply.
	Usage Usage
}

// Model is one model at one provider. It is safe for concurrent use.
type Model interface {
	// Describe says what the model can take.
	Describe(ctx context.Context) (Info, error)
	// Ask waits for the model's reply for as long as ctx allows.
	Ask(ctx context.Context, request Request) (Reply, error)
}

type provider interface {
	Model
	list(ctx context.Context) ([]Info, error)
	check(ctx context.Context) error
}

// ParseModel reads PROVIDER:NAME. The name may hold colons of its own.
func ParseModel(spec string) (Config, error) {
	provider, name, _ := strings.Cut(spec, ":")
	config := Config{Provider: strings.ToLower(strings.TrimSpace(provider)), Name: strings.TrimSpace(name)}
	if config.Name == "" || AddressVariable(config.Provider) == "" {
		return Config{}, problem.New(problem.BadInput, fmt.Sprintf("%q does not name a model that Errand can use.", spec),
			"Write ollama:NAME, openai:NAME, anthropic:NAME or gemini:NAME, such as ollama:qwen3.5:9b.")
	}
	return config, nil
}

// New returns the model that config names, without contacting it.
func New(config Config) (Model, error) {
	p, err := named(config)
	if err != nil {
		return nil, err
	}
	return p, nil
}

// List returns the models that config's provider offers, by name. config.Name may be empty.
func List(ctx context.Context, config Config) ([]Info, error) {
	p, err := connect(config)
	if err != nil {
		return nil, err
	}
	return byName(p.list(ctx))
}

func byName(models []Info, err error) ([]Info, error) {
	slices.SortFunc(models, func(a, b Info) int { return strings.Compare(a.Name, b.Name) })
	return models, err
}

// Check makes sure that the provider answers, accepts the key and has the model. It generates nothing.
func Check(ctx context.Context, config Config) error {
	p, err := named(config)
	if err != nil {
		return err
	}
	return p.check(ctx)
}

func named(config Config) (provider, error) {
	if config.Provider == "" || strings.TrimSpace(config.Name) == "" {
		return nil, problem.New(CodeNoModel, "No model has been chosen.", "Choose one in Settings, or pass --model PROVIDER:NAME.")
	}
	return connect(config)
}

func connect(config Config) (provider, error) {
	switch config.Provider {
	case Ollama:
		return newOllama(config)
	case OpenAI:
		return newOpenAI(config)
	case Anthropic:
		return newAnthropic(config)
	case Gemini:
		return newGemini(config)
	}
	return nil, problem.New(problem.BadInput, fmt.Sprintf("Errand does not know the model provider %q.", config.Provider),
		"Choose ollama, openai, anthropic or gemini.")
}
