package store

import (
	"fmt"
	"slices"
	"time"

	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/textfmt"
	"github.com/memo/memo/internal/x402"
)

// A listing is a query for the ids and names of some kind of thing, with what to call
// those that carrying over removes and adds.
type listing struct{ removed, added, query string }

func listings() []listing {
	const ofAccount = ` JOIN accounts a ON a.id = account_id `
	return []listing{
		{"erased_accounts", "new_accounts", `SELECT id, name FROM accounts`},
		{"erased_workspaces", "new_workspaces", `SELECT w.id, a.name || '/' || w.name FROM workspaces w` + ofAccount},
		{"removed_members", "new_members", `SELECT m.id, a.name || '/' || m.name FROM members m` + ofAccount + `WHERE NOT removed`},
		{"removed_guests", "new_guests", `SELECT m.id || w.id, m.name || ' in ' || w.name FROM guests JOIN members m ON m.id = member_id JOIN workspaces w ON w.id = workspace_id`},
		{"revoked_keys", "new_keys", `SELECT hash, k.id || ' (' || k.name || ')' FROM keys k`},
		{"closed_codes", "new_codes", `SELECT hash, id FROM codes WHERE state = 'open'`},
		{"ended_sessions", "", `SELECT hash, '' FROM sign_ins WHERE opened`},
		{"withdrawn_bundles", "new_bundles", `SELECT id, id FROM bundles`},
		{"left_pipelines", "", `SELECT w.id || repo, repo || ' in ' || pipeline FROM bindings JOIN workspaces w ON w.id = workspace_id WHERE pipeline <> ''`},
	}
}

// An inventory has the names by id of each listing.
type inventory []map[string]string

func (t *tx) takeInventory() (c inventory) {
	for _, r := range listings() {
		names := map[string]string{}
		for _, row := range scan.All(t.Tx, func(row *[2]string) scan.Into { return scan.Into{&row[0], &row[1]} }, r.query) {
			names[row[0]] = row[1]
		}
		c = append(c, names)
	}
	return c
}

// reportChanges tells what differs from the backup, rather than what was meant to.
func (t *tx) reportChanges(out *protocol.Restored, before inventory) {
	after := t.takeInventory()
	report := func(kind string, in, notIn map[string]string) {
		var names []string
		for id, name := range in {
			if _, found := notIn[id]; !found && kind != "" {
				names = append(names, name)
			}
		}
		slices.Sort(names)
		tally(out, kind, len(names), slices.DeleteFunc(names, func(name string) bool { return name == "" })...)
	}
	for i, r := range listings() {
		report(r.removed, before[i], after[i])
		report(r.added, after[i], before[i])
	}
}

func tally(out *protocol.Restored, kind string, count int, names ...string) {
	if count > 0 {
		out.Carried = append(out.Carried, protocol.Carried{Kind: kind, Count: count, Names: names})
	}
}

// CheckNotes is the advice where later changes to notes are not known.
const CheckNotes = "Notes that were deleted or made private since the backup are shared again, until a machine that knew of it next calls. " +
	"Have each member run `memo list` in each repo."

// warnOfLosses is for a restore that had nothing to carry over from.
func (t *tx) warnOfLosses(out *protocol.Restored) {
	var latest time.Time
	var accounts, balances int64
	t.Get(scan.Into{scan.Time(&latest), &accounts, &balances}, `SELECT (SELECT COALESCE(MAX(time), 0) FROM audit),
		(SELECT COUNT(*) FROM old_accounts), (SELECT CAST(COALESCE(SUM(balance), 0) AS BIGINT) FROM old_wallets)`)
	cause := "There was no readable database to carry later changes over from."
	if out.Replaced == protocol.ReplacedOther {
		cause = fmt.Sprintf("The database that was replaced had no account of this backup's, so nothing was carried over. Gone with it: %s, with balances of %s.",
			textfmt.Count(accounts, "account"), x402.Amount(balances))
	}
	if latest.Unix() > 0 {
		cause += " The backup's audit log ends at " + latest.Format(time.RFC3339) + "."
	}
	out.Check = append(out.Check, cause,
		"Members and guests who were removed since the backup are back, and revoked keys work again, with their portal sessions. "+
			"Have a member of each account go through `memo member list` and `memo key list`.",
		"Invites and join codes that were used or revoked since are open again, and withdrawn bundles are back. Have them go through `memo invite list` and `memo cro list` too.",
		"Accounts and workspaces that were erased since are back. Compare `memo gateway workspaces` with your records, and erase them again.",
		"Deposits and charges made since are forgotten. If the gateway takes payments, compare its payee's transfers on the chain with the balances, and repay those that are missing.",
		CheckNotes,
		"Members and workspaces that were added since are gone. Their users run `memo export --offline`, join again, and import the file.")
}
