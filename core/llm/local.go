package llm

import (
	"context"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"errand/core/problem"
)

// The states in which FindOllama finds Ollama.
const (
	OllamaRunning      = "running"
	OllamaStopped      = "stopped" // installed on this computer, but not running
	OllamaNotInstalled = "not_installed"
	OllamaUnreachable  = "unreachable" // another computer that does not answer, or a server that is not Ollama
)

// FindOllama says whether Ollama answers at config's address. In every state but running, the error says what to do.
func FindOllama(ctx context.Context, config Config) (state, version string, err error) {
	o, err := newOllama(config)
	if err != nil {
		return OllamaUnreachable, "", err
	}
	version, err = o.version(ctx)
	failed, _ := errors.AsType[*failure](err)
	switch {
	case err == nil:
		return OllamaRunning, version, nil
	case failed == nil || failed.status != 0 || remoteHost(o.address) != "":
		return OllamaUnreachable, "", err
	case ollamaInstalled():
		return OllamaStopped, "", err
	}
	return OllamaNotInstalled, "", err
}

// Installed returns all of Ollama's models by name, with those that List leaves out as unusable.
func Installed(ctx context.Context, config Config) ([]Info, error) {
	o, err := newOllama(config)
	if err != nil {
		return nil, err
	}
	return byName(o.installed(ctx))
}

// ollamaAbsent is the problem with an address at which nothing answers.
func ollamaAbsent(address *url.URL) *problem.Problem {
	switch {
	case remoteHost(address) != "":
		return problem.New(CodeUnreachable, "Ollama cannot be reached at "+address.Host+".",
			"Check that it is running on that computer, and that its settings expose it to the network.")
	case !ollamaInstalled():
		return problem.New(CodeUnreachable, "Ollama is not running at "+address.Host+", and does not seem to be installed.",
			"Install it from ollama.com/download and open it, then try again.")
	}
	next := "Open the Ollama app, then try again."
	if runtime.GOOS == "linux" {
		next = "Start it with “ollama serve”, then try again."
	}
	return problem.New(CodeUnreachable, "Ollama is not running at "+address.Host+", though it is installed.", next)
}

// ollamaPlaces are where Ollama's installers put it. An app that was opened from the desktop has a short PATH.
var ollamaPlaces = func() []string {
	home, _ := os.UserHomeDir() // Without a home, the other places still count.
	switch runtime.GOOS {
	case "darwin":
		return []string{"/Applications/Ollama.app", filepath.Join(home, "Applications", "Ollama.app"), "/opt/homebrew/bin/ollama", "/usr/local/bin/ollama"}
	case "windows":
		return []string{filepath.Join(os.Getenv("LOCALAPPDATA"), "Programs", "Ollama", "ollama.exe")}
	}
	return []string{"/usr/local/bin/ollama", "/usr/bin/ollama", "/snap/bin/ollama"}
}

func ollamaInstalled() bool {
	_, err := exec.LookPath("ollama")
	return err == nil || slices.ContainsFunc(ollamaPlaces(), func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	})
}

// Suggestion is a model from Ollama's library that is worth trying.
type Suggestion struct {
	Name string `json:"name"`
	// Size is roughly how many bytes it downloads.
	Size int64  `json:"size"`
	Note string `json:"note"`
}

// Suggestions returns a few models that read pictures, smallest first.
func Suggestions() []Suggestion {
	return []Suggestion{
		{"qwen3.5:4b", 3.4e9, "The quickest, for simple forms. For a computer with 8 GB of memory."},
		{"qwen3.5:9b", 6.6e9, "A good first choice. For a computer with 16 GB of memory."},
		{"gemma4:12b", 7.6e9, "From another maker, if that one struggles. For a computer with 16 GB of memory."},
		{"qwen3.5:27b", 17e9, "The largest, and slow without a graphics card. For a computer with 32 GB of memory."},
	}
}
