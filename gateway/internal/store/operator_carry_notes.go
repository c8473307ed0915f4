package store

import (
	"slices"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

// keptOfItems has a body only for a note that was taken back from the team.
const keptOfItems = `workspace_id, id, seq, origin, author_id, was_shared, deleted AND text_key <> ` + movedKey + ` AS deleted, CASE WHEN private AND was_shared THEN body ELSE '' END AS body`

// carryNotes deletes and hides notes again. It does so even for those that the backup
// never had, or a copy that missed the change would bring them back shared.
func (t *tx) carryNotes(out *protocol.Restored) error {
	type change struct {
		workspace, id, origin, authorID string
		wasShared                       bool
		private                         *workspace.Item // nil for a deletion
	}
	changes := scan.All(t.Tx, func(c *change) scan.Into {
		return scan.Into{&c.workspace, &c.id, &c.origin, &c.authorID, &c.wasShared, scan.JSON(&c.private)}
	}, `SELECT workspace_id, id, origin, author_id, was_shared, body FROM old_items o WHERE (deleted OR body <> '') AND workspace_id IN (SELECT id FROM workspaces)
		AND NOT EXISTS (SELECT 1 FROM items WHERE workspace_id = o.workspace_id AND id = o.id AND (deleted OR private AND NOT o.deleted)) ORDER BY workspace_id, seq`)
	deleted, hidden := 0, 0
	for _, c := range changes {
		switch stored, known := t.lookUp(c.workspace, c.id); {
		case c.private == nil && stored != nil:
			t.purge(c.workspace, stored)
			deleted++
		case c.private == nil && !known:
			t.addTombstone(c.workspace, c.id, c.authorID)
			deleted++
		case stored == nil && known: // a summary, which went with its source
			deleted++
		default:
			if done, err := t.hideAgain(c.workspace, c.origin, stored, c.private); err != nil {
				return err
			} else if done {
				hidden++
			}
		}
		if c.wasShared { // so that the feed tells the copies to drop it
			t.Exec(`UPDATE items SET was_shared = TRUE WHERE workspace_id = $1 AND id = $2`, c.workspace, c.id)
		}
	}
	tally(out, "deleted_notes", deleted)
	tally(out, "notes_made_private", hidden)
	return nil
}

// hideAgain stores the private form whole, unless the backup is the later and its
// author has shared the note again.
func (t *tx) hideAgain(workspaceID, origin string, stored, private *workspace.Item) (done bool, err error) {
	event := api.Event{Time: t.now, Action: "made private", Member: private.Author}
	if stored != nil {
		history := t.history(workspaceID, stored.AuthorID, stored)
		if stored.Revision > private.Revision && slices.ContainsFunc(history, func(e api.Event) bool { return e.Action == "shared" }) {
			return false, nil
		}
		if private.Revision = max(private.Revision, stored.Revision+1); stored.Text != private.Text {
			event.Detail = stored.Text
		}
		t.unindex(workspaceID, stored)
	}
	return true, t.insertRepaired(workspaceID, origin, private, event)
}
