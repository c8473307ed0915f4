package gateway

import (
	"context"
	"errors"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/settle"
	"github.com/memo/memo/gateway/internal/store"
	"github.com/memo/memo/internal/x402"
)

// advance does the next thing for a deposit that is due. Any gateway may, at any
// time: only proof that the money moved credits it, and only proof that it did
// not fails it.
func (g *Gateway) advance(ctx context.Context, id string) (*store.Deposit, error) {
	d, taken, err := g.store.TakeDeposit(ctx, id)
	if !taken {
		return d, err
	}
	if d.Doubts > 0 || d.State == api.DepositFailed {
		switch fate := g.askChain(ctx, d); {
		case fate.Transaction != "":
			return g.store.CreditDeposit(ctx, id, fate.Transaction)
		case fate.Never != "", d.State == api.DepositFailed && g.till.chain == nil:
			return g.store.FailDeposit(ctx, id, fate.Never)
		}
	}
	if d, err = g.store.BeginSettling(ctx, id); err != nil || d.State != api.DepositPending {
		return d, err
	}
	return g.settle(context.WithoutCancel(ctx), d)
}

func (g *Gateway) settle(ctx context.Context, d *store.Deposit) (*store.Deposit, error) {
	result, err := g.till.facilitator.Settle(ctx, &d.Payment)
	if result.Settled {
		return g.store.CreditDeposit(ctx, d.ID, result.Transaction)
	}
	attempt := store.Attempt{MovedNothing: result.Refusal != nil || errors.Is(err, settle.ErrNotSent), Transaction: result.Transaction}
	if result.Refusal != nil {
		attempt.Refusal = explain(result.Refusal, &d.Payment)
		// It is also refused if someone else has just sent it to the chain.
		if fate := g.askChain(ctx, d); fate.Transaction != "" {
			return g.store.CreditDeposit(ctx, d.ID, fate.Transaction)
		}
	}
	g.log.WarnContext(ctx, "a deposit was not settled", "deposit", d.ID, "transaction", result.Transaction, "refusal", attempt.Refusal, "error", err)
	return g.store.EndSettling(ctx, d.ID, attempt)
}

// askChain learns nothing without a node that answers.
func (g *Gateway) askChain(ctx context.Context, d *store.Deposit) settle.Fate {
	if g.till.chain == nil {
		return settle.Fate{}
	}
	fate, err := g.till.chain.Fate(ctx, &d.Payment, d.Created)
	if err != nil {
		g.log.WarnContext(ctx, "the chain did not tell what became of a deposit", "deposit", d.ID, "error", err)
	}
	return fate
}

// reconcile looks once at the deposits that are due.
func (g *Gateway) reconcile(ctx context.Context) error {
	ids, err := g.store.DueDeposits(ctx)
	for i := 0; err == nil && i < len(ids); i++ {
		_, err = g.advance(ctx, ids[i])
	}
	return err
}

func (g *Gateway) keepReconciling(ctx context.Context) {
	const pause = 2 * time.Second
	for g.till != nil {
		if err := g.reconcile(ctx); err != nil && ctx.Err() == nil {
			g.log.WarnContext(ctx, "deposits were not reconciled", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// UnsettledDeposits lists every wallet's pending and failed deposits, oldest
// first. It is for the operator.
func (g *Gateway) UnsettledDeposits(ctx context.Context) ([]api.Deposit, error) {
	return g.store.UnsettledDeposits(ctx)
}

// ResolveDeposit takes the operator's word that a deposit moved in a transaction,
// or with none, that it expired unused. A settled deposit stays as it is.
func (g *Gateway) ResolveDeposit(ctx context.Context, id, transaction string) (api.Deposit, error) {
	d, err := g.store.Deposit(ctx, id)
	var hash x402.Word
	switch {
	case err != nil:
	case transaction == "" && d != nil && d.State == api.DepositPending && g.store.Now().Unix() < d.Payment.Payload.Authorization.ValidBefore:
		err = errors.New("the deposit can still be settled; wait a few minutes, until its authorization has expired")
	case transaction == "":
		d, err = g.store.FailDeposit(ctx, id, "the operator found that it expired unused")
	case hash.UnmarshalText([]byte(transaction)) != nil:
		err = errors.New("a transaction's hash is 0x and 64 hex digits")
	default:
		d, err = g.store.VouchForDeposit(ctx, id, hash.String())
	}
	if err != nil {
		return api.Deposit{}, err
	}
	return d.Public(), nil
}
