package search

import (
	"maps"
	"slices"
	"strings"

	"github.com/memo/memo/internal/terms"
)

// Add indexes documents that the scope does not hold. A batch rewrites each key's last
// block once, so a large one costs least.
func Add(tx Tx, scope Scope, docs []Document) error {
	w, length := writer{tx, scope}, 0
	for _, d := range docs {
		length += d.length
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
		err := tx.Exec(`INSERT INTO search_docs (scope, doc, item_id, session, written, length, keys) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
			scope.ID, first+i, d.ID, d.Series, d.Time.UnixMicro(), d.length, []byte(strings.Join(keys, "\x00")))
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

// Remove takes documents out of a scope, if it holds them, and leaves none of their words.
func Remove(tx Tx, scope Scope, ids []string) error {
	args := make([][]any, len(ids))
	for i, id := range ids {
		args[i] = []any{scope.ID, id}
	}
	lists := map[string][]int{}
	docs, total := 0, 0
	err := tx.QueryEach(`DELETE FROM search_docs WHERE scope = $1 AND item_id = $2 RETURNING doc, length, keys`, args, func(_ int, row Row) error {
		var doc, length int
		var keys []byte
		err := row.Scan(&doc, &length, &keys)
		docs, total = docs+1, total+length
		for key := range strings.SplitSeq(string(keys), "\x00") {
			lists[key] = append(lists[key], doc)
		}
		return err
	})
	if err != nil || docs == 0 {
		return err
	}
	w := writer{tx, scope}
	for _, key := range slices.Sorted(maps.Keys(lists)) {
		if err := w.drop(key, lists[key]); err != nil {
			return err
		}
	}
	_, err = w.count(-docs, -total, 0)
	return err
}

// Clear removes an owner's scopes.
func Clear(tx Tx, owner string) error {
	for _, table := range []string{"search_postings", "search_docs", "search_scopes"} {
		if err := tx.Exec(`DELETE FROM `+table+` WHERE scope IN (SELECT scope FROM search_scopes WHERE workspace_id = $1)`, owner); err != nil {
			return err
		}
	}
	return nil
}

// A writer changes one scope.
type writer struct {
	Tx
	scope Scope
}

// count changes the scope's statistics and reserves document numbers, returning
// the first.
func (w writer) count(docs, length, reserve int) (first int, err error) {
	args := []any{w.scope.ID, w.scope.Owner, terms.Version, docs, length, reserve}
	err = w.QueryEach(`INSERT INTO search_scopes (scope, workspace_id, version, docs, length, next_doc) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (scope) DO UPDATE SET docs = search_scopes.docs + $4, length = search_scopes.length + $5, next_doc = search_scopes.next_doc + $6
		RETURNING next_doc`, [][]any{args}, func(_ int, row Row) error { return row.Scan(&first) })
	return first - reserve, err
}

// extend adds postings that come after all of the key's others.
func (w writer) extend(key string, last block, list []posting) error {
	b := newBlock(last.first)
	if err := last.each(b.add); err != nil {
		return err
	}
	for _, p := range list {
		if len(b.data) >= blockBytes {
			if err := w.save(key, b); err != nil {
				return err
			}
			b = newBlock(p.doc)
		}
		b.add(p)
	}
	return w.save(key, b)
}

// drop takes documents out of a key's blocks, from the last block back.
func (w writer) drop(key string, docs []int) error {
	slices.Sort(docs)
	for len(docs) > 0 {
		stored, err := w.blocksAt([]string{key}, docs[len(docs)-1])
		if err != nil {
			return err
		}
		b := newBlock(stored[0].first)
		err = stored[0].each(func(p posting) {
			if _, dropped := slices.BinarySearch(docs, p.doc); !dropped {
				b.add(p)
			}
		})
		if err != nil {
			return err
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
func (w writer) blocksAt(keys []string, doc int) ([]block, error) {
	blocks, args := make([]block, len(keys)), make([][]any, len(keys))
	for i, key := range keys {
		blocks[i].first, args[i] = doc, []any{w.scope.ID, []byte(key), doc}
	}
	return blocks, w.QueryEach(`SELECT first_doc, block FROM search_postings WHERE scope = $1 AND term = $2 AND first_doc <= $3 ORDER BY first_doc DESC LIMIT 1`,
		args, func(i int, row Row) error { return row.Scan(&blocks[i].first, &blocks[i].data) })
}

func (w writer) save(key string, b block) error {
	if len(b.data) == 0 {
		return w.Exec(`DELETE FROM search_postings WHERE scope = $1 AND term = $2 AND first_doc = $3`, w.scope.ID, []byte(key), b.first)
	}
	return w.Exec(`INSERT INTO search_postings (scope, term, first_doc, block) VALUES ($1, $2, $3, $4)
		ON CONFLICT (scope, term, first_doc) DO UPDATE SET block = excluded.block`, w.scope.ID, []byte(key), b.first, b.data)
}
