// Package store keeps the gateway's data and enforces the rules about it. Each
// exported method is one transaction, and a refusal is an [*api.Error]. Nothing
// is remembered in memory, so any number of processes may share a database.
package store

import (
	"context"
	_ "embed" // the schema
	"errors"
	"time"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/gateway/internal/embed"
	"github.com/memo/memo/gateway/internal/search"
)

//go:embed schema.sql
var schema string

//go:embed portal.sql
var portalSchema string

// migrations only ever grows. Each database gets an identity of its own.
func migrations() []string {
	return []string{schema + portalSchema + search.Schema + "INSERT INTO identity VALUES ('" + newID() + "');"}
}

// Store is an open database.
type Store struct {
	// Now is the clock, which tests replace.
	Now func() time.Time

	// Embedder adds semantic search, if it is set.
	Embedder *embed.Client

	// Tariff meters the accounts of wallets, if it is set.
	Tariff *Tariff

	db *database.DB
}

// Open opens a SQLite file or a PostgreSQL URL, and migrates it if need be. An
// embedder adds semantic search.
func Open(ctx context.Context, name string, embedder *embed.Client) (*Store, error) {
	db, err := database.Open(ctx, name, migrations())
	if err != nil {
		return nil, err
	}
	if embedder != nil {
		if err := search.UsePgvector(ctx, db); err != nil {
			_ = db.Close()
			return nil, err
		}
	}
	return &Store{Now: time.Now, Embedder: embedder, db: db}, nil
}

// Name is the database's, without its password.
func (s *Store) Name() string { return s.db.Name() }

// Check fails unless the database answers, and still has this build's schema.
func (s *Store) Check(ctx context.Context) error { return s.db.Check(ctx) }

// Load says how busy this process keeps the database.
func (s *Store) Load() database.Load { return s.db.Load() }

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// read runs do on one consistent view, without a lock.
func read[T any](ctx context.Context, s *Store, do func(*tx) (T, error)) (result T, err error) {
	err = s.db.Read(ctx, func(inner *database.Tx) (err error) {
		result, err = do(s.newTx(ctx, inner))
		return err
	})
	return result, err
}

// write runs do as the only writer of people: accounts, members, keys, codes and
// guests. Like every write, it commits unless it fails.
func write[T any](ctx context.Context, s *Store, do func(*tx) (T, error)) (T, error) {
	return writeUnder(ctx, s, []database.Lock{peopleLock()}, do)
}

// writeBound is for a change to the caller's workspace, which their repo must
// still be bound to.
func writeBound[T any](ctx context.Context, s *Store, c *Caller, do func(*tx) (T, error)) (T, error) {
	return writeUnder(ctx, s, workspaceLocks(c.ownerID, c.workspace), func(t *tx) (result T, err error) {
		if err := t.checkBound(c); err != nil {
			return result, err
		}
		return do(t)
	})
}

// Locks are taken in this order: people, an account, a workspace or a member.
func peopleLock() database.Lock { return database.Lock{Name: "people"} }

// accountLocks are for a change to an account's bindings, or to several of its
// workspaces.
func accountLocks(accountID string) []database.Lock {
	return []database.Lock{{Name: "account " + accountID}}
}

func workspaceLocks(ownerID, workspaceID string) []database.Lock {
	return locksWithin(ownerID, "workspace "+workspaceID)
}

func locksWithin(accountID, name string) []database.Lock {
	return []database.Lock{{Name: "account " + accountID, Shared: true}, {Name: name}}
}

var errDryRun = errors.New("a dry run")

func writeUnder[T any](ctx context.Context, s *Store, locks []database.Lock, do func(*tx) (T, error)) (result T, err error) {
	err = s.db.Write(ctx, locks, func(inner *database.Tx) (err error) {
		t := s.newTx(ctx, inner)
		if result, err = do(t); err != nil {
			return err
		}
		if t.dryRun {
			return errDryRun
		}
		if err := t.flushStandings(); err != nil {
			return err
		}
		return t.index.Flush(inner)
	})
	if err != nil && !errors.Is(err, errDryRun) {
		return *new(T), err
	}
	return result, nil
}
