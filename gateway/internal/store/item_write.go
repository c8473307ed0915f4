package store

import (
	"context"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

// AddItems stores all of the items or none.
func (s *Store) AddItems(ctx context.Context, c *Caller, in protocol.NewItems) (protocol.Written, error) {
	ids, secrets := make([]string, len(in.Items)), make([][]string, len(in.Items))
	for i := range in.Items {
		ids[i], secrets[i] = in.Items[i].ID, in.Items[i].Secrets()
		if err := prepareNew(c, &in.Items[i]); err != nil {
			return protocol.Written{}, refusal.InBatch(err, i, len(in.Items))
		}
	}
	results, err := once(ctx, s, c, workspaceLocks(c.ownerID, c.workspace), newOperation(in.Operation, "write", ids...), func(t *tx) (results []protocol.WriteResult, err error) {
		results = make([]protocol.WriteResult, len(in.Items))
		standIns, billable := map[string]string{}, 0
		for i, it := range in.Items {
			redirect(&it, standIns)
			var isNew bool
			if results[i], isNew, err = t.addItem(c, it); err != nil {
				return nil, refusal.InBatch(err, i, len(in.Items))
			}
			if isNew && !isRejected(&it) {
				billable++
			}
			if stored := results[i].Item.ID; stored != it.ID {
				standIns[it.ID] = stored
			}
		}
		return results, t.chargeWrites(c, billable)
	})
	for i := range results {
		results[i].Redacted = secrets[i]
	}
	return protocol.Written{Results: results}, err
}

// prepareNew does what needs no lock, and drops what is not the writer's to say.
func prepareNew(c *Caller, it *workspace.Item) error {
	it.Author, it.AuthorID, it.Revision = c.Member.Name, c.Member.ID, 1
	it.Dispute, it.Done, it.Report, it.Lineage, it.Changed, it.Awaits = nil, false, nil, nil, nil, nil
	if c.Role.PermitConfirming() != nil { // the note is kept, for a member to confirm
		it.ConfirmedBy = ""
	} else if it.ConfirmedBy != "" {
		it.ConfirmedBy = c.Member.Name
	}
	it.SettleGate()
	return cleanAndValidate(it)
}

// addItem stores an item unless its id or its text is known.
func (t *tx) addItem(c *Caller, it workspace.Item) (result protocol.WriteResult, isNew bool, err error) {
	stored, known := t.lookUp(c.workspace, it.ID)
	switch {
	case known && stored == nil:
		return deletedResult(it.ID), false, nil
	case known && !mayRead(c.Member.ID, stored):
		return result, false, refusal.New(api.Conflict, "the id cannot be used", "give the note a new random one")
	case known:
		return protocol.WriteResult{Item: *stored}, false, nil
	}
	// This is a duplicate or, failing that, the caller's own rejected try.
	var earlier *workspace.Item
	t.Get(scan.JSONColumn(&earlier), `SELECT body FROM items WHERE`+readable+`AND text_key = $3 AND (NOT rejected OR author_id = $2)
		ORDER BY rejected, private, id LIMIT 1`, c.workspace, c.Member.ID, it.TextKey())
	if earlier != nil && !isRejected(earlier) {
		return protocol.WriteResult{Item: *earlier, Duplicate: true}, false, nil
	}
	it.Repo, it.Environment = c.repo, c.environment
	if it.Time.IsZero() {
		it.Time = t.now
	}
	err = t.insertOrRewrite(c, earlier, &it)
	return protocol.WriteResult{Item: it}, true, err
}

// insertOrRewrite lets a second try take the place of the rejected one, if any.
func (t *tx) insertOrRewrite(c *Caller, rejected, it *workspace.Item) error {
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
