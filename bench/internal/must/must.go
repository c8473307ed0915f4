// Package must ends a benchmark at its first error. It does so by a panic, which
// Try recovers, so that deferred calls still stop servers and remove files.
package must

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"
)

type failure struct{ error }

// Try returns the error at which do ended, if any. Each goroutine needs its own.
func Try(do func()) (err error) {
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case failure:
			err = reason.error
		default:
			panic(reason)
		}
	}()
	do()
	return nil
}

// Do fails if err is set.
func Do(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// Get returns value, unless err is set.
func Get[T any](value T, err error) T {
	Do(err)
	return value
}

// Hold fails with a message unless ok.
func Hold(ok bool, format string, args ...any) {
	if !ok {
		Do(fmt.Errorf(format, args...))
	}
}

// JSON encodes a value.
func JSON(value any) string { return string(Get(json.Marshal(value))) }

// Lines decodes JSON lines.
func Lines[T any](text string) (all []T) {
	for d := json.NewDecoder(strings.NewReader(text)); d.More(); {
		all = append(all, *new(T))
		Do(d.Decode(&all[len(all)-1]))
	}
	return all
}

// Column runs a query that gives one column.
func Column[T any](db *sql.DB, query string, args ...any) (all []T) {
	rows := Get(db.Query(query, args...))
	defer rows.Close()
	for rows.Next() {
		all = append(all, *new(T))
		Do(rows.Scan(&all[len(all)-1]))
	}
	Do(rows.Err())
	return all
}
