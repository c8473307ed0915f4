package local

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"slices"

	"github.com/memo/memo/gateway/api"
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
	Changes(find func(id string) *workspace.Item) []api.Change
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
	return db.write(ctx, func(tx *sqlite.Prepared) error {
		layers, listErr := list()
		shown, err := mark(tx, overlayMark)
		if err := errors.Join(listErr, err); err != nil {
			return err
		}
		sums := digests(layers)
		applied := slices.Index(sums, shown)
		if applied < 0 {
			applied, err = 0, removeLayers(tx)
		}
		for i := applied; err == nil && i < len(layers); i++ {
			err = addLayer(tx, layers[i])
		}
		if err != nil {
			return err
		}
		return setMark(tx, overlayMark, sums[len(layers)])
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

func addLayer(tx *sqlite.Prepared, layer Layer) (err error) {
	changes := layer.Changes(func(id string) *workspace.Item {
		it, _, findErr := find(tx, "items", id)
		err = errors.Join(err, findErr)
		return it
	})
	for i := 0; err == nil && i < len(changes); i++ {
		c := changes[i]
		if err = tx.Exec(`INSERT OR IGNORE INTO shadowed VALUES (?1, (SELECT body FROM items WHERE id = ?1))`, c.ID); err == nil {
			err = put(tx, c.ID, c.Item)
		}
	}
	return err
}

// removeLayers leaves the items as the gateway has them.
func removeLayers(tx *sqlite.Prepared) error {
	var shadowed []api.Change
	err := tx.Query(`SELECT json_quote(id), body FROM shadowed`, nil, func(row sqlite.Row) error {
		var c api.Change
		err := scanJSON(row, &c.ID, &c.Item)
		shadowed = append(shadowed, c)
		return err
	})
	for i := 0; err == nil && i < len(shadowed); i++ {
		err = put(tx, shadowed[i].ID, shadowed[i].Item)
	}
	if err != nil {
		return err
	}
	return tx.Exec(`DELETE FROM shadowed; DELETE FROM marks WHERE name = ?`, overlayMark)
}

// delivered returns an item as the gateway has it, or nil.
func delivered(tx *sqlite.Prepared, id string) (*workspace.Item, error) {
	it, shadowed, err := find(tx, "shadowed", id)
	if err == nil && !shadowed {
		it, _, err = find(tx, "items", id)
	}
	return it, err
}

// HasOverlay reports whether any item differs from the gateway's.
func (db *DB) HasOverlay(ctx context.Context) bool {
	return db.sql.QueryRowContext(ctx, `SELECT 1 FROM shadowed LIMIT 1`).Scan(new(int)) == nil
}

// Scrub wipes what has been removed from the write-ahead log.
func (db *DB) Scrub(ctx context.Context) error { return db.check(sqlite.Scrub(ctx, db.sql)) }
