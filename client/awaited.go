package client

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

// pinAwaited pins what the member corrected or confirmed where there was no checkout.
// What cannot be pinned waits on. A CI job's checkout is not the code that they meant.
func (s *session) pinAwaited(ctx context.Context) error {
	if s.repo == nil || s.conn.Repo == "" || s.isSet("CI") || s.lastReader().ReadOnly {
		return nil
	}
	member, binding := s.caller()
	waiting, err := s.notes().Copied().Awaiting(ctx, member)
	if waiting = slices.DeleteFunc(waiting, func(it *workspace.Item) bool { return it.Repo != binding.Repo }); len(waiting) == 0 {
		return s.brokenCopy(err)
	}
	v, err := s.localView(ctx)
	if err != nil {
		return nil //nolint:nilerr // the command itself reports a checkout that it cannot read
	}
	defer v.close()
	person := &Client{session: s}
	for _, it := range waiting {
		id, mark, revision := workspace.ShortID(it.ID), "awaited "+it.ID, strconv.Itoa(it.Revision)
		err := person.pinHere(v, it)
		if err == nil {
			s.opts.Notice(id + ", which you changed in the portal, is now pinned to this checkout")
		} else if told, _ := s.local.Mark(ctx, mark); told != revision && ctx.Err() == nil {
			s.opts.Notice(fmt.Sprintf("%s, which you changed in the portal, still waits to be pinned: %v", id, err))
			_ = s.local.SetMark(ctx, mark, revision) // at worst it is said again
		}
	}
	return s.showOutbox(ctx)
}

func (c *Client) pinHere(v *view, it *workspace.Item) error {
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
	_, err := c.patch(v, it, patch)
	return err
}
