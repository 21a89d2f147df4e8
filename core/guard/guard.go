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
	"slices"
	"strings"
	"sync"

	"errand/core/problem"
)

// CodeRefused marks an action that the guard did not allow.
const CodeRefused = "refused"

// Options are what the owner of a run allows.
type Options struct {
	// Allow, unless it is empty, holds the only sites that may get a request. Block outranks it.
	Allow, Block []Site
	// SignedIn says that the browser has sign-ins, so a model needs leave for each site that its task does not name.
	SignedIn bool
	// Grants are the person's standing approvals, and ApproveAll grants everything.
	Grants     []Grant
	ApproveAll bool
	// Files are the files and folders that the person picked.
	Files []string
	// Ask asks the person and blocks until they answer or ctx ends. When nil, every answer is no.
	Ask func(ctx context.Context, q Question) Answer
}

// Guard enforces one run's limits. It is safe for concurrent use.
type Guard struct {
	options Options
	// asking is full while a question is open.
	asking chan struct{}

	mu       sync.Mutex
	grants   []Grant
	named    []Site
	unlisted []string
	secrets  []Secret
	// hidden is replaced and never changed, so that it can be read without the lock.
	hidden []hidden
}

// New returns a Guard that knows no secrets yet.
func New(options Options) *Guard {
	return &Guard{options: options, asking: make(chan struct{}, 1), grants: slices.Clone(options.Grants)}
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

// AllowFiles adds files and folders that the person picked.
func (g *Guard) AllowFiles(paths []string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, path := range paths {
		if !slices.Contains(g.options.Files, path) {
			g.options.Files = append(slices.Clip(g.options.Files), path)
		}
	}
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
