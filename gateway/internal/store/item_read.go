package store

import (
	"context"
	"fmt"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/gateway/internal/store/paging"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

// Item returns an item by its id or a prefix.
func (s *Store) Item(ctx context.Context, c *Caller, ref string) (*workspace.Item, error) {
	return read(ctx, s, func(t *tx) (*workspace.Item, error) { return t.findItem(c, ref) })
}

func (t *tx) findItem(c *Caller, ref string) (*workspace.Item, error) {
	prefix := strings.ToLower(strings.TrimSpace(ref))
	if !workspace.IsIDPrefix(prefix) {
		return nil, refusal.New(api.Invalid, "a note's id is 4 to 32 hex digits", "find it with `memo list`")
	}
	items := scan.All(t.Tx, scan.JSONColumn[workspace.Item], `SELECT body FROM items WHERE`+readable+`AND id >= $3 AND id < $4 ORDER BY id LIMIT 2`,
		c.workspace, c.reader(), prefix, prefix+"g")
	switch {
	case len(items) == 0:
		return nil, t.errNoItem(c, prefix)
	case len(items) > 1:
		return nil, refusal.New(api.Ambiguous, fmt.Sprintf("%s fits several notes, such as %s and %s", prefix, items[0].ID, items[1].ID), "give more of the id")
	}
	return &items[0], nil
}

// errNoItem reveals a deletion only to callers who would see it in the feed.
func (t *tx) errNoItem(c *Caller, prefix string) error {
	var id string
	deleted := t.Get(scan.Into{&id}, `SELECT id FROM items WHERE workspace_id = $1 AND id >= $3 AND id < $4
		AND deleted AND (was_shared OR author_id = $2) LIMIT 1`, c.workspace, c.reader(), prefix, prefix+"g")
	if deleted {
		return refusal.Deleted(id)
	}
	return refusal.New(api.NotFound, "there is no note "+prefix, "find its id with `memo list` or `memo search`")
}

// Items lists the items that the caller may read, newest first.
func (s *Store) Items(ctx context.Context, c *Caller, p paging.Request) (protocol.Page[workspace.Item], error) {
	start := p.Start(paging.Newest())
	return read(ctx, s, func(t *tx) (protocol.Page[workspace.Item], error) {
		items := scan.All(t.Tx, scan.JSONColumn[workspace.Item],
			`SELECT body FROM items WHERE`+readable+`AND (time, id) < ($3, $4) ORDER BY time DESC, id DESC LIMIT $5`,
			c.workspace, c.reader(), start.Order, start.ID, p.Size()+1)
		return paging.Cut(p, items, func(it *workspace.Item) paging.Position { return paging.At(it.Time, it.ID) }), nil
	})
}
