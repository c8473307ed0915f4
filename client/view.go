package client

import (
	"context"

	"github.com/memo/memo/client/internal/checkout"
	"github.com/memo/memo/client/internal/codefacts"
	"github.com/memo/memo/client/internal/join"
	"github.com/memo/memo/client/internal/replica"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

// view is the workspace as one request sees it: the copy and the captures,
// checked against the files as they are now. Close it when the request is done.
type view struct {
	ctx      context.Context
	member   string
	binding  api.Binding
	items    *replica.Notes
	library  *codefacts.Library
	clone    *checkout.Clone    // nil with no clone
	checkout *checkout.Checkout // likewise
	stamp    uint64             // of the work tree, before any of it was read
	checker  *verify.Checker
	held     []*workspace.Item
	versions map[version][]string // the lines that diffs have read
}

func (c *Client) view(ctx context.Context) (*view, error) {
	if c.conn.Workspace == "" {
		return nil, join.NotJoined()
	}
	notes, err := c.replica.Read(ctx, c.pinAwaited)
	if err != nil {
		return nil, err
	}
	return c.viewOf(ctx, notes)
}

// localView is view without the sync.
func (c *Client) localView(ctx context.Context) (*view, error) {
	return c.viewOf(ctx, c.replica.ReadLocal(ctx))
}

func (c *Client) viewOf(ctx context.Context, notes *replica.Notes) (v *view, err error) {
	v = &view{ctx: ctx, items: notes, member: notes.Member, binding: notes.Binding}
	v.library = codefacts.NewLibrary(codefacts.Gateway{Conn: c.conn}, c.replica.Copy, &c.warm.shelf)
	if c.repo == nil {
		v.checker = verify.New(nil, notes, v.binding.Repo)
		return v, nil
	}
	v.stamp = c.repo.Stamp(ctx)
	v.clone = &checkout.Clone{Repo: c.repo, Library: v.library, Local: c.replica.Copy, Include: c.link.Include}
	if v.checkout, err = v.clone.WorkTree(ctx); err != nil {
		return nil, err
	}
	v.checker = verify.New(v.checkout, notes, v.binding.Repo)
	return v, nil
}

// at returns a checker for one of the clone's commits.
func (v *view) at(commit string) *verify.Checker {
	return verify.New(v.clone.Commit(v.ctx, commit), v.items, v.binding.Repo)
}

func (v *view) read(it *workspace.Item) workspace.Reading {
	r := v.checker.Read(it)
	if r.State == workspace.Verified && !r.Remote && len(it.Pins) > 0 {
		v.held = append(v.held, new(r.Item)) // with the pins that held
	}
	return r
}

// close keeps what the request learned. Losing that costs time, or turns a later
// "stale" into "elsewhere", and is no reason to fail.
func (v *view) close() {
	v.library.Save(v.ctx)
	_, _ = v.items.CatchUp(v.ctx)
	if v.checkout != nil {
		_ = v.checkout.RememberHeld(v.held)
	}
}

func (v *view) each(visit func(*workspace.Item) bool) error { return v.items.Each(v.ctx, visit) }
