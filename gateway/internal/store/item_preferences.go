package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/terms"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/rank"
)

// Preferences lists the caller's own, from every workspace that is open to them.
func (s *Store) Preferences(ctx context.Context, c *Caller) (protocol.Preferences, error) {
	return read(ctx, s, func(t *tx) (protocol.Preferences, error) {
		return protocol.Preferences{Preferences: t.preferences(c)}, nil
	})
}

// preferences leaves out those that were put away or replaced. Of an item's
// copies, the one last revised counts.
func (t *tx) preferences(c *Caller) []protocol.Preference {
	all := scan.All(t.Tx, func(p *protocol.Preference) scan.Into { return scan.Into{scan.JSON(&p.Item), &p.Workspace} },
		`SELECT i.body, p.workspace_id FROM search_preferences p
		JOIN items i ON i.workspace_id = p.workspace_id AND i.id = p.item_id JOIN workspaces w ON w.id = p.workspace_id
		WHERE p.member_id = $1 AND (w.account_id = $2 OR EXISTS (SELECT 1 FROM guests WHERE member_id = $1 AND workspace_id = w.id))`,
		c.reader(), c.accountID)
	slices.SortFunc(all, func(a, b protocol.Preference) int {
		return cmp.Or(b.Item.Time.Compare(a.Item.Time), cmp.Compare(a.Item.ID, b.Item.ID), b.Item.Revision-a.Item.Revision, cmp.Compare(a.Workspace, b.Workspace))
	})
	all = slices.CompactFunc(all, func(a, b protocol.Preference) bool { return a.Item.ID == b.Item.ID })
	all = slices.DeleteFunc(all, func(p protocol.Preference) bool { return p.Item.Done })
	replaced := map[string]bool{}
	for _, p := range all {
		for _, edge := range p.Item.Edges {
			if edge.Kind == workspace.Supersedes && p.Item.Gate == workspace.GateAccepted {
				replaced[edge.To] = true
			}
		}
	}
	return slices.DeleteFunc(all, func(p protocol.Preference) bool { return replaced[p.Item.ID] })
}

// carriedPreferences are those that the caller's workspace has no form of. They
// are not in its index, so they score by the share of the task's words they have.
func (t *tx) carriedPreferences(c *Caller, task string) (hits []protocol.Hit) {
	all := t.preferences(c)
	seen, words := map[string]bool{}, terms.Query(task)
	for _, p := range all {
		if p.Workspace == c.workspace {
			seen[p.Item.TextKey()] = true
		}
	}
	for _, p := range all {
		key := p.Item.TextKey()
		if seen[key] {
			continue
		}
		seen[key] = true
		if _, known := t.lookUp(c.workspace, p.Item.ID); known {
			continue
		}
		parts, has := rank.Parts{Type: 1, Age: 1, State: 1}, terms.Index(p.Item.Text)
		for _, word := range words {
			if slices.Contains(has, word) {
				parts.Text += 1 / float64(len(words))
			}
		}
		hits = append(hits, protocol.Hit{Item: p.Item, Score: parts.Score(), Parts: parts})
	}
	return hits
}
