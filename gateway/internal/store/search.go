package store

import (
	"context"
	"errors"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/search"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/rank"
	"github.com/memo/memo/workspace/redact"
)

const maxOffset = 1_000_000

// Search returns the caller's best matches that pass the filter.
func (s *Store) Search(ctx context.Context, c *Caller, in api.Search) (out api.Hits, err error) {
	if in.Limit < 0 || in.Offset < 0 || in.Offset > maxOffset {
		return out, invalid("the limit cannot be negative, and the offset is 0 to %d", maxOffset)
	}
	q, err := s.query(ctx, c, in.Query, in.Near, in.Filter)
	if err != nil {
		return out, err
	}
	end := in.Offset + Paging{Limit: in.Limit}.size()
	q.Limit = end + 1
	var matches []search.Match
	err = s.withIndex(ctx, c, func() (err error) {
		matches, err = search.Find(ctx, s.db, q)
		return err
	})
	if err != nil {
		return out, err
	}
	out.More, out.KeywordsOnly = len(matches) > end, s.Embedder != nil && q.Embedding == nil && q.Text != ""
	matches = matches[min(in.Offset, len(matches)):min(end, len(matches))]
	out.Hits, err = read(ctx, s, func(t *tx) ([]api.Hit, error) { return t.hits(c, matches) })
	return out, err
}

// Candidates returns what the caller's lens is made from.
func (s *Store) Candidates(ctx context.Context, c *Caller, in api.Gather) (out api.Candidates, err error) {
	if min(in.Matches, in.Standing, in.Recent) < 0 || max(in.Matches, in.Standing, in.Recent) > maxPage {
		return out, invalid("matches, standing and recent are each 0 to %d", maxPage)
	}
	q, err := s.query(ctx, c, in.Task, in.Near, workspace.Filter{})
	if err != nil {
		return out, err
	}
	q.Limit = in.Matches
	var found search.Gathered
	err = s.withIndex(ctx, c, func() (err error) {
		found, err = search.Gather(ctx, s.db, q, search.Extras{Standing: in.Standing, Recent: in.Recent})
		return err
	})
	if err != nil {
		return out, err
	}
	out.Unsent, out.Empty = found.Unsent, found.Empty
	out.Hits, err = read(ctx, s, func(t *tx) ([]api.Hit, error) {
		hits, err := t.hits(c, found.Matches)
		if err != nil || in.Standing == 0 {
			return hits, err
		}
		carried, err := t.carriedPreferences(c, q.Text)
		return append(hits, carried...), err
	})
	return out, err
}

// query goes without an embedding when the endpoint does not give one in time.
func (s *Store) query(ctx context.Context, c *Caller, text string, near map[string]float64, filter workspace.Filter) (search.Query, error) {
	if max(len(near), len(filter.Types)+len(filter.Tags)+len(filter.Paths)) > rank.MaxPlaces {
		return search.Query{}, invalid("a search takes at most %d places, and as many types, tags and paths", rank.MaxPlaces)
	}
	q := search.Query{Workspace: c.workspace, Member: c.Member.ID, Text: strings.TrimSpace(text), Near: near, Filter: filter, Now: s.Now()}
	if s.Embedder != nil && q.Text != "" {
		if vector, err := s.Embedder.Query(ctx, redact.Text(q.Text)); err == nil {
			q.Embedding = &search.Embedding{Model: s.Embedder.Model, Vector: vector}
		}
	}
	return q, nil
}

// withIndex runs find, and again after rebuilding an index that asks for it.
func (s *Store) withIndex(ctx context.Context, c *Caller, find func() error) error {
	if err := find(); !errors.Is(err, search.ErrRebuild) {
		return err
	}
	// The rebuild outlasts a caller who gives up, or none would ever finish.
	if err := s.rebuildIndex(context.WithoutCancel(ctx), c.workspace); err != nil {
		return err
	}
	return find()
}

// hits leaves out an item that was deleted or made private since it matched.
func (t *tx) hits(c *Caller, matches []search.Match) ([]api.Hit, error) {
	hits := make([]api.Hit, 0, len(matches))
	for _, m := range matches {
		it, err := t.readableItem(c, m.ID)
		if err != nil {
			return nil, err
		}
		if it != nil && !isRejected(it) {
			hits = append(hits, api.Hit{Item: *it, Score: m.Score, Parts: m.Parts})
		}
	}
	return hits, nil
}

func (s *Store) rebuildIndex(ctx context.Context, workspaceID string) error {
	const batch = 5000
	type row struct {
		seq  int64
		item workspace.Item
	}
	_, err := write(ctx, s, func(t *tx) (_ struct{}, err error) {
		err = search.Clear(t.ctx, t.sql, workspaceID)
		for after := int64(0); err == nil; {
			var rows []row
			rows, err = list(t, func(r *row) columns { return columns{&r.seq, fromJSON{&r.item}} },
				`SELECT seq, body FROM items WHERE workspace_id = $1 AND seq > $2 AND NOT deleted ORDER BY seq LIMIT $3`, workspaceID, after, batch)
			if len(rows) == 0 {
				break
			}
			items := make([]*workspace.Item, len(rows))
			for i := range rows {
				items[i] = &rows[i].item
			}
			after, err = rows[len(rows)-1].seq, search.Add(t.ctx, t.sql, workspaceID, items...)
		}
		return struct{}{}, err
	})
	return err
}
