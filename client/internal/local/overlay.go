package local

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"slices"

	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/sqlite"
	"github.com/memo/memo/workspace"
)

const (
	overlayMark = "overlay" // the digest of the layers that the items show
	outdated    = "outdated"
)

// Layer is a change that the gateway has yet to take.
type Layer interface {
	Digest() string
	Changes(find func(id string) *workspace.Item) []protocol.Change
}

// Overlay makes reads show exactly these layers on top of the gateway's items. It lists
// them again under the write lock, so that the last process to write has the latest.
func (db *DB) Overlay(ctx context.Context, list func() ([]Layer, error)) error {
	layers, err := list()
	if err != nil {
		return err
	}
	if shown, err := db.Mark(ctx, overlayMark); err != nil || shown == digests(layers)[len(layers)] {
		return err
	}
	return db.write(ctx, func(tx *sqlite.Prepared) {
		layers, err := list()
		tx.Fail(err)
		sums := digests(layers)
		applied := slices.Index(sums, mark(tx, overlayMark))
		if applied < 0 {
			applied = 0
			removeLayers(tx)
		}
		for _, layer := range layers[applied:] {
			addLayer(tx, layer)
		}
		setMark(tx, overlayMark, sums[len(layers)])
	})
}

// digests returns one for each number of layers, from none to all.
func digests(layers []Layer) []string {
	sums, hash := []string{""}, sha256.New()
	for _, layer := range layers {
		_, _ = io.WriteString(hash, layer.Digest())
		sums = append(sums, hex.EncodeToString(hash.Sum(nil)))
	}
	return sums
}

func addLayer(tx *sqlite.Prepared, layer Layer) {
	changes := layer.Changes(func(id string) *workspace.Item {
		it, _ := find(tx, "items", id)
		return it
	})
	for _, c := range changes {
		tx.Run(`INSERT OR IGNORE INTO shadowed VALUES (?1, (SELECT body FROM items WHERE id = ?1))`, c.ID)
		put(tx, c.ID, c.Item)
	}
}

// removeLayers leaves the items as the gateway has them.
func removeLayers(tx *sqlite.Prepared) {
	var shadowed []protocol.Change
	tx.Query(`SELECT json_quote(id), body FROM shadowed`, nil, func(row sqlite.Row) error {
		var c protocol.Change
		err := scanJSON(row, &c.ID, &c.Item)
		shadowed = append(shadowed, c)
		return err
	})
	for _, c := range shadowed {
		put(tx, c.ID, c.Item)
	}
	tx.Run(`DELETE FROM shadowed; DELETE FROM marks WHERE name = ?`, overlayMark)
}

// delivered returns an item as the gateway has it, or nil.
func delivered(tx *sqlite.Prepared, id string) *workspace.Item {
	it, shadowed := find(tx, "shadowed", id)
	if !shadowed {
		it, _ = find(tx, "items", id)
	}
	return it
}

// HasOverlay reports whether any item differs from the gateway's.
func (db *DB) HasOverlay(ctx context.Context) bool {
	return db.sql.QueryRowContext(ctx, `SELECT 1 FROM shadowed LIMIT 1`).Scan(new(int)) == nil
}

// Scrub wipes what has been removed from the write-ahead log.
func (db *DB) Scrub(ctx context.Context) error { return db.check(sqlite.Scrub(ctx, db.sql)) }
