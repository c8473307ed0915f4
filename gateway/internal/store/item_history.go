package store

import (
	"context"
	"slices"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/store/paging"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

func (t *tx) event(c *Caller, action, agent, detail string) api.Event {
	return api.Event{Time: t.now, Action: action, Member: c.Member.Name, Agent: agent, Detail: detail}
}

func (t *tx) addEvents(workspaceID string, it *workspace.Item, events ...api.Event) {
	for _, e := range events {
		e.Private = e.Private || isHidden(it)
		t.Exec(`INSERT INTO events (workspace_id, item_id, body) VALUES ($1, $2, $3)`, workspaceID, it.ID, scan.Encode(t.Tx, e))
	}
}

// history returns an item's events as a member may read them.
func (t *tx) history(workspaceID, memberID string, it *workspace.Item) []api.Event {
	events := scan.All(t.Tx, scan.JSONColumn[api.Event], `SELECT body FROM events WHERE workspace_id = $1 AND item_id = $2 ORDER BY id`, workspaceID, it.ID)
	for i := range events {
		hideDraft(&events[i], memberID, it)
	}
	return events
}

// hideDraft keeps an item's being shared from sharing the drafts that it went through.
func hideDraft(e *api.Event, memberID string, it *workspace.Item) {
	if e.Private && memberID != it.AuthorID {
		e.Detail = ""
	}
}

// History lists an item's events, oldest first.
func (s *Store) History(ctx context.Context, c *Caller, ref string, p paging.Request) (protocol.Page[api.Event], error) {
	return read(ctx, s, func(t *tx) (page protocol.Page[api.Event], err error) {
		it, err := t.findItem(c, ref)
		if err != nil {
			return page, err
		}
		events := t.history(c.workspace, c.reader(), it)
		// A history only grows, so an event's position is its number.
		seen := int(min(max(p.Start(paging.Position{}).Order, 0), int64(len(events))))
		return paging.Cut(p, slices.Clip(events[seen:]), func(*api.Event) paging.Position { return paging.Position{Order: int64(seen + p.Size())} }), nil
	})
}

// Archive lists every item that the caller may read, oldest first, with its
// history.
func (s *Store) Archive(ctx context.Context, c *Caller, p paging.Request) (protocol.Page[protocol.Archived], error) {
	start := p.Start(paging.Oldest())
	return read(ctx, s, func(t *tx) (protocol.Page[protocol.Archived], error) {
		rows := scan.All(t.Tx, func(a *protocol.Archived) scan.Into { return scan.JSONColumn(&a.Item) },
			`SELECT body FROM items WHERE`+readable+`AND (time, id) > ($3, $4) ORDER BY time, id LIMIT $5`,
			c.workspace, c.reader(), start.Order, start.ID, p.Size()+1)
		for i := range rows {
			rows[i].Item.Changed = nil // it is of use only in the workspace that stamped it
			rows[i].History = t.history(c.workspace, c.reader(), &rows[i].Item)
		}
		return paging.Cut(p, rows, func(a *protocol.Archived) paging.Position { return paging.At(a.Item.Time, a.Item.ID) }), nil
	})
}
