package storage

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Claim marks a run as owned by a live process. It is a file lock, which the system drops when the process
// dies; a process ID could be reused, and a heartbeat stops when a laptop sleeps.
type Claim struct{ lock *flock.Flock }

// Release gives the run up. One that is unfinished then shows as interrupted.
func (c *Claim) Release() {
	_ = c.lock.Unlock()
	_ = os.Remove(c.lock.Path())
}

// claim returns nil when the run has an owner.
func (s *Store) claim(run int64) (*Claim, error) {
	lock := flock.New(filepath.Join(s.dir, locksName, fmt.Sprint("run-", run)))
	if free, err := lock.TryLock(); err != nil || !free {
		return nil, err
	}
	return &Claim{lock}, nil
}

// markInterrupted ends the unfinished runs that have no owner. Every read tries it, and none fails for it:
// History must stay readable on a full disk.
func (s *Store) markInterrupted() {
	unfinished, _ := list(s.db, func(id *int64) []any { return []any{id} },
		`SELECT id FROM runs WHERE status IN ('queued', 'running')`)
	for _, id := range unfinished {
		claim, _ := s.claim(id)
		if claim == nil {
			continue
		}
		// The owner may have finished since the query, so the status is tested again.
		_ = s.write(func(tx *sql.Tx) error {
			if _, err := tx.Exec(`UPDATE steps SET status = 'interrupted' WHERE run_id = ? AND status = 'running'`, id); err != nil {
				return err
			}
			_, err := tx.Exec(`UPDATE runs SET status = 'interrupted' WHERE id = ? AND status IN ('queued', 'running')`, id)
			return err
		})
		claim.Release()
	}
}
