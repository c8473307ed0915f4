package local

import (
	"context"
	"database/sql"
	"encoding/json"

	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/sqlite"
	"github.com/memo/memo/workspace"
)

// The table former keeps what the gateway once had, in case it was restored from an older
// backup. A deletion's key is the item's id. An item's key adds a random suffix, since
// several restores may each leave a different version of it.
const (
	formerSuffix = ` || ' ' || hex(randomblob(4))`
	// formerAndNow joins each entry f to the gateway's form of its item, as now.
	formerAndNow = `(SELECT f.rowid AS place, f.id AS key, substr(f.id, 1, 32) AS id, f.body, iif(s.id IS NULL, i.body, s.body) AS now
		FROM former f LEFT JOIN items i ON i.id = substr(f.id, 1, 32) LEFT JOIN shadowed s ON s.id = substr(f.id, 1, 32))`
)

// startOver empties the copy for a new epoch. What it held is set aside, in case the
// gateway has been restored from a backup that lacks it.
func startOver(tx *sqlite.Prepared, member string) {
	removeLayers(tx)
	tx.Run(`
		INSERT OR IGNORE INTO former SELECT id, NULL FROM deleted;
		INSERT INTO former SELECT id`+formerSuffix+`, body FROM items ORDER BY time;
		DELETE FROM items;
		DELETE FROM marks WHERE name GLOB '`+unreadMark+`*';
		DELETE FROM former WHERE CAST(body AS TEXT) ->> 'author_id' <> ?
			AND (CAST(body AS TEXT) ->> 'visibility' = 'private' OR CAST(body AS TEXT) ->> 'gate' = 'rejected')`, member)
	setMark(tx, "member", member)
}

func setAside(tx *sqlite.Prepared, it *workspace.Item) {
	body, _ := json.Marshal(it) // it came as JSON
	tx.Run(`INSERT INTO former VALUES (?`+formerSuffix+`, ?)`, it.ID, body)
}

// mayLack also counts a different text, since only the gateway can tell from the item's
// history whether it ever had that one.
func mayLack(now, before *workspace.Item) bool { return now.Lacks(before) || now.Text != before.Text }

// MissingOnGateway returns what the gateway may lack among the oldest entries that were
// set aside. With removals it looks only at deletions and changes to private, and without
// at all the rest. Pass the keys to [DB.MarkRecovered] once the gateway has them.
func (db *DB) MissingOnGateway(ctx context.Context, removals bool, limit int) (missing protocol.Recovery, keys []string, err error) {
	err = db.each(ctx, func(rows *sql.Rows) (bool, error) {
		var key string
		var was, is *workspace.Item
		err := scanJSON(rows, &key, &was, &is)
		keys = append(keys, key)
		switch {
		case err != nil:
		case was == nil:
			missing.Deleted = append(missing.Deleted, key)
		case is == nil || mayLack(is, was):
			missing.Items = append(missing.Items, *was)
		}
		return true, err
	}, `SELECT json_quote(key), body, now FROM `+formerAndNow+` WHERE ? = (body IS NULL OR
		CAST(body AS TEXT) ->> 'visibility' = 'private' AND CAST(now AS TEXT) ->> 'visibility' IS 'workspace') ORDER BY place LIMIT ?`, removals, limit)
	return missing, keys, err
}

// Unsent counts the items with a change that was set aside and that the gateway lacks.
// For a read-only key it skips private items, which the feed does not show to one.
func (db *DB) Unsent(ctx context.Context, readOnly bool) (int, error) {
	ids := map[string]bool{}
	err := db.each(ctx, func(rows *sql.Rows) (bool, error) {
		var key string
		var was, is *workspace.Item
		err := scanJSON(rows, &key, &was, &is)
		if was == nil && is != nil {
			ids[key] = true
		} else if was != nil && (is == nil && (!readOnly || !isOwnOnly(was)) || is != nil && is.Lacks(was)) {
			ids[was.ID] = true
		}
		return true, err
	}, `SELECT json_quote(key), body, now FROM `+formerAndNow)
	return len(ids), err
}

func isOwnOnly(it *workspace.Item) bool {
	return it.Visibility == workspace.Private || it.Gate == workspace.GateRejected
}

// MarkRecovered forgets entries that were set aside.
func (db *DB) MarkRecovered(ctx context.Context, keys []string) error {
	return db.write(ctx, func(tx *sqlite.Prepared) {
		tx.Run(`DELETE FROM former WHERE id IN (SELECT value FROM json_each(?))`, jsonList(keys))
	})
}
