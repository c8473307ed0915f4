package store

import (
	"cmp"
	"context"
	"fmt"

	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

// DeleteItem purges an item, the copies that pipelines made of it, and the
// summaries derived from them. Each leaves a tombstone for the feed.
func (s *Store) DeleteItem(ctx context.Context, c *Caller, ref, operationID string) (*workspace.Item, error) {
	var it *workspace.Item
	results, err := once(ctx, s, c, accountLocks(c.ownerID), newOperation(operationID, "delete", ref), func(t *tx) (_ []protocol.WriteResult, err error) {
		if it, err = t.findItem(c, ref); err != nil {
			return nil, err
		}
		return []protocol.WriteResult{deletedResult(it.ID)}, t.purgeCopies(c, it)
	})
	if err != nil {
		return nil, err
	}
	if err := s.db.Scrub(context.WithoutCancel(ctx)); err != nil {
		return nil, fmt.Errorf("the note is deleted, but the write-ahead log may still hold it: %w", err)
	}
	return cmp.Or(it, &results[0].Item), nil
}

func (t *tx) purgeCopies(c *Caller, it *workspace.Item) error {
	if err := c.Role.Permit(c.Member.ID, it, nil); err != nil {
		return err
	}
	t.audit(c, "item.deleted", it.ID)
	copies := scan.All(t.Tx, placedColumns, `SELECT `+placedFields+` FROM items
			WHERE workspace_id IN (SELECT id FROM workspaces WHERE account_id = $1) AND id = $2 AND NOT deleted
			AND origin = (SELECT origin FROM items WHERE workspace_id = $3 AND id = $2)`, c.ownerID, it.ID, c.workspace)
	for _, copied := range copies {
		if mayRead(c.Member.ID, &copied.Item) {
			t.purge(copied.workspace, &copied.Item)
		}
	}
	return nil
}

func (t *tx) purge(workspaceID string, it *workspace.Item) {
	t.entomb(workspaceID, it, `''`)
	t.addPointTombstone(workspaceID, it)
	t.purgeSummaries(workspaceID, it.ID)
}

// entomb leaves nothing of an item but its id. The text key is an SQL literal.
func (t *tx) entomb(workspaceID string, it *workspace.Item, textKey string) {
	t.unindex(workspaceID, it)
	t.advanceFeed(workspaceID, it.ID)
	t.ExecAll([]string{
		`UPDATE items SET deleted = TRUE, seq = ` + latestSeq + `, body = '', text_key = ` + textKey + `, repo = '', time = 0 WHERE workspace_id = $1 AND id = $2`,
		`UPDATE operations SET body = '' WHERE workspace_id = $1 AND item_id = $2`,
		`DELETE FROM events WHERE workspace_id = $1 AND item_id = $2`,
		`DELETE FROM item_reuses WHERE workspace_id = $1 AND item_id = $2`,
		`DELETE FROM servings WHERE workspace_id = $1 AND item_id = $2`,
	}, workspaceID, it.ID)
}

// addPointTombstone leaves a second tombstone for an adopted item whose source was
// edited, under the id that those words would be adopted with again.
func (t *tx) addPointTombstone(workspaceID string, it *workspace.Item) {
	if it.Source == nil {
		return
	}
	if _, known := t.lookUp(workspaceID, it.Source.Point); known {
		return
	}
	t.advanceFeed(workspaceID, it.Source.Point)
	t.ExecAll([]string{`INSERT INTO items (workspace_id, id, seq, origin, author_id, private, was_shared, rejected, deleted, text_key, repo, time, body)
		SELECT workspace_id, $3, ` + latestSeq + `, origin, author_id, private, was_shared, rejected, TRUE, '', '', 0, ''
		FROM items WHERE workspace_id = $1 AND id = $2`}, workspaceID, it.ID, it.Source.Point)
}

func (t *tx) purgeSummaries(workspaceID, id string) {
	derived := scan.All(t.Tx, scan.Column[string], `SELECT from_id FROM links WHERE workspace_id = $1 AND to_id = $2 AND kind = $3`,
		workspaceID, id, string(workspace.DerivedFrom))
	for _, id := range derived {
		if it, _ := t.lookUp(workspaceID, id); it != nil && it.Type == workspace.Summary {
			t.purge(workspaceID, it)
		}
	}
}
