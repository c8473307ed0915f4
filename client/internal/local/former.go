package local

import (
	"context"
	"database/sql"
	"encoding/json"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// startOver empties the copy for a new epoch. What it held is set aside, in case the
// gateway has been restored from a backup that lacks it.
func startOver(ctx context.Context, tx *sql.Tx, member string) error {
	if err := lift(ctx, tx); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, `
		INSERT INTO former SELECT id, body FROM items WHERE TRUE ORDER BY time ON CONFLICT DO UPDATE SET body = excluded.body
			WHERE CAST(excluded.body AS TEXT) ->> 'revision' > CAST(former.body AS TEXT) ->> 'revision';
		INSERT OR REPLACE INTO former SELECT id, NULL FROM deleted;
		DELETE FROM items;
		DELETE FROM deleted;
		DELETE FROM former WHERE CAST(body AS TEXT) ->> 'visibility' = 'private' AND CAST(body AS TEXT) ->> 'author_id' <> ?`, member)
	if err != nil {
		return err
	}
	return setMark(ctx, tx, "member", member)
}

// Lacking compares up to limit of the oldest entries from earlier epochs with the
// copy, and returns those that the gateway may lack. Pass the ids to [DB.Settle] once
// it has them.
func (db *DB) Lacking(ctx context.Context, limit int) (lacking api.Recovery, ids []string, err error) {
	err = db.each(ctx, func(rows *sql.Rows) (bool, error) {
		var id string
		var before, now []byte
		if err := rows.Scan(&id, &before, &now); err != nil {
			return false, err
		}
		if ids = append(ids, id); before == nil {
			lacking.Deleted = append(lacking.Deleted, id)
			return true, nil
		}
		var was, is workspace.Item
		err := json.Unmarshal(before, &was)
		if err == nil && now != nil {
			err = json.Unmarshal(now, &is)
		}
		if was.Revision > is.Revision || was.Text != is.Text {
			lacking.Items = append(lacking.Items, was)
		}
		return true, err
	}, `SELECT f.id, f.body, iif(s.id IS NULL, i.body, s.body)
		FROM (SELECT rowid, id, body FROM former ORDER BY rowid LIMIT ?) f LEFT JOIN items i USING (id) LEFT JOIN shadowed s USING (id)
		ORDER BY f.rowid`, limit)
	return lacking, ids, err
}

// Settle forgets entries from earlier epochs.
func (db *DB) Settle(ctx context.Context, ids []string) error {
	return db.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM former WHERE id IN (SELECT value FROM json_each(?))`, jsonList(ids))
		return err
	})
}
