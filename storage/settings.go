package storage

import "database/sql"

// Settings returns every setting that has a value.
func (s *Store) Settings() (map[string]string, error) {
	pairs, err := list(s.db, func(pair *[2]string) []any { return []any{&pair[0], &pair[1]} }, `SELECT name, value FROM settings`)
	settings := make(map[string]string, len(pairs))
	for _, pair := range pairs {
		settings[pair[0]] = pair[1]
	}
	return settings, s.explain(err)
}

// SetSettings changes the named settings and leaves the rest. An empty value removes one.
func (s *Store) SetSettings(settings map[string]string) error {
	return s.write(func(tx *sql.Tx) error {
		for name, value := range settings {
			if _, err := tx.Exec(`REPLACE INTO settings (name, value) VALUES (?, ?)`, name, value); err != nil {
				return err
			}
		}
		_, err := tx.Exec(`DELETE FROM settings WHERE value = ''`)
		return err
	})
}
