package search

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/internal/terms"
	"github.com/memo/memo/workspace"
)

// A reader sees the scopes of one member as one run of slots, a slot for each
// document number, so that scores are plain arrays.
type reader struct {
	*database.Tx
	scopes       []scope
	slots        int
	docs, length int
	list         []posting              // reused by postings
	blocks       map[span][]storedBlock // with slots for document numbers
	records      map[int]*record
}

type storedBlock struct {
	first int
	data  []byte
	scope scope
}

type scope struct {
	id         int64
	base, size int // its slots
}

// read calls do on what member may read.
func read(tx *database.Tx, workspaceID, member string, do func(*reader) error) error {
	r := &reader{Tx: tx, blocks: map[span][]storedBlock{}, records: map[int]*record{}}
	ids := readableScopes(workspaceID, member)
	err := tx.QueryEach(`SELECT version, docs, length, next_doc FROM search_scopes WHERE scope = $1`, [][]any{{ids[0]}, {ids[1]}}, func(i int, row database.Row) error {
		var version, docs, length, size int
		if err := row.Scan(&version, &docs, &length, &size); err != nil {
			return err
		}
		if version < terms.Version {
			return fmt.Errorf("%w: an older memo made it", ErrRebuild)
		}
		r.scopes = append(r.scopes, scope{ids[i], r.slots, size})
		r.slots, r.docs, r.length = r.slots+size, r.docs+docs, r.length+length
		return nil
	})
	if err == nil {
		err = do(r)
	}
	if err != nil {
		return fmt.Errorf("search: %w", err)
	}
	return nil
}

// postings returns a key's postings, with slots for document numbers. They are
// good until the next call.
func (r *reader) postings(key string) ([]posting, error) { return r.postingsBetween(key, key+"\x00") }

// postingsBetween is postings for every key from low up to, but without, high.
func (r *reader) postingsBetween(low, high string) (_ []posting, err error) {
	if err := r.loadBlocks(span{low, high}); err != nil {
		return nil, err
	}
	r.list = r.list[:0]
	for _, b := range r.blocks[span{low, high}] {
		if r.list, err = decode(r.list, b.scope.base+b.first, b.data); err != nil {
			return nil, err
		}
		if b.first < 0 || len(b.data) == 0 || r.list[len(r.list)-1].doc >= b.scope.base+b.scope.size {
			return nil, ErrRebuild
		}
	}
	return r.list, nil
}

// loadBlocks fetches, in one round trip, postings that are about to be read.
func (r *reader) loadBlocks(spans ...span) error {
	var wanted []span
	var args [][]any
	for _, keys := range spans {
		if _, loaded := r.blocks[keys]; loaded {
			continue
		}
		r.blocks[keys], wanted = nil, append(wanted, keys)
		for _, s := range r.scopes {
			args = append(args, []any{s.id, []byte(keys.low), []byte(keys.high)})
		}
	}
	return r.QueryEach(`SELECT first_doc, block FROM search_postings WHERE scope = $1 AND term >= $2 AND term < $3 ORDER BY term, first_doc`,
		args, func(i int, row database.Row) error {
			keys, b := wanted[i/len(r.scopes)], storedBlock{scope: r.scopes[i%len(r.scopes)]}
			err := row.Scan(&b.first, &b.data)
			r.blocks[keys] = append(r.blocks[keys], b)
			return err
		})
}

func (r *reader) scopeAt(slot int) scope {
	if last := r.scopes[len(r.scopes)-1]; slot >= last.base {
		return last
	}
	return r.scopes[0]
}

// A record is a document's row.
type record struct {
	id               string
	session, written int64
	typ              workspace.Type
	targets          []string
}

func (r *reader) record(slot int) (*record, error) {
	if err := r.loadRecords([]int{slot}); err != nil {
		return nil, err
	}
	if r.records[slot] == nil {
		return nil, ErrRebuild
	}
	return r.records[slot], nil
}

// loadRecords fetches, in one round trip, records that are about to be read.
func (r *reader) loadRecords(slots []int) error {
	slots = slices.DeleteFunc(slices.Clone(slots), func(slot int) bool { return r.records[slot] != nil })
	args := make([][]any, len(slots))
	for i, slot := range slots {
		s := r.scopeAt(slot)
		args[i] = []any{s.id, slot - s.base}
	}
	return r.QueryEach(`SELECT item_id, session, written, keys FROM search_docs WHERE scope = $1 AND doc = $2`, args, func(i int, row database.Row) (err error) {
		r.records[slots[i]], err = scanRecord(row)
		return err
	})
}

func scanRecord(row database.Row) (*record, error) {
	rec := &record{}
	var keys []byte
	err := row.Scan(&rec.id, &rec.session, &rec.written, &keys)
	for key := range bytes.SplitSeq(keys, []byte{0}) {
		if value, ok := bytes.CutPrefix(key, []byte{byte(typeFacet)}); ok {
			rec.typ = workspace.Type(value)
		} else if value, ok := bytes.CutPrefix(key, []byte{byte(targetFacet)}); ok {
			rec.targets = append(rec.targets, string(value))
		}
	}
	return rec, err
}

// slotsWhere returns the slots of the documents that a query selects in a scope,
// which is its first parameter.
func (r *reader) slotsWhere(s scope, query string, args ...any) (slots []int, err error) {
	err = r.Query(query, append([]any{s.id}, args...), func(row database.Row) error {
		var doc int
		if err := row.Scan(&doc); err != nil {
			return err
		}
		if doc < 0 || doc >= s.size {
			return ErrRebuild
		}
		slots = append(slots, s.base+doc)
		return nil
	})
	return slots, err
}
