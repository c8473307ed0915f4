package store

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/workspace"
)

// tx is a transaction with its time, and its changes to the search index.
type tx struct {
	*database.Tx
	request  string // for the audit log
	now      time.Time
	index    map[string]*indexChanges              // by workspace
	touched  map[string]map[string]*workspace.Item // by workspace and id
	billable int                                   // items that it has stored at the price of a write
	dryRun   bool                                  // roll back, and keep the result
}

func (s *Store) newTx(ctx context.Context, inner *database.Tx) *tx {
	request, _ := ctx.Value(requestKey{}).(string)
	return &tx{Tx: inner, request: request, now: s.Now().UTC().Truncate(time.Microsecond)}
}

func (t *tx) exec(query string, args ...any) error { return t.Exec(query, args...) }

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
	return t.Get(query, args, into...)
}

// exists reports whether "SELECT 1 " + rest has a row.
func (t *tx) exists(rest string, args ...any) (bool, error) {
	return t.get(columns{new(int)}, "SELECT 1 "+rest+" LIMIT 1", args...)
}

// list reads all of the query's rows. The result is never nil.
func list[T any](t *tx, into func(*T) columns, query string, args ...any) ([]T, error) {
	all := []T{}
	err := t.Query(query, args, func(row database.Row) error {
		all = append(all, *new(T))
		return row.Scan(into(&all[len(all)-1])...)
	})
	if err != nil {
		return nil, err
	}
	return all, nil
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
