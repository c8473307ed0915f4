package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/memo/memo/client/internal/gitrepo"
	"github.com/memo/memo/workspace"
)

// Check returns this repo's items that are stale in the work tree. Given a base
// revision, it leaves out those that were already stale where HEAD left it, so
// that what remains is this branch's doing.
func (c *Client) Check(ctx context.Context, base string) ([]workspace.Reading, error) {
	if c.repo == nil {
		return nil, notRepo(c.opts.Dir)
	}
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	stale, err := v.list(Selection{Filter: workspace.Filter{Repo: v.binding.Repo}, States: []workspace.State{workspace.Stale}, Brief: base != ""})
	// A note that git could not judge is unchecked, and must not pass for one that holds.
	if err = cmp.Or(err, v.checkout.Failure()); err != nil || base == "" {
		return stale, err
	}
	commit, err := c.repo.Resolve(ctx, base)
	if errors.Is(err, gitrepo.ErrMissing) {
		return nil, fmt.Errorf("this clone has no commit %q; check the name, or fetch it first", base)
	} else if err != nil {
		return nil, err
	}
	// A shallow clone may lack the fork, and has only the base itself to go by.
	if fork := v.checkout.MergeBase(commit); fork != "" {
		commit = fork
	}
	before := v.at(commit)
	stale = slices.DeleteFunc(stale, func(r workspace.Reading) bool { return before.Read(&r.Item).State == workspace.Stale })
	v.addChanges(stale)
	return stale, v.checkout.Failure()
}
