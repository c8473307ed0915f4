package local

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/search"
	"github.com/memo/memo/internal/sqlite"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/rank"
)

// An indexPart is one database's share of the index.
type indexPart struct {
	index
	source Source // nil for the copy
	scopes string // a query for each scope to read, with its repo if the source presents that
}

func (s Items) indexParts(ctx context.Context) (all []indexPart, err error) {
	if s.Copy != nil {
		all = append(all, indexPart{s.Copy.index(), nil, `SELECT scope, NULL FROM search_scopes`})
	}
	for _, source := range s.Sources {
		part, err := source.searchable(ctx, s.Scope)
		if err != nil {
			return nil, err
		} else if part != nil {
			all = append(all, *part)
		}
	}
	return all, nil
}

// withParts drops sources from the last until do succeeds, and warns of each.
func (s Items) withParts(ctx context.Context, do func([]indexPart) error) error {
	all, err := s.indexParts(ctx)
	if err == nil {
		err = do(all)
	}
	if err == nil || ctx.Err() != nil || errors.Is(err, ErrDamaged) {
		return err
	}
	if len(s.Sources) == 0 {
		return s.Copy.check(err)
	}
	last := s.Sources[len(s.Sources)-1]
	s.Sources = s.Sources[:len(s.Sources)-1]
	if err := s.withParts(ctx, do); err != nil {
		return err
	}
	last.warn(err)
	return nil
}

// CatchUp indexes what has not been, and reports whether that is all. It is, unless
// s is in a Hurry.
func (s Items) CatchUp(ctx context.Context) (current bool, err error) {
	err = s.withParts(ctx, func(all []indexPart) (err error) {
		current, err = s.catchUp(ctx, all)
		return err
	})
	return current, err
}

func (s Items) catchUp(ctx context.Context, all []indexPart) (bool, error) {
	behind := false
	for _, part := range all {
		current, err := part.catchUp(ctx, s.Hurry)
		if err != nil {
			return false, err
		}
		behind = behind || !current
	}
	return !behind, nil
}

// withIndex calls read on the sources as one index, and again if it has had to rebuild
// that. In a hurry the index may be partial, and read may not be called.
func (s Items) withIndex(ctx context.Context, read func(*search.Reader) error) error {
	return s.withParts(ctx, func(all []indexPart) error {
		current, err := s.catchUp(ctx, all)
		if err != nil {
			return err
		}
		if err := s.readIndex(ctx, all, read); !errors.Is(err, search.ErrRebuild) {
			return err
		}
		for i := 0; err == nil && current && i < len(all); i++ {
			err = all[i].markOutdated(ctx)
		}
		if err == nil {
			current, err = s.catchUp(ctx, all)
		}
		if err != nil || !current {
			return err
		}
		return s.readIndex(ctx, all, read)
	})
}

func (s Items) readIndex(ctx context.Context, all []indexPart, read func(*search.Reader) error) error {
	opened := make([]search.Source, len(all))
	for i, part := range all {
		tx, err := part.pool.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }()
		prepared := sqlite.Prepare(ctx, tx)
		opened[i].Tx = prepared
		if opened[i].Scopes, err = s.scopes(prepared, part); err != nil {
			return err
		}
	}
	reader, err := search.Open(opened...)
	if err != nil {
		return err
	}
	return read(reader)
}

func (s Items) scopes(tx *sqlite.Prepared, part indexPart) (scopes []search.Scope, err error) {
	tx.Query(part.scopes, nil, func(row sqlite.Row) error {
		var scope search.Scope
		var repo sql.NullString
		err := row.Scan(&scope.ID, &repo)
		if repo.Valid {
			sample := &workspace.Item{Repo: repo.String}
			part.source.present(s, sample)
			scope.Shared = rank.OriginKeys(sample)
		}
		scopes = append(scopes, scope)
		return err
	})
	return scopes, tx.Err()
}

// HasUnshared reports whether a source has any note, which the gateway then lacks.
func (s Items) HasUnshared(ctx context.Context) bool {
	n, _ := s.From(s.Sources...).count(ctx, `SELECT 1 FROM items LIMIT 1`)
	return n > 0
}

// Search visits the matches, best first, until visit returns false. It may visit one
// twice. The query's Limit is a guess at how many are wanted. The gateway's hits for the
// same query, if there are any, give what only it knows.
func (s Items) Search(ctx context.Context, q protocol.Search, known []protocol.Hit, visit func(*protocol.Hit) bool) error {
	const laterPage = 500
	query := rank.Query{Text: q.Query, Near: q.Near, Filter: q.Filter, Now: time.Now(), Semantic: semantic(known)}
	visitPage := func(hits []protocol.Hit) bool {
		for i := range hits {
			if !visit(&hits[i]) {
				return false
			}
		}
		return true
	}
	return s.withIndex(ctx, func(index *search.Reader) error {
		ranking, err := rank.Find(index, query)
		if err != nil {
			return err
		}
		sendPage := func(n int, send func([]protocol.Hit) bool) (more bool, err error) {
			matches, err := ranking.Next(n)
			if err != nil || len(matches) == 0 {
				return false, err
			}
			hits, err := s.hits(ctx, matches)
			return err == nil && send(hits), err
		}
		more, err := sendPage(max(q.Limit, 1), visitPage)
		if !more {
			return err
		}
		return readAhead(0, visitPage, func(send func([]protocol.Hit) bool) (err error) {
			for more && err == nil {
				more, err = sendPage(laterPage, send)
			}
			return err
		})
	})
}

// Gather answers as POST W/candidates does. Known is as for Search, and also gives the
// preferences from other workspaces.
func (s Items) Gather(ctx context.Context, g protocol.Gather, known []protocol.Hit) (*protocol.Candidates, error) {
	query := rank.Query{Text: g.Task, Near: g.Near, Now: time.Now(), Semantic: semantic(known), Central: g.Central, Used: map[string]float64{}}
	for i := range known {
		if used := known[i].Parts.Used; used > 0 { // which only the gateway counts
			query.Used[known[i].Item.ID] = used
		}
	}
	var found rank.Gathered
	err := s.withIndex(ctx, func(index *search.Reader) (err error) {
		found, err = rank.Gather(index, query, rank.Wanted{Matches: g.Matches, Standing: g.Standing, Recent: g.Recent})
		return err
	})
	if err != nil {
		return nil, err
	}
	hits, err := s.hits(ctx, found.Matches)
	for _, hit := range known {
		if hit.Item.Type == workspace.Preference && !s.Has(ctx, hit.Item.ID) {
			hits = append(hits, hit)
		}
	}
	return &protocol.Candidates{Hits: hits, Unsent: found.Unsent, Empty: found.Empty}, err
}

// Cued visits the notes of [rank.Cued] until visit returns false.
func (s Items) Cued(ctx context.Context, text, errorTag string, visit func(*workspace.Item) bool) error {
	var matches []rank.Match
	err := s.withIndex(ctx, func(index *search.Reader) (err error) {
		matches, err = rank.Cued(index, text, errorTag, time.Now())
		return err
	})
	if err != nil || len(matches) == 0 {
		return err
	}
	hits, err := s.hits(ctx, matches)
	for i := range hits {
		if !visit(&hits[i].Item) {
			break
		}
	}
	return err
}

func semantic(known []protocol.Hit) func([]bool) map[string]float64 {
	scores := map[string]float64{}
	for i := range known {
		if score := known[i].Parts.Semantic; score > 0 {
			scores[known[i].Item.ID] = score
		}
	}
	return func([]bool) map[string]float64 { return scores }
}

// hits leaves out the items that have gone since they were indexed.
func (s Items) hits(ctx context.Context, matches []rank.Match) ([]protocol.Hit, error) {
	hits, ids, places := make([]protocol.Hit, len(matches)), make([]string, len(matches)), make(map[string]int, len(matches))
	for i, m := range slices.Backward(matches) { // one that is in two sources takes its better place
		ids[i], places[m.ID] = m.ID, i
	}
	err := s.items(ctx, func(it *workspace.Item) bool {
		i := places[it.ID]
		hits[i] = protocol.Hit{Item: *it, Score: matches[i].Score, Parts: matches[i].Parts}
		return true
	}, `SELECT body FROM items WHERE id IN (SELECT value FROM json_each(?))`, jsonList(ids))
	return slices.DeleteFunc(hits, func(hit protocol.Hit) bool { return hit.Item.ID == "" || !rank.IsIndexed(&hit.Item) }), err
}
