package local

import (
	"context"
	"database/sql"
	"iter"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json" // encoding/json/v2, which reads a footprint in a third of the time
	"golang.org/x/sync/errgroup"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// A Source is a database of notes that the gateway lacks. It has the copy's tables.
// One that fails is left out with a warning, and fails no read.
type Source interface {
	// query runs a query that was written for the copy on the notes in scope.
	query(ctx context.Context, scope Scope, scan scanner, query string, args ...any) error
	// present fills in what depends on the reader.
	present(Items, *workspace.Item)
	// searchable returns its part of the index, or nil if it is empty.
	searchable(context.Context, Scope) (*indexPart, error)
	warn(error)
	// Has reports whether it has the note with that whole id.
	Has(ctx context.Context, id string) bool
	// isCurrent reports whether a note that it gave is still as it is kept.
	isCurrent(context.Context, record) bool
}

// Items reads a workspace's copy and the sources beside it as one list.
type Items struct {
	Copy    *DB // may be nil
	Sources []Source
	Scope   Scope

	// Reader owns the captures, whichever member they were when they made them.
	Reader api.Member
	// RepoKey is the gateway's present key for the repo in Scope.
	RepoKey string
	// Hurry ranks what is indexed, rather than index more than a few items.
	Hurry bool
}

// Copied leaves out all but the copy.
func (s Items) Copied() Items { s.Sources = nil; return s }

// From leaves out all but those sources.
func (s Items) From(sources ...Source) Items { s.Copy, s.Sources = nil, sources; return s }

// WithCarried adds the preferences that were captured in the gateway's other repos.
func (s Items) WithCarried() Items { s.Scope.carried = true; return s }

// About visits, newest first, the items whose evidence names a symbol or, if the
// Name is empty, a file or its lines, and those that pin the fingerprint.
func (s Items) About(ctx context.Context, ref codegraph.Ref, fingerprint string, visit func(*workspace.Item) bool) error {
	return s.items(ctx, visit, `SELECT body FROM items WHERE id IN (SELECT item FROM anchors WHERE ref IN (?, ?)) ORDER BY time DESC`,
		ref.String(), byFingerprint+fingerprint)
}

// PinsSymbols reports whether any item pins a fingerprint.
func (s Items) PinsSymbols(ctx context.Context) bool {
	n, _ := s.count(ctx, `SELECT 1 FROM anchors WHERE ref GLOB '`+byFingerprint+`*' LIMIT 1`)
	return n > 0
}

// Each visits the items, newest first, until visit returns false.
func (s Items) Each(ctx context.Context, visit func(*workspace.Item) bool) error {
	const ahead = 64
	return readAhead(ahead, visit, func(send func(*workspace.Item) bool) error {
		return s.items(ctx, send, `SELECT body FROM items ORDER BY time DESC, rowid DESC`)
	})
}

// readAhead has another goroutine keep ahead of visit, since decoding an item takes as
// long as checking it.
func readAhead[T any](ahead int, visit func(T) bool, read func(send func(T) bool) error) error {
	var reader errgroup.Group
	var enough atomic.Bool
	decoded := make(chan T, ahead)
	reader.Go(func() error {
		defer close(decoded)
		return read(func(next T) bool { decoded <- next; return !enough.Load() })
	})
	for next := range decoded {
		if !enough.Load() && !visit(next) {
			enough.Store(true)
		}
	}
	return reader.Wait()
}

// Len returns the number of items.
func (s Items) Len(ctx context.Context) (int, error) {
	return s.count(ctx, `SELECT count(*) FROM items`)
}

// Has reports whether there is an item with that whole id.
func (s Items) Has(ctx context.Context, id string) bool {
	n, _ := s.count(ctx, `SELECT 1 FROM items WHERE id = ?`, id)
	return n > 0
}

// WithPrefix returns items whose ids start with the hex prefix: all of them, or at
// least two.
func (s Items) WithPrefix(ctx context.Context, prefix string) (found []*workspace.Item, err error) {
	collect := func(it *workspace.Item) bool { found = append(found, it); return len(found) < 2 }
	err = s.items(ctx, collect, `SELECT body FROM items WHERE id >= ? AND id < ?`, prefix, prefix+"g")
	return found, err
}

// Supersessions maps each replaced item's id to the ids of its replacements.
func (s Items) Supersessions(ctx context.Context) (map[string][]string, error) {
	all := map[string][]string{}
	err := s.each(ctx, func(rows *sql.Rows) (bool, error) {
		var old, replacement string
		err := rows.Scan(&old, &replacement)
		all[old] = append(all[old], replacement)
		return true, err
	}, `SELECT old, new FROM supersedes`)
	return all, err
}

// each runs a query on the sources, then on the copy.
func (s Items) each(ctx context.Context, scan scanner, query string, args ...any) error {
	for _, source := range s.Sources {
		if err := source.query(ctx, s.Scope, scan, query, args...); err != nil && ctx.Err() == nil {
			source.warn(err)
		}
	}
	if s.Copy == nil {
		return nil
	}
	return s.Copy.each(ctx, scan, query, args...)
}

func (s Items) count(ctx context.Context, query string, args ...any) (total int, err error) {
	err = s.each(ctx, func(rows *sql.Rows) (bool, error) {
		var n int
		err := rows.Scan(&n)
		total += n
		return true, err
	}, query, args...)
	return total, err
}

// items runs a query for bodies, and merges the sources' among the copy's by time. Of a
// note that is in several, the copy's form counts, and then the earliest source's.
func (s Items) items(ctx context.Context, visit func(*workspace.Item) bool, query string, args ...any) error {
	heads, nexts := make([]*workspace.Item, len(s.Sources)), make([]func() (*workspace.Item, bool), len(s.Sources))
	for i := range s.Sources {
		next, stop := iter.Pull(s.ofSource(ctx, i, query, args...))
		defer stop()
		nexts[i] = next
		heads[i], _ = next()
	}
	more := true
	// visitAfter visits the sources' items that are newer than one of the copy's, or all for nil.
	visitAfter := func(it *workspace.Item) {
		for more {
			newest := -1
			for i, head := range heads {
				if head != nil && (newest < 0 || head.Time.After(heads[newest].Time)) {
					newest = i
				}
			}
			if newest < 0 || it != nil && !heads[newest].Time.After(it.Time) {
				return
			}
			if more = visit(heads[newest]); more {
				heads[newest], _ = nexts[newest]()
			}
		}
	}
	err := s.Copied().each(ctx, decode(func(r record) bool {
		visitAfter(r.Item)
		more = more && (s.hides(r.Item) || visit(r.Item))
		return more
	}), query, args...)
	if err == nil {
		visitAfter(nil)
	}
	return err
}

// ofSource yields the items of one source that count.
func (s Items) ofSource(ctx context.Context, i int, query string, args ...any) iter.Seq[*workspace.Item] {
	source := s.Sources[i]
	return func(yield func(*workspace.Item) bool) {
		_ = s.From(source).each(ctx, decode(func(r record) bool {
			it := r.Item
			hasIt := func(earlier Source) bool { return earlier.Has(ctx, it.ID) }
			if s.Copy != nil && s.Copy.has(ctx, it.ID) || slices.ContainsFunc(s.Sources[:i], hasIt) || !source.isCurrent(ctx, r) {
				return true
			}
			source.present(s, it)
			return yield(it)
		}), query, args...)
	}
}

// hides keeps a rejected note to its writer, whatever a gateway has sent.
func (s Items) hides(it *workspace.Item) bool {
	return it.Gate == workspace.GateRejected && s.Reader.ID != "" && it.AuthorID != s.Reader.ID
}

// decode skips a NULL, which an anchor of another repo's capture leads to.
func decode(visit func(record) bool) scanner {
	return func(rows *sql.Rows) (bool, error) {
		var body sql.RawBytes
		if err := rows.Scan(&body); err != nil || body == nil {
			return true, err
		}
		r := record{Item: new(workspace.Item)}
		if err := json.Unmarshal(body, &r); err != nil {
			return false, err
		}
		return visit(r), nil
	}
}

// InFile visits, newest first, the items whose evidence names a file or a symbol in it.
func (s Items) InFile(ctx context.Context, path string, visit func(*workspace.Item) bool) error {
	// The LIMIT makes SQLite sort ids, and fetch only the bodies that are visited.
	return s.items(ctx, visit, `SELECT (SELECT body FROM items WHERE id = item) FROM
		(SELECT DISTINCT time, item FROM anchors WHERE ref >= ?1 || '#' AND ref < ?1 || '$' ORDER BY time DESC LIMIT -1)`, path)
}

// TasksIn is [Items.InFile] for tasks alone.
func (s Items) TasksIn(ctx context.Context, path string, visit func(*workspace.Item) bool) error {
	return s.items(ctx, visit, `SELECT body FROM items WHERE id IN (SELECT item FROM anchors WHERE ref = ?) ORDER BY time DESC`, byTask+path)
}

// OfSession visits, newest first, the items that an agent session wrote.
func (s Items) OfSession(ctx context.Context, session string, visit func(*workspace.Item) bool) error {
	return s.items(ctx, visit, `SELECT body FROM items WHERE instr(CAST(body AS TEXT), '"session":' || json_quote(?)) ORDER BY time DESC`, session)
}

// byAwaited starts an anchor that is the id of the member whose pin an item awaits.
// No path starts with it.
const byAwaited = "../"

// Awaiting returns the items that wait for the member to pin them.
func (s Items) Awaiting(ctx context.Context, member string) (found []*workspace.Item, err error) {
	collect := func(it *workspace.Item) bool { found = append(found, it); return true }
	err = s.items(ctx, collect, `SELECT body FROM items WHERE id IN (SELECT item FROM anchors WHERE ref = ?)`, byAwaited+member)
	return found, err
}

// byConstant starts an anchor that is a constant in an item's footprint. No path starts
// with it.
const byConstant = "./"

// Reading visits, newest first, the items whose cited code reads a constant, given as
// path#name, or any constant of a file, given as path#.
func (s Items) Reading(ctx context.Context, constant string, visit func(*workspace.Item) bool) error {
	first, last := byConstant+constant, byConstant+constant
	if file, whole := strings.CutSuffix(first, "#"); whole {
		last = file + "$"
	}
	return s.items(ctx, visit, `SELECT (SELECT body FROM items WHERE id = item) FROM
		(SELECT DISTINCT time, item FROM anchors WHERE ref BETWEEN ? AND ? ORDER BY time DESC LIMIT -1)`, first, last)
}
