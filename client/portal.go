package client

import (
	"context"
	"errors"
	"net/http"

	"github.com/memo/memo/gateway/api"
)

// SignIn returns a single-use link to the portal, as a path on the gateway. It
// first reports on the default branch, which the portal's states follow.
func (c *Client) SignIn(ctx context.Context) (*api.SignIn, error) {
	if c.agent.Unattended {
		return nil, errors.New("only the user can sign in to the portal; they can run `memo ui` in their own terminal")
	}
	if c.place.Workspace != "" && c.repo != nil && c.conn.Repo != "" {
		if err := c.refresh(ctx); err != nil {
			return nil, err
		}
		_ = c.report(ctx) // a read-only key cannot, and the portal names the commit that it follows
	}
	return call[api.SignIn](ctx, c.conn, http.MethodPost, "/v1/sign-ins", api.NewSignIn{Workspace: c.place.Workspace})
}
