package store

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/x402"
	"github.com/memo/memo/workspace"
)

// Tariff is what the accounts of wallets pay.
type Tariff struct {
	api.Prices
	TopUp string // the command
}

// owes reports whether the caller has yet to pay for this, and refuses if they cannot.
func (t *tx) owes(c *Caller, e entry) (bool, error) {
	if e.amount == 0 {
		return false, nil
	}
	var balance int64
	unpaid := t.Get(scan.Into{&balance}, `SELECT balance FROM wallets WHERE account_id = $1
		AND NOT EXISTS (SELECT 1 FROM ledger WHERE account_id = $1 AND subject = $2)`, c.accountID, e.subject)
	if unpaid && balance+e.amount < 0 {
		return true, refusal.New(api.PaymentRequired,
			fmt.Sprintf("the account's balance is %s, and this costs %s", x402.Amount(balance), x402.Amount(-e.amount)), "top up with `"+c.tariff.TopUp+"`")
	}
	return unpaid, nil
}

// charge commits or fails with the work that it is for. The transaction's locks
// must keep out any other charge for the subject.
func (t *tx) charge(c *Caller, e entry) error {
	for {
		if owes, err := t.owes(c, e); err != nil || !owes {
			return err
		}
		// Another call may have spent the money since, and then owes says so.
		if t.enterInLedger(c.accountID, c.Member.ID, e) {
			return nil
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

// searchCost is zero for the caller's own note: looking for what resembles it is
// part of writing it.
func (s *Store) searchCost(ctx context.Context, c *Caller, in protocol.Search) (entry, error) {
	if c.tariff == nil {
		return entry{}, nil
	}
	own, err := read(ctx, s, func(t *tx) (bool, error) {
		return t.exists(`FROM items WHERE`+readable+`AND text_key = $3 AND author_id = $2 AND NOT rejected`, c.workspace, c.Member.ID, workspace.TextKey(in.Query)), nil
	})
	if own || err != nil {
		return entry{}, err
	}
	return readEntry(c, "search", c.tariff.Search, in.Operation, in.Query, in.Near, in.Filter), nil
}

func lensCost(c *Caller, in protocol.Gather) entry {
	if c.tariff == nil {
		return entry{}
	}
	return readEntry(c, "lens", c.tariff.Lens, in.Operation, in)
}

// readEntry ties an operation's id to its question, so that it pays for no other.
func readEntry(c *Caller, kind string, price int64, operation string, question ...any) entry {
	if operation == "" {
		operation = workspace.NewID()
	}
	asked, _ := json.Marshal(question) // it came as JSON
	return entry{kind, subjectOf(kind, c.workspace, c.Member.ID, operation, string(asked)), 1, -price}
}

// paidRead charges once there is an answer, and withholds one that is not paid for.
func paidRead[T any](ctx context.Context, s *Store, c *Caller, e entry, do func() (T, error)) (none T, err error) {
	if e.amount == 0 {
		return do()
	}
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
