package storage

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
)

type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
}

// list returns every row of a query. fields says where each column goes.
func list[T any](from querier, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := from.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	all := []T{}
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// changeOne runs a statement, and gives sql.ErrNoRows when it changed nothing.
func changeOne(tx *sql.Tx, statement string, args ...any) error {
	result, err := tx.Exec(statement, args...)
	if err != nil {
		return err
	}
	if changed, err := result.RowsAffected(); err != nil || changed > 0 {
		return err
	}
	return sql.ErrNoRows
}

// asJSON keeps a value in a column as JSON. To scan into it, give it a pointer.
type asJSON struct{ value any }

func (j asJSON) Value() (driver.Value, error) {
	data, err := json.Marshal(j.value)
	return string(data), err
}

func (j asJSON) Scan(column any) error {
	text, ok := column.(string)
	if !ok {
		return fmt.Errorf("a %T where JSON belongs", column)
	}
	return json.Unmarshal([]byte(text), j.value)
}
