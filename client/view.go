package client

import (
	"context"
	"fmt"
	"strings"

	"github.com/memo/memo/client/internal/checkout"
	"github.com/memo/memo/client/internal/codefacts"
	"github.com/memo/memo/client/internal/local"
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
	items    *viewItems
	library  *codefacts.Library
	clone    *checkout.Clone    // nil with no clone
	checkout *checkout.Checkout // likewise
	stamp    uint64             // of the work tree, before any of it was read
	checker  *verify.Checker
	held     []*workspace.Item
	versions map[version][]string // the lines that diffs have read
	offline  *Offline             // nil while the gateway answers
	queued   []string             // the operations that it put in the outbox
	delay    string               // and why
}

func (c *Client) view(ctx context.Context) (*view, error) {
	away, err := c.refreshOrDoWithout(ctx)
	if err != nil {
		return nil, err
	}
	v, err := c.localView(ctx)
	if err == nil && away != nil {
		c.goOffline(v, away)
	}
	return v, err
}

// localView is view without the call to the gateway.
func (s *session) localView(ctx context.Context) (*view, error) {
	return s.viewWith(ctx, s.graphRoutes())
}

func (s *session) viewWith(ctx context.Context, facts codefacts.Gateway) (*view, error) {
	v := &view{ctx: ctx, items: &viewItems{Items: s.notes(), ctx: ctx}, library: codefacts.NewLibrary(facts, s.local, &s.warm.shelf)}
	v.member, v.binding = s.caller()
	if s.repo == nil {
		v.checker = verify.New(nil, v.items, v.binding.Repo)
		return v, nil
	}
	v.stamp = s.repo.Stamp(ctx)
	v.clone = &checkout.Clone{Repo: s.repo, Library: v.library, Local: s.local, Include: s.include}
	var err error
	if v.checkout, err = v.clone.WorkTree(ctx); err != nil {
		return nil, err
	}
	v.checker = verify.New(v.checkout, v.items, v.binding.Repo)
	return v, nil
}

func (s *session) graphRoutes() codefacts.Gateway {
	return codefacts.Gateway{Conn: s.conn, Path: s.path("")}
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
	if v.checkout != nil {
		_ = v.checkout.RememberHeld(v.held)
	}
}

// viewItems is what this machine has, as a verify.Items.
type viewItems struct {
	local.Items
	ctx           context.Context
	supersessions map[string][]string
}

func (c *viewItems) Find(prefix string) (*workspace.Item, error) {
	id := strings.ToLower(strings.Trim(prefix, "[] "))
	if !workspace.IsIDPrefix(id) {
		return nil, &api.Error{Code: api.Invalid, Message: fmt.Sprintf("%q is not a note's id", prefix), Hint: "give at least its first 4 hex digits"}
	}
	found, err := c.WithPrefix(c.ctx, id)
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0:
		return nil, &api.Error{Code: api.NotFound, Message: "there is no note " + id, Hint: "search for it to get its id"}
	case len(found) > 1:
		return nil, &api.Error{Code: api.Ambiguous, Message: fmt.Sprintf("%s starts both %s and %s", id, found[0].ID, found[1].ID), Hint: "give more of the id"}
	}
	return found[0], nil
}

func (c *viewItems) Superseding(id string) (replacements []*workspace.Item) {
	if c.supersessions == nil {
		c.supersessions, _ = c.Supersessions(c.ctx)
	}
	for _, replacement := range c.supersessions[id] {
		found, _ := c.WithCarried().WithPrefix(c.ctx, replacement)
		replacements = append(replacements, found...)
	}
	return replacements
}

func (v *view) each(visit func(*workspace.Item) bool) error { return v.items.Each(v.ctx, visit) }
