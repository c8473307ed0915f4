// Package index keeps the gateway's items in the search index, and beside it what only
// a gateway has: their embeddings, and each member's preferences.
package index

import (
	"fmt"
	"maps"
	"slices"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/internal/search"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/rank"
)

// Tables makes the schema, with [search.Indexes] after it. The documents from a scope's
// "embedded" up are the queue for its embedding model. Preferences are listed by
// member, whom they follow between workspaces.
const Tables = search.Tables + `
ALTER TABLE search_scopes ADD COLUMN model TEXT NOT NULL DEFAULT '';
ALTER TABLE search_scopes ADD COLUMN embedded BIGINT NOT NULL DEFAULT 0;
CREATE TABLE search_preferences (
	member_id    TEXT NOT NULL,
	workspace_id TEXT NOT NULL,
	item_id      TEXT NOT NULL,
	PRIMARY KEY (member_id, workspace_id, item_id)
);
CREATE TABLE search_vectors (
	scope  BIGINT NOT NULL,
	doc    BIGINT NOT NULL,
	model  TEXT NOT NULL,
	vector BLOB NOT NULL,
	PRIMARY KEY (scope, doc)
);
`

// Open returns the index of what a member may read. Given an embedding of the query's
// text, it has the query rank by meaning too.
func Open(tx *database.Tx, workspaceID, member string, q *rank.Query, e *Embedding) (*search.Reader, error) {
	scopes := rank.Readable(workspaceID, member)
	reader, err := search.Open(search.Source{Tx: searchTx{tx}, Scopes: scopes})
	if e != nil {
		q.Semantic = func(out []bool) map[string]float64 { return e.nearest(tx, reader, scopes, out) }
	}
	return reader, err
}

// Add indexes items that the index does not hold.
func Add(tx *database.Tx, workspaceID string, items ...*workspace.Item) error {
	return byScope(workspaceID, items, func(scope search.Scope, items []*workspace.Item) error {
		docs := make([]search.Document, len(items))
		for i, it := range items {
			docs[i] = rank.Document(it)
			if it.FollowsOwner() {
				tx.Exec(`INSERT INTO search_preferences (member_id, workspace_id, item_id) VALUES ($1, $2, $3)`, it.AuthorID, workspaceID, it.ID)
			}
		}
		return search.Add(searchTx{tx}, scope, docs)
	})
}

// Remove takes items out of the index. Each must have the visibility and author that
// it was added with.
func Remove(tx *database.Tx, workspaceID string, items ...*workspace.Item) error {
	return byScope(workspaceID, items, func(scope search.Scope, items []*workspace.Item) error {
		ids := make([]string, len(items))
		for i, it := range items {
			ids[i] = it.ID
			tx.ExecAll([]string{
				`DELETE FROM search_vectors WHERE scope = $1 AND doc = (SELECT doc FROM search_docs WHERE scope = $1 AND item_id = $2)`,
				`DELETE FROM search_preferences WHERE member_id = $3 AND workspace_id = $4 AND item_id = $2`,
			}, scope.ID, it.ID, it.AuthorID, workspaceID)
		}
		return search.Remove(searchTx{tx}, scope, ids)
	})
}

func byScope(workspaceID string, items []*workspace.Item, change func(search.Scope, []*workspace.Item) error) error {
	groups := map[int64][]*workspace.Item{}
	for _, it := range items {
		if rank.IsIndexed(it) {
			id := rank.Scope(workspaceID, it).ID
			groups[id] = append(groups[id], it)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(groups)) {
		if err := change(search.Scope{ID: id, Owner: workspaceID}, groups[id]); err != nil {
			return fmt.Errorf("update the search index: %w", err)
		}
	}
	return nil
}

// Clear removes all of a workspace's items from the index.
func Clear(tx *database.Tx, workspaceID string) error {
	tx.ExecAll([]string{
		`DELETE FROM search_vectors WHERE scope IN (SELECT scope FROM search_scopes WHERE workspace_id = $1)`,
		`DELETE FROM search_preferences WHERE workspace_id = $1`,
	}, workspaceID)
	return search.Clear(searchTx{tx}, workspaceID)
}

// searchTx is a transaction as package search takes one.
type searchTx struct{ tx *database.Tx }

func (s searchTx) Exec(query string, args ...any) error {
	s.tx.Exec(query, args...)
	return s.tx.Err()
}

func (s searchTx) QueryEach(query string, argLists [][]any, visit func(int, search.Row) error) error {
	s.tx.QueryEach(query, argLists, visit)
	return s.tx.Err()
}

// Changes gathers what a transaction does to the index, because a batch rewrites
// each posting list once. The zero value is ready.
type Changes struct{ byWorkspace map[string]*batch }

type batch struct {
	removed []*workspace.Item
	added   []*workspace.Item // nil where one was removed again
	place   map[string]int    // in added, by id
}

func (c *Changes) in(workspaceID string) *batch {
	if c.byWorkspace == nil {
		c.byWorkspace = map[string]*batch{}
	}
	if c.byWorkspace[workspaceID] == nil {
		c.byWorkspace[workspaceID] = &batch{place: map[string]int{}}
	}
	return c.byWorkspace[workspaceID]
}

// Add is [Add] at the next Flush.
func (c *Changes) Add(workspaceID string, it *workspace.Item) {
	b := c.in(workspaceID)
	b.place[it.ID] = len(b.added)
	b.added = append(b.added, it)
}

// Remove is [Remove] at the next Flush.
func (c *Changes) Remove(workspaceID string, it *workspace.Item) {
	b := c.in(workspaceID)
	if i, ok := b.place[it.ID]; ok {
		b.added[i] = nil
		return
	}
	b.removed = append(b.removed, it)
}

// Flush writes the changes. It is called once.
func (c *Changes) Flush(tx *database.Tx) error {
	for workspaceID, b := range c.byWorkspace {
		if err := Remove(tx, workspaceID, b.removed...); err != nil {
			return err
		}
		added := slices.DeleteFunc(b.added, func(it *workspace.Item) bool { return it == nil })
		if err := Add(tx, workspaceID, added...); err != nil {
			return err
		}
	}
	return nil
}
