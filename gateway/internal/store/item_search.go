package store

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/index"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/gateway/internal/store/paging"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/redact"
	"github.com/memo/memo/internal/search"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/rank"
)

const (
	maxOffset      = 1_000_000
	defaultMatches = 20
)

// Search returns the caller's best matches that pass the filter.
func (s *Store) Search(ctx context.Context, c *Caller, in protocol.Search) (protocol.Hits, error) {
	cost, err := s.searchCost(ctx, c, in)
	if err != nil {
		return protocol.Hits{}, err
	}
	return paidRead(ctx, s, c, cost, func() (protocol.Hits, error) { return s.find(ctx, c, in) })
}

func (s *Store) find(ctx context.Context, c *Caller, in protocol.Search) (out protocol.Hits, err error) {
	if in.Limit < 0 || in.Offset < 0 || in.Offset > maxOffset {
		return out, refusal.Invalid("the limit cannot be negative, and the offset is 0 to %d", maxOffset)
	}
	q, err := s.newQuery(ctx, in.Query, in.Near, in.Filter)
	if err != nil {
		return out, err
	}
	end := in.Offset + paging.Request{Limit: in.Limit}.Size()
	out.KeywordsOnly = s.Embedder != nil && q.embedding == nil && q.Text != ""
	out.Hits, err = s.withIndex(ctx, c, q, func(t *tx, reader *search.Reader) ([]protocol.Hit, error) {
		ranking, err := rank.Find(reader, q.Query)
		if err != nil {
			return nil, err
		}
		matches, err := ranking.Next(end + 1)
		if err != nil {
			return nil, err
		}
		out.More = len(matches) > end
		return t.hits(c, matches[min(in.Offset, len(matches)):min(end, len(matches))]), nil
	})
	return out, err
}

// Candidates returns what the caller's lens is made from.
func (s *Store) Candidates(ctx context.Context, c *Caller, in protocol.Gather) (protocol.Candidates, error) {
	return paidRead(ctx, s, c, lensCost(c, in), func() (protocol.Candidates, error) { return s.gather(ctx, c, in) })
}

func (s *Store) gather(ctx context.Context, c *Caller, in protocol.Gather) (out protocol.Candidates, err error) {
	if min(in.Matches, in.Standing, in.Recent) < 0 || max(in.Matches, in.Standing, in.Recent) > paging.MaxSize {
		return out, refusal.Invalid("matches, standing and recent are each 0 to %d", paging.MaxSize)
	}
	if len(in.Central) > rank.MaxPlaces {
		return out, refusal.Invalid("central has at most %d places", rank.MaxPlaces)
	}
	q, err := s.newQuery(ctx, in.Task, in.Near, workspace.Filter{})
	if err != nil {
		return out, err
	}
	q.Central = in.Central
	want := rank.Wanted{Matches: cmp.Or(in.Matches, defaultMatches), Standing: in.Standing, Recent: in.Recent}
	out.Hits, err = s.withIndex(ctx, c, q, func(t *tx, reader *search.Reader) ([]protocol.Hit, error) {
		if in.Used {
			q.Used = t.mostUsed(c)
		}
		found, err := rank.Gather(reader, q.Query, want)
		if err != nil {
			return nil, err
		}
		out.Unsent, out.Empty = found.Unsent, found.Empty
		hits := t.hits(c, found.Matches)
		if in.Standing > 0 {
			hits = append(hits, t.carriedPreferences(c, q.Text)...)
		}
		return hits, nil
	})
	return out, err
}

// mostUsed gives the signal of the items that were most often served for a task.
func (t *tx) mostUsed(c *Caller) map[string]float64 {
	const most = 100
	type row struct {
		id    string
		times int
	}
	rows := scan.All(t.Tx, func(r *row) scan.Into { return scan.Into{&r.id, &r.times} }, `SELECT item_id, reuses FROM item_reuses WHERE workspace_id = $1
		AND EXISTS (SELECT 1 FROM items WHERE`+readable+`AND id = item_reuses.item_id) ORDER BY reuses DESC, item_id DESC LIMIT $3`, c.workspace, c.reader(), most)
	used := make(map[string]float64, len(rows))
	for _, r := range rows {
		used[r.id] = rank.Used(r.times)
	}
	return used
}

// A query has the embedding of its text, if the gateway has a model.
type query struct {
	rank.Query
	embedding *index.Embedding
}

// newQuery goes without an embedding when the endpoint does not give one in time.
func (s *Store) newQuery(ctx context.Context, text string, near map[string]float64, filter workspace.Filter) (*query, error) {
	if max(len(near), len(filter.Types)+len(filter.Tags)+len(filter.Paths)) > rank.MaxPlaces {
		return nil, refusal.Invalid("a search takes at most %d places, and as many types, tags and paths", rank.MaxPlaces)
	}
	q := &query{Query: rank.Query{Text: strings.TrimSpace(text), Near: near, Filter: filter, Now: s.Now()}}
	if s.Embedder != nil && q.Text != "" {
		if vector, err := s.Embedder.Query(ctx, redact.Text(q.Text)); err == nil {
			q.embedding = &index.Embedding{Model: s.Embedder.Model, Vector: vector}
		}
	}
	return q, nil
}

// withIndex runs find, and again after rebuilding an index that asks for it.
func (s *Store) withIndex(ctx context.Context, c *Caller, q *query, find func(*tx, *search.Reader) ([]protocol.Hit, error)) ([]protocol.Hit, error) {
	try := func(t *tx) ([]protocol.Hit, error) {
		reader, err := index.Open(t.Tx, c.workspace, c.reader(), &q.Query, q.embedding)
		if err != nil {
			return nil, err
		}
		return find(t, reader)
	}
	if hits, err := read(ctx, s, try); !errors.Is(err, search.ErrRebuild) {
		return hits, err
	}
	// The rebuild outlasts a caller who gives up, or none would ever finish.
	if err := s.rebuildIndex(context.WithoutCancel(ctx), c.ownerID, c.workspace); err != nil {
		return nil, err
	}
	return read(ctx, s, try)
}

// hits reads the matches' items. It checks again that the caller may read each.
func (t *tx) hits(c *Caller, matches []rank.Match) []protocol.Hit {
	hits, args := make([]protocol.Hit, 0, len(matches)), make([][]any, len(matches))
	for i, m := range matches {
		args[i] = []any{c.workspace, c.reader(), m.ID}
	}
	t.QueryEach(`SELECT body FROM items WHERE`+readable+`AND id = $3 AND NOT rejected`, args, func(i int, row database.Row) error {
		hits = append(hits, protocol.Hit{Score: matches[i].Score, Parts: matches[i].Parts})
		return row.Scan(scan.JSON(&hits[len(hits)-1].Item))
	})
	return hits
}

func (s *Store) rebuildIndex(ctx context.Context, ownerID, workspaceID string) error {
	const batch = 5000
	return s.change(ctx, workspaceLocks(ownerID, workspaceID), func(t *tx) error {
		t.Fail(index.Clear(t.Tx, workspaceID))
		for after := int64(0); ; {
			items := scan.All(t.Tx, func(it **workspace.Item) scan.Into { return scan.Into{&after, scan.JSON(it)} },
				`SELECT seq, body FROM items WHERE workspace_id = $1 AND seq > $2 AND NOT deleted ORDER BY seq LIMIT $3`, workspaceID, after, batch)
			if len(items) == 0 {
				return nil
			}
			t.Fail(index.Add(t.Tx, workspaceID, items...))
		}
	})
}
