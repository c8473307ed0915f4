package store

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/store/paging"
	"github.com/memo/memo/internal/protocol"
)

// FeedQuery says how far a caller's copy has come.
type FeedQuery struct {
	After int64
	Epoch string
	Limit int
}

// Changes returns what the caller's copy of the workspace lacks.
func (s *Store) Changes(ctx context.Context, c *Caller, q FeedQuery) (protocol.Changes, error) {
	return read(ctx, s, func(t *tx) (out protocol.Changes, err error) {
		var identity string
		t.Get(scan.Into{&identity, &out.Seq}, `SELECT i.id, w.seq FROM identity i, workspaces w WHERE w.id = $1`, c.workspace)
		out.Member, out.Epoch = c.Member.ID, hash(identity + c.workspace + c.reader())[:32]
		if strings.HasPrefix(q.Epoch, out.Epoch) {
			out.Epoch = t.continueEpoch(c, q, &out)
		}
		if q.Epoch != out.Epoch {
			q.After = 0
		}
		if c.sentRepo != "" {
			out.Binding = t.binding(c, c.sentRepo)
		}
		t.fillChanges(c, q, &out)
		return out, nil
	})
}

// continueEpoch keeps the caller's epoch if this database issued the last number that
// their copy saw. If not, the database was restored to an earlier state, and a new epoch
// makes the copy start again.
func (t *tx) continueEpoch(c *Caller, q FeedQuery, now *protocol.Changes) string {
	const given = ` WHERE workspace_id = $1 AND seq = $2`
	if q.After == 0 || q.After == now.Seq || t.exists(`FROM items`+given+` UNION ALL SELECT 1 FROM passed`+given, c.workspace, q.After) {
		return q.Epoch
	}
	return now.Epoch + "-" + hash(fmt.Sprint(q.Epoch, q.After))[:8]
}

// feedStep bounds the random step from one number to the next. Two histories that have
// parted then share about one number in eight million, and a workspace takes a billion
// changes to outgrow the integers that JavaScript reads exactly.
const feedStep = 1 << 24

// latestSeq is the place that advanceFeed last took in workspace $1's feed.
const latestSeq = `(SELECT seq FROM workspaces WHERE id = $1)`

// advanceFeed takes the next place in a workspace's feed for an item, and remembers the
// one that the item leaves. The workspace is locked until the commit, so changes become
// visible in the order of their numbers.
func (t *tx) advanceFeed(workspaceID, id string) {
	// The clock is mixed in because a machine's snapshot also puts back its random numbers.
	step := 1 + (rand.Int64()^time.Now().UnixNano())&(feedStep-1)
	t.ExecAll([]string{
		`INSERT INTO passed SELECT workspace_id, seq FROM items WHERE workspace_id = $1 AND id = $2`,
		`UPDATE workspaces SET seq = seq + $3 WHERE id = $1`,
	}, workspaceID, id, step)
}

func (t *tx) fillChanges(c *Caller, q FeedQuery, out *protocol.Changes) {
	type numbered struct {
		protocol.Change
		seq int64
	}
	size := paging.Request{Limit: cmp.Or(q.Limit, paging.MaxSize)}.Size()
	rows := scan.All(t.Tx, func(n *numbered) scan.Into { return scan.Into{&n.ID, &n.seq, &n.Deleted, scan.JSON(&n.Item)} },
		`SELECT id, seq, deleted AND text_key <> `+movedKey+`, CASE WHEN`+readable+`THEN body ELSE '' END FROM items
		WHERE workspace_id = $1 AND seq > $3 AND (was_shared OR author_id = $2) ORDER BY seq LIMIT $4`,
		c.workspace, c.reader(), q.After, size+1)
	if len(rows) > size {
		rows = rows[:size]
		out.Seq, out.More = rows[size-1].seq, true
	}
	out.Changes = make([]protocol.Change, len(rows))
	for i, row := range rows {
		out.Changes[i] = row.Change
	}
}
