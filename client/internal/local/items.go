package local

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/workspace"
)

// put replaces an item, or removes it if it is nil.
func put(ctx context.Context, tx *sql.Tx, id string, it *workspace.Item) error {
	body, err := json.Marshal(it)
	if err != nil {
		return err
	}
	// The feed brings back each of this machine's own writes.
	if tx.QueryRowContext(ctx, `SELECT 1 FROM items WHERE id = ? AND body = ?`, id, body).Scan(new(int)) == nil {
		return nil
	}
	if _, err := tx.ExecContext(ctx, `DELETE FROM items WHERE id = ?`, id); err != nil || it == nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `INSERT INTO items VALUES (?, ?, ?)`, it.ID, it.Time.UnixMicro(), body); err != nil {
		return err
	}
	for _, anchor := range anchors(it) {
		if _, err := tx.ExecContext(ctx, `INSERT OR IGNORE INTO anchors VALUES (?, ?, ?)`, anchor, it.ID, it.Time.UnixMicro()); err != nil {
			return err
		}
	}
	for _, edge := range it.Edges {
		if edge.Kind == workspace.Supersedes {
			if _, err := tx.ExecContext(ctx, `INSERT OR IGNORE INTO supersedes VALUES (?, ?)`, edge.To, it.ID); err != nil {
				return err
			}
		}
	}
	return nil
}

// find returns the item in a table of ids and bodies, or nil.
func find(ctx context.Context, tx *sql.Tx, table, id string) (it *workspace.Item, listed bool, err error) {
	var body []byte
	err = tx.QueryRowContext(ctx, `SELECT body FROM `+table+` WHERE id = ?`, id).Scan(&body)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, false, nil
	}
	if err == nil && body != nil {
		err = json.Unmarshal(body, &it)
	}
	return it, true, err
}

// byFingerprint starts an anchor that is a symbol's fingerprint. No path starts
// with it.
const byFingerprint = "/"

// anchors returns the symbols and files that an item's evidence names, and the
// fingerprints by which a symbol is found once it is renamed or moved.
func anchors(it *workspace.Item) (anchors []string) {
	for _, ref := range it.Refs() {
		anchors = append(anchors, ref.String())
	}
	anchors = append(anchors, fixAnchors(it)...)
	for _, pin := range it.Pins {
		if pin.Fingerprint != "" {
			anchors = append(anchors, byFingerprint+pin.Fingerprint)
		}
	}
	return anchors
}

// About visits, newest first, the items whose evidence names a symbol or, if the
// Name is empty, a file or its lines, and those that pin the fingerprint.
func (db *DB) About(ctx context.Context, ref codegraph.Ref, fingerprint string, visit func(*workspace.Item) bool) error {
	return db.items(ctx, visit, `SELECT body FROM items WHERE id IN (SELECT item FROM anchors WHERE ref IN (?, ?)) ORDER BY time DESC`,
		ref.String(), byFingerprint+fingerprint)
}

// PinsSymbols reports whether any item pins a fingerprint.
func (db *DB) PinsSymbols(ctx context.Context) bool {
	return db.sql.QueryRowContext(ctx, `SELECT 1 FROM anchors WHERE ref GLOB '`+byFingerprint+`*' LIMIT 1`).Scan(new(int)) == nil
}

// Each visits the items, newest first, until visit returns false. Decoding one takes
// as long as checking it, so another goroutine keeps ahead of visit.
func (db *DB) Each(ctx context.Context, visit func(*workspace.Item) bool) error {
	const ahead = 64
	var reader errgroup.Group
	var enough atomic.Bool
	decoded := make(chan *workspace.Item, ahead)
	reader.Go(func() error {
		defer close(decoded)
		send := func(it *workspace.Item) bool { decoded <- it; return !enough.Load() }
		return db.items(ctx, send, `SELECT body FROM items ORDER BY time DESC, rowid DESC`)
	})
	for it := range decoded {
		if !enough.Load() && !visit(it) {
			enough.Store(true)
		}
	}
	return reader.Wait()
}

// Len returns the number of items.
func (db *DB) Len(ctx context.Context) (n int, err error) {
	err = db.each(ctx, func(rows *sql.Rows) (bool, error) { return false, rows.Scan(&n) }, `SELECT count(*) FROM items`)
	return n, err
}

// WithPrefix returns up to limit items whose ids start with the hex prefix.
func (db *DB) WithPrefix(ctx context.Context, prefix string, limit int) (found []*workspace.Item, err error) {
	collect := func(it *workspace.Item) bool { found = append(found, it); return true }
	err = db.items(ctx, collect, `SELECT body FROM items WHERE id >= ? AND id < ? ORDER BY id LIMIT ?`, prefix, prefix+"g", limit)
	return found, err
}

// Supersessions maps each replaced item's id to the ids of its replacements.
func (db *DB) Supersessions(ctx context.Context) (map[string][]string, error) {
	all := map[string][]string{}
	err := db.each(ctx, func(rows *sql.Rows) (bool, error) {
		var old, replacement string
		err := rows.Scan(&old, &replacement)
		all[old] = append(all[old], replacement)
		return true, err
	}, `SELECT old, new FROM supersedes`)
	return all, err
}

func (db *DB) items(ctx context.Context, visit func(*workspace.Item) bool, query string, args ...any) error {
	return db.each(ctx, func(rows *sql.Rows) (bool, error) {
		var body sql.RawBytes
		if err := rows.Scan(&body); err != nil {
			return false, err
		}
		it := new(workspace.Item)
		if err := json.Unmarshal(body, it); err != nil {
			return false, err
		}
		return visit(it), nil
	}, query, args...)
}
