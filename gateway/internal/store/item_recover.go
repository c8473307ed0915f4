package store

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

// Recover takes back from a client's copy what a restored backup lacked. Copies may
// come in any order and give the same result, because a deletion beats everything
// and the later change to a part beats the earlier.
func (s *Store) Recover(ctx context.Context, c *Caller, in protocol.Recovery) (out protocol.Recovered, err error) {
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
	out, err = writeUnder(ctx, s, accountLocks(c.ownerID), func(t *tx) (out protocol.Recovered, err error) {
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
		switch it, known := t.lookUp(c.workspace, id); {
		case it != nil && c.mayRecover(it):
			if err := t.purgeCopies(c, it); err != nil {
				return 0, err
			}
			purged++
		case !known && c.Role == api.RoleMember:
			t.addTombstone(c.workspace, id, c.Member.ID)
		}
	}
	return purged, nil
}

func (t *tx) addTombstone(workspaceID, id, authorID string) {
	t.advanceFeed(workspaceID, id)
	t.Exec(`INSERT INTO items (workspace_id, id, seq, origin, author_id, private, was_shared, rejected, deleted, text_key, repo, time, body)
		VALUES ($1, $2, `+latestSeq+`, $1, $3, TRUE, FALSE, FALSE, TRUE, '', '', 0, '')`, workspaceID, id, authorID)
}

// recoverItems counts the items that it changes, and lists those that cost a write.
// It adds the missing ones first, since the others may link to them, and tries again
// at the end, since a lost edit may have freed a text for one of them.
func (t *tx) recoverItems(c *Caller, copies []*incomingItem) (changed int, written []string, err error) {
	authors := t.creditable(c)
	var own []*incomingItem
	for _, a := range copies {
		if c.mayRecover(&a.Item) {
			t.adopt(c, a, authors)
			t.dropUnknownConfirmation(c, &a.Item)
			a.history, own = []api.Event{t.event(c, "recovered", "", "")}, append(own, a)
		}
	}
	err = t.storeIncoming(c.workspace, own, repairLinks)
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
func (t *tx) dropUnknownConfirmation(c *Caller, copied *workspace.Item) {
	if copied.ConfirmedBy == "" || c.Role.PermitConfirming() == nil {
		return
	}
	stored := t.readableItem(c, copied.ID)
	if stored == nil || stored.ConfirmedBy != copied.ConfirmedBy || stored.Text != copied.Text {
		copied.ConfirmedBy, copied.Revision = "", max(copied.Revision-1, 1)
		copied.SettleGate()
		if changed, ok := copied.Changed[workspace.ProofPart]; ok {
			copied.Changed[workspace.ProofPart] = changed.Add(-time.Microsecond)
		}
	}
}

// recoverChanges merges a copy into the stored item, and keeps in the history whichever
// text gives way. Merged is nil if nothing changed.
func (t *tx) recoverChanges(c *Caller, copied *workspace.Item) (stored, merged *workspace.Item, err error) {
	if stored = t.readableItem(c, copied.ID); stored == nil {
		return nil, nil, nil
	}
	merged = stored.Merged(copied, func(part workspace.Part) bool { return c.mayRecoverPart(part, stored, copied) })
	if c.mayRecover(stored) && merged.Text == stored.Text {
		t.keepText(c, stored, copied)
	}
	if reflect.DeepEqual(merged, stored) {
		return stored, nil, nil
	}
	t.unindex(c.workspace, stored)
	event := t.event(c, "recovered", "", "")
	if event.Private = isHidden(stored); stored.Text != merged.Text {
		event.Detail = stored.Text
	}
	return stored, merged, t.insertRepaired(c.workspace, "", merged, event)
}

// insertRepaired stores an item without the links that can no longer stand.
func (t *tx) insertRepaired(workspaceID, origin string, it *workspace.Item, event api.Event) error {
	l := &incomingBatch{tx: t, workspace: workspaceID, policy: repairLinks}
	return cmp.Or(l.relink(it), t.insertItem(workspaceID, origin, it, event))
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

func (t *tx) keepText(c *Caller, stored, copied *workspace.Item) {
	hasIt := func(e api.Event) bool { return e.Detail == copied.Text }
	if copied.Text == stored.Text || slices.ContainsFunc(t.history(c.workspace, stored.AuthorID, stored), hasIt) {
		return
	}
	event := t.event(c, "recovered an older text", "", copied.Text)
	event.Private = isHidden(copied)
	t.addEvents(c.workspace, stored, event)
}

// mayRecover holds for the items that the caller could read and delete.
func (c *Caller) mayRecover(it *workspace.Item) bool {
	return mayRead(c.Member.ID, it) && c.Role.Permit(c.Member.ID, it, nil) == nil
}
