package store

import (
	"slices"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

// refresh takes an import's later form of an item that the workspace has, or says why not.
func (t *tx) refresh(c *Caller, a *incomingItem, out *protocol.Imported) error {
	old := t.readableItem(c, a.ID)
	if old == nil {
		return nil
	}
	next := t.refreshed(c, old, a)
	if !differs(old, next) {
		return nil
	}
	history := t.history(c.workspace, old.AuthorID, old)
	reason := (&protocol.Archived{Item: a.Item, History: a.history}).Behind(&protocol.Archived{Item: *old, History: history})
	if reason == "" {
		if err := t.mayRefresh(c, old, next, a); err != nil {
			reason = refusal.Of(err).Message
		}
	}
	if reason != "" {
		out.Kept = append(out.Kept, api.Kept{ID: old.ID, Reason: reason})
		return nil
	}
	out.Updated = append(out.Updated, old.ID)
	events := append(t.changeEvents(c, "", old, next), t.event(c, "imported", "", ""))
	old.Revision = a.Revision - 1 // so that it takes the import's, and an older file is known for one
	return t.updateItem(c.workspace, old, next, events...)
}

// refreshed is the stored item with the import's content. An import shares nothing that
// is private here.
func (t *tx) refreshed(c *Caller, old *workspace.Item, a *incomingItem) *workspace.Item {
	next := *old
	next.Type, next.Text, next.Tags, next.Proof, next.Report = a.Type, a.Text, a.Tags, a.Proof, nil
	next.ConfirmedBy, next.Dispute, next.Done, next.Edges = a.ConfirmedBy, a.Dispute, a.Done, []workspace.Edge{}
	if isPrivate(&a.Item) {
		next.Visibility = workspace.Private
	}
	for _, edge := range a.Edges {
		if t.readableItem(c, edge.To) != nil || slices.Contains(old.Edges, edge) {
			next.Edges = append(next.Edges, edge)
		}
	}
	return &next
}

// differs ignores the report, and whose id an objection carries here.
func differs(old, next *workspace.Item) bool {
	bare := *old
	if bare.Report = nil; old.Dispute != nil && next.Dispute != nil && old.Dispute.Reason == next.Dispute.Reason {
		bare.Dispute = next.Dispute
	}
	return len(protocol.Events(&bare, next)) > 0
}

func (t *tx) mayRefresh(c *Caller, old, next *workspace.Item, a *incomingItem) error {
	patch := api.ItemPatch{Text: &a.Text, Visibility: &next.Visibility}
	if old.Dispute != nil {
		patch.Dispute = new("")
	}
	if err := c.Role.Permit(c.Member.ID, old, &patch); err != nil {
		return err
	}
	if err := t.checkLinks(c, old, next); err != nil {
		return err
	}
	return t.checkNoDuplicate(c, old, next)
}
