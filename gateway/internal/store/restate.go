package store

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/workspace"
)

// touch marks an item for a new standing at the end of the transaction, with
// those that this form of it supersedes. If it is not the form that is stored,
// the stored one is read then.
func (t *tx) touch(workspaceID string, it *workspace.Item, stored bool) {
	if t.touched == nil {
		t.touched = map[string]map[string]*workspace.Item{}
	}
	if t.touched[workspaceID] == nil {
		t.touched[workspaceID] = map[string]*workspace.Item{}
	}
	touched := t.touched[workspaceID]
	if touched[it.ID] = nil; stored {
		touched[it.ID] = it
	}
	for _, id := range superseded(it) {
		if _, known := touched[id]; !known {
			touched[id] = nil
		}
	}
}

func superseded(it *workspace.Item) (ids []string) {
	for _, edge := range it.Edges {
		if edge.Kind == workspace.Supersedes {
			ids = append(ids, edge.To)
		}
	}
	return ids
}

// standingRow is an item's row in standings, from which its counts follow.
type standingRow struct {
	id, owner, state, kind, repo string
	time, since                  int64
	facets                       []string
}

// Facets start with one of these.
const tagFacet, placeFacet = "t", "p"

// maxFacet keeps a key within what PostgreSQL can index.
const maxFacet = 1000

func facetsOf(it *workspace.Item) []string {
	facets := []string{}
	for _, tag := range it.Tags {
		facets = append(facets, tagFacet+strings.ToLower(tag))
	}
	for _, spelling := range it.Evidence {
		e, _ := workspace.ParseEvidence(spelling) // what does not parse names no place
		for _, ref := range []codegraph.Ref{e.Ref, e.To} {
			if ref.Path != "" {
				facets = append(facets, placeFacet+ref.Path)
			}
			if ref.Name != "" {
				facets = append(facets, placeFacet+ref.String())
			}
		}
	}
	slices.Sort(facets)
	return slices.DeleteFunc(slices.Compact(facets), func(facet string) bool { return len(facet) > maxFacet })
}

// flushStandings follows each change of state to the items that depend on it.
func (t *tx) flushStandings() error {
	for workspaceID, touched := range t.touched {
		counts := newCountChanges()
		for queue := slices.Sorted(maps.Keys(touched)); len(queue) > 0; {
			size := min(len(queue), api.MaxBatch)
			j, batch := t.judge(workspaceID), queue[:size]
			for _, id := range batch {
				if touched[id] != nil {
					j.items[id] = touched[id]
				}
			}
			affected, err := j.restate(batch, counts)
			if err != nil {
				return err
			}
			queue = queue[size:]
			for _, id := range affected {
				// Every item is stored by now, so each needs judging only once.
				if _, queued := touched[id]; !queued {
					touched[id], queue = nil, append(queue, id)
				}
			}
		}
		if err := counts.flush(t, workspaceID); err != nil {
			return err
		}
	}
	return nil
}

// restate stores the items' standings, and returns the items that those bear on.
func (j *judge) restate(ids []string, counts *countChanges) (affected []string, err error) {
	rows, err := scan.All(j.Tx, func(r *standingRow) scan.Into {
		return scan.Into{&r.id, &r.owner, &r.state, &r.kind, &r.repo, &r.time, &r.since, scan.JSON(&r.facets)}
	}, `SELECT item_id, owner, state, type, repo, time, since, facets FROM standings WHERE workspace_id = $1 AND item_id = ANY($2)`, j.workspace, ids)
	if err != nil {
		return nil, err
	}
	stored := make(map[string]*standingRow, len(rows))
	for i := range rows {
		stored[rows[i].id] = &rows[i]
	}
	j.loadInbound(ids...)
	for _, id := range ids {
		it, old := j.item(id), stored[id]
		next := j.rowFor(it, old)
		if j.err != nil {
			return nil, j.err
		}
		if reflect.DeepEqual(old, next) {
			continue
		}
		if err := j.replaceRow(old, next); err != nil {
			return nil, err
		}
		counts.add(old, -1)
		counts.add(next, 1)
		if affected = append(affected, j.linking(cites, id)...); it != nil {
			affected = append(affected, superseded(it)...)
		}
	}
	return affected, j.err
}

func (j *judge) rowFor(it *workspace.Item, old *standingRow) *standingRow {
	if it == nil {
		return nil
	}
	row := &standingRow{
		id: it.ID, owner: ownerOf(it), state: string(j.read(it).State), kind: string(it.Type), repo: it.Repo,
		time: it.Time.UnixMicro(), since: j.now.UnixMicro(), facets: facetsOf(it),
	}
	if old != nil && old.state == row.state {
		row.since = old.since
	}
	return row
}

func (j *judge) replaceRow(old, next *standingRow) error {
	if old != nil {
		if err := j.forRow(old, `DELETE FROM standings WHERE workspace_id = $1 AND item_id = $2`,
			`DELETE FROM facets WHERE workspace_id = $1 AND facet = $2 AND time = $3 AND item_id = $4`); err != nil {
			return err
		}
	}
	if next == nil {
		return nil
	}
	return j.forRow(next,
		`INSERT INTO standings (workspace_id, item_id, owner, state, type, repo, time, since, facets) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
		`INSERT INTO facets (workspace_id, facet, time, item_id) VALUES ($1, $2, $3, $4)`)
}

func (j *judge) forRow(r *standingRow, rowStatement, facetStatement string) error {
	facets, err := scan.Encode(r.facets)
	if err == nil {
		err = j.Exec(rowStatement, j.workspace, r.id, r.owner, r.state, r.kind, r.repo, r.time, r.since, facets)
	}
	for i := 0; err == nil && i < len(r.facets); i++ {
		err = j.Exec(facetStatement, j.workspace, r.facets[i], r.time, r.id)
	}
	return err
}
