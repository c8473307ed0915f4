package store

import (
	"context"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/search"
	"github.com/memo/memo/gateway/internal/store/paging"
	"github.com/memo/memo/workspace"
)

// tx is a transaction with its time, and its changes to the search index.
type tx struct {
	*database.Tx
	request  string // for the audit log
	now      time.Time
	index    search.Changes
	touched  map[string]map[string]*workspace.Item // by workspace and id
	billable int                                   // items that it has stored at the price of a write
	dryRun   bool                                  // roll back, and keep the result
}

func (s *Store) newTx(ctx context.Context, inner *database.Tx) *tx {
	request, _ := ctx.Value(requestKey{}).(string)
	return &tx{Tx: inner, request: request, now: s.Now().UTC().Truncate(time.Microsecond)}
}

// exists reports whether "SELECT 1 " + rest has a row.
func (t *tx) exists(rest string, args ...any) (bool, error) {
	return t.Get(scan.Into{new(int)}, "SELECT 1 "+rest+" LIMIT 1", args...)
}

// readPage is [paging.Of] for the list that load reads.
func readPage[T any](ctx context.Context, s *Store, p paging.Request, place func(*T) paging.Position, load func(*tx) ([]T, error)) (api.Page[T], error) {
	all, err := read(ctx, s, load)
	if err != nil {
		return api.Page[T]{}, err
	}
	return paging.Of(p, all, place)
}
