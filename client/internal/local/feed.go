package local

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/sqlite"
	"github.com/memo/memo/workspace"
)

// Position is how far the copy has followed the change feed.
type Position struct {
	Epoch string
	Seq   int64
}

// Position returns where the next read of the feed starts.
func (db *DB) Position(ctx context.Context) (Position, error) {
	value, err := db.Mark(ctx, "feed")
	return parsePosition(value), err
}

func parsePosition(value string) Position {
	seq, epoch, _ := strings.Cut(value, " ")
	n, _ := strconv.ParseInt(seq, 10, 64)
	return Position{epoch, n}
}

// Member returns the id of the member whose copy this is, or "" if it is empty.
func (db *DB) Member(ctx context.Context) (string, error) { return db.Mark(ctx, "member") }

// Apply adds a page of the feed that was asked for at from. If another process has
// moved the copy meanwhile, perhaps along another history, the page is dropped.
func (db *DB) Apply(ctx context.Context, from Position, page *api.Changes) error {
	if from == (Position{page.Epoch, page.Seq}) {
		return nil
	}
	return db.change(ctx, page.Changes, func(tx *sqlite.Prepared) error {
		value, err := mark(tx, "feed")
		switch now := parsePosition(value); {
		case err != nil:
			return err
		case now != from && (now.Epoch == page.Epoch || from.Epoch == page.Epoch):
			return nil
		case now.Epoch != page.Epoch:
			if err := startOver(tx, page.Member); err != nil {
				return err
			}
		}
		for _, change := range page.Changes {
			if err := detectLoss(tx, change); err != nil {
				return err
			}
			if err := store(tx, change); err != nil {
				return err
			}
		}
		if !page.More {
			if err := tx.Exec(`DELETE FROM former WHERE body = (SELECT body FROM items WHERE id = substr(former.id, 1, 32))`); err != nil {
				return err
			}
		}
		return setMark(tx, "feed", strconv.FormatInt(page.Seq, 10)+" "+page.Epoch)
	})
}

// unreadMark, followed by an item's id, marks an answer that the feed has yet to bring.
const unreadMark = "unread "

// detectLoss sets aside what a change in the feed shows that the gateway has lost: a
// deletion of that item, or an edit that it had acknowledged.
func detectLoss(tx *sqlite.Prepared, change api.Change) error {
	unread, err := tx.Get(new(int), `DELETE FROM marks WHERE name = ? RETURNING 1`, unreadMark+change.ID)
	if err != nil || change.Item == nil {
		return err
	}
	if err := tx.Exec(`INSERT OR IGNORE INTO former SELECT id, NULL FROM deleted WHERE id = ?`, change.ID); err != nil || !unread {
		return err
	}
	answer, err := delivered(tx, change.ID)
	if answer == nil || !mayLack(change.Item, answer) {
		return err
	}
	return setAside(tx, answer)
}

// Unread names the answers that [DB.Put] has added and the feed has yet to bring.
func (db *DB) Unread(ctx context.Context) (answers []string, err error) {
	err = db.each(ctx, func(rows *sql.Rows) (bool, error) {
		answers = append(answers, "")
		return true, rows.Scan(&answers[len(answers)-1])
	}, `SELECT value FROM marks WHERE name GLOB '`+unreadMark+`*'`)
	return answers, err
}

// RewindIfUnread makes the next read of the feed start from nothing, if any of those
// answers is still unread.
func (db *DB) RewindIfUnread(ctx context.Context, answers []string) (rewound bool, err error) {
	if len(answers) == 0 {
		return false, nil
	}
	still, err := db.Unread(ctx)
	if err != nil || !slices.ContainsFunc(still, func(answer string) bool { return slices.Contains(answers, answer) }) {
		return false, err
	}
	return true, db.SetMark(ctx, "feed", "")
}

// Put adds what the gateway has answered to this machine's own changes, unless the
// feed has already brought that or something later.
func (db *DB) Put(ctx context.Context, member string, changes []api.Change) error {
	return db.change(ctx, changes, func(tx *sqlite.Prepared) error {
		if owner, err := mark(tx, "member"); err != nil || owner != member {
			return err
		}
		for _, change := range changes {
			if err := putAnswer(tx, change); err != nil {
				return err
			}
		}
		return nil
	})
}

func putAnswer(tx *sqlite.Prepared, answer api.Change) error {
	known, err := delivered(tx, answer.ID)
	gone, _ := tx.Get(new(int), `SELECT 1 FROM deleted WHERE id = ?`, answer.ID)
	if err != nil || gone {
		return err
	}
	if known != nil && answer.Item != nil {
		if !known.Lacks(answer.Item) {
			return nil
		}
		if answer.Item.Lacks(known) { // the gateway was put back between the two
			err = setAside(tx, known)
		}
	}
	return errors.Join(err, store(tx, answer), setMark(tx, unreadMark+answer.ID, workspace.NewID()))
}

// change writes, and then wipes any removed item from the write-ahead log.
func (db *DB) change(ctx context.Context, changes []api.Change, do func(*sqlite.Prepared) error) error {
	err := db.write(ctx, do)
	if err == nil && slices.ContainsFunc(changes, func(c api.Change) bool { return c.Item == nil }) {
		return db.Scrub(ctx)
	}
	return err
}

// store records the gateway's form of an item, beneath any undelivered change.
func store(tx *sqlite.Prepared, change api.Change) error {
	if change.Item == nil {
		if err := forget(tx, change); err != nil {
			return err
		}
	}
	if _, shadowed, err := find(tx, "shadowed", change.ID); err != nil {
		return err
	} else if !shadowed {
		return put(tx, change.ID, change.Item)
	}
	var body []byte
	if change.Item != nil {
		body, _ = json.Marshal(change.Item) // it came as JSON
	}
	if err := tx.Exec(`UPDATE shadowed SET body = ? WHERE id = ?`, body, change.ID); err != nil {
		return err
	}
	return setMark(tx, overlayMark, outdated)
}

func forget(tx *sqlite.Prepared, change api.Change) error {
	statements := []string{`DELETE FROM items WHERE id = ?`, `DELETE FROM held WHERE item = ?`, `DELETE FROM former WHERE id BETWEEN ?1 AND ?1 || '!'`}
	if change.Deleted {
		statements = append(statements, `INSERT OR IGNORE INTO deleted VALUES (?)`)
	}
	for _, statement := range statements {
		if err := tx.Exec(statement, change.ID); err != nil {
			return err
		}
	}
	return nil
}
