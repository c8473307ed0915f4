package client

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

// pinAwaited pins what the member corrected or confirmed where there was no checkout.
// What cannot be pinned waits on. A CI job's checkout is not the code that they meant.
func (c *Client) pinAwaited(ctx context.Context) error {
	if c.repo == nil || c.conn.Repo == "" || c.isSet("CI") || c.lastReader().ReadOnly {
		return nil
	}
	member, binding := c.caller()
	waiting, err := c.notes().Copied().Awaiting(ctx, member)
	if waiting = slices.DeleteFunc(waiting, func(it *workspace.Item) bool { return it.Repo != binding.Repo }); len(waiting) == 0 {
		return c.brokenCopy(err)
	}
	v, err := c.localView(ctx)
	if err != nil {
		return nil //nolint:nilerr // the command itself reports a checkout that it cannot read
	}
	defer v.close()
	person := &Client{session: c.session}
	for _, it := range waiting {
		id, mark, revision := workspace.ShortID(it.ID), "awaited "+it.ID, strconv.Itoa(it.Revision)
		err := person.pinHere(v, it, c.agent.Unattended)
		if err == nil {
			c.opts.Notice(id + ", which you changed in the portal, is now pinned to this checkout")
		} else if told, _ := c.local.Mark(ctx, mark); told != revision+err.Error() && ctx.Err() == nil {
			c.opts.Notice(fmt.Sprintf("%s, which you changed in the portal, still waits to be pinned: %v", id, err))
			_ = c.local.SetMark(ctx, mark, revision+err.Error()) // at worst it is said again
		}
	}
	return c.showOutbox(ctx)
}

func (c *Client) pinHere(v *view, it *workspace.Item, byAgent bool) error {
	broke := it.Awaits.Commit
	if broke != "" && v.checkout.Ancestry(broke) != verify.Ancestor && v.asPinned(it).State == workspace.Verified {
		return fmt.Errorf("this checkout has the code from before %.7s; pull that", broke)
	}
	change, patch := Change{Repin: true}, api.ItemPatch{Revision: it.Revision, Agent: "portal"}
	if it.ConfirmedBy != "" {
		change.Confirm = new(true)
	}
	now := v.evidenceState(it)
	if err := c.reprove(v, &now, it, change, &patch); err != nil {
		return err
	}
	if byAgent && slices.ContainsFunc(patch.Proof.Pins, func(pin workspace.Pin) bool { return pin.Dirty || pin.Footprint.Dirty }) {
		return errors.New("its code has uncommitted edits, which may be an agent's; commit them, or run any memo command in your own terminal")
	}
	if err := c.checkCorrection(v, it); err != nil {
		return err
	}
	_, err := c.patch(v, it, patch)
	return err
}

// checkCorrection refuses code that does not bear out a corrected text. The code that
// the old text was pinned to must fit every term that changed. Code that has moved on
// need only fit some, since a text may also name things that are in no code.
func (c *Client) checkCorrection(v *view, it *workspace.Item) error {
	if it.Gate != workspace.GatePending {
		return nil
	}
	history, err := c.History(v.ctx, it.ID)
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
	pinned := v.asPinned(it)
	came, lacking := v.checker.SiftTerms(only(it.Text, former), pinned.Located())
	left, went := v.checker.SiftTerms(only(former, it.Text), pinned.Located())
	unchanged := pinned.State == workspace.Verified && len(pinned.Caveats) == 0
	advice := fmt.Sprintf("check out the code that you meant or, if this is it, run `memo update %s --repin`", workspace.ShortID(it.ID))
	switch {
	case len(lacking) > 0 && (unchanged || len(came) == 0):
		return fmt.Errorf("its code here lacks `%s`; %s", strings.Join(lacking, "` and `"), advice)
	case len(left) > 0 && (unchanged || len(went) == 0 && (len(came) == 0 || len(lacking) > 0)):
		return fmt.Errorf("its code here still has `%s`; %s", strings.Join(left, "` and `"), advice)
	}
	return nil
}
