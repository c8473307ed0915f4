package store

import (
	"context"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/tokens"
)

// credit estimates the output tokens that an agent would have written to find
// an item out and state it again: its text, and one tool call for each file.
func credit(it *workspace.Item) int {
	const maxTextTokens, tokensPerFile, maxFiles = 200, 40, 5
	return min(tokens.Estimate(it.Text), maxTextTokens) + tokensPerFile*min(len(it.Paths()), maxFiles)
}

// RecordServing notes which items a lens held, and credits each reuse.
func (s *Store) RecordServing(ctx context.Context, c *Caller, in api.Serving) (api.Empty, error) {
	if err := checkBatch("items", len(in.Items)); err != nil {
		return api.Empty{}, err
	}
	in.Session, in.Agent = workspace.CleanText(in.Session), workspace.CleanText(in.Agent)
	if max(len(in.Session), len(in.Agent)) > maxToken {
		return api.Empty{}, invalid("a session or an agent is at most %d bytes", maxToken)
	}
	return writeUnder(ctx, s, locksWithin(c.ownerID, "member "+c.Member.ID), func(t *tx) (_ api.Empty, err error) {
		for i := 0; err == nil && i < len(in.Items); i++ {
			err = t.recordServed(c, &in, in.Items[i])
		}
		return api.Empty{}, err
	})
}

func (t *tx) recordServed(c *Caller, in *api.Serving, served api.ServedItem) error {
	it, err := t.readableItem(c, served.ID)
	if it == nil {
		return err
	}
	credited, err := t.exists(`FROM servings WHERE item_id = $1 AND member_id = $2 AND session = $3 AND credited`, it.ID, c.Member.ID, in.Session)
	if err != nil {
		return err
	}
	earns := !credited && in.Session != "" && in.Session != it.Session && served.OnTask && served.State == workspace.Verified
	err = t.exec(`INSERT INTO servings (item_id, member_id, session, workspace_id, agent, time, credited) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (item_id, member_id, session) DO UPDATE SET time = $6, credited = $7`,
		it.ID, c.Member.ID, in.Session, c.workspace, in.Agent, t.now.UnixMicro(), credited || earns)
	if err != nil || !earns {
		return err
	}
	return t.exec(`INSERT INTO savings (member_id, session, tokens, reuses, last) VALUES ($1, $2, $3, 1, $4)
		ON CONFLICT (member_id, session) DO UPDATE SET tokens = savings.tokens + $3, reuses = savings.reuses + 1, last = $4`,
		c.Member.ID, in.Session, credit(it), t.now.UnixMicro())
}

// UsageSummary totals the caller's savings, and lists them by session, latest first.
func (s *Store) UsageSummary(ctx context.Context, c *Caller, p Paging) (api.UsageSummary, error) {
	start, err := p.start(newest())
	if err != nil {
		return api.UsageSummary{}, err
	}
	return read(ctx, s, func(t *tx) (out api.UsageSummary, err error) {
		_, err = t.get(columns{&out.SavedTokens, &out.Reuses},
			`SELECT CAST(COALESCE(SUM(tokens), 0) AS BIGINT), CAST(COALESCE(SUM(reuses), 0) AS BIGINT) FROM savings WHERE member_id = $1`, c.Member.ID)
		if err != nil {
			return out, err
		}
		sessions, err := list(t, func(s *api.SessionSaving) columns { return columns{&s.Session, &s.SavedTokens, fromMicros{&s.Last}} },
			`SELECT session, tokens, last FROM savings WHERE member_id = $1 AND (last, session) < ($2, $3) ORDER BY last DESC, session DESC LIMIT $4`,
			c.Member.ID, start.order, start.id, p.size()+1)
		page := cut(p, sessions, func(s *api.SessionSaving) position { return at(s.Last, s.Session) })
		out.Sessions, out.Next = page.Items, page.Next
		return out, err
	})
}
