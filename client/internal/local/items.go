package local

import (
	"encoding/json"

	"github.com/memo/memo/internal/sqlite"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

// itemTables are the same in a copy and in the captures.
const itemTables = `
CREATE TABLE items (id TEXT PRIMARY KEY, time INTEGER NOT NULL, body BLOB NOT NULL);
CREATE INDEX items_by_time ON items (time);
CREATE TABLE supersedes (
	old TEXT NOT NULL,
	new TEXT NOT NULL REFERENCES items ON DELETE CASCADE,
	PRIMARY KEY (old, new)
) WITHOUT ROWID;
CREATE INDEX supersedes_by_new ON supersedes (new);
CREATE TABLE anchors (
	ref TEXT NOT NULL,
	item TEXT NOT NULL REFERENCES items ON DELETE CASCADE,
	time INTEGER NOT NULL, -- the item's, so that a hook can sort without reading the items
	PRIMARY KEY (ref, item)
) WITHOUT ROWID;
CREATE INDEX anchors_by_item ON anchors (item);
`

// A record is the body of a row of items.
type record struct {
	*workspace.Item
	Sum string `json:"file_sum,omitempty"` // of the file that it was read from
}

// put replaces an item, or removes it if it is nil.
func put(tx *sqlite.Prepared, id string, it *workspace.Item) { putRecord(tx, id, record{Item: it}) }

func putRecord(tx *sqlite.Prepared, id string, r record) {
	it := r.Item
	body, err := json.Marshal(r)
	tx.Fail(err)
	// The feed brings back each of this machine's own writes.
	if tx.Get(new(int), `SELECT 1 FROM items WHERE id = ? AND body = ?`, id, body) {
		return
	}
	tx.Run(`DELETE FROM items WHERE id = ?`, id)
	if it == nil {
		return
	}
	tx.Run(`INSERT INTO items VALUES (?, ?, ?)`, it.ID, it.Time.UnixMicro(), body)
	for _, anchor := range anchors(it) {
		tx.Run(`INSERT OR IGNORE INTO anchors VALUES (?, ?, ?)`, anchor, it.ID, it.Time.UnixMicro())
	}
	for _, edge := range it.Edges {
		if edge.Kind == workspace.Supersedes {
			tx.Run(`INSERT OR IGNORE INTO supersedes VALUES (?, ?)`, edge.To, it.ID)
		}
	}
}

// find returns the item in a table of ids and bodies, or nil.
func find(tx *sqlite.Prepared, table, id string) (it *workspace.Item, listed bool) {
	tx.Query(`SELECT body FROM `+table+` WHERE id = ?`, []any{id}, func(row sqlite.Row) error {
		listed = true
		return scanJSON(row, &it)
	})
	return it, listed
}

// byFingerprint starts an anchor that is a symbol's fingerprint. No path starts
// with it.
const byFingerprint = "/"

// byTask starts an anchor that is a file which a task cites. No path starts with it.
const byTask = "../task/"

// anchorTasks gives those anchors to the tasks of a copy that was made without them.
const anchorTasks = `
INSERT OR IGNORE INTO anchors SELECT '` + byTask + `' || substr(ref, 1, instr(ref, '#') - 1), item, time FROM anchors
	WHERE item IN (SELECT id FROM items WHERE instr(CAST(body AS TEXT), '"type":"task"')) AND ref NOT GLOB './*' AND instr(ref, '#');`

// anchors returns the symbols and files that an item's evidence names, and the
// fingerprints by which a symbol is found once it is renamed or moved.
func anchors(it *workspace.Item) (anchors []string) {
	for _, ref := range it.Refs() {
		anchors = append(anchors, ref.String())
		if it.Type == workspace.Task {
			anchors = append(anchors, byTask+ref.Path)
		}
	}
	for _, ref := range verify.Constants(it) {
		anchors = append(anchors, byConstant+ref.String())
	}
	if it.Awaits != nil {
		anchors = append(anchors, byAwaited+it.Awaits.ByID)
	}
	for _, pin := range it.Pins {
		if pin.Fingerprint != "" {
			anchors = append(anchors, byFingerprint+pin.Fingerprint)
		}
	}
	return anchors
}
