package store

import (
	"context"
	"errors"

	"github.com/memo/memo/gateway/internal/database"
)

// ErrNotEmpty refuses to copy over a database that is in use.
var ErrNotEmpty = errors.New("the database already has accounts")

// CopyFrom fills the store from one consistent view of another, all or nothing.
// It gets a new identity, so that clients notice that changes may be missing.
func (s *Store) CopyFrom(ctx context.Context, from *Store, replace bool) error {
	_, err := writeUnder(ctx, s, []database.Lock{peopleLock()}, func(t *tx) (_ struct{}, err error) {
		used, err := t.exists(`FROM accounts`)
		if used && !replace {
			err = ErrNotEmpty
		}
		if err == nil {
			err = t.Replace(ctx, from.db)
		}
		if err == nil {
			err = t.exec(`UPDATE identity SET id = $1`, newID())
		}
		return struct{}{}, err
	})
	return err
}
