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
		value, err := mark(ctx, tx, "feed")
		switch now := parsePosition(value); {
		case err != nil:
			return err
		case now != from && (now.Epoch == page.Epoch || from.Epoch == page.Epoch):
			return nil
		case now.Epoch != page.Epoch:
			if err := startOver(ctx, tx, page.Member); err != nil {
				return err
			}
		}
		for _, change := range page.Changes {
			if err := detectLoss(ctx, tx, change); err != nil {
				return err
			}
			if err := store(ctx, tx, change); err != nil {
				return err
			}
		}
		if !page.More {
			if _, err := tx.ExecContext(ctx, `DELETE FROM former WHERE body = (SELECT body FROM items WHERE id = substr(former.id, 1, 32))`); err != nil {
				return err
			}
		}
		return setMark(ctx, tx, "feed", strconv.FormatInt(page.Seq, 10)+" "+page.Epoch)
	})
}

// unreadMark, followed by an item's id, marks an answer that the feed has yet to bring.
const unreadMark = "unread "

// detectLoss sets aside what a change in the feed shows that the gateway has lost: a
// deletion of that item, or an edit that it had acknowledged.
func detectLoss(ctx context.Context, tx *sqlite.Prepared, change api.Change) error {
	unread := tx.QueryRowContext(ctx, `DELETE FROM marks WHERE name = ? RETURNING 1`, unreadMark+change.ID).Scan(new(int))
	if unread != nil && !errors.Is(unread, sql.ErrNoRows) {
		return unread
	}
	if change.Item == nil {
		return nil
	}
	if _, err := tx.ExecContext(ctx, `INSERT OR IGNORE INTO former SELECT id, NULL FROM deleted WHERE id = ?`, change.ID); err != nil || unread != nil {
		return err
	}
	answer, err := delivered(ctx, tx, change.ID)
	if answer == nil || !mayLack(change.Item, answer) {
		return err
	}
	return setAside(ctx, tx, answer)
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
		if owner, err := mark(ctx, tx, "member"); err != nil || owner != member {
			return err
		}
		for _, change := range changes {
			if err := putAnswer(ctx, tx, change); err != nil {
				return err
			}
		}
		return nil
	})
}

func putAnswer(ctx context.Context, tx *sqlite.Prepared, answer api.Change) error {
	known, err := delivered(ctx, tx, answer.ID)
	gone := tx.QueryRowContext(ctx, `SELECT 1 FROM deleted WHERE id = ?`, answer.ID).Scan(new(int)) == nil
	if err != nil || gone {
		return err
	}
	if known != nil && answer.Item != nil {
		if !known.Lacks(answer.Item) {
			return nil
		}
		if answer.Item.Lacks(known) { // the gateway was put back between the two
			err = setAside(ctx, tx, known)
		}
	}
	return errors.Join(err, store(ctx, tx, answer), setMark(ctx, tx, unreadMark+answer.ID, workspace.NewID()))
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
func store(ctx context.Context, tx *sqlite.Prepared, change api.Change) error {
	if change.Item == nil {
		if err := forget(ctx, tx, change); err != nil {
			return err
		}
	}
	if _, shadowed, err := find(ctx, tx, "shadowed", change.ID); err != nil {
		return err
	} else if !shadowed {
		return put(ctx, tx, change.ID, change.Item)
	}
	var body []byte
	if change.Item != nil {
		body, _ = json.Marshal(change.Item) // it came as JSON
	}
	if _, err := tx.ExecContext(ctx, `UPDATE shadowed SET body = ? WHERE id = ?`, body, change.ID); err != nil {
		return err
	}
	return setMark(ctx, tx, overlayMark, outdated)
}

func forget(ctx context.Context, tx *sqlite.Prepared, change api.Change) error {
	statements := []string{`DELETE FROM items WHERE id = ?`, `DELETE FROM held WHERE item = ?`, `DELETE FROM former WHERE id BETWEEN ?1 AND ?1 || '!'`}
	if change.Deleted {
		statements = append(statements, `INSERT OR IGNORE INTO deleted VALUES (?)`)
	}
	for _, statement := range statements {
		if _, err := tx.ExecContext(ctx, statement, change.ID); err != nil {
			return err
		}
	}
	return nil
}
