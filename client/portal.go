package client

import (
	"context"
	"net/http"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/problem"
)

// SignIn returns a single-use link to the portal, as a path on the gateway. It
// first reports on the default branch, which the portal's states follow.
func (c *Client) SignIn(ctx context.Context) (*api.SignIn, error) {
	if c.agent.Unattended {
		return nil, problem.New("only the user can sign in to the portal", "they can run `memo ui` in their own terminal")
	}
	if c.conn.Workspace != "" && c.repo != nil && c.conn.Repo != "" {
		if err := c.refresh(ctx); err != nil {
			return nil, err
		}
		_ = c.report(ctx) // a read-only key cannot, and the portal names the commit that it follows
	}
	return c.conn.SignIn(ctx)
}

// Portal returns the embedded gateway's portal, for the caller to serve on
// loopback. It is nil with a served gateway, which has its own. What is corrected or
// confirmed in it is pinned to the Client's checkout at once.
func (c *Client) Portal() http.Handler {
	if c.link.Embedded == nil {
		return nil
	}
	portal := c.link.Embedded.Portal()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The redirect that answers a form is not sent until this returns.
		portal.ServeHTTP(w, r)
		if r.Method == http.MethodPost {
			_ = c.refresh(r.Context()) // the note then waits for the next command
		}
	})
}
