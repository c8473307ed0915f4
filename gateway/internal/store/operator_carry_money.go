package store

import (
	"fmt"
	"time"

	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/x402"
)

// carryMoney enters again what the backup's ledgers lack. An entry's subject is its
// identity, so nothing is entered twice. Where both sides spent the same money, the
// charges that it does not cover are let go.
func (t *tx) carryMoney(out *protocol.Restored) {
	t.ExecAll([]string{
		// A doubt says that the money may have moved, so none is forgotten.
		`INSERT INTO deposits SELECT * FROM old_deposits WHERE TRUE ON CONFLICT (id) DO UPDATE
			SET state = excluded.state, tx_hash = excluded.tx_hash, reason = excluded.reason, doubts = excluded.doubts, due = excluded.due
			WHERE deposits.state <> 'settled' AND (excluded.state = 'settled' OR excluded.doubts >= deposits.doubts)`,
		`INSERT INTO wallets (account_id, address, member_id, balance, deposited, entries) SELECT account_id, address, member_id, 0, 0, 0 FROM old_wallets
			WHERE account_id IN (SELECT id FROM accounts) ON CONFLICT (account_id) DO UPDATE SET member_id = excluded.member_id WHERE wallets.member_id = ''`,
	})
	type lacked struct {
		entry
		accountID, memberID, wallet string
		time                        time.Time
	}
	entries := scan.All(t.Tx, func(e *lacked) scan.Into {
		return scan.Into{&e.accountID, &e.wallet, &e.memberID, scan.Time(&e.time), &e.kind, &e.subject, &e.quantity, &e.amount}
	}, `SELECT w.account_id, w.address, l.member_id, l.time, l.kind, l.subject, l.quantity, l.amount FROM old_ledger l
		JOIN old_accounts a ON a.id = l.account_id JOIN old_wallets o ON o.account_id = a.id JOIN wallets w ON w.address = o.address
		WHERE NOT EXISTS (SELECT 1 FROM ledger WHERE account_id = w.account_id AND subject = l.subject) ORDER BY l.account_id, l.seq`)
	var deposits []string
	charges := 0
	for _, e := range entries {
		then := &tx{Tx: t.Tx, now: e.time}
		switch added := then.enterInLedger(e.accountID, e.memberID, e.entry); {
		case e.amount > 0:
			deposits = append(deposits, fmt.Sprintf("%s from %s", x402.Amount(e.amount), e.wallet))
		case added:
			charges++
		}
	}
	tally(out, "deposits", len(deposits), deposits...)
	if tally(out, "charges", charges); charges == 0 {
		return
	}
	// A receipt is an operation that no member made, and is forgotten as any other is.
	t.Exec(`INSERT INTO operations (workspace_id, member_id, id, place, subject, time, item_id, duplicate, body)
		SELECT workspace_id, '', id, 0, 'paid', CAST($1 AS BIGINT), id, FALSE, '' FROM old_items o WHERE NOT deleted AND workspace_id IN (SELECT id FROM workspaces)
		AND NOT EXISTS (SELECT 1 FROM items WHERE workspace_id = o.workspace_id AND id = o.id AND seq = o.seq) ON CONFLICT DO NOTHING`, t.now.UnixMicro())
}

// chargeRecovered is for the items that a client has sent again. Those with a receipt
// are free: the restore lost the change and kept its charge.
func (t *tx) chargeRecovered(c *Caller, ids []string) error {
	var paid int
	t.Get(scan.Into{&paid}, `SELECT COUNT(*) FROM operations WHERE workspace_id = $1 AND member_id = '' AND id = ANY($2)`, c.workspace, ids)
	return t.chargeWrites(c, len(ids)-paid)
}
