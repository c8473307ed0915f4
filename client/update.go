package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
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

var errNeedsSaid = errors.New(`only the user can confirm an item; ask them, then pass their words as evidence: said:"their exact words"`)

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
	patch, err := c.plan(v, it, change)
	if err != nil {
		return nil, err
	}
	if it, err = c.patch(v, it, patch); err != nil {
		return nil, err
	}
	return new(v.read(it)), c.finishWrite(v)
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
		Message: fmt.Sprintf("%s is %s's, and an agent may not edit or delete another member's item", workspace.ShortID(it.ID), it.Author),
		Hint:    "dispute it, or write a note that supersedes it",
	}
}

func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

func (c *Client) plan(v *view, it *workspace.Item, change Change) (api.ItemPatch, error) {
	patch := api.ItemPatch{
		Revision: it.Revision, Agent: c.agent.Name,
		Type: change.Type, Visibility: change.Visibility, Confirm: change.Confirm, Done: change.Done,
	}
	next, err := v.applied(it, change)
	if err != nil {
		return patch, err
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
	// What people decided would hide how the evidence stands.
	bare := *it
	bare.Dispute, bare.Done, bare.Revision = nil, false, 0
	now := v.checker.Read(&bare)
	holds := now.State == workspace.Verified || now.State == workspace.Pending && len(it.Evidence) == 0
	if patch.Text != nil || change.Evidence != nil || change.Repin || change.confirms() && !holds {
		err = c.reprove(v, &now, next, change, &patch)
	}
	return patch, err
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

// reprove sends the changed item through the gate again.
func (c *Client) reprove(v *view, now *workspace.Reading, next *workspace.Item, change Change, patch *api.ItemPatch) error {
	spellings := now.Located()
	switch {
	case change.Evidence != nil && c.agent.Unattended && change.confirms():
		spellings = slices.Concat(spellings, *change.Evidence)
	case change.Evidence != nil:
		spellings = *change.Evidence
	case change.confirms() && now.Lineage != nil && len(now.Pins) == 0:
		// An imported item is vouched for without the evidence that fails here.
		spellings, patch.Retired = v.sift(next, spellings)
	case len(spellings) == 0 && change.Repin:
		return fmt.Errorf("%s has no evidence to repin; give it some, or confirm it", workspace.ShortID(now.ID))
	}
	d, err := c.draft(next, spellings)
	if err != nil {
		return err
	}
	if now.Repo != v.binding.Repo && slices.ContainsFunc(d.Evidence, func(e workspace.Evidence) bool { return e.Ref.Path != "" }) {
		return fmt.Errorf("%s was written in %s, so its evidence is pinned there; change it in a clone of that repo, or supersede it", workspace.ShortID(now.ID), now.Repo)
	}
	if patch.Text == nil {
		d.Attested = attested(&now.Item)
	}
	if c.agent.Unattended && change.confirms() {
		// Words that the item already cites are no answer to today's question.
		for _, e := range d.Evidence[len(now.Evidence):] {
			delete(d.Attested, e.String())
		}
	}
	outcome := v.checker.Prove(d)
	if outcome.Gate == workspace.GateRejected {
		return &RejectedError{outcome.Rejection, outcome.Hints}
	}
	if err := keepsPins(now, outcome); err != nil {
		return err
	}
	vouched := change.confirms() || change.Confirm == nil && patch.Text == nil && now.ConfirmedBy != ""
	if vouched && len(outcome.Pins) == len(outcome.Evidence) {
		outcome.Gate = workspace.GateAccepted
	}
	if patch.Proof = &outcome.Proof; patch.Text == nil && (change.Evidence == nil || c.agent.Unattended && change.confirms()) {
		patch.Proof = c.renew(v, &now.Item, outcome.Proof)
	}
	return nil
}

// renew keeps, behind a new proof of the same text, the pins that other branches
// still need.
func (c *Client) renew(v *view, it *workspace.Item, next workspace.Proof) *workspace.Proof {
	trunk := v.checker
	if c.repo != nil {
		if commit, _ := c.repo.DefaultCommit(v.ctx); commit != "" {
			trunk = v.at(commit)
		}
	}
	return new(trunk.Renew(it, next))
}

// keepsPins stops a reader with no clone from trading checked evidence for unchecked.
func keepsPins(now *workspace.Reading, outcome verify.Outcome) error {
	if len(now.Pins) > 0 && len(outcome.Pins) < len(outcome.Evidence) {
		return fmt.Errorf("the evidence of %s cannot be checked again outside a clone; change it in one, or supersede it", workspace.ShortID(now.ID))
	}
	return nil
}

func attested(it *workspace.Item) map[string]workspace.Pin {
	pins := map[string]workspace.Pin{}
	for i, pin := range it.Pins {
		if !pin.Attested.IsZero() {
			pins[it.Evidence[i]] = pin
		}
	}
	return pins
}

// Delete removes an item from the gateway and from every copy, and returns it as
// it last read.
func (c *Client) Delete(ctx context.Context, id string) (*workspace.Reading, error) {
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	it, route, err := c.findAnywhere(v, id)
	if err != nil {
		return nil, err
	}
	if c.agent.Unattended && it.AuthorID != v.member {
		return nil, notYours(it)
	}
	last := v.checker.Read(it)
	if route == c.path("/items/"+it.ID) {
		err = c.deleteItem(v, it)
	} else {
		conn := c.conn
		conn.Repo = "" // this repo is not bound to the workspace that keeps it
		err = conn.Do(ctx, http.MethodDelete, route, nil, nil)
	}
	if err != nil {
		return nil, err
	}
	return &last, c.finishWrite(v)
}
