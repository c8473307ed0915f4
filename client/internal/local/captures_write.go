package local

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/sqlite"
	"github.com/memo/memo/workspace"
)

// write does nothing if there is no file and none is to be made.
func (c *Captures) write(ctx context.Context, create bool, do func(*sqlite.Prepared)) error {
	pool, err := c.open(ctx, create)
	if pool != nil {
		err = c.index().write(ctx, do)
	}
	return c.explain(err)
}

// Add stores, all or none, the captures whose ids were never here, and returns those ids.
func (c *Captures) Add(ctx context.Context, scope Scope, captures []protocol.Archived) (added []string, err error) {
	err = c.write(ctx, len(captures) > 0, func(tx *sqlite.Prepared) {
		for _, a := range captures {
			inserted := tx.Run(`INSERT OR IGNORE INTO captures (id, gateway, workspace, repo) VALUES (?, ?, ?, ?)`, a.Item.ID, scope.Gateway, scope.Workspace, a.Item.Repo)
			if inserted > 0 {
				added = append(added, a.Item.ID)
				putCapture(tx, &a)
			}
		}
	})
	return added, err
}

// putCapture always sets the captured tag, so that an export of it is never uploaded.
func putCapture(tx *sqlite.Prepared, a *protocol.Archived) {
	if !slices.Contains(a.Item.Tags, workspace.CapturedTag) {
		a.Item.Tags = append(a.Item.Tags, workspace.CapturedTag)
	}
	history, err := json.Marshal(a.History)
	tx.Fail(err)
	kind := a.Item.Type
	if kind == workspace.Preference && !a.Item.FollowsOwner() {
		kind = workspace.Convention // a scope carries by this column
	}
	tx.Run(`UPDATE captures SET type = ?, text_key = ?, history = ? WHERE id = ?`, kind, textKey(&a.Item), history, a.Item.ID)
	put(tx, a.Item.ID, &a.Item)
}

// Edit changes a capture as it is now, and returns what it became.
func (c *Captures) Edit(ctx context.Context, id string, change func(*protocol.Archived) error) (*workspace.Item, error) {
	var a protocol.Archived
	return &a.Item, c.write(ctx, true, func(tx *sqlite.Prepared) {
		tx.Query(`SELECT body, history FROM items JOIN captures USING (id) WHERE id = ?`, []any{id}, func(row sqlite.Row) error {
			return scanJSON(row, &a.Item, &a.History)
		})
		if a.Item.ID == "" {
			tx.Fail(&api.Error{Code: api.Deleted, Message: "the note " + workspace.ShortID(id) + " was deleted"})
			return
		}
		tx.Fail(change(&a))
		putCapture(tx, &a)
	})
}

// Delete purges the capture with that id, if there is one, and the summaries that
// were made from a note with that id.
func (c *Captures) Delete(ctx context.Context, id string) error {
	const doomed = `WITH RECURSIVE doomed (id) AS (SELECT ?1 UNION
		SELECT c.id FROM doomed, captures c JOIN items i ON i.id = c.id, json_each(CAST(i.body AS TEXT), '$.edges') edge
		WHERE c.type = ?2 AND edge.value ->> 'kind' = ?3 AND edge.value ->> 'to' = doomed.id) SELECT json_group_array(id) FROM doomed`
	// An adopted note's words, if edited since, must not come back under another id.
	err := c.write(ctx, false, func(tx *sqlite.Prepared) {
		tx.Run(`INSERT OR IGNORE INTO captures (id, gateway, workspace, repo)
			SELECT CAST(body AS TEXT) ->> '$.source.point' AS point, gateway, workspace, repo
			FROM items JOIN captures USING (id) WHERE id = ? AND point IS NOT NULL`, id)
	})
	if err != nil {
		return err
	}
	return c.remove(ctx, `UPDATE captures SET type = '', text_key = '', history = NULL`, doomed, id, workspace.Summary, workspace.DerivedFrom)
}

// Release forgets captures that a gateway now has.
func (c *Captures) Release(ctx context.Context, ids ...string) error {
	return c.remove(ctx, `DELETE FROM captures`, `SELECT ?`, jsonList(ids))
}

// remove deletes the items whose ids a query gives as a JSON array, and wipes
// them from the write-ahead log.
func (c *Captures) remove(ctx context.Context, clearRows, query string, args ...any) error {
	var removed int64
	err := c.write(ctx, false, func(tx *sqlite.Prepared) {
		const listed = ` WHERE id IN (SELECT value FROM json_each(?))`
		var ids string
		tx.Get(&ids, query, args...)
		removed = tx.Run(`DELETE FROM items`+listed, ids)
		tx.Run(clearRows+listed, ids)
	})
	if err != nil || removed == 0 {
		return err
	}
	return c.explain(sqlite.Scrub(ctx, c.pool))
}

// SetReplaced records that a note supersedes those in add, which it cannot point at,
// and no longer those whose ids start with a prefix in drop.
func (c *Captures) SetReplaced(ctx context.Context, by string, add, drop []string) error {
	if len(add)+len(drop) == 0 {
		return nil
	}
	return c.write(ctx, len(add) > 0, func(tx *sqlite.Prepared) {
		tx.Run(`DELETE FROM replaced WHERE new = ? AND EXISTS (SELECT 1 FROM json_each(?) WHERE instr(old, value) = 1)`, by, jsonList(drop))
		for _, id := range add {
			tx.Run(`INSERT OR IGNORE INTO replaced VALUES (?, ?)`, id, by)
		}
	})
}

// Rename moves a repo's captures to its new key.
func (c *Captures) Rename(ctx context.Context, from, to string) error {
	return c.write(ctx, false, func(tx *sqlite.Prepared) {
		tx.Run(`UPDATE items SET body = CAST(json_set(CAST(body AS TEXT), '$.repo', ?2) AS BLOB)
			WHERE id IN (SELECT id FROM captures WHERE repo = ?1);
			UPDATE captures SET repo = ?2 WHERE repo = ?1`, from, to)
	})
}
