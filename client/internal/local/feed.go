package local

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/memo/memo/internal/protocol"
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

// HasPrivate reports whether the copy has a private item, or cannot tell.
func (db *DB) HasPrivate(ctx context.Context) bool {
	err := db.sql.QueryRowContext(ctx, `SELECT 1 FROM items WHERE CAST(body AS TEXT) ->> 'visibility' = 'private' LIMIT 1`).Scan(new(int))
	return !errors.Is(err, sql.ErrNoRows)
}

// Apply adds a page of the feed that was asked for at from. If another process has
// moved the copy meanwhile, perhaps along another history, the page is dropped.
func (db *DB) Apply(ctx context.Context, from Position, page *protocol.Changes) error {
	if from == (Position{page.Epoch, page.Seq}) {
		return nil
	}
	return db.change(ctx, page.Changes, func(tx *sqlite.Prepared) {
		switch now := parsePosition(mark(tx, "feed")); {
		case now != from && (now.Epoch == page.Epoch || from.Epoch == page.Epoch):
			return
		case now.Epoch != page.Epoch:
			startOver(tx, page.Member)
		}
		for _, change := range page.Changes {
			detectLoss(tx, change)
			store(tx, change)
		}
		if !page.More {
			tx.Run(`DELETE FROM former WHERE body = (SELECT body FROM items WHERE id = substr(former.id, 1, 32))`)
		}
		setMark(tx, "feed", strconv.FormatInt(page.Seq, 10)+" "+page.Epoch)
	})
}

// unreadMark, followed by an item's id, marks an answer that the feed has yet to bring.
const unreadMark = "unread "

// detectLoss sets aside what a change in the feed shows that the gateway has lost: a
// deletion of that item, or an edit that it had acknowledged.
func detectLoss(tx *sqlite.Prepared, change protocol.Change) {
	unread := tx.Run(`DELETE FROM marks WHERE name = ?`, unreadMark+change.ID) > 0
	if change.Item == nil {
		return
	}
	tx.Run(`INSERT OR IGNORE INTO former SELECT id, NULL FROM deleted WHERE id = ?`, change.ID)
	if !unread {
		return
	}
	if answer := delivered(tx, change.ID); answer != nil && mayLack(change.Item, answer) {
		setAside(tx, answer)
	}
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
func (db *DB) Put(ctx context.Context, member string, changes []protocol.Change) error {
	return db.change(ctx, changes, func(tx *sqlite.Prepared) {
		if mark(tx, "member") != member {
			return
		}
		for _, change := range changes {
			putAnswer(tx, change)
		}
	})
}

func putAnswer(tx *sqlite.Prepared, answer protocol.Change) {
	if tx.Get(new(int), `SELECT 1 FROM deleted WHERE id = ?`, answer.ID) {
		return
	}
	if known := delivered(tx, answer.ID); known != nil && answer.Item != nil {
		if !known.Lacks(answer.Item) {
			return
		}
		if answer.Item.Lacks(known) { // the gateway was put back between the two
			setAside(tx, known)
		}
	}
	store(tx, answer)
	setMark(tx, unreadMark+answer.ID, workspace.NewID())
}

// change writes, and then wipes any removed item from the write-ahead log.
func (db *DB) change(ctx context.Context, changes []protocol.Change, do func(*sqlite.Prepared)) error {
	err := db.write(ctx, do)
	if err == nil && slices.ContainsFunc(changes, func(c protocol.Change) bool { return c.Item == nil }) {
		return db.Scrub(ctx)
	}
	return err
}

// store records the gateway's form of an item, beneath any undelivered change.
func store(tx *sqlite.Prepared, change protocol.Change) {
	if change.Item == nil {
		forget(tx, change)
	}
	if _, shadowed := find(tx, "shadowed", change.ID); !shadowed {
		put(tx, change.ID, change.Item)
		return
	}
	var body []byte
	if change.Item != nil {
		body, _ = json.Marshal(change.Item) // it came as JSON
	}
	tx.Run(`UPDATE shadowed SET body = ? WHERE id = ?`, body, change.ID)
	setMark(tx, overlayMark, outdated)
}

func forget(tx *sqlite.Prepared, change protocol.Change) {
	tx.Run(`DELETE FROM items WHERE id = ?`, change.ID)
	tx.Run(`DELETE FROM held WHERE item = ?`, change.ID)
	tx.Run(`DELETE FROM former WHERE id BETWEEN ?1 AND ?1 || '!'`, change.ID)
	if change.Deleted {
		tx.Run(`INSERT OR IGNORE INTO deleted VALUES (?)`, change.ID)
	}
}
