package client

import (
	"context"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/x402"
	"github.com/memo/memo/workspace/lens"
)

// Status says where a Client is connected, and as whom.
type Status struct {
	Gateway     string   `json:"gateway"` // a URL, or LocalGateway
	Workspace   string   `json:"workspace"`
	Repo        string   `json:"repo"`
	Pipeline    string   `json:"pipeline"`
	Environment string   `json:"environment"`
	Commit      string   `json:"commit"`      // HEAD, or empty
	BalanceUSD  *float64 `json:"balance_usd"` // nil if the account is not metered, or offline

	Account  string   `json:"account"`
	Member   string   `json:"member"`
	Role     api.Role `json:"role"`
	ReadOnly bool     `json:"read_only"`
	Items    int      `json:"items"`
	// Captured counts the notes that hooks captured, and that only this machine has.
	Captured int `json:"captured"`
	// Unsent counts what this machine holds and a restored gateway still lacks.
	Unsent  int          `json:"unsent"`
	Include []string     `json:"include"`
	Profile lens.Profile `json:"profile"`
	// Balance has the exact amount. It is nil when BalanceUSD is.
	Balance *api.Balance `json:"balance,omitempty"`
	// Current is false when the repo has moved on to another workspace.
	Current bool `json:"current"`
	// Graph is the gateway's snapshot of HEAD, or nil if HEAD is not synced.
	Graph *api.SnapshotInfo `json:"graph"`

	// Offline is nil if the gateway answered. Otherwise the rest is as it last said,
	// and Graph is nil.
	Offline *Offline `json:"offline"`
	// Outbox has this machine's undelivered changes, for any gateway.
	Outbox []Queued `json:"outbox"`
}

// Status asks the gateway how things stand.
func (c *Client) Status(ctx context.Context) (*Status, error) {
	c.conn.Resume()
	away, err := c.refreshOrDoWithout(ctx)
	if err != nil {
		return nil, err
	}
	who := c.lastReader()
	_, binding := c.caller()
	status := &Status{
		Gateway: c.place.Gateway, Workspace: binding.Workspace, Repo: binding.Repo, Commit: c.Head(),
		Pipeline: binding.Pipeline, Environment: binding.Environment, Current: binding.Role != "" && !binding.Deserted,
		Account: who.Account, Member: who.Member.Name, Role: binding.Role, ReadOnly: who.ReadOnly,
		Include: append([]string{}, c.include...),
	}
	if status.Profile, err = c.Profile(); err != nil {
		return nil, err
	}
	if status.Outbox, err = (&Outbox{c.session}).List(); err != nil {
		return nil, err
	}
	if status.Captured, err = c.captures.Len(ctx, c.scope()); err != nil {
		return nil, err
	}
	if away != nil {
		status.Offline = c.offline(ctx, away)
		status.Items, err = c.local.Len(ctx)
		return status, err
	}
	if status.Unsent, err = c.local.Unsent(ctx, who.ReadOnly); err != nil {
		return nil, c.brokenCopy(err)
	}
	return status, c.askStatus(ctx, status)
}

func (c *Client) askStatus(ctx context.Context, status *Status) (err error) {
	var info api.Workspace
	if err := c.conn.Get(ctx, c.path(""), &info); err != nil {
		return err
	}
	status.Role, status.Items = info.Role, info.Items
	if balance, err := c.Balance(ctx); err != nil {
		return err
	} else if balance.Metered {
		status.Balance, status.BalanceUSD = balance, new(x402.Amount(balance.Amount).Float())
	}
	for _, partial := range []bool{false, true} {
		if status.Graph == nil && err == nil && status.Commit != "" && c.conn.Repo != "" {
			status.Graph, err = c.graphRoutes().Snapshot(ctx, status.Commit, c.include, partial)
		}
	}
	return err
}
