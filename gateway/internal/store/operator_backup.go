package store

import (
	"context"
	"errors"

	"github.com/memo/memo/gateway/internal/database"
)

// ErrNotEmpty refuses to copy over a database that is in use.
var ErrNotEmpty = errors.New("the database already has accounts")

// renew changes every feed's epoch, which tells clients that changes may be missing.
const renew = `UPDATE identity SET id = $1`

// Backup fills a new store from one consistent view of this one.
func (s *Store) Backup(ctx context.Context, to *Store) error {
	return to.db.Write(ctx, []database.Lock{peopleLock()}, func(t *database.Tx) error {
		if err := t.Replace(ctx, s.db); err != nil {
			return err
		}
		return t.Exec(renew, newID()) // in case it is served as it is
	})
}

// Restore fills the store from one consistent view of another, all or nothing.
func (s *Store) Restore(ctx context.Context, from *Store, replace bool) error {
	_, err := write(ctx, s, func(t *tx) (_ struct{}, err error) {
		used, err := t.exists(`FROM accounts`)
		if used && !replace {
			err = ErrNotEmpty
		}
		if err == nil {
			err = t.Replace(ctx, from.db)
		}
		if err == nil {
			err = t.Exec(renew, newID())
		}
		if err == nil {
			err = t.audit(operator(""), "database.restored", from.Name())
		}
		return struct{}{}, err
	})
	return err
}
