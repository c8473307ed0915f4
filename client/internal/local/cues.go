package local

import (
	"bytes"
	"context"
	"database/sql"

	"github.com/memo/memo/workspace"
)

// fixAnchor is an anchor of every fix. No path starts with it.
const fixAnchor = "\\fix"

// InFile visits, newest first, the items whose evidence names a file or a symbol in it.
func (db *DB) InFile(ctx context.Context, path string, visit func(*workspace.Item) bool) error {
	return db.items(ctx, visit, `SELECT body FROM items WHERE id IN
		(SELECT item FROM anchors WHERE ref = ?1 OR ref > ?1 || '#' AND ref < ?1 || '$') ORDER BY time DESC`, path)
}

// OfSession visits, newest first, the items that an agent session wrote.
func (db *DB) OfSession(ctx context.Context, session string, visit func(*workspace.Item) bool) error {
	return db.items(ctx, visit, `SELECT body FROM items WHERE instr(CAST(body AS TEXT), '"session":' || json_quote(?)) ORDER BY time DESC`, session)
}

// Skim visits the id of each item, or of each fix, with the JSON of its text, tags
// and evidence. That is many times faster than decoding them.
func (db *DB) Skim(ctx context.Context, onlyFixes bool, visit func(id string, words []byte)) error {
	query, args := `SELECT id, body FROM items`, []any{}
	if onlyFixes {
		query, args = `SELECT id, body FROM anchors JOIN items ON id = item WHERE ref = ?`, []any{fixAnchor}
	}
	var words []byte
	return db.each(ctx, func(rows *sql.Rows) (bool, error) {
		var id string
		var body sql.RawBytes
		err := rows.Scan(&id, &body)
		words = append(words[:0], between(body, `"text":`, `,"edges":`)...)
		words = append(words, between(body, `"evidence":`, `],"`)...)
		visit(id, bytes.Replace(words, []byte(`,"tags":`), nil, 1))
		return true, err
	}, query, args...)
}

func between(body []byte, start, end string) []byte {
	_, rest, _ := bytes.Cut(body, []byte(start))
	part, _, _ := bytes.Cut(rest, []byte(end))
	return part
}
