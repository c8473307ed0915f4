package store

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/gateway/internal/store/paging"
	"github.com/memo/memo/workspace"
)

// Item returns an item by its id or a prefix.
func (s *Store) Item(ctx context.Context, c *Caller, ref string) (*workspace.Item, error) {
	return read(ctx, s, func(t *tx) (*workspace.Item, error) { return t.findItem(c, ref) })
}

func (t *tx) findItem(c *Caller, ref string) (*workspace.Item, error) {
	prefix := strings.ToLower(strings.TrimSpace(ref))
	if !workspace.IsIDPrefix(prefix) {
		return nil, refusal.New(api.Invalid, "an item's id is 4 to 32 hex digits", "find it with `memo list`")
	}
	items, err := scan.All(t.Tx, scan.JSONColumn[workspace.Item], `SELECT body FROM items WHERE`+readable+`AND id >= $3 AND id < $4 ORDER BY id LIMIT 2`,
		c.workspace, c.Member.ID, prefix, prefix+"g")
	switch {
	case err != nil:
		return nil, err
	case len(items) == 0:
		return nil, t.errNoItem(c, prefix)
	case len(items) > 1:
		return nil, refusal.New(api.Ambiguous, fmt.Sprintf("%s fits several items, such as %s and %s", prefix, items[0].ID, items[1].ID), "give more of the id")
	}
	return &items[0], nil
}

// errNoItem tells of a deletion only those whom the feed tells.
func (t *tx) errNoItem(c *Caller, prefix string) error {
	var id string
	deleted, err := t.Get(scan.Into{&id}, `SELECT id FROM items WHERE workspace_id = $1 AND id >= $3 AND id < $4
		AND deleted AND (was_shared OR author_id = $2) LIMIT 1`, c.workspace, c.Member.ID, prefix, prefix+"g")
	if deleted {
		return refusal.Deleted(id)
	}
	return cmp.Or(err, refusal.New(api.NotFound, "there is no item "+prefix, "find its id with `memo list` or `memo search`"))
}

// Items lists the items that the caller may read, newest first.
func (s *Store) Items(ctx context.Context, c *Caller, p paging.Request) (page api.Page[workspace.Item], err error) {
	start, err := p.Start(paging.Newest())
	if err != nil {
		return page, err
	}
	return read(ctx, s, func(t *tx) (api.Page[workspace.Item], error) {
		items, err := scan.All(t.Tx, scan.JSONColumn[workspace.Item],
			`SELECT body FROM items WHERE`+readable+`AND (time, id) < ($3, $4) ORDER BY time DESC, id DESC LIMIT $5`,
			c.workspace, c.Member.ID, start.Order, start.ID, p.Size()+1)
		return paging.Cut(p, items, func(it *workspace.Item) paging.Position { return paging.At(it.Time, it.ID) }), err
	})
}

// AddItems stores all of the items or none.
func (s *Store) AddItems(ctx context.Context, c *Caller, in api.NewItems) (api.Written, error) {
	ids := make([]string, len(in.Items))
	for i := range in.Items {
		ids[i] = in.Items[i].ID
		if err := prepareNew(c, &in.Items[i]); err != nil {
			return api.Written{}, refusal.InBatch(err, i, len(in.Items))
		}
	}
	results, err := once(ctx, s, c, workspaceLocks(c.ownerID, c.workspace), newOperation(in.Operation, "write", ids...), func(t *tx) (results []api.WriteResult, err error) {
		results = make([]api.WriteResult, len(in.Items))
		standIns := map[string]string{}
		for i, it := range in.Items {
			redirect(&it, standIns)
			if results[i], err = t.addItem(c, it); err != nil {
				return nil, refusal.InBatch(err, i, len(in.Items))
			}
			if stored := results[i].Item.ID; stored != it.ID {
				standIns[it.ID] = stored
			}
		}
		return results, t.chargeWrites(c, t.billable)
	})
	return api.Written{Results: results}, err
}

// prepareNew does what needs no lock, and drops what is not the writer's to say.
func prepareNew(c *Caller, it *workspace.Item) error {
	it.Author, it.AuthorID, it.Revision = c.Member.Name, c.Member.ID, 1
	it.Dispute, it.Done, it.Report, it.Lineage = nil, false, nil, nil
	if it.ConfirmedBy != "" {
		it.ConfirmedBy = c.Member.Name
	}
	it.SettleGate()
	return cleanAndValidate(it)
}

func (t *tx) addItem(c *Caller, it workspace.Item) (result api.WriteResult, err error) {
	stored, known, err := t.lookUp(c.workspace, it.ID)
	switch {
	case err != nil:
		return result, err
	case known && stored == nil:
		return deletedResult(it.ID), nil
	case known && !mayRead(c.Member.ID, stored):
		return result, refusal.New(api.Conflict, "the id cannot be used", "give the item a new random one")
	case known:
		return api.WriteResult{Item: *stored}, nil
	}
	twin, err := t.twin(c.workspace, c.Member.ID, &it)
	if err != nil {
		return result, err
	}
	if twin != nil {
		return api.WriteResult{Item: *twin, Duplicate: true}, nil
	}
	it.Repo, it.Environment = c.repo, c.environment
	if it.Time.IsZero() {
		it.Time = t.now
	}
	if !isRejected(&it) {
		t.billable++
	}
	err = t.insertOrRewrite(c, &it)
	return api.WriteResult{Item: it}, err
}

// insertOrRewrite lets a second try take the place of the caller's rejected item.
func (t *tx) insertOrRewrite(c *Caller, it *workspace.Item) error {
	var rejected *workspace.Item
	_, err := t.Get(scan.JSONColumn(&rejected), `SELECT body FROM items WHERE`+readable+`AND text_key = $3 AND rejected AND author_id = $2 LIMIT 1`,
		c.workspace, c.Member.ID, workspace.TextKey(it.Text))
	if err != nil {
		return err
	}
	if rejected != nil {
		it.ID, it.Dispute = rejected.ID, rejected.Dispute
	}
	if rejected != nil || len(it.Edges) > 1 { // the new id or redirected edges may now clash
		if err := cleanAndValidate(it); err != nil {
			return err
		}
	}
	if err := t.checkLinks(c, rejected, it); err != nil {
		return err
	}
	if rejected != nil {
		return t.updateItem(c.workspace, rejected, it, t.event(c, "rewritten", it.Agent, rejected.Rejection))
	}
	return t.insertItem(c.workspace, "", it, t.event(c, "created", it.Agent, ""))
}
