package client

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/portable"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

// WriteBundle writes a bundle as a versioned file with a checksum, for it to cross
// gateways.
func WriteBundle(w io.Writer, b *api.Bundle) error { return portable.WriteBundle(w, b) }

// ReadBundle reads what [WriteBundle] wrote, or says how it is damaged.
func ReadBundle(r io.Reader) (*api.Bundle, error) { return portable.ReadBundle(r) }

// CreateBundle freezes the workspace's shared items, with the edges between them.
func (c *Client) CreateBundle(ctx context.Context, request api.NewBundle) (*api.Bundle, error) {
	if err := c.needWorkspace(ctx); err != nil {
		return nil, err
	}
	return c.conn.CreateBundle(ctx, request)
}

// Bundles lists the caller's bundles and those of their account's workspaces.
func (c *Client) Bundles(ctx context.Context) ([]api.BundleInfo, error) {
	return c.conn.Bundles(ctx)
}

// Bundle returns a bundle by its id. For one of [Client.Bundles], a prefix will do.
func (c *Client) Bundle(ctx context.Context, id string) (*api.Bundle, error) {
	id, err := c.wholeBundleID(ctx, id)
	if err != nil {
		return nil, err
	}
	return c.conn.Bundle(ctx, id)
}

// WithdrawBundle deletes a bundle from the gateway. What was imported from it stays.
func (c *Client) WithdrawBundle(ctx context.Context, id string) (*api.BundleInfo, error) {
	id, err := c.wholeBundleID(ctx, id)
	if err != nil {
		return nil, err
	}
	return c.conn.WithdrawBundle(ctx, id)
}

func (c *Client) wholeBundleID(ctx context.Context, given string) (string, error) {
	id := strings.ToLower(strings.TrimSpace(given))
	switch {
	case workspace.IsID(id):
		return id, nil
	case !workspace.IsIDPrefix(id):
		return "", &api.Error{Code: api.Invalid, Message: fmt.Sprintf("%q is not a bundle's id", given), Hint: "see `memo cro list`"}
	}
	all, err := c.Bundles(ctx)
	all = slices.DeleteFunc(all, func(b api.BundleInfo) bool { return !strings.HasPrefix(b.ID, id) })
	switch {
	case len(all) == 1:
		return all[0].ID, nil
	case len(all) > 1:
		return "", &api.Error{Code: api.Ambiguous, Message: fmt.Sprintf("%s starts %d bundles", id, len(all)), Hint: "give more of the id"}
	}
	return id, err
}
