package client

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// Preferences returns the member's own, from all their workspaces on the gateway,
// newest first.
func (c *Client) Preferences(ctx context.Context) ([]workspace.Reading, error) {
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	// The gateway's answer covers its other workspaces too, so it stands in for the copy.
	var own []*workspace.Item
	source := v.items.WithCarried()
	if v.offline == nil {
		var all api.Preferences
		if err := c.conn.Get(ctx, "/v1/preferences", &all); err != nil {
			return nil, err
		}
		for i := range all.Preferences {
			own = append(own, &all.Preferences[i].Item)
		}
		source = source.Captured()
	}
	err = source.Each(ctx, func(it *workspace.Item) bool {
		if it.Type == workspace.Preference && it.AuthorID == v.member {
			own = append(own, it)
		}
		return true
	})
	slices.SortStableFunc(own, func(a, b *workspace.Item) int { return b.Time.Compare(a.Time) })
	readings := []workspace.Reading{}
	for _, it := range own {
		if r := v.read(it); r.State != workspace.Superseded && r.State != workspace.Done {
			readings = append(readings, r)
		}
	}
	return readings, err
}

// findAnywhere also finds a preference that another workspace keeps, since lenses
// here show its id. It returns the item's route.
func (c *Client) findAnywhere(v *view, id string) (*workspace.Item, string, error) {
	it, err := (&viewItems{Items: v.items.WithCarried(), ctx: v.ctx}).Find(id)
	if err == nil {
		return it, c.path("/items/" + it.ID), nil
	}
	return c.carriedPreference(v.ctx, id, err)
}

// carriedPreference is what is left to try when looking for id has failed with
// err, which it returns unless it finds one.
func (c *Client) carriedPreference(ctx context.Context, id string, err error) (*workspace.Item, string, error) {
	var all api.Preferences
	if !remote.Is(err, api.NotFound) || c.conn.Get(ctx, "/v1/preferences", &all) != nil {
		return nil, "", err
	}
	found := slices.DeleteFunc(all.Preferences, func(p api.Preference) bool { return !strings.HasPrefix(p.Item.ID, strings.ToLower(id)) })
	if len(found) != 1 {
		return nil, "", err
	}
	return &found[0].Item, fmt.Sprintf("/v1/workspaces/%s/items/%s", url.PathEscape(found[0].Workspace), found[0].Item.ID), nil
}
