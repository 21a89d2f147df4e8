package storage

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io"

	"github.com/andybalholm/brotli"

	"errand/core/problem"
)

// pageQuality trades size for time; the top levels take a hundred times as long.
const pageQuality = 5

// Progress is what has happened in a run since it was last written.
type Progress struct {
	// Run replaces the stored one. Steps from its StepCount on are removed.
	Run   Run
	Steps []Step
	// Pages are what a model saw, by step.
	Pages map[int]string
	// Pictures get their IDs from Write.
	Pictures []Picture
	// Draft, unless nil, replaces the run's automation file. An empty one removes it.
	Draft []byte
	// State, unless nil, replaces what the run's agent needs to go on.
	State []byte
}

// Picture is the page after a step.
type Picture struct {
	ID       int64
	Position int
	TakenAt  int64
	JPEG     []byte
}

// Write stores a run's progress, all of it or none.
func (s *Store) Write(p Progress) error {
	pages := make(map[int][]byte, len(p.Pages))
	for position, text := range p.Pages {
		pages[position] = compress(text)
	}
	return s.write(func(tx *sql.Tx) error {
		var err error
		exec := func(statement string, args ...any) {
			if err == nil {
				_, err = tx.Exec(statement, args...)
			}
		}
		r := p.Run
		exec(`UPDATE runs SET title = ?, status = ?, browser = ?, started_at = ?, ended_at = ?, elapsed_ms = ?,
			answer = ?, problem = ?, downloads = ?, work = ? WHERE id = ?`,
			r.Title, r.Status, r.Browser, r.StartedAt, r.EndedAt, r.ElapsedMS,
			r.Answer, asJSON{r.Problem}, asJSON{append([]string{}, r.Downloads...)}, r.Work, r.ID)
		exec(`DELETE FROM steps WHERE run_id = ? AND position >= ?`, r.ID, r.StepCount)
		for _, step := range p.Steps {
			exec(`REPLACE INTO steps (run_id, position, action, label, status, note, thought, address, elapsed_ms, problem)
				VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, r.ID, step.Position, step.Action, step.Label, step.Status,
				step.Note, step.Thought, step.Address, step.ElapsedMS, asJSON{step.Problem})
		}
		for position, page := range pages {
			exec(`REPLACE INTO pages (run_id, position, brotli) VALUES (?, ?, ?)`, r.ID, position, page)
		}
		if p.State != nil {
			exec(`REPLACE INTO states (run_id, state) VALUES (?, ?)`, r.ID, string(p.State))
		}
		if len(p.Draft) > 0 {
			exec(`REPLACE INTO drafts (run_id, script) VALUES (?, ?)`, r.ID, string(p.Draft))
		} else if p.Draft != nil {
			exec(`DELETE FROM drafts WHERE run_id = ?`, r.ID)
		}
		for i := 0; i < len(p.Pictures) && err == nil; i++ {
			picture := &p.Pictures[i]
			err = tx.QueryRow(`INSERT INTO pictures (run_id, position, taken_at, jpeg) VALUES (?, ?, ?, ?) RETURNING id`,
				r.ID, picture.Position, picture.TakenAt, picture.JPEG).Scan(&picture.ID)
		}
		return err
	})
}

// PageText returns what a model saw at a step.
func (s *Store) PageText(run int64, position int) (string, error) {
	var compressed []byte
	if err := s.db.QueryRow(`SELECT brotli FROM pages WHERE run_id = ? AND position = ?`, run, position).Scan(&compressed); err != nil {
		return "", s.orMissing(err, fmt.Sprintf("page text for step %d of run %d", position+1, run))
	}
	text, err := io.ReadAll(brotli.NewReader(bytes.NewReader(compressed)))
	return string(text), s.explain(err)
}

// State returns what a run's agent needs to go on.
func (s *Store) State(run int64) (state []byte, err error) {
	if err := s.db.QueryRow(`SELECT state FROM states WHERE run_id = ?`, run).Scan(&state); err != nil {
		return nil, s.orMissing(err, fmt.Sprintf("saved state for run %d", run))
	}
	return state, nil
}

// DeletePictures removes all of a run's pictures.
func (s *Store) DeletePictures(run int64) error {
	_, err := s.db.Exec(`DELETE FROM pictures WHERE run_id = ?`, run)
	return s.explain(err)
}

// Scrub leaves no copy of replaced or deleted text in the database's files. It rewrites the whole database,
// since secure_delete misses the copies that SQLite leaves when it moves rows between pages.
func (s *Store) Scrub() error {
	if _, err := s.db.Exec(`VACUUM`); err != nil {
		return s.explain(err)
	}
	return s.emptyLog()
}

// emptyLog moves the write-ahead log into the database and cuts it to nothing.
func (s *Store) emptyLog() error {
	var blocked bool
	var ignored int
	if err := s.db.QueryRow(`PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&blocked, &ignored, &ignored); err != nil {
		return s.explain(err)
	}
	if blocked {
		return problem.New(CodeStorage, "Old text is still in Errand's log file, because another program is using the database.",
			"It goes when every program has closed the database.").Because(errors.New("the checkpoint was blocked"))
	}
	return nil
}

func compress(text string) []byte {
	var out bytes.Buffer
	// Writing to a bytes.Buffer cannot fail.
	writer := brotli.NewWriterLevel(&out, pageQuality)
	_, _ = io.WriteString(writer, text)
	_ = writer.Close()
	return out.Bytes()
}
