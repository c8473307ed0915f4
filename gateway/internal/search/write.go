package search

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/terms"
)

// Add indexes items that the index does not hold. It ignores rejected ones.
func Add(ctx context.Context, tx *sql.Tx, workspaceID string, items ...*workspace.Item) error {
	return write(ctx, tx, workspaceID, items, (*writer).add)
}

// Remove takes items out of the index, leaving none of their words. Each must
// have the visibility and author that it was added with.
func Remove(ctx context.Context, tx *sql.Tx, workspaceID string, items ...*workspace.Item) error {
	return write(ctx, tx, workspaceID, items, (*writer).remove)
}

// Clear removes all of a workspace's items from the index.
func Clear(ctx context.Context, tx *sql.Tx, workspaceID string) error {
	const inScopes = " WHERE scope IN (SELECT scope FROM search_scopes WHERE workspace_id = $1)"
	for _, query := range []string{
		"DELETE FROM search_postings" + inScopes, "DELETE FROM search_vectors" + inScopes, "DELETE FROM search_docs" + inScopes,
		"DELETE FROM search_preferences WHERE workspace_id = $1", "DELETE FROM search_scopes WHERE workspace_id = $1",
	} {
		if _, err := tx.ExecContext(ctx, query, workspaceID); err != nil {
			return fmt.Errorf("clear the search index: %w", err)
		}
	}
	return nil
}

// A writer changes one scope.
type writer struct {
	*statements
	workspaceID string
	scope       int64
}

func write(ctx context.Context, tx *sql.Tx, workspaceID string, items []*workspace.Item, apply func(*writer, []*workspace.Item) error) error {
	byScope := map[int64][]*workspace.Item{}
	for _, it := range items {
		if it.Gate != workspace.GateRejected {
			scope := scopeOf(workspaceID, it)
			byScope[scope] = append(byScope[scope], it)
		}
	}
	s := newStatements(ctx, tx)
	defer s.close()
	for _, scope := range slices.Sorted(maps.Keys(byScope)) {
		if err := apply(&writer{s, workspaceID, scope}, byScope[scope]); err != nil {
			return fmt.Errorf("update the search index: %w", err)
		}
	}
	return nil
}

// count changes the scope's statistics and reserves document numbers, returning
// the first. It comes before any change to a block: where writers run at once,
// this row's lock orders them.
func (w *writer) count(docs, length, reserve int) (first int, err error) {
	err = w.row(`INSERT INTO search_scopes (scope, workspace_id, version, docs, length, next_doc) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (scope) DO UPDATE SET docs = search_scopes.docs + $4, length = search_scopes.length + $5, next_doc = search_scopes.next_doc + $6
		RETURNING next_doc`, []any{w.scope, w.workspaceID, terms.Version, docs, length, reserve}, &first)
	return first - reserve, err
}

func (w *writer) add(items []*workspace.Item) error {
	docs, length := make([]document, len(items)), 0
	for i, it := range items {
		docs[i] = newDocument(it)
		length += docs[i].length
	}
	first, err := w.count(len(docs), length, len(docs))
	if err != nil {
		return err
	}
	lists := map[string][]posting{}
	for i, d := range docs {
		keys := slices.Sorted(maps.Keys(d.counts))
		for _, key := range keys {
			lists[key] = append(lists[key], posting{first + i, d.counts[key], d.length})
		}
		err := w.exec(`INSERT INTO search_docs (scope, doc, item_id, session, written, length, keys) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
			w.scope, first+i, items[i].ID, d.session, items[i].Time.UnixMicro(), d.length, []byte(strings.Join(keys, "\x00")))
		if err == nil && items[i].Type == workspace.Preference {
			err = w.exec(`INSERT INTO search_preferences (member_id, workspace_id, item_id) VALUES ($1, $2, $3)`, items[i].AuthorID, w.workspaceID, items[i].ID)
		}
		if err != nil {
			return err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(lists)) {
		if err := w.extend(key, lists[key]); err != nil {
			return err
		}
	}
	return nil
}

// extend adds postings that come after all of the key's others.
func (w *writer) extend(key string, list []posting) error {
	b, held, err := w.blockAt(key, list[0].doc)
	if err != nil {
		return err
	}
	for _, p := range append(held, list...) {
		if len(b.data) >= blockBytes && p.doc >= list[0].doc {
			if err := w.save(key, b); err != nil {
				return err
			}
			b = newBlock(p.doc)
		}
		b.add(p)
	}
	return w.save(key, b)
}

func (w *writer) remove(items []*workspace.Item) error {
	lists := map[string][]int{}
	docs, total := 0, 0
	for _, it := range items {
		var doc, length int
		var keys []byte
		err := w.row(`DELETE FROM search_docs WHERE scope = $1 AND item_id = $2 RETURNING doc, length, keys`,
			[]any{w.scope, it.ID}, &doc, &length, &keys)
		if errors.Is(err, sql.ErrNoRows) {
			continue
		} else if err != nil {
			return err
		}
		if err := w.exec(`DELETE FROM search_vectors WHERE scope = $1 AND doc = $2`, w.scope, doc); err != nil {
			return err
		}
		err = w.exec(`DELETE FROM search_preferences WHERE member_id = $1 AND workspace_id = $2 AND item_id = $3`, it.AuthorID, w.workspaceID, it.ID)
		if err != nil {
			return err
		}
		docs, total = docs+1, total+length
		for key := range strings.SplitSeq(string(keys), "\x00") {
			lists[key] = append(lists[key], doc)
		}
	}
	if _, err := w.count(-docs, -total, 0); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(lists)) {
		if err := w.drop(key, lists[key]); err != nil {
			return err
		}
	}
	return nil
}

// drop takes documents out of a key's blocks, from the last block back.
func (w *writer) drop(key string, docs []int) error {
	slices.Sort(docs)
	for len(docs) > 0 {
		b, held, err := w.blockAt(key, docs[len(docs)-1])
		if err != nil {
			return err
		}
		for _, p := range held {
			if _, dropped := slices.BinarySearch(docs, p.doc); !dropped {
				b.add(p)
			}
		}
		if err := w.save(key, b); err != nil {
			return err
		}
		earlier, _ := slices.BinarySearch(docs, b.first)
		docs = docs[:earlier]
	}
	return nil
}

// blockAt returns the postings of the block where doc belongs, and an empty
// block to take that one's place.
func (w *writer) blockAt(key string, doc int) (block, []posting, error) {
	first := doc
	var data []byte
	err := w.row(`SELECT first_doc, block FROM search_postings WHERE scope = $1 AND term = $2 AND first_doc <= $3 ORDER BY first_doc DESC LIMIT 1`,
		[]any{w.scope, []byte(key), doc}, &first, &data)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return block{}, nil, err
	}
	held, err := decode(nil, first, data)
	return newBlock(first), held, err
}

func (w *writer) save(key string, b block) error {
	if len(b.data) == 0 {
		return w.exec(`DELETE FROM search_postings WHERE scope = $1 AND term = $2 AND first_doc = $3`, w.scope, []byte(key), b.first)
	}
	return w.exec(`INSERT INTO search_postings (scope, term, first_doc, block) VALUES ($1, $2, $3, $4)
		ON CONFLICT (scope, term, first_doc) DO UPDATE SET block = excluded.block`, w.scope, []byte(key), b.first, b.data)
}
