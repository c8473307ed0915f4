package store

import (
	"cmp"
	"context"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/internal/x402"
)

const (
	// settleLease keeps other gateways from sending a payment that one is sending.
	// It only saves gas: the chain moves an authorization once, whoever asks.
	settleLease   = 15 * time.Second
	depositFields = "id, payment, state, tx_hash, reason, doubts, created, due"
)

// Deposit is a verified payment, from before it is first sent to be settled.
type Deposit struct {
	ID          string
	Payment     x402.Payment
	State       api.DepositState
	Transaction string
	Reason      string
	Doubts      int // calls to settle it whose outcome is not known
	Created     time.Time
	due         int64
}

func depositColumns(d *Deposit) scan.Into {
	return scan.Into{&d.ID, scan.JSON(&d.Payment), (*string)(&d.State), &d.Transaction, &d.Reason, &d.Doubts, scan.Time(&d.Created), &d.due}
}

// DepositID is the same for all payments of which a chain would move only one.
// The network stands for its token.
func DepositID(p *x402.Payment) string {
	a := p.Payload.Authorization
	return subjectOf("deposit", p.Accepted.Network, a.From.String(), a.Nonce.String())
}

// Public has nothing that the chain does not show.
func (d *Deposit) Public() api.Deposit {
	a := d.Payment.Payload.Authorization
	return api.Deposit{
		ID: d.ID, State: d.State, Amount: int64(a.Value), Network: d.Payment.Accepted.Network, Wallet: a.From.String(), PayTo: a.To.String(),
		Nonce: a.Nonce.String(), Transaction: d.Transaction, Reason: d.Reason, Time: d.Created,
	}
}

func (d *Deposit) expires() time.Time {
	return time.Unix(d.Payment.Payload.Authorization.ValidBefore, 0)
}

func (t *tx) deposit(id string) *Deposit {
	d := &Deposit{}
	if !t.Get(depositColumns(d), `SELECT `+depositFields+` FROM deposits WHERE id = $1`, id) {
		return nil
	}
	return d
}

func (t *tx) deposits(where string, args ...any) []api.Deposit {
	rows := scan.All(t.Tx, depositColumns, `SELECT `+depositFields+` FROM deposits WHERE `+where+` ORDER BY created, id`, args...)
	all := make([]api.Deposit, len(rows))
	for i := range rows {
		all[i] = rows[i].Public()
	}
	return all
}

// Deposit returns nil for a payment that the store has not seen.
func (s *Store) Deposit(ctx context.Context, id string) (*Deposit, error) {
	return read(ctx, s, func(t *tx) (*Deposit, error) { return t.deposit(id), nil })
}

// UnsettledDeposits lists those of every wallet that are pending or failed.
func (s *Store) UnsettledDeposits(ctx context.Context) ([]api.Deposit, error) {
	return read(ctx, s, func(t *tx) ([]api.Deposit, error) { return t.deposits(`state <> 'settled'`), nil })
}

// DueDeposits returns the ids of some that it is time to look at again.
func (s *Store) DueDeposits(ctx context.Context) ([]string, error) {
	return read(ctx, s, func(t *tx) ([]string, error) {
		return scan.All(t.Tx, scan.Column[string], `SELECT id FROM deposits WHERE due > 0 AND due <= $1 ORDER BY due LIMIT 100`, t.now.UnixMicro()), nil
	})
}

// AddDeposit records a payment as pending and due, unless its id is taken.
func (s *Store) AddDeposit(ctx context.Context, p *x402.Payment) error {
	return s.change(ctx, peopleLocks(), func(t *tx) error {
		t.Exec(`INSERT INTO deposits (`+depositFields+`, wallet) VALUES ($1, $2, 'pending', '', '', 0, $3, $3, $4) ON CONFLICT DO NOTHING`,
			DepositID(p), scan.Encode(t.Tx, p), t.now.UnixMicro(), p.Payload.Authorization.From.String())
		return nil
	})
}

// changeDeposit leaves a settled deposit as it is.
func (s *Store) changeDeposit(ctx context.Context, id string, change func(*tx, *Deposit)) (*Deposit, error) {
	return write(ctx, s, func(t *tx) (*Deposit, error) {
		d := t.deposit(id)
		if d == nil {
			return nil, refusal.New(api.NotFound, "no deposit has that id", "`memo gateway deposits list` shows them")
		}
		if d.State != api.DepositSettled {
			change(t, d)
			t.Exec(`UPDATE deposits SET state = $2, tx_hash = $3, reason = $4, doubts = $5, due = $6 WHERE id = $1`,
				d.ID, string(d.State), d.Transaction, d.Reason, d.Doubts, d.due)
		}
		return d, nil
	})
}

// TakeDeposit reports whether the deposit was due, and so is now the caller's to
// work on.
func (s *Store) TakeDeposit(ctx context.Context, id string) (d *Deposit, taken bool, err error) {
	d, err = s.changeDeposit(ctx, id, func(t *tx, d *Deposit) {
		if taken = d.due > 0 && d.due <= t.now.UnixMicro(); taken {
			d.due = t.now.Add(max(settleLease, d.pause(t.now))).UnixMicro()
		}
	})
	return d, taken && err == nil, err
}

// pause grows with the deposit's age.
func (d *Deposit) pause(now time.Time) time.Duration {
	return min(max(now.Sub(d.Created)/4, time.Second), time.Hour)
}

// BeginSettling counts a doubt before the call that may leave one, so that a crash
// cannot hide it. The call may be made only if the deposit is still pending.
func (s *Store) BeginSettling(ctx context.Context, id string) (*Deposit, error) {
	return s.changeDeposit(ctx, id, func(_ *tx, d *Deposit) {
		if d.State == api.DepositPending {
			d.Doubts++
		}
	})
}

// Attempt is what is known of a call to settle that did not succeed.
type Attempt struct {
	MovedNothing bool
	Refusal      string
	Transaction  string
}

// EndSettling fails a refused deposit only if no other call may have moved it.
func (s *Store) EndSettling(ctx context.Context, id string, a Attempt) (*Deposit, error) {
	return s.changeDeposit(ctx, id, func(t *tx, d *Deposit) {
		if d.State != api.DepositPending {
			return
		}
		// A call about a transaction that is known already adds no doubt of its own.
		if a.Transaction != "" && a.Transaction == d.Transaction {
			d.Doubts--
		}
		if a.MovedNothing {
			d.Doubts--
		}
		switch {
		case !a.MovedNothing:
			d.Transaction = cmp.Or(a.Transaction, d.Transaction)
		case a.Transaction == d.Transaction:
			d.Transaction = ""
		}
		d.due = t.now.Add(d.pause(t.now)).UnixMicro()
		if a.Refusal != "" && d.Doubts <= 0 {
			// Until it expires, anyone who saw it could still send it to the chain.
			d.State, d.Reason, d.due = api.DepositFailed, a.Refusal, max(d.due, d.expires().UnixMicro())
		}
	})
}

// FailDeposit closes a deposit that will never move.
func (s *Store) FailDeposit(ctx context.Context, id, reason string) (*Deposit, error) {
	return s.changeDeposit(ctx, id, func(_ *tx, d *Deposit) {
		d.State, d.Reason, d.due = api.DepositFailed, cmp.Or(d.Reason, reason), 0
	})
}

// CreditDeposit adds a deposit whose money has moved to its wallet's balance, once.
func (s *Store) CreditDeposit(ctx context.Context, id, transaction string) (*Deposit, error) {
	return s.credit(ctx, id, transaction, false)
}

// CreditDepositManually is CreditDeposit on the operator's word, which the audit log keeps.
func (s *Store) CreditDepositManually(ctx context.Context, id, transaction string) (*Deposit, error) {
	return s.credit(ctx, id, transaction, true)
}

func (s *Store) credit(ctx context.Context, id, transaction string, byOperator bool) (*Deposit, error) {
	return s.changeDeposit(ctx, id, func(t *tx, d *Deposit) {
		a := d.Payment.Payload.Authorization
		accountID := t.ensureWallet(a.From.String())
		t.enterInLedger(accountID, "", entry{"deposit", d.ID, 1, int64(a.Value)})
		if byOperator {
			t.audit(operator(accountID), "deposit.credited", labelled(d.ID, transaction))
		}
		d.State, d.Transaction, d.Reason, d.due = api.DepositSettled, transaction, "", 0
	})
}
