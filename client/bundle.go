package client

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/client/internal/transfer"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/problem"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

// WriteBundle writes a bundle as a versioned file with a checksum, for it to cross
// gateways.
func WriteBundle(w io.Writer, b *api.Bundle) error { return transfer.WriteBundle(w, b) }

// ReadBundle reads what [WriteBundle] wrote, or says how it is damaged.
func ReadBundle(r io.Reader) (*api.Bundle, error) { return transfer.ReadBundle(r) }

// CreateBundle freezes the workspace's shared items, with the edges between them.
func (c *Client) CreateBundle(ctx context.Context, request api.NewBundle) (*api.Bundle, error) {
	if err := c.needWorkspace(ctx); err != nil {
		return nil, err
	}
	if c.replica.ReadLocal(ctx).Files().HasUnshared(ctx) {
		c.link.Notice("a bundle has only the gateway's notes; copy the files in " + NotesFolder + ", or use `memo export`, for those")
	}
	return remote.CreateBundle.Call(ctx, c.conn, request)
}

// Bundles lists the caller's bundles and those of their account's workspaces.
func (c *Client) Bundles(ctx context.Context) ([]api.BundleInfo, error) {
	return remote.Bundles.Call(ctx, c.conn)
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
	return remote.WithdrawBundle.Call(ctx, c.conn, id)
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

// ImportBundle adds a bundle's items in one transaction. Evidence that holds in
// this checkout as it was pinned is pinned afresh. An item whose evidence fails
// here, or that has none, is pending; with confirm the caller vouches for it
// instead, and the failing evidence moves to its lineage.
func (c *Client) ImportBundle(ctx context.Context, b *api.Bundle, confirm bool) (*Imported, error) {
	switch {
	case c.conn.Workspace == "":
		return nil, errNoWorkspace
	case c.repo == nil:
		return nil, problem.New("a bundle's evidence is checked against the code", "import it in a clone")
	case confirm && c.agent.Unattended:
		return nil, problem.New("only the user can vouch for a bundle", "import it without confirming")
	}
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	var confirmedBy string
	if confirm {
		if err := v.Notes.Role().PermitConfirming(); err != nil {
			return nil, err
		}
		me, err := c.Me(ctx)
		if err != nil {
			return nil, err
		}
		confirmedBy = me.Member.Name
	}
	items, err := transfer.Unpack(v, b, confirmedBy)
	if err != nil {
		return nil, err
	}
	return c.importNew(ctx, protocol.Import{Source: b.Workspace, Items: items})
}
