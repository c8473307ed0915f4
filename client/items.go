package client

import (
	"context"
	"slices"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// Selection picks items by what is stored and by how they read here.
type Selection struct {
	workspace.Filter
	States []workspace.State // any if empty
	Limit  int               // none if zero
	// Brief leaves each reading's Change empty, which saves reading old code.
	Brief bool
}

func (s *Selection) hasState(state workspace.State) bool {
	return len(s.States) == 0 || slices.Contains(s.States, state)
}

// Get returns the item with that id, or prefix of one.
func (c *Client) Get(ctx context.Context, id string) (*workspace.Reading, error) {
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	it, _, err := c.findAnywhere(v, id)
	if err != nil {
		return nil, err
	}
	r := v.read(it)
	r.Change = v.change(&r)
	return &r, nil
}

// History returns what has happened to the item with that whole id, oldest first.
// Unless it is a capture, only the gateway has that, so it is empty offline.
func (c *Client) History(ctx context.Context, id string) ([]api.Event, error) {
	if !workspace.IsIDPrefix(id) {
		return nil, &api.Error{Code: api.Invalid, Message: "that is not a note's id"}
	}
	if c.captures.Has(ctx, id) {
		return c.captures.History(ctx, id)
	}
	events, err := remote.List[api.Event](ctx, c.conn, c.path("/items/"+id+"/history"))
	if _, route, lookErr := c.carriedPreference(ctx, id, err); lookErr == nil && route != "" {
		return remote.List[api.Event](ctx, c.conn, route+"/history")
	}
	if c.isAway(err) || remote.Is(err, api.NotFound) && c.local.HasOverlay(ctx) {
		return []api.Event{}, nil
	}
	return events, err
}

// maxListedChanges keeps a list of everything quick, as a diff takes milliseconds.
const maxListedChanges = 250

// List returns the selected items, newest first. Unless it selects by state, only the
// first 250 that have a Change are given it.
func (c *Client) List(ctx context.Context, selection Selection) ([]workspace.Reading, error) {
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	return v.list(selection)
}

func (v *view) list(selection Selection) ([]workspace.Reading, error) {
	readings := []workspace.Reading{}
	err := v.items.Each(v.ctx, func(it *workspace.Item) bool {
		if selection.Match(it) {
			if r := v.read(it); selection.hasState(r.State) {
				readings = append(readings, r)
			}
		}
		return selection.Limit == 0 || len(readings) < selection.Limit
	})
	for i, diffs := 0, 0; i < len(readings) && !selection.Brief && (diffs < maxListedChanges || len(selection.States) > 0); i++ {
		if readings[i].Change = v.change(&readings[i]); readings[i].Change != "" {
			diffs++
		}
	}
	return readings, err
}
