package local

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"slices"

	"github.com/memo/memo/internal/terms"
	"github.com/memo/memo/workspace"
)

// byFixWord starts an anchor that is a fix's tag or search term. Alone it is an
// anchor of every fix. No path starts with it.
const byFixWord = `\`

// fixAnchors index a fix, so that a failing command need not wait for a Skim.
func fixAnchors(it *workspace.Item) (anchors []string) {
	if it.Type != workspace.Fix {
		return nil
	}
	for _, word := range slices.Concat([]string{""}, it.Tags, terms.Query(it.Text)) {
		anchors = append(anchors, byFixWord+word)
	}
	return anchors
}

// Fixes visits the id of each fix that has any of the tags or terms, with those that
// it has. It returns how many fixes there are in all.
func (s Items) Fixes(ctx context.Context, words []string, visit func(id string, words []byte)) (total int, err error) {
	list, err := json.Marshal(words)
	if err == nil {
		total, err = s.count(ctx, `SELECT count(*) FROM anchors WHERE ref = ?`, byFixWord)
	}
	if err != nil {
		return 0, err
	}
	return total, s.each(ctx, func(rows *sql.Rows) (bool, error) {
		var id string
		var has sql.RawBytes
		err := rows.Scan(&id, &has)
		visit(id, has)
		return true, err
	}, `SELECT item, group_concat(ref) FROM anchors WHERE ref IN (SELECT ? || value FROM json_each(?)) GROUP BY item`, byFixWord, string(list))
}

// InFile visits, newest first, the items whose evidence names a file or a symbol in it.
func (s Items) InFile(ctx context.Context, path string, visit func(*workspace.Item) bool) error {
	// The LIMIT makes SQLite sort ids, and fetch only the bodies that are visited.
	return s.items(ctx, visit, `SELECT (SELECT body FROM items WHERE id = item) FROM
		(SELECT DISTINCT time, item FROM anchors WHERE ref >= ?1 || '#' AND ref < ?1 || '$' ORDER BY time DESC LIMIT -1)`, path)
}

// OfSession visits, newest first, the items that an agent session wrote.
func (s Items) OfSession(ctx context.Context, session string, visit func(*workspace.Item) bool) error {
	return s.items(ctx, visit, `SELECT body FROM items WHERE instr(CAST(body AS TEXT), '"session":' || json_quote(?)) ORDER BY time DESC`, session)
}

// Skim visits the id of each item, with the JSON of its text, tags and evidence.
// That is many times faster than decoding them.
func (s Items) Skim(ctx context.Context, visit func(id string, words []byte)) error {
	var words []byte
	return s.each(ctx, func(rows *sql.Rows) (bool, error) {
		var id string
		var body sql.RawBytes
		err := rows.Scan(&id, &body)
		words = append(words[:0], between(body, `"text":`, `,"edges":`)...)
		words = append(words, between(body, `"evidence":`, `],"`)...)
		visit(id, bytes.Replace(words, []byte(`,"tags":`), nil, 1))
		return true, err
	}, `SELECT id, body FROM items`)
}

func between(body []byte, start, end string) []byte {
	_, rest, _ := bytes.Cut(body, []byte(start))
	part, _, _ := bytes.Cut(rest, []byte(end))
	return part
}
