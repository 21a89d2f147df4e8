// Package guard holds a run's limits: which addresses it may open, which files it may read, where its
// secrets may go, and what a person must approve. It never calls a model.
package guard

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"errand/core/problem"
)

// CodeRefused marks an action that the guard did not allow.
const CodeRefused = "refused"

// Question is something that a person must approve.
type Question struct {
	// Text is a whole question in plain words. It may quote the page.
	Text string `json:"text"`
	// Site is the host of the page that it concerns.
	Site string `json:"site"`
}

// Options are what the owner of a run allows.
type Options struct {
	// Files are the files and folders that the person picked.
	Files []string
	// Approve asks the person and blocks until they answer or ctx ends. When nil, every answer is no.
	Approve func(ctx context.Context, q Question) bool
}

// Guard enforces one run's limits. It is safe for concurrent use.
type Guard struct {
	options Options

	mu      sync.Mutex
	secrets map[string]Secret
	masker  *strings.Replacer
}

// New returns a Guard that knows no secrets yet.
func New(options Options) *Guard {
	return &Guard{options: options, secrets: map[string]Secret{}, masker: strings.NewReplacer()}
}

// Approve puts a question to the person.
func (g *Guard) Approve(ctx context.Context, q Question) bool {
	q.Text = g.Mask(q.Text)
	return g.options.Approve != nil && g.options.Approve(ctx, q)
}

// Address turns what a person or a model wrote into an address that may be opened.
func Address(written string) (string, error) {
	written = strings.TrimSpace(written)
	if written == "about:blank" {
		return written, nil
	}
	if bare, err := url.Parse("//" + written); err == nil && written != "" && bare.User == nil && !strings.HasSuffix(bare.Host, ":") {
		scheme := "https://"
		if host := bare.Hostname(); host == "localhost" || net.ParseIP(host).IsLoopback() {
			scheme = "http://"
		}
		written = scheme + written
	}
	address, err := url.Parse(written)
	if err != nil || address.Hostname() == "" || (address.Scheme != "http" && address.Scheme != "https") {
		return "", problem.New(CodeRefused, fmt.Sprintf("“%s” is not a web address that Errand opens.", written),
			"Use an address that starts with https:// or http://.")
	}
	return written, nil
}

// File returns the real path of a file that the run may read. Links are followed before it is judged.
func (g *Guard) File(path string, alsoAllowed ...string) (string, error) {
	resolved, err := resolve(path)
	if err != nil {
		return "", problem.New(CodeRefused, fmt.Sprintf("The file %s is not there.", path), "Choose another file.").Because(err)
	}
	for _, allowed := range append(alsoAllowed, g.options.Files...) {
		root, err := resolve(allowed)
		if err != nil {
			continue
		}
		if inside, err := filepath.Rel(root, resolved); err == nil && filepath.IsLocal(inside) {
			if info, err := os.Stat(resolved); err != nil || !info.Mode().IsRegular() {
				return "", problem.New(CodeRefused, path+" is not a file.", "Choose a file.")
			}
			return resolved, nil
		}
	}
	return "", problem.New(CodeRefused, fmt.Sprintf("This run may not read the file %s.", path),
		"Choose the file in the window, or allow it with --allow-file.")
}

func resolve(path string) (string, error) {
	if path == "" {
		return "", os.ErrNotExist
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}
