package client

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/view"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

// pinAwaited is the replica's Pinner.
func (c *Client) pinAwaited(ctx context.Context, waiting []*workspace.Item) (outcomes []error) {
	v, err := c.views.OpenLocal(ctx)
	if err != nil || v.Checkout == nil {
		return nil // the command itself reports a checkout that it cannot read
	}
	defer v.Close()
	for _, it := range waiting {
		outcomes = append(outcomes, c.As(Agent{}).pinHere(v, it, c.agent.Unattended))
	}
	return outcomes
}

func (c *Client) pinHere(v *view.View, it *workspace.Item, byAgent bool) error {
	brokenBy := it.Awaits.Commit
	if brokenBy != "" && v.Checkout.Ancestry(brokenBy) != verify.Ancestor && v.AsPinned(it).State == workspace.Verified {
		return problem.Wrap(fmt.Errorf("this checkout has the code from before %.7s", brokenBy), "pull that")
	}
	change, patch := Change{Repin: true}, api.ItemPatch{Revision: it.Revision, Agent: "portal"}
	if it.ConfirmedBy != "" {
		change.Confirm = new(true)
	}
	now := v.EvidenceState(it)
	if err := c.reprove(v, &now, it, change, &patch); err != nil {
		return err
	}
	if byAgent && slices.ContainsFunc(patch.Proof.Pins, func(pin workspace.Pin) bool { return pin.Dirty || pin.Footprint.Dirty }) {
		return problem.New("its code has uncommitted edits, which may be an agent's", "commit them, or run any memo command in your own terminal")
	}
	if err := c.checkCorrection(v, it); err != nil {
		return err
	}
	_, err := v.Notes.Patch(it, patch)
	return err
}

// checkCorrection refuses to pin a corrected text to code that contradicts it. Code that
// has not changed must have every term that the correction added, and none that it removed.
// Changed code need only agree on some, since a text may name things that are in no code.
func (c *Client) checkCorrection(v *view.View, it *workspace.Item) error {
	if it.Gate != workspace.GatePending {
		return nil
	}
	history, err := c.History(v.Ctx, it.ID)
	if err != nil {
		return err
	}
	former := it.Text
	for _, event := range slices.Backward(history) {
		if event.Action == "pinned" {
			break
		} else if event.Action == "edited" {
			former = event.Detail
		}
	}
	only := func(a, b string) []string {
		others := verify.Terms(b)
		return slices.DeleteFunc(verify.Terms(a), func(term string) bool { return slices.Contains(others, term) })
	}
	pinned := v.AsPinned(it)
	present, lacking := v.Checker.SiftTerms(only(it.Text, former), pinned.Located())
	kept, gone := v.Checker.SiftTerms(only(former, it.Text), pinned.Located())
	unchanged := pinned.State == workspace.Verified && len(pinned.Caveats) == 0
	advice := fmt.Sprintf("check out the code that you meant or, if this is it, run `memo update %s --repin`", workspace.ShortID(it.ID))
	switch {
	case len(lacking) > 0 && (unchanged || len(present) == 0):
		return problem.New("its code here lacks `"+strings.Join(lacking, "` and `")+"`", advice)
	case len(kept) > 0 && (unchanged || len(gone) == 0 && (len(present) == 0 || len(lacking) > 0)):
		return problem.New("its code here still has `"+strings.Join(kept, "` and `")+"`", advice)
	}
	return nil
}
