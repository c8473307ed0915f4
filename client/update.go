package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// Change says how to change an item. What is nil or empty stays as it is.
type Change struct {
	Text       *string // a new text is checked again
	Type       *workspace.Type
	Tags       *[]string
	Visibility *workspace.Visibility
	// Evidence replaces the item's, unless it comes with an agent's Confirm,
	// when it is added.
	Evidence    *[]string
	AddEdges    []workspace.Edge
	RemoveEdges []workspace.Edge
	// Repin says that the text is still true of the code as it is now.
	Repin bool
	// Confirm vouches for the text, which repins it and settles a dispute. False
	// takes a confirmation back.
	Confirm *bool
	Dispute *string // the objection; empty withdraws it
	Done    *bool
}

// RejectedError is a change whose evidence is false. The item is as it was.
type RejectedError struct {
	Reason string
	Hints  []string
}

func (e *RejectedError) Error() string {
	return "nothing was changed: " + strings.Join(append([]string{e.Reason}, e.Hints...), "; ")
}

var errNeedsSaid = errors.New(`only the user can confirm a note; ask them, then pass their words as evidence: said:"their exact words"`)

func isSaid(e workspace.Evidence) bool { return e.Kind == workspace.SaidEvidence }

// Update changes the item with that id, or prefix of one.
func (c *Client) Update(ctx context.Context, id string, change Change) (*workspace.Reading, error) {
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	it, err := v.items.Find(id)
	if err != nil {
		return nil, err
	}
	if err := c.mayChange(v, it, change); err != nil {
		return nil, err
	}
	next, err := v.applied(it, change)
	if err != nil {
		return nil, err
	}
	var replaced []string
	if !v.isCaptured(it.ID) {
		if replaced, err = detach(next, v.isCaptured); err != nil {
			return nil, err
		}
	}
	patch, err := c.plan(v, it, next, change)
	if err != nil {
		return nil, err
	}
	secrets := change.secrets(it)
	if it, err = c.patch(v, it, patch); err != nil {
		return nil, err
	}
	if err := c.captures.SetReplaced(ctx, it.ID, replaced, supersededBy(change.RemoveEdges)); err != nil {
		return nil, err
	}
	r := v.read(it)
	if len(secrets) > 0 {
		c.opts.Notice(redaction(secrets))
	}
	if warning := notYetReplacing(&r, change.AddEdges); warning != "" {
		c.opts.Notice(warning)
	}
	return &r, c.finishWrite(v)
}

// secrets describes what will be redacted from the item once it is changed.
func (change *Change) secrets(it *workspace.Item) []string {
	typed := workspace.Item{
		Text: *cmp.Or(change.Text, &it.Text), Tags: *cmp.Or(change.Tags, &it.Tags),
		Proof: workspace.Proof{Evidence: valueOf(change.Evidence)}, Dispute: &workspace.Dispute{Reason: valueOf(change.Dispute)},
	}
	return typed.Secrets()
}

// supersededBy returns the ids, or their prefixes, that edges supersede.
func supersededBy(edges []workspace.Edge) (ids []string) {
	for _, edge := range edges {
		if edge.Kind == workspace.Supersedes && edge.To != "" {
			ids = append(ids, edge.To)
		}
	}
	return ids
}

func (change *Change) confirms() bool { return change.Confirm != nil && *change.Confirm }

// mayChange holds the limits on an unattended agent. The gateway holds those on
// its member.
func (c *Client) mayChange(v *view, it *workspace.Item, change Change) error {
	if !c.agent.Unattended {
		return nil
	}
	said, other := 0, 0
	for _, spelling := range valueOf(change.Evidence) {
		if e, err := workspace.ParseEvidence(spelling); err == nil && isSaid(e) {
			said++
		} else {
			other++
		}
	}
	if change.confirms() && said == 0 {
		return errNeedsSaid
	}
	if change.Dispute != nil && it.Dispute != nil && it.Dispute.ByID != v.member {
		return fmt.Errorf("the objection is %s's, and only a person can settle it", it.Dispute.By)
	}
	edits := change.Text != nil || change.Type != nil || change.Tags != nil || change.Visibility != nil || change.Repin ||
		len(change.AddEdges)+len(change.RemoveEdges) > 0 || change.Done != nil && it.Type != workspace.Task ||
		!change.confirms() && (change.Evidence != nil || change.Confirm != nil) || other > 0
	if edits && it.AuthorID != v.member {
		return notYours(it)
	}
	return nil
}

func notYours(it *workspace.Item) error {
	return &api.Error{
		Code:    api.Forbidden,
		Message: fmt.Sprintf("%s is %s's, and an agent may not edit or delete another member's note", workspace.ShortID(it.ID), it.Author),
		Hint:    "dispute it, or write a note that supersedes it",
	}
}

func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

func (c *Client) plan(v *view, it, next *workspace.Item, change Change) (patch api.ItemPatch, err error) {
	patch = api.ItemPatch{
		Revision: it.Revision, Agent: c.agent.Name,
		Type: change.Type, Visibility: change.Visibility, Confirm: change.Confirm, Done: change.Done,
	}
	if next.Text != it.Text {
		patch.Text = &next.Text
	}
	if change.Tags != nil {
		patch.Tags = &next.Tags
	}
	if !slices.Equal(next.Edges, it.Edges) {
		patch.Edges = &next.Edges
	}
	if valueOf(change.Dispute) != "" && it.Gate == workspace.GateRejected {
		return patch, fmt.Errorf("%s was rejected and is served to no one, so there is nothing to dispute", workspace.ShortID(it.ID))
	}
	if change.Dispute != nil {
		patch.Dispute = new(workspace.CleanText(*change.Dispute))
	} else if change.confirms() && it.Dispute != nil {
		patch.Dispute = new("")
	}
	now := v.evidenceState(it)
	holds := now.State == workspace.Verified || now.State == workspace.Pending && len(it.Evidence) == 0
	if patch.Text != nil || change.Evidence != nil || change.Repin || change.confirms() && !holds {
		err = c.reprove(v, &now, next, change, &patch)
	}
	return patch, err
}

// evidenceState reads an item without what people decided, which would hide how its
// evidence stands.
func (v *view) evidenceState(it *workspace.Item) workspace.Reading {
	bare := *it
	bare.Dispute, bare.Done, bare.Revision = nil, false, 0
	return v.checker.Read(&bare)
}

// applied returns the item with the change's plain fields in it.
func (v *view) applied(it *workspace.Item, change Change) (*workspace.Item, error) {
	next := *it
	next.Tags = slices.Clone(it.Tags)
	if change.Text != nil {
		next.Text = *change.Text
	}
	if change.Type != nil {
		next.Type = *change.Type
	}
	if change.Tags != nil {
		next.Tags = slices.Clone(*change.Tags)
	}
	if change.Visibility != nil {
		next.Visibility = *change.Visibility
	}
	added, err := v.resolveEdges(change.AddEdges)
	if err != nil {
		return nil, err
	}
	next.Edges = withEdges(it.Edges, added, change.RemoveEdges)
	next.Clean()
	return &next, next.Validate()
}

// withEdges matches removed edges by prefix, since their targets may be gone.
func withEdges(edges, added, removed []workspace.Edge) []workspace.Edge {
	edges = slices.DeleteFunc(slices.Clone(edges), func(edge workspace.Edge) bool {
		return slices.ContainsFunc(removed, func(gone workspace.Edge) bool {
			return gone.Kind == edge.Kind && gone.To != "" && strings.HasPrefix(edge.To, gone.To)
		})
	})
	for _, edge := range added {
		if !slices.Contains(edges, edge) {
			edges = append(edges, edge)
		}
	}
	return edges
}
