package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/workspace"
)

// Recover takes back from a client's copy what a restored backup lacked. Copies may
// come in any order and give the same result, because a deletion beats everything
// and the higher revision beats the lower.
func (s *Store) Recover(ctx context.Context, c *Caller, in api.Recovery) (out api.Recovered, err error) {
	var arrivals []*arrival
	for i, it := range in.Items {
		a, err := prepareImport(it, nil)
		if err != nil {
			return out, refusal.InBatch(err, i, len(in.Items))
		}
		if c.mayRecover(&a.Item) {
			arrivals = append(arrivals, a)
		}
	}
	out, err = writeUnder(ctx, s, accountLocks(c.ownerID), func(t *tx) (out api.Recovered, err error) {
		if out.Deleted, err = t.deleteAgain(c, in.Deleted); err != nil {
			return out, err
		}
		if out.Items, err = t.recoverItems(c, arrivals); err != nil {
			return out, err
		}
		return out, t.chargeWrites(c, out.Items) // the backup lacked their charges too
	})
	if err == nil && out.Deleted > 0 {
		err = s.db.Scrub(context.WithoutCancel(ctx))
	}
	return out, err
}

// deleteAgain leaves a tombstone even for an item that the backup never had, or a
// copy that missed the deletion would bring it back.
func (t *tx) deleteAgain(c *Caller, ids []string) (purged int, err error) {
	for _, id := range ids {
		if !workspace.IsID(id) {
			return 0, refusal.Invalid("a deleted note's id is 32 hex digits")
		}
		it, known, err := t.lookUp(c.workspace, id)
		switch {
		case err != nil:
		case it != nil && c.mayRecover(it):
			purged, err = purged+1, t.purgeCopies(c, it)
		case !known && c.Role == api.RoleMember:
			err = t.bury(c, id)
		}
		if err != nil {
			return 0, err
		}
	}
	return purged, nil
}

func (t *tx) bury(c *Caller, id string) error {
	return t.ExecAll([]string{advanceFeed, `INSERT INTO items (workspace_id, id, seq, origin, author_id, private, was_shared, rejected, deleted, text_key, repo, time, body)
		VALUES ($1, $2, ` + latestSeq + `, $1, $3, TRUE, FALSE, FALSE, TRUE, '', '', 0, '')`}, c.workspace, id, c.Member.ID)
}

// recoverItems adds the missing items first, since the others may link to them.
func (t *tx) recoverItems(c *Caller, arrivals []*arrival) (changed int, err error) {
	authors, err := t.creditable(c)
	for i := 0; err == nil && i < len(arrivals); i++ {
		err = cmp.Or(t.adopt(c, arrivals[i], authors), t.doubtConfirmation(c, &arrivals[i].Item))
		arrivals[i].history = []api.Event{t.event(c, "recovered", "", "")}
	}
	if err == nil {
		err = t.land(c.workspace, arrivals, mendLinks)
	}
	for i := 0; err == nil && i < len(arrivals); i++ {
		revised := arrivals[i].added
		if !revised {
			revised, err = t.recoverRevision(c, &arrivals[i].Item)
		}
		if revised {
			changed++
		}
	}
	return changed, err
}

// doubtConfirmation takes a guest's copy back to before it was confirmed, unless the
// store knows of that. A member's copy then has the higher revision, and restores it.
func (t *tx) doubtConfirmation(c *Caller, copied *workspace.Item) error {
	if copied.ConfirmedBy == "" || c.Role.PermitConfirming() == nil {
		return nil
	}
	stored, err := t.readableItem(c, copied.ID)
	if stored == nil || stored.ConfirmedBy != copied.ConfirmedBy || stored.Text != copied.Text {
		copied.ConfirmedBy, copied.Revision = "", max(copied.Revision-1, 1)
		copied.SettleGate()
	}
	return err
}

// recoverRevision keeps in the history whichever text gives way.
func (t *tx) recoverRevision(c *Caller, copied *workspace.Item) (revised bool, err error) {
	stored, err := t.readableItem(c, copied.ID)
	if stored == nil || !c.mayRecover(stored) {
		return false, err
	}
	if copied.Revision <= stored.Revision {
		return false, t.keepText(c, stored, copied)
	}
	copied.Author, copied.AuthorID = stored.Author, stored.AuthorID
	if stored.AuthorID != c.Member.ID {
		copied.Visibility = stored.Visibility
	}
	if c.Role != api.RoleMember {
		copied.Dispute = cmp.Or(stored.Dispute, copied.Dispute)
	}
	if err := t.unindex(c.workspace, stored); err != nil {
		return false, err
	}
	l := &landing{tx: t, workspace: c.workspace, policy: mendLinks}
	if err := l.relink(copied); err != nil {
		return false, err
	}
	event := t.event(c, "recovered", "", "")
	if event.Private = isPrivate(stored); stored.Text != copied.Text {
		event.Detail = stored.Text
	}
	return true, t.insertItem(c.workspace, "", copied, event)
}

func (t *tx) keepText(c *Caller, stored, copied *workspace.Item) error {
	if copied.Text == stored.Text {
		return nil
	}
	history, err := t.history(c.workspace, stored.AuthorID, stored)
	if err != nil || slices.ContainsFunc(history, func(e api.Event) bool { return e.Detail == copied.Text }) {
		return err
	}
	event := t.event(c, "recovered an older text", "", copied.Text)
	event.Private = isPrivate(copied)
	return t.addEvents(c.workspace, stored, []api.Event{event})
}

// mayRecover holds for the items that the caller could read and delete.
func (c *Caller) mayRecover(it *workspace.Item) bool {
	return mayRead(c.Member.ID, it) && c.Role.Permit(c.Member.ID, it, nil) == nil
}
