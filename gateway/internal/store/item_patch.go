package store

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/workspace"
)

// PatchItem changes an item. A patch that changes nothing leaves no trace.
func (s *Store) PatchItem(ctx context.Context, c *Caller, ref string, patch api.ItemPatch) (*workspace.Item, error) {
	if patch.Agent = workspace.CleanText(patch.Agent); len(patch.Agent) > refusal.MaxToken {
		return nil, refusal.Invalid("an agent is at most %d bytes", refusal.MaxToken)
	}
	results, err := once(ctx, s, c, workspaceLocks(c.ownerID, c.workspace), newOperation(patch.Operation, "patch", ref), func(t *tx) ([]api.WriteResult, error) {
		it, err := t.patchItem(c, ref, patch)
		if err != nil {
			return nil, err
		}
		return []api.WriteResult{{Item: *it}}, nil
	})
	switch {
	case err != nil:
		return nil, err
	case results[0].Deleted:
		return nil, refusal.Deleted(results[0].Item.ID)
	}
	return &results[0].Item, nil
}

func (t *tx) patchItem(c *Caller, ref string, patch api.ItemPatch) (*workspace.Item, error) {
	old, err := t.findItem(c, ref)
	if err != nil {
		return nil, err
	}
	if err := c.Role.Permit(c.Member.ID, old, &patch); err != nil {
		return nil, err
	}
	if patch.Revision != 0 && patch.Revision != old.Revision {
		return nil, refusal.New(api.Conflict, fmt.Sprintf("the note is at revision %d, and the change was made to revision %d", old.Revision, patch.Revision),
			"read it again, then repeat the change")
	}
	next, err := t.patched(c, old.ID, patch)
	if err != nil {
		return nil, err
	}
	var events []api.Event
	for _, d := range differences(old, next) {
		events = append(events, t.event(c, d.action, patch.Agent, d.detail))
	}
	if len(events) == 0 {
		return old, nil
	}
	if err := t.checkLinks(c, old, next); err != nil {
		return nil, err
	}
	if err := t.checkNoTwin(c, old, next); err != nil {
		return nil, err
	}
	if !isRejected(next) && (isRejected(old) || next.Text != old.Text) {
		if err := t.chargeWrites(c, 1); err != nil {
			return nil, err
		}
	}
	return next, t.updateItem(c.workspace, old, next, events...)
}

// patched applies a patch to a fresh copy of the item.
func (t *tx) patched(c *Caller, id string, p api.ItemPatch) (*workspace.Item, error) {
	it, _, err := t.lookUp(c.workspace, id)
	if err != nil {
		return nil, err
	}
	if err := p.Apply(it, c.Member, t.now); err != nil {
		return nil, err
	}
	return it, cleanAndValidate(it)
}

// checkNoTwin keeps an edit from making a duplicate.
func (t *tx) checkNoTwin(c *Caller, old, next *workspace.Item) error {
	appears := workspace.TextKey(old.Text) != workspace.TextKey(next.Text) || isRejected(old) || isPrivate(old) && !isPrivate(next)
	if !appears || isRejected(next) {
		return nil
	}
	twin, err := t.twin(c.workspace, c.Member.ID, next)
	if twin != nil {
		return refusal.New(api.Conflict, fmt.Sprintf("note %s already has this text", workspace.ShortID(twin.ID)), "keep that one, and delete this one")
	}
	return err
}

type difference struct {
	changed        bool
	action, detail string
}

// differences names each change for the history, with what it replaced.
func differences(old, next *workspace.Item) []difference {
	edges := make([]string, len(old.Edges))
	for i, edge := range old.Edges {
		edges[i] = string(edge.Kind) + " " + edge.To
	}
	var objection string
	if next.Dispute != nil {
		objection = next.Dispute.Reason
	}
	// A gate that only follows the confirmation is told by that event.
	regated := old.Gate != next.Gate && old.ConfirmedBy == next.ConfirmedBy || old.Rejection != next.Rejection
	repinned := !slices.Equal(old.Evidence, next.Evidence) ||
		!slices.EqualFunc(old.Pins, next.Pins, func(a, b workspace.Pin) bool { return reflect.DeepEqual(a, b) })
	return slices.DeleteFunc([]difference{
		{old.Text != next.Text, "edited", old.Text},
		{old.Type != next.Type, "retyped", string(old.Type)},
		{!slices.Equal(old.Tags, next.Tags), "tagged", strings.Join(old.Tags, "\n")},
		{!slices.Equal(old.Edges, next.Edges), "linked", strings.Join(edges, "\n")},
		{isPrivate(old) && !isPrivate(next), "shared", ""},
		{!isPrivate(old) && isPrivate(next), "made private", ""},
		{repinned || regated || old.Report != nil && next.Report == nil, "pinned", strings.Join(old.Evidence, "\n")},
		{!reflect.DeepEqual(old.Lineage, next.Lineage), "retired evidence", ""},
		{next.ConfirmedBy != "" && (old.ConfirmedBy != next.ConfirmedBy || old.Text != next.Text), "confirmed", ""},
		{old.ConfirmedBy != "" && next.ConfirmedBy == "", "unconfirmed", ""},
		{next.Dispute != nil && !reflect.DeepEqual(old.Dispute, next.Dispute), "disputed", objection},
		{old.Dispute != nil && next.Dispute == nil, "undisputed", ""},
		{!old.Done && next.Done, "done", ""},
		{old.Done && !next.Done, "reopened", ""},
	}, func(d difference) bool { return !d.changed })
}
