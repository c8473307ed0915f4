package store

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/workspace"
)

// Recover takes back from a client's copy what a restored backup lacked. Copies may
// come in any order and give the same result, because a deletion beats everything
// and the later change to a part beats the earlier.
func (s *Store) Recover(ctx context.Context, c *Caller, in api.Recovery) (out api.Recovered, err error) {
	var incoming []*incomingItem
	for i, it := range in.Items {
		a, err := prepareImport(it, nil)
		if err != nil {
			return out, refusal.InBatch(err, i, len(in.Items))
		}
		if mayRead(c.Member.ID, &a.Item) {
			a.Changed = it.Changed
			a.TrimChanges()
			incoming = append(incoming, a)
		}
	}
	out, err = writeUnder(ctx, s, accountLocks(c.ownerID), func(t *tx) (out api.Recovered, err error) {
		if out.Deleted, err = t.deleteAgain(c, in.Deleted); err != nil {
			return out, err
		}
		var written []string
		if out.Items, written, err = t.recoverItems(c, incoming); err != nil {
			return out, err
		}
		return out, t.chargeRecovered(c, written)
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
			err = t.addTombstone(c, id)
		}
		if err != nil {
			return 0, err
		}
	}
	return purged, nil
}

func (t *tx) addTombstone(c *Caller, id string) error {
	if err := t.advanceFeed(c.workspace, id); err != nil {
		return err
	}
	return t.Exec(`INSERT INTO items (workspace_id, id, seq, origin, author_id, private, was_shared, rejected, deleted, text_key, repo, time, body)
		VALUES ($1, $2, `+latestSeq+`, $1, $3, TRUE, FALSE, FALSE, TRUE, '', '', 0, '')`, c.workspace, id, c.Member.ID)
}

// recoverItems counts the items that it changes, and lists those that cost a write.
// It adds the missing ones first, since the others may link to them, and tries again
// at the end, since a lost edit may have freed a text for one of them.
func (t *tx) recoverItems(c *Caller, copies []*incomingItem) (changed int, written []string, err error) {
	authors, err := t.creditable(c)
	var own []*incomingItem
	for i := 0; err == nil && i < len(copies); i++ {
		if a := copies[i]; c.mayRecover(&a.Item) {
			err = cmp.Or(t.adopt(c, a, authors), t.dropUnknownConfirmation(c, &a.Item))
			a.history, own = []api.Event{t.event(c, "recovered", "", "")}, append(own, a)
		}
	}
	if err == nil {
		err = t.storeIncoming(c.workspace, own, repairLinks)
	}
	for i := 0; err == nil && i < len(copies); i++ {
		if copies[i].added {
			changed, written = changed+1, append(written, copies[i].ID)
			continue
		}
		var stored, merged *workspace.Item
		if stored, merged, err = t.recoverChanges(c, &copies[i].Item); merged == nil {
			continue
		}
		// Making a note private is never held back for want of money.
		if changed++; merged.Text != stored.Text && (isPrivate(stored) || !isPrivate(merged)) {
			written = append(written, merged.ID)
		}
	}
	own = slices.DeleteFunc(own, func(a *incomingItem) bool { return a.added })
	if err == nil {
		err = t.storeIncoming(c.workspace, own, repairLinks)
	}
	for _, a := range own {
		if a.added {
			changed, written = changed+1, append(written, a.ID)
		}
	}
	return changed, written, err
}

// dropUnknownConfirmation takes a guest's copy back to before it was confirmed, unless the
// store knows of that. A member's copy is then the later, and restores it.
func (t *tx) dropUnknownConfirmation(c *Caller, copied *workspace.Item) error {
	if copied.ConfirmedBy == "" || c.Role.PermitConfirming() == nil {
		return nil
	}
	stored, err := t.readableItem(c, copied.ID)
	if stored == nil || stored.ConfirmedBy != copied.ConfirmedBy || stored.Text != copied.Text {
		copied.ConfirmedBy, copied.Revision = "", max(copied.Revision-1, 1)
		copied.SettleGate()
		if changed, ok := copied.Changed[workspace.ProofPart]; ok {
			copied.Changed[workspace.ProofPart] = changed.Add(-time.Microsecond)
		}
	}
	return err
}

// recoverChanges merges a copy into the stored item, and keeps in the history whichever
// text gives way. Merged is nil if nothing changed.
func (t *tx) recoverChanges(c *Caller, copied *workspace.Item) (stored, merged *workspace.Item, err error) {
	if stored, err = t.readableItem(c, copied.ID); stored == nil {
		return nil, nil, err
	}
	merged = stored.Merged(copied, func(part workspace.Part) bool { return c.mayRecoverPart(part, stored, copied) })
	if c.mayRecover(stored) && merged.Text == stored.Text {
		err = t.keepText(c, stored, copied)
	}
	if err != nil || reflect.DeepEqual(merged, stored) {
		return stored, nil, err
	}
	l := &incomingBatch{tx: t, workspace: c.workspace, policy: repairLinks}
	if err := cmp.Or(t.unindex(c.workspace, stored), l.relink(merged)); err != nil {
		return stored, nil, err
	}
	event := t.event(c, "recovered", "", "")
	if event.Private = isHidden(stored); stored.Text != merged.Text {
		event.Detail = stored.Text
	}
	return stored, merged, t.insertItem(c.workspace, "", merged, event)
}

// mayRecoverPart allows what a patch would.
func (c *Caller) mayRecoverPart(part workspace.Part, stored, copied *workspace.Item) bool {
	mine := func(d *workspace.Dispute) bool { return d == nil || d.ByID == c.Member.ID }
	switch {
	case part == workspace.DisputePart:
		return c.Role == api.RoleMember || mine(stored.Dispute) && mine(copied.Dispute)
	case part == workspace.VisibilityPart, isHidden(copied):
		return stored.AuthorID == c.Member.ID
	}
	return c.mayRecover(stored)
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
	event.Private = isHidden(copied)
	return t.addEvents(c.workspace, stored, []api.Event{event})
}

// mayRecover holds for the items that the caller could read and delete.
func (c *Caller) mayRecover(it *workspace.Item) bool {
	return mayRead(c.Member.ID, it) && c.Role.Permit(c.Member.ID, it, nil) == nil
}
