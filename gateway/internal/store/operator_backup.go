package store

import (
	"context"
	"time"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/internal/protocol"
)

// renew changes every feed's epoch, which tells clients that changes may be missing.
const renew = `UPDATE identity SET id = $1`

// Backup fills a new store from one consistent view of this one.
func (s *Store) Backup(ctx context.Context, to *Store) error {
	return to.db.Write(ctx, peopleLocks(), func(t *database.Tx) error {
		t.Fail(t.Replace(ctx, s.db))
		t.Exec(renew, newID()) // in case it is served as it is
		return nil
	})
}

// OpenSource opens a database to restore from. It leaves a SQLite file as it is.
func OpenSource(ctx context.Context, name string) (*Store, error) {
	db, err := database.OpenSource(ctx, name, migrations())
	return &Store{Now: time.Now, db: db}, err
}

// Restore fills the store from one consistent view of another, all or nothing, and
// carries over what must not be undone. Unless replace is set, it leaves a store
// that has accounts as it is, and returns nil.
func (s *Store) Restore(ctx context.Context, from *Store, replace bool) (*protocol.Restored, error) {
	restored, err := write(ctx, s, func(t *tx) (*protocol.Restored, error) {
		if t.exists(`FROM accounts`) && !replace {
			return nil, nil
		}
		out := &protocol.Restored{From: from.Name(), To: s.Name(), Carried: []protocol.Carried{}, Check: []string{}}
		if err := t.carryAcross(out, func() error { return t.Replace(ctx, from.db) }); err != nil {
			return nil, err
		}
		t.Exec(renew, newID())
		t.audit(operator(""), "database.restored", from.Name())
		return out, nil
	})
	if restored != nil {
		_ = s.db.Scrub(context.WithoutCancel(ctx)) // or else the log goes when the store is closed
	}
	return restored, err
}

// Salvage fills a new store with what Restore would carry over from a damaged one,
// and reports whether all of that could be read. The people and the money come
// whole or not at all, since half a ledger would give wrong balances.
func (s *Store) Salvage(ctx context.Context, name string) (whole bool) {
	damaged, err := OpenSource(ctx, name)
	if err != nil {
		return false
	}
	defer func() { _ = damaged.Close() }()
	var itemsErr error
	err = s.change(ctx, peopleLocks(), func(t *tx) error {
		err := t.Replace(ctx, damaged.db, carriedTables()...)
		if err == nil {
			itemsErr = t.Replace(ctx, damaged.db, "items") // those before the damage are of use
		}
		return err
	})
	return err == nil && itemsErr == nil
}
