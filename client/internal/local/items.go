package local

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/sqlite"
	"github.com/memo/memo/workspace"
)

// Position is how far the copy has followed the change feed.
type Position struct {
	Epoch string
	Seq   int64
}

// Position returns where the next read of the feed starts.
func (db *DB) Position(ctx context.Context) (Position, error) { return position(ctx, db.sql) }

func position(ctx context.Context, q querier) (Position, error) {
	value, err := mark(ctx, q, "feed")
	seq, epoch, _ := strings.Cut(value, " ")
	n, _ := strconv.ParseInt(seq, 10, 64)
	return Position{epoch, n}, err
}

// Apply adds a page of the feed that was asked for at from. If another process
// has meanwhile gone further, or elsewhere, the page is dropped.
func (db *DB) Apply(ctx context.Context, from Position, page *api.Changes) error {
	if from == (Position{page.Epoch, page.Seq}) {
		return nil
	}
	err := sqlite.Write(ctx, db.sql, func(tx *sql.Tx) error {
		now, err := position(ctx, tx)
		switch {
		case err != nil:
			return err
		case now.Epoch == page.Epoch && now.Seq >= page.Seq, now.Epoch != page.Epoch && from.Epoch == page.Epoch:
			return nil
		case now.Epoch != page.Epoch:
			if _, err := tx.ExecContext(ctx, `DELETE FROM items`); err != nil {
				return err
			}
		}
		for _, change := range page.Changes {
			if err := apply(ctx, tx, change); err != nil {
				return err
			}
		}
		return setMark(ctx, tx, "feed", strconv.FormatInt(page.Seq, 10)+" "+page.Epoch)
	})
	if err == nil && slices.ContainsFunc(page.Changes, func(c api.Change) bool { return c.Item == nil }) {
		return sqlite.Scrub(ctx, db.sql)
	}
	return err
}

func apply(ctx context.Context, tx *sql.Tx, change api.Change) error {
	if _, err := tx.ExecContext(ctx, `DELETE FROM items WHERE id = ?`, change.ID); err != nil {
		return err
	}
	it := change.Item
	if it == nil {
		_, err := tx.ExecContext(ctx, `DELETE FROM held WHERE item = ?`, change.ID)
		return err
	}
	body, err := json.Marshal(it)
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `INSERT INTO items VALUES (?, ?, ?)`, it.ID, it.Time.UnixMicro(), body); err != nil {
		return err
	}
	for _, anchor := range anchors(it) {
		if _, err := tx.ExecContext(ctx, `INSERT OR IGNORE INTO anchors VALUES (?, ?)`, anchor, it.ID); err != nil {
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

// byFingerprint starts an anchor that is a symbol's fingerprint. No path starts
// with it.
const byFingerprint = "/"

// anchors returns the symbols and files that an item's evidence names, and the
// fingerprints by which a symbol is found once it is renamed or moved.
func anchors(it *workspace.Item) (anchors []string) {
	for _, spelling := range it.Evidence {
		if e, err := workspace.ParseEvidence(spelling); err == nil {
			for _, ref := range []codegraph.Ref{e.Ref, e.To} {
				if ref.Path != "" {
					anchors = append(anchors, ref.String())
				}
			}
		}
	}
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

// Each visits the items, newest first, until visit returns false.
func (db *DB) Each(ctx context.Context, visit func(*workspace.Item) bool) error {
	return db.items(ctx, visit, `SELECT body FROM items ORDER BY time DESC, rowid DESC`)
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
