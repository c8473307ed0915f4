package store

import (
	"context"
	"fmt"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/gateway/internal/store/paging"
	"github.com/memo/memo/internal/x402"
	"github.com/memo/memo/workspace"
)

// lowCalls is how many of the dearest operation a balance must cover not to be low.
const lowCalls = 50

// Tariff is what the accounts of wallets pay.
type Tariff struct {
	api.Prices
	TopUp string // the command
}

// entry is a change to a balance. An account has at most one for a subject.
type entry struct {
	kind, subject    string
	quantity, amount int64
}

func subjectOf(parts ...string) string { return hash(strings.Join(parts, "\x00"))[:32] }

// enterInLedger fails to add an entry that would overdraw the account. The
// wallet's row orders the writers, whichever locks they hold.
func (t *tx) enterInLedger(accountID, memberID string, e entry) (added bool, err error) {
	var seq, balance int64
	added, err = t.Get(scan.Into{&seq, &balance}, `UPDATE wallets SET balance = balance + $2, deposited = deposited + $3, entries = entries + 1
		WHERE account_id = $1 AND balance + $2 >= 0 RETURNING entries, balance`, accountID, e.amount, max(e.amount, 0))
	if !added {
		return false, err
	}
	return true, t.Exec(`INSERT INTO ledger (account_id, seq, subject, kind, quantity, amount, balance, member_id, time)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`, accountID, seq, e.subject, e.kind, e.quantity, e.amount, balance, memberID, t.now.UnixMicro())
}

// owes reports whether the caller has yet to pay for this, and refuses if they cannot.
func (t *tx) owes(c *Caller, e entry) (bool, error) {
	if e.amount == 0 {
		return false, nil
	}
	var balance int64
	unpaid, err := t.Get(scan.Into{&balance}, `SELECT balance FROM wallets WHERE account_id = $1
		AND NOT EXISTS (SELECT 1 FROM ledger WHERE account_id = $1 AND subject = $2)`, c.accountID, e.subject)
	if unpaid && balance+e.amount < 0 {
		return true, refusal.New(api.PaymentRequired,
			fmt.Sprintf("the account's balance is %s, and this costs %s", x402.Amount(balance), x402.Amount(-e.amount)), "top up with `"+c.tariff.TopUp+"`")
	}
	return unpaid, err
}

// charge commits or fails with the work that it is for. The transaction's locks
// must keep out any other charge for the subject.
func (t *tx) charge(c *Caller, e entry) error {
	for {
		if owes, err := t.owes(c, e); err != nil || !owes {
			return err
		}
		// Another call may have spent the money since, and then owes says so.
		if added, err := t.enterInLedger(c.accountID, c.Member.ID, e); err != nil || added {
			return err
		}
	}
}

// chargeWrites is for items that this transaction stored, which a retry will not.
func (t *tx) chargeWrites(c *Caller, count int) error {
	if c.tariff == nil {
		return nil
	}
	return t.charge(c, entry{"write", workspace.NewID(), int64(count), -int64(count) * c.tariff.Write})
}

func (t *tx) chargeSync(c *Caller, id api.SnapshotID) error {
	if c.tariff == nil {
		return nil
	}
	return t.charge(c, entry{"sync", subjectOf("sync", c.workspace, c.repo, id.Commit, id.Scope), 1, -c.tariff.Sync})
}

// checkCanSync spares the upload of facts for a snapshot that would be refused.
func (t *tx) checkCanSync(c *Caller) error {
	if c.tariff == nil {
		return nil
	}
	_, err := t.owes(c, entry{amount: -c.tariff.Sync})
	return err
}

// PaidSearch is Search at its price. Looking for what resembles one's own note is
// part of writing it.
func (s *Store) PaidSearch(ctx context.Context, c *Caller, in api.Search) (api.Hits, error) {
	search := func() (api.Hits, error) { return s.Search(ctx, c, in) }
	if c.tariff == nil {
		return search()
	}
	own, err := read(ctx, s, func(t *tx) (bool, error) {
		return t.exists(`FROM items WHERE`+readable+`AND text_key = $3 AND author_id = $2 AND NOT rejected`, c.workspace, c.Member.ID, workspace.TextKey(in.Query))
	})
	if err != nil {
		return api.Hits{}, err
	} else if own {
		return search()
	}
	return paidRead(ctx, s, c, readEntry(c, "search", c.tariff.Search, in.Operation, in.Query, in.Near, in.Filter), search)
}

// PaidCandidates is Candidates at its price.
func (s *Store) PaidCandidates(ctx context.Context, c *Caller, in api.Gather) (api.Candidates, error) {
	gather := func() (api.Candidates, error) { return s.Candidates(ctx, c, in) }
	if c.tariff == nil {
		return gather()
	}
	return paidRead(ctx, s, c, readEntry(c, "lens", c.tariff.Lens, in.Operation, in), gather)
}

// readEntry ties an operation's id to its question, so that it pays for no other.
func readEntry(c *Caller, kind string, price int64, operation string, question ...any) entry {
	if operation == "" {
		operation = workspace.NewID()
	}
	asked, _ := scan.Encode(question) // it came as JSON
	return entry{kind, subjectOf(kind, c.workspace, c.Member.ID, operation, asked), 1, -price}
}

// paidRead charges once there is an answer, and withholds one that is not paid for.
func paidRead[T any](ctx context.Context, s *Store, c *Caller, e entry, do func() (T, error)) (none T, err error) {
	owes, err := read(ctx, s, func(t *tx) (bool, error) { return t.owes(c, e) })
	if err != nil {
		return none, err
	}
	answer, err := do()
	if err != nil || !owes {
		return answer, err
	}
	return writeUnder(ctx, s, []database.Lock{{Name: "charges " + c.accountID}}, func(t *tx) (T, error) { return answer, t.charge(c, e) })
}

// Balance returns what the caller's account has left.
func (s *Store) Balance(ctx context.Context, c *Caller) (api.Balance, error) {
	return read(ctx, s, func(t *tx) (api.Balance, error) {
		b, err := t.balance(c)
		if err == nil && b.Metered {
			b.Pending, err = t.deposits(`wallet = $1 AND state = 'pending'`, c.Wallet)
		}
		return b, err
	})
}

func (t *tx) balance(c *Caller) (b api.Balance, err error) {
	if b.Pending = []api.Deposit{}; c.tariff == nil {
		return b, nil
	}
	b.Metered, err = t.Get(scan.Into{&b.Wallet, &b.Amount, &b.Deposited}, `SELECT address, balance, deposited FROM wallets WHERE account_id = $1`, c.accountID)
	b.Charged = b.Deposited - b.Amount
	b.Low = b.Amount < lowCalls*max(c.tariff.Write, c.tariff.Lens, c.tariff.Search, c.tariff.Sync)
	return b, err
}

func (t *tx) addBalance(c *Caller, to *api.UsageSummary) error {
	b, err := t.balance(c)
	if b.Metered {
		to.BalanceUSD, to.BalanceLow = new(x402.Amount(b.Amount).Float()), b.Low
	}
	return err
}

// Ledger lists the account's deposits and charges, newest first.
func (s *Store) Ledger(ctx context.Context, c *Caller, p paging.Request) (page api.Page[api.LedgerEntry], err error) {
	start, err := p.Start(paging.Newest())
	if err != nil {
		return page, err
	}
	return read(ctx, s, func(t *tx) (api.Page[api.LedgerEntry], error) {
		entries, err := t.ledger(c.accountID, start.Order, p.Size()+1)
		return paging.Cut(p, entries, func(e *api.LedgerEntry) paging.Position { return paging.Position{Order: e.Seq} }), err
	})
}

func (t *tx) ledger(accountID string, before int64, limit int) ([]api.LedgerEntry, error) {
	return scan.All(t.Tx, func(e *api.LedgerEntry) scan.Into {
		return scan.Into{&e.Seq, scan.Time(&e.Time), &e.Kind, &e.Quantity, &e.Amount, &e.Balance, &e.Member, &e.Transaction}
	}, `SELECT l.seq, l.time, l.kind, l.quantity, l.amount, l.balance, COALESCE(m.name, ''), COALESCE(d.tx_hash, '') FROM ledger l
		LEFT JOIN members m ON m.id = l.member_id LEFT JOIN deposits d ON d.id = l.subject
		WHERE l.account_id = $1 AND l.seq < $2 ORDER BY l.seq DESC LIMIT $3`, accountID, before, limit)
}
