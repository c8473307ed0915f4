// Package store keeps the gateway's data and enforces the rules about it. Each
// exported method is one transaction, and a refusal is an [*api.Error]. Nothing
// is remembered in memory, so any number of processes may share a database.
//
// A file's name starts with its subject: account, repo, item, billing, portal or
// operator. To follow a note, start at [Store.AddItems]; for a lens, at
// [Store.Candidates]. Every write of an item ends in putRow, and the index
// (package index) and the states (package standing) follow at the commit.
package store

import (
	"context"
	"crypto/sha256"
	_ "embed" // the schema
	"encoding/hex"
	"fmt"
	"time"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/gateway/internal/embed"
	"github.com/memo/memo/gateway/internal/index"
	"github.com/memo/memo/internal/search"
	"github.com/memo/memo/workspace"
)

//go:embed schema.sql
var schema string

//go:embed portal.sql
var portalSchema string

//go:embed schema2.sql
var schema2 string

// migrations only ever grows. Each database gets an identity of its own. The second
// renews it, because a copy that followed evenly spaced numbers may have missed a fork.
func migrations() []string {
	return []string{
		schema + portalSchema + index.Tables + "INSERT INTO identity VALUES ('');",
		schema2 + search.Indexes + fmt.Sprintf("UPDATE identity SET id = '%s'; UPDATE reports SET seen = %d;", newID(), time.Now().UnixMicro()),
	}
}

const day = 24 * time.Hour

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
	s := &Store{Now: time.Now, Embedder: embedder, db: db}
	if err = s.restateOutdated(ctx); err == nil && embedder != nil {
		err = index.UsePgvector(ctx, db)
	}
	if err != nil {
		_ = db.Close()
		return nil, err
	}
	return s, nil
}

// Name is the database's, without its password.
func (s *Store) Name() string { return s.db.Name() }

// Check fails unless the database answers, and still has this build's schema.
func (s *Store) Check(ctx context.Context) error { return s.db.Check(ctx) }

// Load says how busy this process keeps the database.
func (s *Store) Load() database.Load { return s.db.Load() }

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// hash needs no salt or stretching, because a secret has 128 random bits.
func hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// newID makes the id of an account, a member or a workspace.
func newID() string { return workspace.NewID()[:16] }
