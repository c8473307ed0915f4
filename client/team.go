package client

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
)

var (
	errNoWorkspace = errors.New("this needs a workspace; run it in a clone where `memo init` has run")
	errAlone       = errors.New(`your notes are on this machine's embedded gateway, which no one else can reach.
To share them, serve a gateway on a machine that your team can reach:
  memo gateway serve
  memo gateway invite --account TEAM
Then join it from your clone, and invite the others:
  memo init --gateway URL --invite CODE --copy-items
  memo invite`)
)

// Me says whose key the Client uses.
func (c *Client) Me(ctx context.Context) (*api.Me, error) {
	return call[api.Me](ctx, c.conn, http.MethodGet, "/v1/me", nil)
}

// needWorkspace also tells the user if their repo has moved on from it.
func (c *Client) needWorkspace(ctx context.Context) error {
	switch {
	case c.place.Workspace == "":
		return errNoWorkspace
	case c.conn.Repo == "":
		return nil
	}
	return c.refresh(ctx)
}

// Invite makes a single-use code that admits a teammate to the caller's account.
func (c *Client) Invite(ctx context.Context, request api.NewCode) (*api.Code, error) {
	if c.embedded != nil {
		return nil, errAlone
	}
	if _, binding := c.caller(); binding.Role == api.RoleGuest {
		return nil, &api.Error{
			Code: api.Forbidden, Message: "a guest cannot admit anyone to this workspace",
			Hint: "ask one of its members; to add a teammate to your own account, run `memo invite` outside this clone",
		}
	}
	return call[api.Code](ctx, c.conn, http.MethodPost, "/v1/invites", request)
}

// JoinCode makes a single-use code that admits a guest from another account to
// this workspace.
func (c *Client) JoinCode(ctx context.Context, request api.NewCode) (*api.Code, error) {
	if c.embedded != nil {
		return nil, errAlone
	}
	if err := c.needWorkspace(ctx); err != nil {
		return nil, err
	}
	if _, binding := c.caller(); c.conn.Repo != "" && binding.Role == "" {
		return nil, &api.Error{Code: api.Rebound, Message: "the code would admit to a workspace that this repo has left", Hint: "run `memo init`"}
	}
	return call[api.Code](ctx, c.conn, http.MethodPost, c.path("/join-codes"), request)
}

// Codes lists the account's invites and join codes that can still be used.
func (c *Client) Codes(ctx context.Context) ([]api.Code, error) {
	return remote.List[api.Code](ctx, c.conn, "/v1/codes")
}

// RevokeCode revokes an invite or a join code, by its id, whom it is for, or the
// code itself.
func (c *Client) RevokeCode(ctx context.Context, ref string) (*api.Code, error) {
	return remove[api.Code](ctx, c.conn, "/v1/codes", withoutSecret(ref))
}

// CreateKey makes another key for the caller. Its secret is given this once.
func (c *Client) CreateKey(ctx context.Context, request api.NewKey) (*api.Key, error) {
	return call[api.Key](ctx, c.conn, http.MethodPost, "/v1/keys", request)
}

// Keys lists the account's keys, without their secrets.
func (c *Client) Keys(ctx context.Context) ([]api.Key, error) {
	return remote.List[api.Key](ctx, c.conn, "/v1/keys")
}

// RevokeKey revokes one of the account's keys, by its id, its name or the key
// itself.
func (c *Client) RevokeKey(ctx context.Context, ref string) (*api.Key, error) {
	return remove[api.Key](ctx, c.conn, "/v1/keys", withoutSecret(ref))
}

// withoutSecret keeps a pasted key or code out of URLs, and so out of proxies' logs.
func withoutSecret(ref string) string {
	ref = strings.TrimSpace(ref)
	for _, prefix := range []string{api.KeyPrefix, api.InvitePrefix, api.JoinPrefix} {
		if strings.HasPrefix(ref, prefix) {
			return api.SecretID(ref)
		}
	}
	return ref
}

// Workspaces lists all that the caller may read, those that no repo uses any more
// included.
func (c *Client) Workspaces(ctx context.Context) ([]api.Workspace, error) {
	return remote.List[api.Workspace](ctx, c.conn, "/v1/workspaces")
}
