package store

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/store/paging"
	"github.com/memo/memo/workspace"
)

// StandingQuery selects items. An empty field selects all.
type StandingQuery struct {
	Text       string
	States     []workspace.State
	Types      []workspace.Type
	Tag, Place string
	paging.Request
}

func (q *StandingQuery) takes(state workspace.State, kind workspace.Type) bool {
	return (len(q.States) == 0 || slices.Contains(q.States, state)) && (len(q.Types) == 0 || slices.Contains(q.Types, kind))
}

func (q *StandingQuery) facets() (facets []string) {
	if q.Place != "" {
		facets = append(facets, placeFacet+q.Place)
	}
	if q.Tag != "" {
		facets = append(facets, tagFacet+strings.ToLower(q.Tag))
	}
	return facets
}

// Standings lists the caller's items with their states.
func (s *Store) Standings(ctx context.Context, c *Caller, q StandingQuery) (page api.Page[api.Standing], err error) {
	if strings.TrimSpace(q.Text) != "" {
		return s.searchStandings(ctx, c, q)
	}
	start, err := q.Start(paging.Newest())
	if err != nil {
		return page, err
	}
	return read(ctx, s, func(t *tx) (api.Page[api.Standing], error) {
		find := t.newestOfKinds
		if len(q.facets()) > 0 {
			find = t.newestWithFacets
		}
		found, err := find(c, &q, start)
		if err != nil {
			return page, err
		}
		chosen := paging.Cut(q.Request, found, func(p *paging.Position) paging.Position { return *p })
		page.Next = chosen.Next
		page.Items, err = t.standings(c, idsAt(chosen.Items))
		return page, err
	})
}

func idsAt(positions []paging.Position) []string {
	ids := make([]string, len(positions))
	for i, p := range positions {
		ids[i] = p.ID
	}
	return ids
}

func positionColumns(p *paging.Position) scan.Into { return scan.Into{&p.Order, &p.ID} }

// newestOfKinds merges the newest of each kind, so a rare one costs no more than
// a common one.
func (t *tx) newestOfKinds(c *Caller, q *StandingQuery, start paging.Position) (found []paging.Position, err error) {
	kinds, err := scan.All(t.Tx, func(k *kindKey) scan.Into { return scan.Into{&k.owner, &k.state, &k.kind} },
		`SELECT owner, state, type FROM kind_counts WHERE`+knowable+`ORDER BY items DESC`, c.workspace, c.Member.ID)
	floor := paging.Oldest().Order
	for i := 0; err == nil && i < len(kinds); i++ {
		k := kinds[i]
		if !q.takes(workspace.State(k.state), workspace.Type(k.kind)) {
			continue
		}
		var more []paging.Position
		more, err = scan.All(t.Tx, positionColumns, `SELECT time, item_id FROM standings WHERE workspace_id = $1 AND owner = $2 AND state = $3 AND type = $4
			AND (time, item_id) < ($5, $6) AND time >= $7 ORDER BY time DESC, item_id DESC LIMIT $8`,
			c.workspace, k.owner, k.state, k.kind, start.Order, start.ID, floor, q.Size()+1)
		found = append(found, more...)
		if slices.SortFunc(found, func(a, b paging.Position) int { return b.Compare(a) }); len(found) > q.Size() {
			found, floor = found[:q.Size()+1], found[q.Size()].Order
		}
	}
	return found, err
}

// newestWithFacets appends nothing to columns whose index would be the slower way.
func (t *tx) newestWithFacets(c *Caller, q *StandingQuery, start paging.Position) ([]paging.Position, error) {
	facets := q.facets()
	return scan.All(t.Tx, positionColumns, `SELECT f.time, f.item_id FROM facets f CROSS JOIN standings s
		WHERE f.workspace_id = $1 AND f.facet = $3 AND (f.time, f.item_id) < ($5, $6)
		AND s.workspace_id = $1 AND s.item_id = f.item_id AND (s.owner || '') IN ('', $2) AND (s.state || '') = ANY($7) AND (s.type || '') = ANY($8)
		AND EXISTS (SELECT 1 FROM facets g WHERE g.workspace_id = $1 AND g.facet = $4 AND g.time = f.time AND g.item_id = f.item_id)
		ORDER BY f.time DESC, f.item_id DESC LIMIT $9`,
		c.workspace, c.Member.ID, facets[0], facets[len(facets)-1], start.Order, start.ID,
		chosenOr(q.States, workspace.States()), chosenOr(q.Types, workspace.Types()), q.Size()+1)
}

func chosenOr[T ~string](chosen, all []T) (names []string) {
	if len(chosen) == 0 {
		chosen = all
	}
	for _, name := range chosen {
		names = append(names, string(name))
	}
	return names
}

// searchStandings pages by rank. The index knows no states or symbols, so those
// are picked from the best matches.
func (s *Store) searchStandings(ctx context.Context, c *Caller, q StandingQuery) (page api.Page[api.Standing], err error) {
	start, err := q.Start(paging.Position{})
	if err != nil {
		return page, err
	}
	search := api.Search{Query: q.Text, Filter: workspace.Filter{Types: q.Types}, Offset: int(start.Order), Limit: q.Size() + 1}
	if q.Tag != "" {
		search.Filter.Tags = []string{q.Tag}
	}
	if len(q.States) > 0 || q.Place != "" {
		search.Limit = paging.MaxSize
	}
	search.Operation = s.Now().UTC().Format(time.DateOnly) // so a page seen again that day is not paid for again
	hits, err := s.PaidSearch(ctx, c, search)
	if err != nil {
		return page, err
	}
	return read(ctx, s, func(t *tx) (api.Page[api.Standing], error) {
		var found []paging.Position
		j := t.judge(c.workspace)
		for i := 0; i < len(hits.Hits) && len(found) <= q.Size(); i++ {
			it := &hits.Hits[i].Item
			if (q.Place == "" || slices.Contains(facetsOf(it), placeFacet+q.Place)) && q.takes(j.read(it).State, it.Type) {
				found = append(found, paging.Position{Order: start.Order + int64(i) + 1, ID: it.ID})
			}
		}
		if j.err != nil {
			return page, j.err
		}
		chosen := paging.Cut(q.Request, found, func(p *paging.Position) paging.Position { return *p })
		if page.Next = chosen.Next; page.Next == "" && hits.More {
			page.Next = paging.Position{Order: start.Order + int64(len(hits.Hits))}.Cursor()
		}
		page.Items, err = t.standings(c, idsAt(chosen.Items))
		return page, err
	})
}

// standings returns those of the items that the caller may read, in order.
func (t *tx) standings(c *Caller, ids []string) ([]api.Standing, error) {
	all, args := make([]api.Standing, 0, len(ids)), make([][]any, len(ids))
	for i, id := range ids {
		args[i] = []any{c.workspace, c.Member.ID, id}
	}
	err := t.QueryEach(`SELECT body, COALESCE((SELECT since FROM standings WHERE workspace_id = $1 AND item_id = $3), time),
		COALESCE((SELECT reuses FROM item_reuses WHERE workspace_id = $1 AND item_id = $3), 0) FROM items WHERE`+readable+`AND id = $3`, args,
		func(_ int, row database.Row) error {
			all = append(all, api.Standing{})
			last := &all[len(all)-1]
			return row.Scan(scan.JSON(&last.Item), scan.Time(&last.Since), &last.Reuses)
		})
	if err != nil {
		return nil, err
	}
	j := t.judge(c.workspace)
	j.loadInbound(ids...)
	for i := range all {
		r := j.read(&all[i].Item)
		all[i].State, all[i].Reason = r.State, r.Reason
	}
	return all, j.err
}

// Standing returns an item with its state, and the items that it is linked with.
func (s *Store) Standing(ctx context.Context, c *Caller, ref string) (api.LinkedStanding, error) {
	return read(ctx, s, func(t *tx) (out api.LinkedStanding, err error) {
		it, err := t.findItem(c, ref)
		if err != nil {
			return out, err
		}
		inbound, err := scan.All(t.Tx, func(e *workspace.Edge) scan.Into { return scan.Into{(*string)(&e.Kind), &e.To} },
			`SELECT kind, from_id FROM links WHERE workspace_id = $1 AND to_id = $3
			AND EXISTS (SELECT 1 FROM items WHERE`+readable+`AND id = links.from_id) ORDER BY kind, from_id LIMIT $4`, c.workspace, c.Member.ID, it.ID, paging.DefaultSize)
		own := linksOf(it)
		links, ids := slices.Concat(own, inbound), []string{it.ID}
		for _, link := range links {
			ids = append(ids, link.To)
		}
		if err != nil {
			return out, err
		}
		all, err := t.standings(c, slices.Compact(slices.Sorted(slices.Values(ids))))
		find := func(id string) (int, bool) {
			return slices.BinarySearchFunc(all, id, func(s api.Standing, id string) int { return cmp.Compare(s.Item.ID, id) })
		}
		if at, found := find(it.ID); found {
			out.Standing, out.Links = all[at], []api.Link{}
		}
		for i, link := range links {
			if at, found := find(link.To); found {
				out.Links = append(out.Links, api.Link{Kind: link.Kind, Inbound: i >= len(own), Other: all[at]})
			}
		}
		return out, err
	})
}
