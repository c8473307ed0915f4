package store

import (
	"context"
	"time"

	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/portalapi"
	"github.com/memo/memo/gateway/internal/store/paging"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

// countReuse adds a credited serving to the overview's figures. Each member has
// their own row for a day, so that two lenses never wait for each other's.
func (t *tx) countReuse(c *Caller, it *workspace.Item) {
	t.ExecAll([]string{
		`INSERT INTO item_reuses (workspace_id, item_id, reuses) VALUES ($1, $2, 1)
		ON CONFLICT (workspace_id, item_id) DO UPDATE SET reuses = item_reuses.reuses + 1`,
		`INSERT INTO daily_reuses (workspace_id, day, member_id, private, reuses, tokens) VALUES ($1, $3, $4, $5, 1, $6)
		ON CONFLICT (workspace_id, day, member_id, private) DO UPDATE SET reuses = daily_reuses.reuses + 1, tokens = daily_reuses.tokens + $6`,
	}, c.workspace, it.ID, t.now.Truncate(day).UnixMicro(), c.Member.ID, isPrivate(it), credit(it))
}

// Overview returns what went stale lately, what is reused most, and reuse by day.
func (s *Store) Overview(ctx context.Context, c *Caller) (portalapi.Overview, error) {
	return read(ctx, s, func(t *tx) (out portalapi.Overview, err error) {
		top := func(query string) []portalapi.Standing {
			return t.standings(c, scan.All(t.Tx, scan.Column[string], query, c.workspace, c.reader()))
		}
		out.Stale = top(`SELECT item_id FROM standings
			WHERE workspace_id = $1 AND state = 'stale' AND (owner = '' OR owner || '' = $2) ORDER BY since DESC LIMIT 5`)
		out.Reused = top(`SELECT item_id FROM item_reuses WHERE workspace_id = $1
			AND EXISTS (SELECT 1 FROM items WHERE` + readable + `AND id = item_reuses.item_id) ORDER BY reuses DESC LIMIT 5`)
		out.Days = t.reuseByDay(c)
		return out, nil
	})
}

func (t *tx) reuseByDay(c *Caller) []portalapi.Day {
	days := make([]portalapi.Day, 30)
	first := t.now.Truncate(day).AddDate(0, 0, 1-len(days))
	for i := range days {
		days[i].Start = first.Add(time.Duration(i) * day)
	}
	busy := scan.All(t.Tx, func(d *portalapi.Day) scan.Into { return scan.Into{scan.Time(&d.Start), &d.Reuses, &d.SavedTokens} },
		`SELECT day, CAST(SUM(reuses) AS BIGINT), CAST(SUM(tokens) AS BIGINT) FROM daily_reuses
		WHERE workspace_id = $1 AND day BETWEEN $3 AND $4 AND (NOT private OR member_id = $2) GROUP BY day`,
		c.workspace, c.reader(), first.UnixMicro(), t.now.UnixMicro())
	for _, d := range busy {
		days[d.Start.Sub(first)/day] = d
	}
	return days
}

// readableAsI is readable, for a query that joins items as i.
const readableAsI = ` i.workspace_id = $1 AND NOT i.deleted AND (NOT (i.private OR i.rejected) OR i.author_id = $2) `

// Events lists the history of all the caller's items, latest first.
func (s *Store) Events(ctx context.Context, c *Caller, p paging.Request) (protocol.Page[portalapi.ItemEvent], error) {
	return read(ctx, s, func(t *tx) (protocol.Page[portalapi.ItemEvent], error) {
		page := latestFirst(t, c, p, func(e *numbered[portalapi.ItemEvent]) scan.Into {
			return scan.Into{&e.Order, scan.JSON(&e.row.Event), scan.JSON(&e.row.Item)}
		}, `SELECT e.id, e.body, i.body FROM events e CROSS JOIN items i
			WHERE e.workspace_id = $1 AND e.id < $3 AND i.id = e.item_id AND`+readableAsI+`ORDER BY e.id DESC LIMIT $5`)
		for i := range page.Items {
			hideDraft(&page.Items[i].Event, c.reader(), &page.Items[i].Item)
		}
		return page, nil
	})
}

// Servings lists who was served the caller's items, or one of them, latest first.
func (s *Store) Servings(ctx context.Context, c *Caller, ref string, p paging.Request) (protocol.Page[portalapi.Served], error) {
	return read(ctx, s, func(t *tx) (page protocol.Page[portalapi.Served], err error) {
		const key = `s.item_id || s.member_id || s.session`
		// Appending nothing keeps one item's few rows from being sought among the workspace's.
		scope, id := `s.time <= $3 AND s.workspace_id = $1`, ""
		if ref != "" {
			it, err := t.findItem(c, ref)
			if err != nil {
				return page, err
			}
			scope, id = `s.item_id = $6 AND s.workspace_id || '' = $1`, it.ID
		}
		return latestFirst(t, c, p, func(s *numbered[portalapi.Served]) scan.Into {
			r := &s.row
			return scan.Into{&s.Order, &s.ID, scan.Time(&r.Time), &r.Member, &r.Agent, &r.Session, &r.Reused, scan.JSON(&r.Item)}
		}, `SELECT s.time, `+key+`, s.time, COALESCE((SELECT name FROM members WHERE id = s.member_id), ''), s.agent, s.session, s.credited, i.body
			FROM servings s CROSS JOIN items i WHERE `+scope+` AND (s.time < $3 OR s.time = $3 AND `+key+` < $4) AND i.id = s.item_id AND`+readableAsI+`
			ORDER BY s.time DESC, 2 DESC LIMIT $5`, id), nil
	})
}
