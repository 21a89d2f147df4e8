package storage

import (
	"database/sql"
	"errors"
	"fmt"
	"math"

	"errand/core/problem"
)

// Run is a stored run. Times are Unix milliseconds.
type Run struct {
	ID                                       int64
	Kind, Title, Status                      string
	AutomationID                             int64
	Model, Browser                           string
	CreatedAt, StartedAt, EndedAt, ElapsedMS int64
	Answer                                   string
	Problem                                  *Problem
	Downloads                                []string
	// Work is JSON.
	Work string

	// These are worked out when a run is read.
	StepCount          int
	Picture            int64
	HasDraft, HasState bool
}

// Step is a stored step.
type Step struct {
	Position                                      int
	Action, Label, Status, Note, Thought, Address string
	ElapsedMS                                     int64
	Problem                                       *Problem

	// These are worked out when a step is read.
	Picture int64
	HasPage bool
}

// Problem is why a run or a step stopped.
type Problem struct {
	Code    string `json:"code"`
	What    string `json:"what"`
	Next    string `json:"next"`
	Details string `json:"details,omitempty"`
}

const selectRuns = `SELECT id, kind, title, status, coalesce(automation_id, 0), model, browser,
	created_at, started_at, ended_at, elapsed_ms, answer, problem, downloads, work,
	(SELECT coalesce(max(position) + 1, 0) FROM steps WHERE run_id = runs.id),
	(SELECT coalesce(max(id), 0) FROM pictures WHERE run_id = runs.id),
	EXISTS (SELECT 1 FROM drafts WHERE run_id = runs.id),
	EXISTS (SELECT 1 FROM states WHERE run_id = runs.id)
	FROM runs `

func (r *Run) fields() []any {
	return []any{&r.ID, &r.Kind, &r.Title, &r.Status, &r.AutomationID, &r.Model, &r.Browser,
		&r.CreatedAt, &r.StartedAt, &r.EndedAt, &r.ElapsedMS, &r.Answer, asJSON{&r.Problem}, asJSON{&r.Downloads}, &r.Work,
		&r.StepCount, &r.Picture, &r.HasDraft, &r.HasState}
}

const selectSteps = `SELECT position, action, label, status, note, thought, address, elapsed_ms, problem,
	(SELECT coalesce(max(id), 0) FROM pictures WHERE run_id = steps.run_id AND position = steps.position),
	EXISTS (SELECT 1 FROM pages WHERE run_id = steps.run_id AND position = steps.position)
	FROM steps WHERE run_id = ? ORDER BY position`

func (s *Step) fields() []any {
	return []any{&s.Position, &s.Action, &s.Label, &s.Status, &s.Note, &s.Thought, &s.Address, &s.ElapsedMS,
		asJSON{&s.Problem}, &s.Picture, &s.HasPage}
}

// AddRun stores a new run and sets its ID. The caller owns it until the Claim is released.
func (s *Store) AddRun(run *Run) (*Claim, error) {
	var claim *Claim
	err := s.write(func(tx *sql.Tx) error {
		err := tx.QueryRow(`INSERT INTO runs (kind, title, status, automation_id, model, created_at)
			VALUES (?, ?, ?, (SELECT id FROM automations WHERE id = ?), ?, ?) RETURNING id`,
			run.Kind, run.Title, run.Status, run.AutomationID, run.Model, run.CreatedAt).Scan(&run.ID)
		if err != nil {
			return err
		}
		// Claimed before the commit, so that nobody ever sees it without an owner.
		if claim, err = s.claim(run.ID); err == nil && claim == nil {
			return errors.New("the new run's lock is already held")
		}
		return err
	})
	if err != nil && claim != nil {
		claim.Release()
	}
	return claim, err
}

// DetachRun says that a run is no longer the automation that it was saved as.
func (s *Store) DetachRun(id int64) error {
	_, err := s.db.Exec(`UPDATE runs SET automation_id = NULL WHERE id = ?`, id)
	return s.explain(err)
}

// Runs lists up to limit runs, newest first, that are older than the run before. 0 starts at the newest.
func (s *Store) Runs(before int64, limit int) ([]Run, error) {
	if before == 0 {
		before = math.MaxInt64
	}
	return s.runs(`WHERE id < ? ORDER BY id DESC LIMIT ?`, before, limit)
}

// LastRuns lists the latest run of each automation that has one.
func (s *Store) LastRuns() ([]Run, error) {
	return s.runs(`WHERE id IN (SELECT (SELECT max(id) FROM runs WHERE automation_id = automations.id) FROM automations)`)
}

func (s *Store) runs(which string, args ...any) ([]Run, error) {
	s.markInterrupted()
	runs, err := list(s.db, (*Run).fields, selectRuns+which, args...)
	return runs, s.explain(err)
}

// Run returns a run and its steps, as they were at one moment.
func (s *Store) Run(id int64) (run Run, steps []Step, err error) {
	s.markInterrupted()
	err = s.transact(&sql.TxOptions{ReadOnly: true}, func(tx *sql.Tx) (err error) {
		if err := tx.QueryRow(selectRuns+`WHERE id = ?`, id).Scan(run.fields()...); err != nil {
			return s.orMissing(err, fmt.Sprint("run ", id))
		}
		steps, err = list(tx, (*Step).fields, selectSteps, id)
		return err
	})
	return run, steps, err
}

// Draft returns the automation file that a run would be saved as.
func (s *Store) Draft(run int64) ([]byte, error) {
	var script []byte
	err := s.db.QueryRow(`SELECT script FROM drafts WHERE run_id = ?`, run).Scan(&script)
	return script, s.orMissing(err, fmt.Sprint("automation in run ", run))
}

// Picture returns a JPEG.
func (s *Store) Picture(id int64) ([]byte, error) {
	var jpeg []byte
	err := s.db.QueryRow(`SELECT jpeg FROM pictures WHERE id = ?`, id).Scan(&jpeg)
	return jpeg, s.orMissing(err, fmt.Sprint("picture ", id))
}

// DeleteRun removes a run that has no owner, with its steps, pictures and page text.
func (s *Store) DeleteRun(id int64) error {
	claim, err := s.claim(id)
	if err != nil {
		return s.explain(err)
	}
	if claim == nil {
		return problem.New(problem.BadInput, "That run is still going.", "Stop it, then delete it.")
	}
	defer claim.Release()
	err = s.write(func(tx *sql.Tx) error {
		if err := changeOne(tx, `DELETE FROM runs WHERE id = ?`, id); err != nil {
			return s.orMissing(err, fmt.Sprint("run ", id))
		}
		// It frees one page for each row that is read from it.
		_, err := list(tx, func(*struct{}) []any { return nil }, `PRAGMA incremental_vacuum`)
		return err
	})
	if err != nil {
		return err
	}
	return s.emptyLog()
}
