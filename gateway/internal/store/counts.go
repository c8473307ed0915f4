package store

import (
	"context"
	"slices"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/workspace"
)

// knowable selects the rows of workspace $1 that member $2 may know of.
const knowable = ` workspace_id = $1 AND owner IN ('', $2) `

type (
	kindKey    struct{ owner, state, kind string }
	placeKey   struct{ repo, parent, name, owner string }
	placeCount struct{ items, stale int }
)

// countChanges add up what a transaction does to a workspace's counts.
type countChanges struct {
	kinds  map[kindKey]int
	places map[placeKey]placeCount
}

func newCountChanges() *countChanges {
	return &countChanges{map[kindKey]int{}, map[placeKey]placeCount{}}
}

func (c *countChanges) add(row *standingRow, by int) {
	if row == nil {
		return
	}
	c.kinds[kindKey{row.owner, row.state, row.kind}] += by
	state := workspace.State(row.state)
	if state == workspace.Rejected || state == workspace.Superseded || state == workspace.Done {
		return
	}
	for key := range placesOf(row) {
		count := c.places[key]
		if count.items += by; state == workspace.Stale {
			count.stale += by
		}
		c.places[key] = count
	}
}

// placesOf returns the symbols and files that an item names, and their folders.
func placesOf(row *standingRow) map[placeKey]bool {
	keys := map[placeKey]bool{}
	for _, facet := range row.facets {
		place, ok := strings.CutPrefix(facet, placeFacet)
		if !ok {
			continue
		}
		// A path may have a # of its own, but a symbol's file is a facet too.
		if at := slices.IndexFunc(row.facets, func(f string) bool { return strings.HasPrefix(facet, f+"#") }); at >= 0 {
			file := row.facets[at][len(placeFacet):] + "#"
			keys[placeKey{row.repo, file, place[len(file):], row.owner}] = true
			continue
		}
		parent := ""
		for name := range strings.SplitAfterSeq(place, "/") {
			keys[placeKey{row.repo, parent, name, row.owner}] = true
			parent += name
		}
	}
	return keys
}

// flush deletes the rows that reach zero, so that no path outlives its item.
func (c *countChanges) flush(t *tx, workspaceID string) error {
	for k, by := range c.kinds {
		if by == 0 {
			continue
		}
		if err := t.ExecAll(upsertThenPrune(by,
			`INSERT INTO kind_counts (workspace_id, owner, state, type, items) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (workspace_id, owner, state, type) DO UPDATE SET items = kind_counts.items + $5`,
			`DELETE FROM kind_counts WHERE workspace_id = $1 AND owner = $2 AND state = $3 AND type = $4 AND items = 0`,
		), workspaceID, k.owner, k.state, k.kind, by); err != nil {
			return err
		}
	}
	for k, by := range c.places {
		if by == (placeCount{}) {
			continue
		}
		if err := t.ExecAll(upsertThenPrune(by.items,
			`INSERT INTO place_counts (workspace_id, repo, parent, name, owner, items, stale) VALUES ($1, $2, $3, $4, $5, $6, $7)
			ON CONFLICT (workspace_id, repo, parent, name, owner) DO UPDATE SET items = place_counts.items + $6, stale = place_counts.stale + $7`,
			`DELETE FROM place_counts WHERE workspace_id = $1 AND repo = $2 AND parent = $3 AND name = $4 AND owner = $5 AND items = 0`,
		), workspaceID, k.repo, k.parent, k.name, k.owner, by.items, by.stale); err != nil {
			return err
		}
	}
	return nil
}

func upsertThenPrune(change int, upsert, prune string) []string {
	if change < 0 {
		return []string{upsert, prune}
	}
	return []string{upsert}
}

// Counts counts the caller's items by state and type.
func (s *Store) Counts(ctx context.Context, c *Caller) (api.Counts, error) {
	return read(ctx, s, func(t *tx) (out api.Counts, err error) {
		out.Counts, err = scan.All(t.Tx, func(n *api.Count) scan.Into { return scan.Into{(*string)(&n.State), (*string)(&n.Type), &n.Items} },
			`SELECT state, type, CAST(SUM(items) AS BIGINT) FROM kind_counts WHERE`+knowable+`GROUP BY state, type ORDER BY state, type`, c.workspace, c.Member.ID)
		return out, err
	})
}

// Places counts the caller's items for each place directly inside another.
func (s *Store) Places(ctx context.Context, c *Caller, parent string) (api.Places, error) {
	if err := c.needRepo(); err != nil {
		return api.Places{}, err
	}
	return read(ctx, s, func(t *tx) (out api.Places, err error) {
		out.Places, err = scan.All(t.Tx, func(p *api.Place) scan.Into { return scan.Into{&p.Name, &p.Items, &p.Stale} },
			`SELECT name, CAST(SUM(items) AS BIGINT), CAST(SUM(stale) AS BIGINT) FROM place_counts
			WHERE`+knowable+`AND repo = $3 AND parent = $4 GROUP BY name ORDER BY name`, c.workspace, c.Member.ID, c.repo, parent)
		return out, err
	})
}
