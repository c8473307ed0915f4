package client

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/view"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

// reprove sends the changed item through the gate again.
func (c *Client) reprove(v *view.View, now *workspace.Reading, next *workspace.Item, change Change, patch *api.ItemPatch) error {
	spellings, agentConfirms := now.Located(), c.agent.Unattended && change.confirms()
	keepsEvidence := change.Evidence == nil || agentConfirms
	switch {
	case change.Evidence != nil && agentConfirms:
		spellings = slices.Concat(spellings, *change.Evidence)
	case change.Evidence != nil:
		spellings = *change.Evidence
	case change.confirms() && now.Lineage != nil && len(now.Pins) == 0:
		// An imported item is vouched for without the evidence that fails here.
		spellings, patch.Retired = sift(v, next, spellings)
	case len(spellings) == 0 && change.Repin:
		return problem.Wrap(fmt.Errorf("%s has no evidence to repin", workspace.ShortID(now.ID)), "give it some, or confirm it")
	}
	if err := checkLines(v, &now.Item); err != nil && keepsEvidence {
		return err
	}
	if patch.Text != nil && change.Evidence == nil && len(now.Paths()) > 0 {
		spellings = c.withoutExpired(v, spellings)
	}
	d, err := v.Draft(next, spellings)
	if err != nil {
		return err
	}
	if now.Repo != v.RepoKey && slices.ContainsFunc(d.Evidence, func(e workspace.Evidence) bool { return e.Ref.Path != "" }) {
		return problem.Wrap(fmt.Errorf("%s was written in %s, so its evidence is pinned there", workspace.ShortID(now.ID), now.Repo), "change it in a clone of that repo, or supersede it")
	}
	if patch.Text == nil {
		d.Attested = attested(&now.Item)
	}
	if agentConfirms {
		// The words that come with this confirmation must be recent, even if the item cites them already.
		for _, e := range d.Evidence[len(now.Evidence):] {
			delete(d.Attested, e.String())
		}
	}
	outcome := v.Checker.Prove(d)
	if outcome.Gate == workspace.GateRejected {
		return &RejectedError{outcome.Rejection, outcome.Hints}
	}
	// A reader with no clone may not trade checked evidence for unchecked.
	if len(now.Pins) > 0 && len(outcome.Pins) < len(outcome.Evidence) {
		return problem.Wrap(fmt.Errorf("the evidence of %s cannot be checked again outside a clone", workspace.ShortID(now.ID)), "change it in one, or supersede it")
	}
	vouched := change.confirms() || change.Confirm == nil && patch.Text == nil && now.ConfirmedBy != ""
	if vouched && len(outcome.Pins) == len(outcome.Evidence) {
		outcome.Gate = workspace.GateAccepted
	}
	patch.Proof = &outcome.Proof
	if patch.Text == nil && keepsEvidence {
		patch.Proof = v.Renew(&now.Item, outcome.Proof)
	} else if patch.Text == nil && now.File != "" {
		patch.Proof = new(v.Checker.KeepHolding(&now.Item, outcome.Proof))
	}
	return nil
}

func checkLines(v *view.View, it *workspace.Item) error {
	lost := v.Checker.LostLines(it)
	if len(lost) == 0 || it.Repo != v.RepoKey {
		return nil
	}
	return &RejectedError{
		Reason: "the lines " + strings.Join(lost, " and ") + " have changed, and cannot be found",
		Hints:  []string{"update the note with their new numbers as its evidence"},
	}
}

// checkTerms refuses a text that keeps a term which has gone from the item's code. A
// reworded text may keep one that its own evidence has. Nil evidence means the item's.
func checkTerms(v *view.View, it *workspace.Item, text string, evidence *[]string) error {
	if v.Checkout == nil {
		return nil
	}
	bare := *it
	bare.Dispute, bare.Done = nil, false
	r := verify.New(v.Checkout, unreplaced{v.Notes}, v.RepoKey).Read(&bare)
	if len(r.Gone) == 0 {
		return nil
	}
	if !verify.SameWords(it.Text, text) {
		kept := slices.DeleteFunc(verify.Terms(text), func(term string) bool { return !slices.Contains(r.Gone, term) })
		if _, kept = v.Checker.SiftTerms(kept, *cmp.Or(evidence, new(r.Located()))); len(kept) == 0 {
			return nil
		}
		return &RejectedError{
			Reason: fmt.Sprintf("the new text still says `%s`, and the code of %s no longer does", strings.Join(kept, "` and `"), workspace.ShortID(it.ID)),
			Hints:  []string{"say only what the code does now, or cite the code that has it"},
		}
	}
	return &RejectedError{
		Reason: fmt.Sprintf("%s cannot be repinned, since it says `%s` and the code no longer does", workspace.ShortID(it.ID), strings.Join(r.Gone, "` and `")),
		Hints:  []string{"correct its text, or supersede it"},
	}
}

// unreplaced hides supersession, so that a superseded note is read by its evidence.
type unreplaced struct{ verify.Items }

func (unreplaced) Superseding(string) []*workspace.Item { return nil }

func attested(it *workspace.Item) map[string]workspace.Pin {
	pins := map[string]workspace.Pin{}
	for i, pin := range it.Pins {
		if !pin.Attested.IsZero() {
			pins[it.Evidence[i]] = pin
		}
	}
	return pins
}

// sift divides an imported item's unpinned evidence into what can be pinned here
// and what cannot.
func sift(v *view.View, it *workspace.Item, spellings []string) (kept, retired []string) {
	for _, spelling := range spellings {
		if e, err := workspace.ParseEvidence(spelling); err == nil && (e.Kind == workspace.ReferenceEvidence || view.Provable(v.Checker, it, e)) {
			kept = append(kept, spelling)
		} else {
			retired = append(retired, spelling)
		}
	}
	return kept, retired
}
