package store

import (
	"context"
	"errors"
	"time"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/index"
	"github.com/memo/memo/gateway/internal/store/paging"
	"github.com/memo/memo/gateway/internal/store/standing"
	"github.com/memo/memo/internal/protocol"
)

// tx is a transaction with its time, and the changes that it flushes at its end. The
// errors that its methods return are refusals: it keeps a failure of the database to
// itself, as [database.Tx] explains.
type tx struct {
	*database.Tx
	request  string // for the audit log
	now      time.Time
	index    index.Changes
	restated standing.Changes
	dryRun   bool // roll back, and keep the result
}

func (s *Store) newTx(ctx context.Context, inner *database.Tx) *tx {
	request, _ := ctx.Value(requestKey{}).(string)
	return &tx{Tx: inner, request: request, now: s.Now().UTC().Truncate(time.Microsecond)}
}

// read runs do on one consistent view, without a lock.
func read[T any](ctx context.Context, s *Store, do func(*tx) (T, error)) (result T, err error) {
	err = s.db.Read(ctx, func(inner *database.Tx) (err error) {
		result, err = do(s.newTx(ctx, inner))
		return err
	})
	return result, err
}

// write runs do as the only writer of people: accounts, members, keys, codes and
// guests. Like every write, it commits unless it fails.
func write[T any](ctx context.Context, s *Store, do func(*tx) (T, error)) (T, error) {
	return writeUnder(ctx, s, peopleLocks(), do)
}

// writeBound is for a change to the caller's workspace, which their repo must
// still be bound to.
func writeBound[T any](ctx context.Context, s *Store, c *Caller, do func(*tx) (T, error)) (T, error) {
	return writeUnder(ctx, s, workspaceLocks(c.ownerID, c.workspace), func(t *tx) (result T, err error) {
		if err := t.checkBound(c); err != nil {
			return result, err
		}
		return do(t)
	})
}

var errDryRun = errors.New("a dry run")

func writeUnder[T any](ctx context.Context, s *Store, locks []database.Lock, do func(*tx) (T, error)) (result T, err error) {
	err = s.change(ctx, locks, func(t *tx) (err error) {
		result, err = do(t)
		return err
	})
	if err != nil {
		return *new(T), err
	}
	return result, nil
}

// change is writeUnder without a result.
func (s *Store) change(ctx context.Context, locks []database.Lock, do func(*tx) error) error {
	err := s.db.Write(ctx, locks, func(inner *database.Tx) error {
		t := s.newTx(ctx, inner)
		if err := do(t); err != nil {
			return err
		}
		if t.dryRun {
			return errDryRun
		}
		t.restated.Flush(inner, t.now)
		return t.index.Flush(inner)
	})
	if errors.Is(err, errDryRun) {
		return nil
	}
	return err
}

// exists reports whether "SELECT 1 " + rest has a row.
func (t *tx) exists(rest string, args ...any) bool {
	return t.Get(scan.Into{new(int)}, "SELECT 1 "+rest+" LIMIT 1", args...)
}

// readPage is [paging.Of] for the list that load reads.
func readPage[T any](ctx context.Context, s *Store, p paging.Request, place func(*T) paging.Position, load func(*tx) []T) (protocol.Page[T], error) {
	return read(ctx, s, func(t *tx) (protocol.Page[T], error) { return paging.Of(p, load(t), place), nil })
}

// numbered is a row with its place in a list.
type numbered[T any] struct {
	row T
	paging.Position
}

// latestFirst reads a page with a query that takes the caller's workspace and
// id, the position to follow and a limit, and then any more arguments.
func latestFirst[T any](t *tx, c *Caller, p paging.Request, into func(*numbered[T]) scan.Into, query string, more ...any) (page protocol.Page[T]) {
	start := p.Start(paging.Newest())
	rows := scan.All(t.Tx, into, query, append([]any{c.workspace, c.reader(), start.Order, start.ID, p.Size() + 1}, more...)...)
	chosen := paging.Cut(p, rows, func(r *numbered[T]) paging.Position { return r.Position })
	page.Items, page.Next = make([]T, len(chosen.Items)), chosen.Next
	for i, r := range chosen.Items {
		page.Items[i] = r.row
	}
	return page
}
