package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// inSecond tests membership of the JSON array in $2. It is the one piece of the
// queries that is particular to SQLite.
const inSecond = " IN (SELECT value FROM json_each($2)) "

// tx is a transaction that prepares each statement once.
type tx struct {
	ctx      context.Context
	sql      *sql.Tx
	now      time.Time
	prepared map[string]*sql.Stmt
	index    map[string]*indexChanges // by workspace
	dryRun   bool                     // roll back, and keep the result
}

func (t *tx) prepare(query string) (*sql.Stmt, error) {
	if stmt, ok := t.prepared[query]; ok {
		return stmt, nil
	}
	stmt, err := t.sql.PrepareContext(t.ctx, query)
	if err == nil {
		t.prepared[query] = stmt
	}
	return stmt, err
}

// exec takes no context: watching one costs the driver a goroutine for each
// statement, and the transaction already ends with it.
func (t *tx) exec(query string, args ...any) error {
	stmt, err := t.prepare(query)
	if err == nil {
		_, err = stmt.Exec(args...)
	}
	return err
}

// execAll runs several statements that take the same arguments.
func (t *tx) execAll(queries []string, args ...any) error {
	for _, query := range queries {
		if err := t.exec(query, args...); err != nil {
			return err
		}
	}
	return nil
}

// columns are the destinations of one row.
type columns []any

// get reads the query's first row, if there is one.
func (t *tx) get(into columns, query string, args ...any) (found bool, err error) {
	stmt, err := t.prepare(query)
	if err != nil {
		return false, err
	}
	if err = stmt.QueryRow(args...).Scan(into...); errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	return err == nil, err
}

// exists reports whether "SELECT 1 " + rest has a row.
func (t *tx) exists(rest string, args ...any) (bool, error) {
	return t.get(columns{new(int)}, "SELECT 1 "+rest+" LIMIT 1", args...)
}

// list reads all of the query's rows. The result is never nil.
func list[T any](t *tx, into func(*T) columns, query string, args ...any) ([]T, error) {
	stmt, err := t.prepare(query)
	if err != nil {
		return nil, err
	}
	rows, err := stmt.Query(args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		all = append(all, *new(T))
		if err := rows.Scan(into(&all[len(all)-1])...); err != nil {
			return nil, err
		}
	}
	return all, rows.Err()
}

func plainColumn[T any](v *T) columns { return columns{v} }
func jsonColumn[T any](v *T) columns  { return columns{fromJSON{v}} }

// fromMicros scans a time.
type fromMicros struct{ into *time.Time }

func (m fromMicros) Scan(src any) error {
	micros, ok := src.(int64)
	if !ok {
		return fmt.Errorf("a stored time is a %T", src)
	}
	*m.into = time.UnixMicro(micros).UTC()
	return nil
}

// fromJSON scans a value, and leaves it alone if the column is empty.
type fromJSON struct{ into any }

func (j fromJSON) Scan(src any) error {
	text, ok := src.(string)
	if !ok {
		return fmt.Errorf("stored JSON is a %T", src)
	}
	if text == "" {
		return nil
	}
	return json.Unmarshal([]byte(text), j.into)
}

func toJSON(v any) (string, error) {
	data, err := json.Marshal(v)
	return string(data), err
}
