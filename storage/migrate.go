package storage

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"

	"errand/core/problem"
)

// upgradeWait is how long to wait for another process that is upgrading the database.
const upgradeWait = 2 * time.Minute

//go:embed migrations/*.sql
var embedded embed.FS

func migrations() fs.FS {
	folder, _ := fs.Sub(embedded, "migrations") // fails only for a malformed name
	return folder
}

// migrate brings the database up to date. One process does so at a time: neither goose nor the switch to WAL
// waits its turn.
func (s *Store) migrate(ctx context.Context, migrations fs.FS) error {
	lock := flock.New(filepath.Join(s.dir, locksName, "open"))
	waiting, cancel := context.WithTimeout(ctx, upgradeWait)
	defer cancel()
	if _, err := lock.TryLockContext(waiting, 5*time.Millisecond); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()

	// auto_vacuum, which lets deleted runs give their space back, can be chosen only before the first table.
	var pages int
	if err := s.db.QueryRowContext(ctx, `PRAGMA page_count`).Scan(&pages); err != nil {
		return err
	}
	if pages == 0 {
		if _, err := s.db.ExecContext(ctx, `PRAGMA auto_vacuum = INCREMENTAL`); err != nil {
			return err
		}
	}
	if _, err := s.db.ExecContext(ctx, `PRAGMA journal_mode = WAL`); err != nil {
		return err
	}

	provider, err := goose.NewProvider(goose.DialectSQLite3, s.db, migrations, goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	current, latest, err := provider.GetVersions(ctx)
	switch {
	case err != nil || current == latest:
		return err
	case current > latest:
		return problem.New(CodeNewer, fmt.Sprintf("The data in %s was written by a newer version of Errand.", s.dir),
			"Nothing was changed. Install the newer version, or name another folder with --data-dir.")
	case current > 0:
		if err := s.backUp(ctx, current); err != nil {
			return err
		}
	}
	_, err = provider.Up(ctx)
	return err
}

// backUp copies the database as it is at this version. The copy takes its name only once it is whole.
func (s *Store) backUp(ctx context.Context, version int64) error {
	backup := filepath.Join(s.dir, fmt.Sprintf("errand-v%d.backup.db", version))
	partial := backup + ".partial"
	if err := os.Remove(partial); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := createPrivate(partial); err != nil {
		return err
	}
	if _, err := s.db.ExecContext(ctx, `VACUUM INTO ?`, partial); err != nil {
		_ = os.Remove(partial)
		return err
	}
	return os.Rename(partial, backup)
}
