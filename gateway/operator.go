package gateway

import (
	"bufio"
	"context"
	"encoding/json"
	"io"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/payments"
	"github.com/memo/memo/internal/protocol"
)

// The methods here are for the operator, and need no key.

// Invite makes an invite to an account, and the account if it is new.
func (g *Gateway) Invite(ctx context.Context, account string, code api.NewCode) (api.Code, error) {
	return g.store.OperatorInvite(ctx, account, code)
}

// Readmit makes an invite that gives a new key to an existing member, whom
// code.Name names by name or id. Whoever redeems it reads their private items.
func (g *Gateway) Readmit(ctx context.Context, account string, code api.NewCode) (api.Code, error) {
	return g.store.Readmit(ctx, account, code)
}

// Workspaces lists every account's, counting private items too.
func (g *Gateway) Workspaces(ctx context.Context) ([]api.Workspace, error) {
	return g.store.AllWorkspaces(ctx)
}

// Audit returns the latest entries of the audit log, oldest first.
func (g *Gateway) Audit(ctx context.Context, q protocol.AuditQuery) ([]protocol.AuditEntry, error) {
	return g.store.Audit(ctx, q)
}

// Export writes an account or a workspace as JSON lines, private items included.
func (g *Gateway) Export(ctx context.Context, h protocol.Holding, w io.Writer) error {
	buffered := bufio.NewWriter(w)
	encoder := json.NewEncoder(buffered)
	encoder.SetEscapeHTML(false)
	if err := g.store.Export(ctx, h, encoder); err != nil {
		return err
	}
	return buffered.Flush()
}

// Erase removes an account or a workspace for good. A dry run only counts.
func (g *Gateway) Erase(ctx context.Context, h protocol.Holding, dryRun bool) (protocol.Erased, error) {
	return g.store.Erase(ctx, h, dryRun)
}

// UnsettledDeposits lists every wallet's pending and failed deposits, oldest
// first.
func (g *Gateway) UnsettledDeposits(ctx context.Context) ([]api.Deposit, error) {
	return g.store.UnsettledDeposits(ctx)
}

// ResolveDeposit takes the operator's word that a deposit moved in a transaction,
// or with none, that it expired unused. A settled deposit stays as it is.
func (g *Gateway) ResolveDeposit(ctx context.Context, id, transaction string) (api.Deposit, error) {
	return payments.Resolve(ctx, g.store, id, transaction)
}
