package store

import (
	"cmp"
	"context"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/store/paging"
)

// FeedQuery says how far a caller's copy has come.
type FeedQuery struct {
	After int64
	Epoch string
	Limit int
}

// Changes returns what the caller's copy of the workspace lacks.
func (s *Store) Changes(ctx context.Context, c *Caller, q FeedQuery) (api.Changes, error) {
	return read(ctx, s, func(t *tx) (out api.Changes, err error) {
		var identity string
		if _, err := t.Get(scan.Into{&identity, &out.Seq}, `SELECT i.id, w.seq FROM identity i, workspaces w WHERE w.id = $1`, c.workspace); err != nil {
			return out, err
		}
		out.Member, out.Epoch = c.Member.ID, hash(identity + c.workspace + c.Member.ID)[:32]
		if q.Epoch == out.Epoch && q.After > out.Seq {
			// The database was put back to an earlier state. A passing epoch makes
			// the copy start again.
			out.Epoch += "-rewound"
		}
		if q.Epoch != out.Epoch {
			q.After = 0
		}
		if c.sentRepo != "" {
			if out.Binding, err = t.binding(c, c.sentRepo); err != nil {
				return out, err
			}
		}
		err = t.fillChanges(c, q, &out)
		return out, err
	})
}

func (t *tx) fillChanges(c *Caller, q FeedQuery, out *api.Changes) error {
	type numbered struct {
		api.Change
		seq int64
	}
	size := paging.Request{Limit: cmp.Or(q.Limit, paging.MaxSize)}.Size()
	rows, err := scan.All(t.Tx, func(n *numbered) scan.Into { return scan.Into{&n.ID, &n.seq, &n.Deleted, scan.JSON(&n.Item)} },
		`SELECT id, seq, deleted, CASE WHEN`+readable+`THEN body ELSE '' END FROM items
		WHERE workspace_id = $1 AND seq > $3 AND (was_shared OR author_id = $2) ORDER BY seq LIMIT $4`,
		c.workspace, c.Member.ID, q.After, size+1)
	if len(rows) > size {
		rows = rows[:size]
		out.Seq, out.More = rows[size-1].seq, true
	}
	out.Changes = make([]api.Change, len(rows))
	for i, row := range rows {
		out.Changes[i] = row.Change
	}
	return err
}
