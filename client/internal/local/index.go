package local

import (
	"cmp"
	"context"
	"database/sql"
	"errors"

	"github.com/go-json-experiment/json"

	"github.com/memo/memo/internal/search"
	"github.com/memo/memo/internal/sqlite"
	"github.com/memo/memo/internal/terms"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/rank"
)

// indexSchema adds a search index to a table of items. Triggers queue each item that
// changes, so no writer can forget to.
const indexSchema = search.Tables + search.Indexes + `
CREATE TABLE unindexed (place INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL);
CREATE TRIGGER item_added AFTER INSERT ON items BEGIN INSERT INTO unindexed (id) VALUES (new.id); END;
CREATE TRIGGER item_changed AFTER UPDATE ON items BEGIN INSERT INTO unindexed (id) VALUES (new.id); END;
CREATE TRIGGER item_removed AFTER DELETE ON items BEGIN INSERT INTO unindexed (id) VALUES (old.id); END;
` + markOutdated + ` WHERE EXISTS (SELECT 1 FROM items);`

// markOutdated has the index built again, by adding an empty scope of no version.
const markOutdated = `INSERT OR IGNORE INTO search_scopes SELECT 0, '[]', 0, 0, 0, 0`

const (
	fewChanges = 200  // are indexed as they are written, even by a hook
	indexBatch = 5000 // of the rest share a transaction
)

// An index keeps one database's search tables in step with its items.
type index struct {
	pool *sql.DB
	// owner is an SQL expression for the owner of the scopes that an item i belongs in.
	owner string
}

func (db *DB) index() index { return index{db.sql, `''`} }

// Captures are indexed by what a [Scope] selects them by.
func (c *Captures) index() index {
	return index{c.pool, `(SELECT json_array(gateway, workspace, repo, iif(type = 'preference', type, '')) FROM captures WHERE id = i.id)`}
}

// write is [sqlite.Write], and indexes the changes too if they are few.
func (x index) write(ctx context.Context, do func(*sqlite.Prepared)) error {
	return sqlite.Write(ctx, x.pool, func(plain *sql.Tx) error {
		tx := sqlite.Prepare(ctx, plain)
		do(tx)
		if err := tx.Err(); err != nil {
			return err
		}
		if queued, err := countToFew(ctx, plain, "unindexed"); err != nil || queued == 0 || queued > fewChanges {
			return err
		}
		b, err := x.nextBatch(ctx, plain)
		if err != nil {
			return err
		}
		return b.apply(tx)
	})
}

// countToFew stops counting a table's rows once they are more than few.
func countToFew(ctx context.Context, q querier, table string) (n int, err error) {
	err = q.QueryRowContext(ctx, `SELECT count(*) FROM (SELECT 1 FROM `+table+` LIMIT ?)`, fewChanges+1).Scan(&n)
	return n, err
}

// catchUp indexes what is queued, and reports whether it did. In a hurry it leaves more
// than a few items to another process.
func (x index) catchUp(ctx context.Context, hurry bool) (current bool, err error) {
	for rebuilds, removed := 0, false; ; {
		var queued, outdated bool
		err := x.pool.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM unindexed), `+isOutdated, terms.Version).Scan(&queued, &outdated)
		switch {
		case err != nil:
			return false, err
		case !queued && !outdated && removed:
			return true, sqlite.Scrub(ctx, x.pool)
		case !queued && !outdated:
			return true, nil
		case outdated && rebuilds > 0:
			return false, search.ErrRebuild
		}
		if hurry {
			table := "unindexed"
			if outdated {
				table = "items"
			}
			if n, err := countToFew(ctx, x.pool, table); err != nil || n > fewChanges {
				return false, err
			}
		}
		if outdated {
			if err := x.clear(ctx); err != nil {
				return false, err
			}
			rebuilds++
		}
		// Finding the words takes longest, and so is done before taking the write lock.
		b, err := x.nextBatch(ctx, x.pool)
		if err != nil {
			return false, err
		}
		if err := sqlite.WriteCache(ctx, x.pool, func(tx *sql.Tx) error { return b.apply(sqlite.Prepare(ctx, tx)) }); err != nil {
			return false, err
		}
		removed = removed || b.removed
	}
}

const isOutdated = `EXISTS (SELECT 1 FROM search_scopes WHERE version < ?)`

// clear empties an outdated index and queues every item, unless another process has.
func (x index) clear(ctx context.Context) error {
	return sqlite.WriteCache(ctx, x.pool, func(tx *sql.Tx) error {
		var outdated bool
		if err := tx.QueryRowContext(ctx, `SELECT `+isOutdated, terms.Version).Scan(&outdated); err != nil || !outdated {
			return err
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM search_postings; DELETE FROM search_docs; DELETE FROM search_scopes; DELETE FROM unindexed;
			INSERT INTO unindexed (id) SELECT id FROM items ORDER BY time`)
		return err
	})
}

func (x index) markOutdated(ctx context.Context) error {
	return sqlite.WriteCache(ctx, x.pool, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, markOutdated)
		return err
	})
}

// A batch is the head of the queue.
type batch struct {
	first, last int // its places
	ids         []string
	added       map[int64]*addition // by scope
	removed     bool                // an item is gone
}

type addition struct {
	scope search.Scope
	docs  []search.Document
}

func (x index) nextBatch(ctx context.Context, q querier) (*batch, error) {
	b, seen := &batch{added: map[int64]*addition{}}, map[string]bool{}
	return b, eachRow(ctx, q, func(rows *sql.Rows) (bool, error) {
		var id string
		var owner sql.NullString
		var body sql.RawBytes
		if err := rows.Scan(&b.last, &id, &owner, &body); err != nil || seen[id] {
			return true, err
		}
		if len(b.ids) == 0 {
			b.first = b.last
		}
		b.ids, seen[id] = append(b.ids, id), true
		return true, b.add(owner.String, body)
	}, `SELECT place, u.id, `+x.owner+`, body FROM unindexed u LEFT JOIN items i USING (id) ORDER BY place LIMIT ?`, indexBatch)
}

func (b *batch) add(owner string, body []byte) error {
	if body == nil {
		b.removed = true
		return nil
	}
	it := new(workspace.Item)
	if err := json.Unmarshal(body, it); err != nil || !rank.IsIndexed(it) {
		return err
	}
	if owner != "" { // a capture's are settled when it is read
		it.Author, it.AuthorID, it.Repo = "", "", ""
	}
	scope := rank.Scope(owner, it)
	if b.added[scope.ID] == nil {
		b.added[scope.ID] = &addition{scope: scope}
	}
	b.added[scope.ID].docs = append(b.added[scope.ID].docs, rank.Document(it))
	return nil
}

// apply does nothing if another process has taken the batch. A damaged index fails no
// write, but is marked to be built again.
func (b *batch) apply(tx *sqlite.Prepared) error {
	if tx.Run(`DELETE FROM unindexed WHERE place <= ? AND (SELECT min(place) FROM unindexed) = ?`, b.last, b.first) == 0 {
		return tx.Err()
	}
	err := b.replace(tx)
	if errors.Is(err, search.ErrRebuild) {
		return tx.Exec(markOutdated)
	}
	return cmp.Or(err, tx.Err())
}

func (b *batch) replace(tx *sqlite.Prepared) error {
	held := map[int64][]string{}
	tx.Query(`SELECT scope, item_id FROM search_docs WHERE scope IN (SELECT scope FROM search_scopes) AND item_id IN (SELECT value FROM json_each(?))`,
		[]any{jsonList(b.ids)}, func(row sqlite.Row) error {
			var scope int64
			var id string
			err := row.Scan(&scope, &id)
			held[scope] = append(held[scope], id)
			return err
		})
	for scope, ids := range held {
		if err := search.Remove(tx, search.Scope{ID: scope}, ids); err != nil {
			return err
		}
	}
	for _, a := range b.added {
		if err := search.Add(tx, a.scope, a.docs); err != nil {
			return err
		}
	}
	return nil
}
