package local

import (
	"context"
	"database/sql"

	"github.com/memo/memo/internal/sqlite"
)

// cacheRows is three entries (two kinds of facts and an outline) for each file of
// the largest repo. The oldest entries make way.
const cacheRows = 150_000

// Cached returns the entries that it has for the keys.
func (db *DB) Cached(ctx context.Context, keys ...string) (map[string][]byte, error) {
	found := make(map[string][]byte, len(keys))
	err := db.each(ctx, func(rows *sql.Rows) (bool, error) {
		var key string
		var data []byte
		err := rows.Scan(&key, &data)
		found[key] = data
		return true, err
	}, `SELECT key, data FROM cache WHERE key IN (SELECT value FROM json_each(?))`, jsonList(keys))
	return found, err
}

// Cache stores entries that can be worked out again.
func (db *DB) Cache(ctx context.Context, entries map[string][]byte) error {
	if len(entries) == 0 {
		return nil
	}
	return sqlite.Write(ctx, db.sql, func(tx *sql.Tx) error {
		insert, err := tx.PrepareContext(ctx, `INSERT OR REPLACE INTO cache VALUES (?, coalesce(?, x''))`)
		if err != nil {
			return err
		}
		defer func() { _ = insert.Close() }()
		for key, data := range entries {
			if _, err := insert.ExecContext(ctx, key, data); err != nil {
				return err
			}
		}
		_, err = tx.ExecContext(ctx, `DELETE FROM cache WHERE rowid <= (SELECT max(rowid) FROM cache) - ?`, cacheRows)
		return err
	})
}
