package local

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/memo/memo/internal/sqlite"
)

// cacheBytes holds the facts of the largest repo twice over.
const cacheBytes = 256 << 20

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

// Lookup is Cached for one key. A check makes a few for each note, so the query stays compiled.
func (db *DB) Lookup(ctx context.Context, key string) (data []byte, found bool) {
	found = db.getOften(ctx, &db.lookup, `SELECT data FROM cache WHERE key = ?`, key, &data)
	return data, found
}

func (db *DB) has(ctx context.Context, id string) bool {
	return db.getOften(ctx, &db.finder, `SELECT 1 FROM items WHERE id = ?`, id, new(int))
}

func (db *DB) getOften(ctx context.Context, compiled *atomic.Pointer[sql.Stmt], query, key string, value any) (found bool) {
	if compiled.Load() == nil {
		stmt, err := db.sql.PrepareContext(ctx, query)
		if db.check(err) != nil {
			return false
		}
		compiled.Store(stmt)
	}
	return db.check(compiled.Load().QueryRow(key).Scan(value)) == nil
}

// Cache stores entries that can be worked out again. The oldest make way.
func (db *DB) Cache(ctx context.Context, entries map[string][]byte) error {
	return db.cacheWithin(ctx, entries, cacheBytes)
}

func (db *DB) cacheWithin(ctx context.Context, entries map[string][]byte, limit int64) error {
	if len(entries) == 0 {
		return nil
	}
	return db.write(ctx, func(tx *sqlite.Prepared) {
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			tx.Run(`INSERT OR REPLACE INTO cache VALUES (?, coalesce(?, x''))`, key, entries[key])
		}
		trimCache(tx, limit)
	})
}

// trimCache measures the entries only when the whole database is over the limit,
// and then leaves room, so that most writes do neither.
func trimCache(tx *sqlite.Prepared, limit int64) {
	var used int64
	tx.Get(&used, `SELECT (page_count - freelist_count) * page_size
		FROM pragma_page_count, pragma_freelist_count, pragma_page_size`)
	if used <= limit {
		return
	}
	// A key is stored twice, in the table and its index.
	tx.Run(`DELETE FROM cache WHERE rowid <= (SELECT max(id) FROM (
		SELECT rowid AS id, sum(2 * length(key) + length(data)) OVER (ORDER BY rowid DESC) AS newer FROM cache) WHERE newer > ?)`, limit*2/3)
}
