// Package store keeps the gateway's data and enforces the rules about it. Each
// exported method is one transaction, and a refusal is an [*api.Error]. Nothing
// is remembered in memory, so any number of processes may share a database.
package store

import (
	"context"
	"database/sql"
	_ "embed" // the schema
	"time"

	"github.com/memo/memo/gateway/internal/embed"
	"github.com/memo/memo/gateway/internal/search"
	"github.com/memo/memo/internal/sqlite"
)

//go:embed schema.sql
var schema string

// idleConnections spares a busy gateway from reading the schema again and again.
const idleConnections = 16

// Store is an open database.
type Store struct {
	// Now is the clock, which tests replace.
	Now func() time.Time
	// Embedder adds semantic search, if it is set.
	Embedder *embed.Client

	db *sql.DB
	// writer queues this process's writes, which would otherwise poll for the
	// database's lock and could starve.
	writer chan struct{}
}

// Open opens the SQLite database at path, creating or migrating it if need be.
func Open(ctx context.Context, path string) (*Store, error) {
	db, err := sqlite.Open(ctx, path, []string{schema + search.Schema})
	if err != nil {
		return nil, err
	}
	db.SetMaxIdleConns(idleConnections)
	return &Store{Now: time.Now, db: db, writer: make(chan struct{}, 1)}, nil
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// read runs do on one consistent view, without the write lock.
func read[T any](ctx context.Context, s *Store, do func(*tx) (T, error)) (T, error) {
	return transact(ctx, s, &sql.TxOptions{ReadOnly: true}, do)
}

// write runs do under the write lock, and commits unless it fails.
func write[T any](ctx context.Context, s *Store, do func(*tx) (T, error)) (result T, err error) {
	select {
	case s.writer <- struct{}{}:
		defer func() { <-s.writer }()
	case <-ctx.Done():
		return result, ctx.Err()
	}
	return transact(ctx, s, nil, do)
}

// writeBound is write for a change to the caller's workspace, which their repo
// must still be bound to.
func writeBound[T any](ctx context.Context, s *Store, c *Caller, do func(*tx) (T, error)) (T, error) {
	return write(ctx, s, func(t *tx) (result T, err error) {
		if err := t.checkBound(c); err != nil {
			return result, err
		}
		return do(t)
	})
}

func transact[T any](ctx context.Context, s *Store, options *sql.TxOptions, do func(*tx) (T, error)) (T, error) {
	var zero T
	sqlTx, err := s.db.BeginTx(ctx, options)
	if err != nil {
		return zero, err
	}
	defer func() { _ = sqlTx.Rollback() }()
	t := &tx{ctx: ctx, sql: sqlTx, now: s.Now().UTC().Truncate(time.Microsecond), prepared: map[string]*sql.Stmt{}}
	result, err := do(t)
	if err != nil {
		return zero, err
	}
	if t.dryRun {
		return result, nil
	}
	if err := t.flushIndex(); err != nil {
		return zero, err
	}
	return result, sqlTx.Commit()
}
