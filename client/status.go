package client

import (
	"context"

	"github.com/memo/memo/client/internal/codefacts"
	"github.com/memo/memo/client/internal/join"
	"github.com/memo/memo/client/internal/notefile"
	"github.com/memo/memo/client/internal/replica"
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
	// InRepo says that new shared notes go to [NotesFolder]. Files counts the notes that are
	// there, whatever it says, and Items has them too.
	InRepo   bool          `json:"in_repo"`
	Files    int           `json:"files"`
	Problems []FileProblem `json:"problems"`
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

// FileProblem is what is wrong with a file in [NotesFolder], and how to mend it.
type FileProblem = notefile.Problem

// Offline says why a Client is working from this machine's copy of the items.
type Offline = replica.Offline

// Status asks the gateway how things stand.
func (c *Client) Status(ctx context.Context) (*Status, error) {
	if c.conn.Workspace == "" {
		return nil, join.NotJoined()
	}
	held, err := c.replica.Status(ctx, c.pinAwaited)
	if err != nil {
		return nil, err
	}
	binding := c.replica.Binding()
	status := &Status{
		Gateway: c.Gateway(), Workspace: binding.Workspace, Repo: binding.Repo, Commit: c.Head(), Include: append([]string{}, c.link.Include...),
		Pipeline: binding.Pipeline, Environment: binding.Environment, Current: binding.Role != "" && !binding.Deserted,
		Account: held.Account, Member: held.Member, Role: held.Role, ReadOnly: held.ReadOnly,
		InRepo: c.replica.InRepo, Files: held.Files, Problems: append([]FileProblem{}, held.Problems...),
		Items: held.Items + held.Files, Captured: held.Captured, Unsent: held.Unsent, Offline: held.Offline,
	}
	if status.Profile, err = c.Profile(); err != nil {
		return nil, err
	}
	if status.Outbox, err = (&Outbox{c.link}).List(); err != nil || status.Offline != nil {
		return status, err
	}
	if balance, err := c.Balance(ctx); err != nil {
		return status, err
	} else if balance.Metered {
		status.Balance, status.BalanceUSD = balance, new(x402.Amount(balance.Amount).Float())
	}
	for _, partial := range []bool{false, true} {
		if status.Graph == nil && err == nil && status.Commit != "" && c.conn.Repo != "" {
			status.Graph, err = codefacts.Snapshot(ctx, c.conn, status.Commit, c.link.Include, partial)
		}
	}
	return status, err
}
