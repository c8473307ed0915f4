package payments

import (
	"context"
	"errors"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/payments/settle"
	"github.com/memo/memo/gateway/internal/store"
	"github.com/memo/memo/internal/x402"
)

// advance does the next thing for a deposit that is due. Any gateway may, at any
// time: only proof that the money moved credits it, and only proof that it did
// not fails it.
func (s *Service) advance(ctx context.Context, id string) (*store.Deposit, error) {
	d, taken, err := s.Store.TakeDeposit(ctx, id)
	if !taken {
		return d, err
	}
	if d.Doubts > 0 || d.State == api.DepositFailed {
		switch outcome := s.askChain(ctx, d); {
		case outcome.Transaction != "":
			return s.Store.CreditDeposit(ctx, id, outcome.Transaction)
		case outcome.Never != "", d.State == api.DepositFailed && s.chain == nil:
			return s.Store.FailDeposit(ctx, id, outcome.Never)
		}
	}
	if d, err = s.Store.BeginSettling(ctx, id); err != nil || d.State != api.DepositPending {
		return d, err
	}
	return s.settle(context.WithoutCancel(ctx), d)
}

func (s *Service) settle(ctx context.Context, d *store.Deposit) (*store.Deposit, error) {
	result, err := s.facilitator.Settle(ctx, &d.Payment)
	if result.Settled {
		return s.Store.CreditDeposit(ctx, d.ID, result.Transaction)
	}
	attempt := store.Attempt{MovedNothing: result.Refusal != nil || errors.Is(err, settle.ErrNotSent), Transaction: result.Transaction}
	if result.Refusal != nil {
		attempt.Refusal = explain(result.Refusal, &d.Payment)
		// It is also refused if someone else has just sent it to the chain.
		if outcome := s.askChain(ctx, d); outcome.Transaction != "" {
			return s.Store.CreditDeposit(ctx, d.ID, outcome.Transaction)
		}
	}
	s.Log.WarnContext(ctx, "a deposit was not settled", "deposit", d.ID, "transaction", result.Transaction, "refusal", attempt.Refusal, "error", err)
	return s.Store.EndSettling(ctx, d.ID, attempt)
}

// askChain learns nothing without a node that answers.
func (s *Service) askChain(ctx context.Context, d *store.Deposit) settle.Outcome {
	if s.chain == nil {
		return settle.Outcome{}
	}
	outcome, err := s.chain.Outcome(ctx, &d.Payment, d.Created)
	if err != nil {
		s.Log.WarnContext(ctx, "the chain did not tell what became of a deposit", "deposit", d.ID, "error", err)
	}
	return outcome
}

// Reconcile looks once at the deposits that are due.
func (s *Service) Reconcile(ctx context.Context) error {
	ids, err := s.Store.DueDeposits(ctx)
	for i := 0; err == nil && i < len(ids); i++ {
		_, err = s.advance(ctx, ids[i])
	}
	return err
}

// Resolve takes the operator's word for what became of a deposit. It needs no
// settings, so it works while no gateway takes payments.
func Resolve(ctx context.Context, s *store.Store, id, transaction string) (api.Deposit, error) {
	d, err := s.Deposit(ctx, id)
	var hash x402.Word
	switch {
	case err != nil:
	case transaction == "" && d != nil && d.State == api.DepositPending && s.Now().Unix() < d.Payment.Payload.Authorization.ValidBefore:
		err = errors.New("the deposit can still be settled; wait a few minutes, until its authorization has expired")
	case transaction == "":
		d, err = s.FailDeposit(ctx, id, "the operator found that it expired unused")
	case hash.UnmarshalText([]byte(transaction)) != nil:
		err = errors.New("a transaction's hash is 0x and 64 hex digits")
	default:
		d, err = s.CreditDepositManually(ctx, id, hash.String())
	}
	if err != nil {
		return api.Deposit{}, err
	}
	return d.Public(), nil
}
