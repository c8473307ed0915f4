package client

import (
	"context"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace/lens"
)

// Status says where a Client is connected, and as whom.
type Status struct {
	Gateway     string   `json:"gateway"` // a URL, or LocalGateway
	Workspace   string   `json:"workspace"`
	Repo        string   `json:"repo"`
	Pipeline    string   `json:"pipeline"`
	Environment string   `json:"environment"`
	Commit      string   `json:"commit"` // HEAD, or empty
	BalanceUSD  *float64 `json:"balance_usd"`

	Account  string       `json:"account"`
	Member   string       `json:"member"`
	Role     api.Role     `json:"role"`
	ReadOnly bool         `json:"read_only"`
	Items    int          `json:"items"`
	Include  []string     `json:"include"`
	Profile  lens.Profile `json:"profile"`
	// Current is false when the repo has moved on to another workspace.
	Current bool `json:"current"`
	// Graph is the gateway's snapshot of HEAD, or nil if HEAD is not synced.
	Graph *api.SnapshotInfo `json:"graph"`
}

// Status asks the gateway how things stand.
func (c *Client) Status(ctx context.Context) (*Status, error) {
	if err := c.refresh(ctx); err != nil {
		return nil, err
	}
	var me api.Me
	if err := c.conn.Get(ctx, "/v1/me", &me); err != nil {
		return nil, err
	}
	var info api.Workspace
	if err := c.conn.Get(ctx, c.path(""), &info); err != nil {
		return nil, err
	}
	_, binding := c.caller()
	status := &Status{
		Gateway: c.place.Gateway, Workspace: binding.Workspace, Repo: binding.Repo, Commit: c.Head(),
		Pipeline: binding.Pipeline, Environment: binding.Environment, Current: binding.Role != "",
		Account: me.Account, Member: me.Member.Name, Role: info.Role, ReadOnly: me.Key.ReadOnly,
		Items: info.Items, Include: append([]string{}, c.include...),
	}
	var err error
	if status.Profile, err = c.Profile(); err != nil {
		return nil, err
	}
	for _, partial := range []bool{false, true} {
		if status.Graph == nil && err == nil && status.Commit != "" && c.conn.Repo != "" {
			status.Graph, err = c.graphRoutes().Snapshot(ctx, status.Commit, c.include, partial)
		}
	}
	return status, err
}
