package store

import (
	"context"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/store/paging"
	"github.com/memo/memo/internal/protocol"
)

// lowCalls is how many of the dearest operation a balance must cover not to be low.
const lowCalls = 50

// entry is a change to a balance. An account has at most one for a subject.
type entry struct {
	kind, subject    string
	quantity, amount int64
}

func subjectOf(parts ...string) string { return hash(strings.Join(parts, "\x00"))[:32] }

// enterInLedger adds an entry unless it would overdraw the account. Updating the
// wallet's row puts the writers in order, whichever locks they hold.
func (t *tx) enterInLedger(accountID, memberID string, e entry) (added bool) {
	var seq, balance int64
	added = t.Get(scan.Into{&seq, &balance}, `UPDATE wallets SET balance = balance + $2, deposited = deposited + $3, entries = entries + 1
		WHERE account_id = $1 AND balance + $2 >= 0 RETURNING entries, balance`, accountID, e.amount, max(e.amount, 0))
	if added {
		t.Exec(`INSERT INTO ledger (account_id, seq, subject, kind, quantity, amount, balance, member_id, time)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`, accountID, seq, e.subject, e.kind, e.quantity, e.amount, balance, memberID, t.now.UnixMicro())
	}
	return added
}

// Balance returns what the caller's account has left.
func (s *Store) Balance(ctx context.Context, c *Caller) (api.Balance, error) {
	return read(ctx, s, func(t *tx) (api.Balance, error) {
		b := t.balance(c)
		if b.Metered {
			b.Pending = t.deposits(`wallet = $1 AND state = 'pending'`, c.Wallet)
		}
		return b, nil
	})
}

func (t *tx) balance(c *Caller) api.Balance {
	b := api.Balance{Pending: []api.Deposit{}}
	if c.tariff == nil {
		return b
	}
	b.Metered = t.Get(scan.Into{&b.Wallet, &b.Amount, &b.Deposited}, `SELECT address, balance, deposited FROM wallets WHERE account_id = $1`, c.accountID)
	b.Charged = b.Deposited - b.Amount
	b.Low = b.Amount < lowCalls*max(c.tariff.Write, c.tariff.Lens, c.tariff.Search, c.tariff.Sync)
	return b
}

// Ledger lists the account's deposits and charges, newest first.
func (s *Store) Ledger(ctx context.Context, c *Caller, p paging.Request) (protocol.Page[api.LedgerEntry], error) {
	return read(ctx, s, func(t *tx) (protocol.Page[api.LedgerEntry], error) {
		entries := t.ledger(c.accountID, p.Start(paging.Newest()).Order, p.Size()+1)
		return paging.Cut(p, entries, func(e *api.LedgerEntry) paging.Position { return paging.Position{Order: e.Seq} }), nil
	})
}

func (t *tx) ledger(accountID string, before int64, limit int) []api.LedgerEntry {
	return scan.All(t.Tx, func(e *api.LedgerEntry) scan.Into {
		return scan.Into{&e.Seq, scan.Time(&e.Time), &e.Kind, &e.Quantity, &e.Amount, &e.Balance, &e.Member, &e.Transaction}
	}, `SELECT l.seq, l.time, l.kind, l.quantity, l.amount, l.balance, COALESCE(m.name, ''), COALESCE(d.tx_hash, '') FROM ledger l
		LEFT JOIN members m ON m.id = l.member_id LEFT JOIN deposits d ON d.id = l.subject
		WHERE l.account_id = $1 AND l.seq < $2 ORDER BY l.seq DESC LIMIT $3`, accountID, before, limit)
}
