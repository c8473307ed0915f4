package search

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/terms"
)

// A reader sees the scopes of one member as one run of slots, a slot for each
// document number, so that scores are plain arrays.
type reader struct {
	*statements
	scopes       []scope
	slots        int
	docs, length int
	list         []posting // reused by postings
	records      map[int]*record
}

type scope struct {
	id         int64
	base, size int // its slots
}

// read calls do on a snapshot of what member may read. It takes no write lock.
func read(ctx context.Context, db *sql.DB, workspaceID, member string, do func(*reader) error) error {
	tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
	if err != nil {
		return fmt.Errorf("search: %w", err)
	}
	defer func() { _ = tx.Rollback() }()
	r := &reader{statements: newStatements(ctx, tx), records: map[int]*record{}}
	defer r.close()
	for _, id := range readableScopes(workspaceID, member) {
		var version, docs, length, size int
		err := r.row(`SELECT version, docs, length, next_doc FROM search_scopes WHERE scope = $1`, []any{id}, &version, &docs, &length, &size)
		if errors.Is(err, sql.ErrNoRows) {
			continue
		} else if err != nil {
			return fmt.Errorf("search: %w", err)
		}
		if version < terms.Version {
			return fmt.Errorf("%w: an older memo made it", ErrRebuild)
		}
		r.scopes = append(r.scopes, scope{id, r.slots, size})
		r.slots, r.docs, r.length = r.slots+size, r.docs+docs, r.length+length
	}
	if err := do(r); err != nil {
		return fmt.Errorf("search: %w", err)
	}
	return nil
}

// postings returns a key's postings, with slots for document numbers. They are
// good until the next call.
func (r *reader) postings(key string) ([]posting, error) { return r.postingsBetween(key, key+"\x00") }

// postingsBetween is postings for every key from low up to, but without, high.
func (r *reader) postingsBetween(low, high string) ([]posting, error) {
	r.list = r.list[:0]
	for _, s := range r.scopes {
		var first int
		var data sql.RawBytes
		err := r.each(`SELECT first_doc, block FROM search_postings WHERE scope = $1 AND term >= $2 AND term < $3`,
			[]any{s.id, []byte(low), []byte(high)}, func() (err error) {
				r.list, err = decode(r.list, s.base+first, data)
				if err == nil && (first < 0 || len(data) == 0 || r.list[len(r.list)-1].doc >= s.base+s.size) {
					return ErrRebuild
				}
				return err
			}, &first, &data)
		if err != nil {
			return nil, err
		}
	}
	return r.list, nil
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
	if rec, ok := r.records[slot]; ok {
		return rec, nil
	}
	s, rec := r.scopeAt(slot), &record{}
	var keys []byte
	err := r.row(`SELECT item_id, session, written, keys FROM search_docs WHERE scope = $1 AND doc = $2`,
		[]any{s.id, slot - s.base}, &rec.id, &rec.session, &rec.written, &keys)
	for key := range bytes.SplitSeq(keys, []byte{0}) {
		if value, ok := bytes.CutPrefix(key, []byte{byte(typeFacet)}); ok {
			rec.typ = workspace.Type(value)
		} else if value, ok := bytes.CutPrefix(key, []byte{byte(targetFacet)}); ok {
			rec.targets = append(rec.targets, string(value))
		}
	}
	r.records[slot] = rec
	return rec, err
}

// slotsWhere returns the slots of the documents that a query selects in a scope,
// which is its first parameter.
func (r *reader) slotsWhere(s scope, query string, args ...any) (slots []int, err error) {
	var doc int
	err = r.each(query, append([]any{s.id}, args...), func() error {
		if doc < 0 || doc >= s.size {
			return ErrRebuild
		}
		slots = append(slots, s.base+doc)
		return nil
	}, &doc)
	return slots, err
}
