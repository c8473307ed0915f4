package store

import (
	"context"

	"github.com/memo/memo/gateway/internal/database"
)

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
// Unless replace is set, it leaves a store that has accounts as it is.
func (s *Store) Restore(ctx context.Context, from *Store, replace bool) (restored bool, err error) {
	return write(ctx, s, func(t *tx) (bool, error) {
		if used, err := t.exists(`FROM accounts`); err != nil || used && !replace {
			return false, err
		}
		if err := t.Replace(ctx, from.db); err != nil {
			return false, err
		}
		if err := t.Exec(renew, newID()); err != nil {
			return false, err
		}
		return true, t.audit(operator(""), "database.restored", from.Name())
	})
}
