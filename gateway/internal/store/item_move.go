package store

import (
	"context"

	"github.com/memo/memo/internal/protocol"
)

// movedKey is the text key of a tombstone whose item has gone to its repo's files. Unlike a
// deleted item it may be imported again, so copies must not be told that it was deleted.
const movedKey = `'moved'`

// MoveOut removes items that are kept in their repo from now on, and leaves those that have
// changed since the caller read them.
func (s *Store) MoveOut(ctx context.Context, c *Caller, in protocol.MoveOut) (protocol.MovedOut, error) {
	out, err := writeBound(ctx, s, c, func(t *tx) (protocol.MovedOut, error) {
		out := protocol.MovedOut{Items: []string{}}
		for _, read := range in.Items {
			it := t.readableItem(c, read.ID)
			if it == nil || it.Revision != read.Revision {
				continue
			}
			if err := c.Role.Permit(c.Member.ID, it, nil); err != nil {
				return out, err
			}
			t.audit(c, "item.moved", it.ID)
			t.entomb(c.workspace, it, movedKey)
			out.Items = append(out.Items, it.ID)
		}
		return out, nil
	})
	if err != nil {
		return out, err
	}
	return out, s.db.Scrub(context.WithoutCancel(ctx))
}

func (t *tx) hasMovedOut(workspaceID, id string) bool {
	return t.exists(`FROM items WHERE workspace_id = $1 AND id = $2 AND deleted AND text_key = `+movedKey, workspaceID, id)
}
