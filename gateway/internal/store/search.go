package store

import (
	"context"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/search"
)

// Search returns the caller's best matches that pass the filter.
func (s *Store) Search(ctx context.Context, c *Caller, in api.Search) (api.Hits, error) {
	const (
		maxOffset = 1_000_000
		widening  = 8
	)
	if in.Limit < 0 || in.Offset < 0 || in.Offset > maxOffset {
		return api.Hits{}, invalid("the limit cannot be negative, and the offset is 0 to %d", maxOffset)
	}
	end := in.Offset + Paging{Limit: in.Limit}.size()
	// The index knows nothing of filters, so ask for more until enough pass.
	for limit := end + 1; ; limit *= widening {
		matches, err := search.Find(ctx, s.db, search.Query{Workspace: c.workspace, Member: c.Member.ID, Text: in.Query, Limit: limit})
		if err != nil {
			return api.Hits{}, err
		}
		hits, err := read(ctx, s, func(t *tx) ([]api.Hit, error) { return t.hits(c, &in, matches, end+1) })
		if err != nil {
			return api.Hits{}, err
		}
		if len(hits) > end || len(matches) < limit {
			return api.Hits{Hits: hits[min(in.Offset, len(hits)):min(end, len(hits))], More: len(hits) > end}, nil
		}
	}
}

func (t *tx) hits(c *Caller, in *api.Search, matches []search.Match, most int) ([]api.Hit, error) {
	hits := []api.Hit{}
	for i := 0; i < len(matches) && len(hits) < most; i++ {
		it, err := t.readableItem(c, matches[i].ID)
		if err != nil {
			return nil, err
		}
		if it != nil && !isRejected(it) && in.Filter.Match(it) {
			hits = append(hits, api.Hit{Item: *it, Score: matches[i].Score})
		}
	}
	return hits, nil
}
