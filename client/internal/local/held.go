package local

import (
	"context"
	"database/sql"
	"encoding/json"
	"strings"

	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/internal/sqlite"
	"github.com/memo/memo/workspace"
)

// HeldBefore reports whether the item's present pins were seen to hold on the
// branch. Git forgets that after a discarded edit, an amend or a reset.
func (db *DB) HeldBefore(ctx context.Context, branch string, it *workspace.Item) bool {
	var pins string
	err := db.sql.QueryRowContext(ctx, `SELECT pins FROM held WHERE item = ? AND branch = ?`, it.ID, branch).Scan(&pins)
	return err == nil && pins == digest(it)
}

// RememberHeld records that the items hold on the branch. It takes no write lock
// when that is already known.
func (db *DB) RememberHeld(ctx context.Context, branch string, items []*workspace.Item) error {
	if len(items) == 0 {
		return nil
	}
	news, ids := make(map[string]string, len(items)), make([]string, len(items))
	for i, it := range items {
		news[it.ID], ids[i] = digest(it), it.ID
	}
	err := db.each(ctx, func(rows *sql.Rows) (bool, error) {
		var id, pins string
		err := rows.Scan(&id, &pins)
		if news[id] == pins {
			delete(news, id)
		}
		return true, err
	}, `SELECT item, pins FROM held WHERE item IN (SELECT value FROM json_each(?)) AND branch = ?`, jsonList(ids), branch)
	if err != nil || len(news) == 0 {
		return err
	}
	return db.write(ctx, func(tx *sqlite.Prepared) {
		for id, pins := range news {
			tx.Run(`INSERT OR REPLACE INTO held VALUES (?, ?, ?)`, id, branch, pins)
		}
	})
}

func digest(it *workspace.Item) string {
	parts := []string{strings.Join(it.Evidence, "\n")}
	for _, pin := range it.Pins {
		parts = append(parts, pin.Commit, pin.FileHash+pin.Footprint.FilesHash)
	}
	return home.Name(parts...)
}

func jsonList(list []string) string {
	data, _ := json.Marshal(list) // strings always marshal
	return string(data)
}
