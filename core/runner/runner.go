// Package runner is the one front door for the window and the command line. It queues, runs and stores
// tasks, replays and recordings, and tells its subscribers what changed. Its errors are Problems.
package runner

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"errand/core/vault"
	"errand/storage"
)

// Codes of the Problems that this package raises or passes on from storage.
const (
	CodeNotFound     = storage.CodeNotFound
	CodeUnfinished   = "unfinished"    // the work ran to its end without doing what was asked
	CodeNotConfirmed = "not_confirmed" // the judge disagrees with a model that says it succeeded
	CodeTooLate      = "too_late"      // the run has moved on since the request was made
)

// Runner is safe for concurrent use.
type Runner struct {
	config   Config
	store    *storage.Store
	browsers browsers
	pulls    pulls
	vault    *vault.Vault

	mu      sync.Mutex
	jobs    map[int64]*job // queued, running, and the last to finish
	queue   []*job
	held    *job // a stopped replay that waits for Continue
	last    *job
	working bool
	closed  bool
	workers sync.WaitGroup

	telling   sync.Mutex
	listeners []*func(Event)
}

// Open opens the data folder. It starts no browser.
func Open(config Config) (*Runner, error) {
	config, err := config.checked()
	if err != nil {
		return nil, err
	}
	store, err := storage.Open(config.DataDir)
	if err != nil {
		return nil, err
	}
	r := &Runner{config: config, store: store, vault: vault.New(config.DataDir), jobs: map[int64]*job{}}
	r.browsers.init(func() { r.tell(Event{Type: EventBrowsers}) })
	return r, nil
}

// Close cancels what is running, keeps a recording's steps, and closes the browser and the database.
func (r *Runner) Close() error {
	r.mu.Lock()
	wasClosed := r.closed
	r.closed = true
	ids := slices.Sorted(maps.Keys(r.jobs))
	r.mu.Unlock()
	if wasClosed {
		return nil
	}
	// Newest first, so that no queued run starts when the one before it ends.
	for _, id := range slices.Backward(ids) {
		_ = r.Stop(id)
	}
	r.pulls.close()
	r.workers.Wait()
	r.browsers.stop()
	return errors.Join(r.browsers.close(), r.store.Close())
}

// Subscribe calls listen with each event, one at a time, until cancel is called. listen must return soon,
// and may call only the methods that read.
func (r *Runner) Subscribe(listen func(Event)) (cancel func()) {
	r.telling.Lock()
	defer r.telling.Unlock()
	r.listeners = append(r.listeners, &listen)
	return func() {
		r.telling.Lock()
		defer r.telling.Unlock()
		r.listeners = slices.DeleteFunc(r.listeners, func(other *func(Event)) bool { return other == &listen })
	}
}

func (r *Runner) tell(event Event) {
	r.telling.Lock()
	defer r.telling.Unlock()
	for _, listen := range r.listeners {
		(*listen)(event)
	}
}
