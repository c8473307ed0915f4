// Package local has a machine's databases. A [DB] is a cache for one workspace: its
// copy of the items, what has held in its clones, and what it has parsed. [Captures]
// are the notes that exist nowhere else, and [Files] those of a work tree. [Items] reads all three.
package local

import (
	"context"
	"database/sql"
	"os"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/memo/memo/internal/sqlite"
)

const schema = itemTables + `
CREATE TABLE marks (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
-- The gateway's form, or NULL, of each item that an undelivered change has replaced.
CREATE TABLE shadowed (id TEXT PRIMARY KEY, body BLOB);
CREATE TABLE deleted (id TEXT PRIMARY KEY) WITHOUT ROWID;
-- What the copy had in an earlier epoch, until the gateway is known to have it too.
CREATE TABLE former (id TEXT PRIMARY KEY, body BLOB);
CREATE TABLE held (item TEXT NOT NULL, branch TEXT NOT NULL, pins TEXT NOT NULL, PRIMARY KEY (item, branch)) WITHOUT ROWID;
CREATE TABLE cache (key TEXT PRIMARY KEY, data BLOB NOT NULL);
`

// DB is safe for concurrent use, by goroutines and by processes.
type DB struct {
	sql    *sql.DB
	path   string
	schema []string
	finder atomic.Pointer[sql.Stmt]
	lookup atomic.Pointer[sql.Stmt]
	file   atomic.Pointer[os.FileInfo] // the one that was opened; nil once it is found damaged
}

// Open opens or creates the database at path. A damaged one is replaced.
func Open(ctx context.Context, path string) (*DB, error) {
	return open(ctx, path, schema, indexSchema+anchorTasks)
}

func open(ctx context.Context, path string, schema ...string) (_ *DB, err error) {
	db := &DB{path: path, schema: schema}
	if db.sql, err = db.open(ctx); err != nil {
		return nil, err
	}
	return db, nil
}

// Close closes the database.
func (db *DB) Close() error { return db.sql.Close() }

// Touch records when the copy was current. It uses a file's time, so that a read need not
// wait for the write lock.
func (db *DB) Touch(now time.Time) {
	if path := db.path + ".current"; os.Chtimes(path, now, now) != nil {
		_ = os.WriteFile(path, nil, 0o600)
	}
}

// Touched returns when the copy was last current, or zero.
func (db *DB) Touched(ctx context.Context) time.Time {
	info, err := os.Stat(db.path + ".current")
	if member, _ := db.Member(ctx); err != nil || member == "" {
		return time.Time{}
	}
	return info.ModTime()
}

// querier is a database or a transaction.
type querier interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

const (
	selectMark  = `SELECT value FROM marks WHERE name = ?`
	replaceMark = `INSERT OR REPLACE INTO marks VALUES (?, ?)`
)

// Mark returns a small named value, or "".
func (db *DB) Mark(ctx context.Context, name string) (value string, err error) {
	err = db.each(ctx, func(rows *sql.Rows) (bool, error) { return false, rows.Scan(&value) }, selectMark, name)
	return value, err
}

// SetMark stores a small named value.
func (db *DB) SetMark(ctx context.Context, name, value string) error {
	_, err := db.sql.ExecContext(ctx, replaceMark, name, value)
	return db.check(err)
}

func mark(tx *sqlite.Prepared, name string) (value string) {
	tx.Get(&value, selectMark, name)
	return value
}

func setMark(tx *sqlite.Prepared, name, value string) { tx.Run(replaceMark, name, value) }

func (db *DB) each(ctx context.Context, scan scanner, query string, args ...any) error {
	return db.check(eachRow(ctx, db.sql, scan, query, args...))
}

// A scanner reads a row, and reports whether it wants more.
type scanner = func(*sql.Rows) (bool, error)

func eachRow(ctx context.Context, q querier, scan scanner, query string, args ...any) error {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if more, err := scan(rows); err != nil || !more {
			return err
		}
	}
	return rows.Err()
}

// AddCount adds to a named total.
func (db *DB) AddCount(ctx context.Context, name string, n int) error {
	_, err := db.sql.ExecContext(ctx, `INSERT INTO marks VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = value + ?2`, "count "+name, n)
	return err
}

// Count returns a named total.
func (db *DB) Count(ctx context.Context, name string) (int, error) {
	value, err := db.Mark(ctx, "count "+name)
	n, _ := strconv.Atoi(value)
	return n, err
}
