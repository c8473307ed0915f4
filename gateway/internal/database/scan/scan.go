// Package scan reads a query's rows into values.
package scan

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/memo/memo/gateway/internal/database"
)

// Into is the destinations of one row's columns.
type Into []any

// All reads every row of a query. The result is never nil.
func All[T any](tx *database.Tx, into func(*T) Into, query string, args ...any) []T {
	all := []T{}
	tx.Query(query, args, func(row database.Row) error {
		all = append(all, *new(T))
		return row.Scan(into(&all[len(all)-1])...)
	})
	if tx.Err() != nil {
		return all[:0] // the last row may be half read
	}
	return all
}

// Column is for a row of one plain column.
func Column[T any](v *T) Into { return Into{v} }

// JSONColumn is for a row of one column of JSON.
func JSONColumn[T any](v *T) Into { return Into{JSON(v)} }

// Time is the destination of a column of Unix microseconds.
func Time(into *time.Time) any { return micros{into} }

type micros struct{ into *time.Time }

func (m micros) Scan(src any) error {
	micros, ok := src.(int64)
	if !ok {
		return fmt.Errorf("a stored time is a %T", src)
	}
	*m.into = time.UnixMicro(micros).UTC()
	return nil
}

// JSON is the destination of a column of JSON. An empty one leaves the value alone.
func JSON(into any) any { return encoded{into} }

type encoded struct{ into any }

func (e encoded) Scan(src any) error {
	text, ok := src.(string)
	if !ok {
		return fmt.Errorf("stored JSON is a %T", src)
	}
	if text == "" {
		return nil
	}
	return json.Unmarshal([]byte(text), e.into)
}

// Encode returns what [JSON] reads, or fails the transaction.
func Encode(tx *database.Tx, v any) string {
	data, err := json.Marshal(v)
	tx.Fail(err)
	return string(data)
}
