package search

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/internal/terms"
	"github.com/memo/memo/workspace"
)

// Add indexes items that the index does not hold. It ignores rejected ones.
func Add(tx *database.Tx, workspaceID string, items ...*workspace.Item) error {
	return write(tx, workspaceID, items, (*writer).add)
}

// Remove takes items out of the index, leaving none of their words. Each must
// have the visibility and author that it was added with.
func Remove(tx *database.Tx, workspaceID string, items ...*workspace.Item) error {
	return write(tx, workspaceID, items, (*writer).remove)
}

// Clear removes all of a workspace's items from the index.
func Clear(tx *database.Tx, workspaceID string) error {
	const inScopes = " WHERE scope IN (SELECT scope FROM search_scopes WHERE workspace_id = $1)"
	err := tx.ExecAll([]string{
		"DELETE FROM search_postings" + inScopes, "DELETE FROM search_vectors" + inScopes, "DELETE FROM search_docs" + inScopes,
		"DELETE FROM search_preferences WHERE workspace_id = $1", "DELETE FROM search_scopes WHERE workspace_id = $1",
	}, workspaceID)
	if err != nil {
		return fmt.Errorf("clear the search index: %w", err)
	}
	return nil
}

// A writer changes one scope.
type writer struct {
	*database.Tx
	workspaceID string
	scope       int64
}

func write(tx *database.Tx, workspaceID string, items []*workspace.Item, apply func(*writer, []*workspace.Item) error) error {
	byScope := map[int64][]*workspace.Item{}
	for _, it := range items {
		if it.Gate != workspace.GateRejected {
			scope := scopeOf(workspaceID, it)
			byScope[scope] = append(byScope[scope], it)
		}
	}
	for _, scope := range slices.Sorted(maps.Keys(byScope)) {
		if err := apply(&writer{tx, workspaceID, scope}, byScope[scope]); err != nil {
			return fmt.Errorf("update the search index: %w", err)
		}
	}
	return nil
}

// count changes the scope's statistics and reserves document numbers, returning
// the first.
func (w *writer) count(docs, length, reserve int) (first int, err error) {
	_, err = w.Get([]any{&first}, `INSERT INTO search_scopes (scope, workspace_id, version, docs, length, next_doc) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (scope) DO UPDATE SET docs = search_scopes.docs + $4, length = search_scopes.length + $5, next_doc = search_scopes.next_doc + $6
		RETURNING next_doc`, w.scope, w.workspaceID, terms.Version, docs, length, reserve)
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
		err := w.Exec(`INSERT INTO search_docs (scope, doc, item_id, session, written, length, keys) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
			w.scope, first+i, items[i].ID, d.session, items[i].Time.UnixMicro(), d.length, []byte(strings.Join(keys, "\x00")))
		if err == nil && items[i].Type == workspace.Preference {
			err = w.Exec(`INSERT INTO search_preferences (member_id, workspace_id, item_id) VALUES ($1, $2, $3)`, items[i].AuthorID, w.workspaceID, items[i].ID)
		}
		if err != nil {
			return err
		}
	}
	keys := slices.Sorted(maps.Keys(lists))
	last, err := w.blocksAt(keys, first)
	for i := 0; err == nil && i < len(keys); i++ {
		err = w.extend(keys[i], last[i], lists[keys[i]])
	}
	return err
}

// extend adds postings that come after all of the key's others.
func (w *writer) extend(key string, last storedBlock, list []posting) error {
	b := newBlock(last.first)
	held, err := decode(nil, last.first, last.data)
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
		found, err := w.Get([]any{&doc, &length, &keys}, `DELETE FROM search_docs WHERE scope = $1 AND item_id = $2 RETURNING doc, length, keys`, w.scope, it.ID)
		if err != nil {
			return err
		} else if !found {
			continue
		}
		if err := w.Exec(`DELETE FROM search_vectors WHERE scope = $1 AND doc = $2`, w.scope, doc); err != nil {
			return err
		}
		err = w.Exec(`DELETE FROM search_preferences WHERE member_id = $1 AND workspace_id = $2 AND item_id = $3`, it.AuthorID, w.workspaceID, it.ID)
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
		stored, err := w.blocksAt([]string{key}, docs[len(docs)-1])
		if err != nil {
			return err
		}
		b := newBlock(stored[0].first)
		held, err := decode(nil, b.first, stored[0].data)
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

// blocksAt returns, for each key, the block where doc belongs, which may be new.
func (w *writer) blocksAt(keys []string, doc int) ([]storedBlock, error) {
	blocks, args := make([]storedBlock, len(keys)), make([][]any, len(keys))
	for i, key := range keys {
		blocks[i].first, args[i] = doc, []any{w.scope, []byte(key), doc}
	}
	return blocks, w.QueryEach(`SELECT first_doc, block FROM search_postings WHERE scope = $1 AND term = $2 AND first_doc <= $3 ORDER BY first_doc DESC LIMIT 1`,
		args, func(i int, row database.Row) error { return row.Scan(&blocks[i].first, &blocks[i].data) })
}

func (w *writer) save(key string, b block) error {
	if len(b.data) == 0 {
		return w.Exec(`DELETE FROM search_postings WHERE scope = $1 AND term = $2 AND first_doc = $3`, w.scope, []byte(key), b.first)
	}
	return w.Exec(`INSERT INTO search_postings (scope, term, first_doc, block) VALUES ($1, $2, $3, $4)
		ON CONFLICT (scope, term, first_doc) DO UPDATE SET block = excluded.block`, w.scope, []byte(key), b.first, b.data)
}
