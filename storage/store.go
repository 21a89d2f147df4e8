// Package storage keeps runs, automations and settings in one SQLite database, which several Errand
// processes may use at once. It holds all of Errand's SQL. Its errors are Problems.
package storage

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"errand/core/problem"
)

// Codes of the Problems that this package raises.
const (
	CodeStorage  = "storage"
	CodeNewer    = "newer_data"
	CodeNotFound = "not_found"
)

const (
	databaseName = "errand.db"
	locksName    = "locks"
	// secure_delete overwrites what is deleted. In WAL mode, NORMAL survives a killed process and cannot corrupt.
	connection = "_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=foreign_keys(1)&_pragma=secure_delete(1)&_pragma=synchronous(NORMAL)"
)

// Store is the database of one data folder. It is safe for concurrent use.
type Store struct {
	dir string
	db  *sql.DB
}

// Open opens the data folder dir, an absolute path, making or upgrading what it needs.
func Open(dir string) (*Store, error) { return open(dir, migrations()) }

func open(dir string, migrations fs.FS) (*Store, error) {
	s := &Store{dir: dir}
	if err := s.prepareFolder(); problem.Is(err, CodeStorage) {
		return nil, err
	} else if err != nil {
		return nil, problem.New(CodeStorage, fmt.Sprintf("Errand cannot use the data folder %s.", dir),
			"Check that it is a folder that you may write to, or name another with --data-dir.").Because(err)
	}
	// A Windows path needs a slash before its drive letter.
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(s.path()), "/"), RawQuery: connection}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, s.explain(err)
	}
	s.db = db
	if err := s.migrate(context.Background(), migrations); err != nil {
		_ = db.Close()
		return nil, s.explain(err)
	}
	return s, nil
}

// Close closes the database.
func (s *Store) Close() error { return s.explain(s.db.Close()) }

// Check proves that the database can be written, and that its pages are sound.
func (s *Store) Check() error {
	var verdict string
	if err := s.db.QueryRow(`PRAGMA quick_check(1)`).Scan(&verdict); err != nil {
		return s.explain(err)
	}
	if verdict != "ok" {
		return s.damaged().Because(errors.New(verdict))
	}
	return s.write(func(*sql.Tx) error { return nil })
}

func (s *Store) path() string { return filepath.Join(s.dir, databaseName) }

func (s *Store) write(change func(*sql.Tx) error) error {
	return s.transact(&sql.TxOptions{}, change)
}

func (s *Store) transact(options *sql.TxOptions, do func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(context.Background(), options)
	if err != nil {
		return s.explain(err)
	}
	if err := do(tx); err != nil {
		_ = tx.Rollback()
		return s.explain(err)
	}
	return s.explain(tx.Commit())
}

func (s *Store) explain(err error) error {
	if err == nil {
		return nil
	}
	if p, ok := errors.AsType[*problem.Problem](err); ok {
		return p
	}
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		switch cause.Code() & 0xff {
		case sqlite3.SQLITE_FULL:
			return problem.New(CodeStorage, "The disk that holds Errand's data is full.", "Free some space, then try again.").Because(err)
		case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
			return s.damaged().Because(err)
		case sqlite3.SQLITE_BUSY:
			return problem.New(CodeStorage, "Another program is holding Errand's database.", "Close it, then try again.").Because(err)
		}
	}
	return problem.New(CodeStorage, fmt.Sprintf("Errand could not read or write its data in %s.", s.dir),
		"Check that the disk has room and that you may write there.").Because(err)
}

func (s *Store) damaged() *problem.Problem {
	return problem.New(CodeStorage, fmt.Sprintf("Errand's database %s is damaged.", s.path()),
		"Put back a copy of it, or move it away to start afresh.")
}

// orMissing turns "no such row" into a Problem about the thing that was asked for.
func (s *Store) orMissing(err error, thing string) error {
	if errors.Is(err, sql.ErrNoRows) {
		return problem.New(CodeNotFound, "There is no "+thing+".", "It may have been deleted.")
	}
	return s.explain(err)
}
