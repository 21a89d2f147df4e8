package storage

import (
	"database/sql"
	"errors"
	"fmt"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"errand/core/problem"
)

// Automation is a saved automation.
type Automation struct {
	ID int64
	// Name outranks the one inside Script. No two differ only by case.
	Name                 string
	CreatedAt, UpdatedAt int64
	StepCount            int
	// Files are the uploads that the person picked. They stay out of Script, since a file from elsewhere
	// must not be able to grant itself a path.
	Files []string
	// Script is the automation's file. Lists leave it out.
	Script []byte
}

const automationColumns = `id, name, created_at, updated_at, step_count, files`

func (a *Automation) fields() []any {
	return []any{&a.ID, &a.Name, &a.CreatedAt, &a.UpdatedAt, &a.StepCount, asJSON{&a.Files}}
}

func nameKey(name string) string { return cases.Fold().String(norm.NFC.String(name)) }

// namedID returns the automation that has this name, or 0.
func namedID(tx *sql.Tx, name string) (id int64, err error) {
	err = tx.QueryRow(`SELECT id FROM automations WHERE name_key = ?`, nameKey(name)).Scan(&id)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	}
	return id, err
}

// AddAutomation stores what a run was saved as, and returns its ID. A name that is in use gets a number.
func (s *Store) AddAutomation(a Automation, fromRun int64) (id int64, err error) {
	err = s.write(func(tx *sql.Tx) error {
		name := a.Name
		for n := 2; ; n++ {
			taken, err := namedID(tx, name)
			if err != nil {
				return err
			}
			if taken == 0 {
				break
			}
			name = fmt.Sprintf("%s (%d)", a.Name, n)
		}
		now := time.Now().UnixMilli()
		err := tx.QueryRow(`INSERT INTO automations (name, name_key, created_at, updated_at, step_count, files, script)
			VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id`,
			name, nameKey(name), now, now, a.StepCount, asJSON{append([]string{}, a.Files...)}, string(a.Script)).Scan(&id)
		if err != nil {
			return err
		}
		_, err = tx.Exec(`UPDATE runs SET automation_id = ? WHERE id = ?`, id, fromRun)
		return err
	})
	if err != nil {
		return 0, err
	}
	// A checkpoint flushes to disk, so that a power cut cannot take back what the person saved.
	_, _ = s.db.Exec(`PRAGMA wal_checkpoint(PASSIVE)`)
	return id, nil
}

// Automations lists them all, newest first.
func (s *Store) Automations() ([]Automation, error) {
	all, err := list(s.db, (*Automation).fields, `SELECT `+automationColumns+` FROM automations ORDER BY id DESC`)
	return all, s.explain(err)
}

// Automation returns one with its Script.
func (s *Store) Automation(id int64) (Automation, error) {
	var a Automation
	err := s.db.QueryRow(`SELECT `+automationColumns+`, script FROM automations WHERE id = ?`, id).Scan(append(a.fields(), &a.Script)...)
	return a, s.orMissing(err, "such automation")
}

// AutomationNamed returns the ID of the automation with this name, whatever its case, or 0.
func (s *Store) AutomationNamed(name string) (id int64, err error) {
	err = s.transact(&sql.TxOptions{ReadOnly: true}, func(tx *sql.Tx) (err error) {
		id, err = namedID(tx, name)
		return err
	})
	return id, err
}

// RenameAutomation refuses a name that another one has.
func (s *Store) RenameAutomation(id int64, name string) error {
	return s.write(func(tx *sql.Tx) error {
		taken, err := namedID(tx, name)
		if err != nil {
			return err
		}
		if taken != 0 && taken != id {
			return problem.New(problem.BadInput, fmt.Sprintf("Another automation is already called “%s”.", name), "Choose another name.")
		}
		return s.orMissing(changeOne(tx, `UPDATE automations SET name = ?, name_key = ?, updated_at = ? WHERE id = ?`,
			name, nameKey(name), time.Now().UnixMilli(), id), "such automation")
	})
}

// DeleteAutomation removes an automation. Its runs stay.
func (s *Store) DeleteAutomation(id int64) error {
	return s.write(func(tx *sql.Tx) error {
		return s.orMissing(changeOne(tx, `DELETE FROM automations WHERE id = ?`, id), "such automation")
	})
}
