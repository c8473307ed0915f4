package store

import (
	"fmt"
	"strings"

	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/internal/protocol"
)

// A restore takes notes and graphs from the backup. For people and money it merges the
// backup with the database that it replaces, whose tables it keeps as old_TABLE.
//
// Either may be the later, or each may have what the other lacks. So a row that one
// lacks proves nothing: each side first loses what the other's audit log says was
// removed, and what is left of the two is put together.

// carriedTables are in an order that their foreign keys allow.
func carriedTables() []string {
	return []string{"accounts", "members", "keys", "sign_ins", "codes", "workspaces", "bindings", "guests", "guest_bindings", "bundles",
		"wallets", "ledger", "deposits", "audit"}
}

// carryAcross runs replace, and then brings back what must not be undone.
func (t *tx) carryAcross(out *protocol.Restored, replace func() error) error {
	t.Keep("items", keptOfItems)
	for _, table := range carriedTables() {
		t.Keep(table, "*")
	}
	if err := t.Err(); err != nil {
		return fmt.Errorf("read the database to replace: %w; if it is damaged, restore to an empty one", err)
	}
	if err := replace(); err != nil {
		return err
	}
	if out.Replaced = t.compareGateways(); out.Replaced != protocol.ReplacedSame {
		t.warnOfLosses(out)
	} else if err := t.carry(out); err != nil {
		return err
	}
	for _, table := range append(carriedTables(), "items") {
		t.Exec("DROP TABLE old_" + table)
	}
	return nil
}

// compareGateways goes by ids, which are random, and not by names. A backup from before the
// first account has nothing to tell it by, and nothing to clash with.
func (t *tx) compareGateways() protocol.Replaced {
	if !t.exists(`FROM old_accounts UNION ALL SELECT 1 FROM old_deposits UNION ALL SELECT 1 FROM old_audit WHERE action = 'account.erased'`) {
		return protocol.ReplacedNothing
	}
	same := t.exists(`WHERE NOT EXISTS (SELECT 1 FROM accounts)
		OR EXISTS (SELECT 1 FROM accounts WHERE id IN (SELECT id FROM old_accounts))
		OR EXISTS (SELECT 1 FROM old_audit e JOIN accounts a ON a.name = e.account AND e.subject IN (a.id, '') WHERE e.action = 'account.erased')
		OR EXISTS (SELECT 1 FROM audit e JOIN old_accounts a ON a.name = e.account AND e.subject IN (a.id, '') WHERE e.action = 'account.erased')`)
	if same {
		return protocol.ReplacedSame
	}
	return protocol.ReplacedOther
}

func (t *tx) carry(out *protocol.Restored) error {
	before := t.takeInventory()
	t.removeOnBothSides()
	if err := t.eraseAgain(out); err != nil {
		return err
	}
	t.ExecAll(mergePeople())
	t.reportChanges(out, before)
	t.carryMoney(out)
	if err := t.carryNotes(out); err != nil {
		return err
	}
	t.carryAudit(out)
	return nil
}

// A side is the prefix of its tables' names.
type side string

const backupSide, oldSide side = "", "old_"

// on writes a statement for the side's tables, which are marked {}, and the other's, marked {other}.
func (s side) on(statement string) string {
	other := oldSide
	if s == oldSide {
		other = backupSide
	}
	return strings.NewReplacer("{}", string(s), "{other}", string(other)).Replace(statement)
}

// unseen selects the entries of the other side's audit log that this side's lacks.
const unseen = `SELECT ` + auditFields + ` FROM {other}audit EXCEPT SELECT ` + auditFields + ` FROM {}audit`

// removals repeats an audit entry, given the id that its subject starts with, its
// workspace and its actor.
func removals(e *protocol.AuditEntry) []string {
	switch e.Action {
	case "key.revoked":
		return []string{`DELETE FROM {}keys WHERE id = $1`}
	case "key.recovered":
		return []string{`DELETE FROM {}keys WHERE member_id = $3`}
	case "member.removed":
		return []string{`UPDATE {}members SET removed = TRUE WHERE id = $1`, `DELETE FROM {}keys WHERE member_id = $1`, `DELETE FROM {}guests WHERE member_id = $1`}
	case "guest.removed":
		return []string{`DELETE FROM {}guests WHERE member_id = $1 AND workspace_id = $2`}
	case "bundle.withdrawn":
		return []string{`DELETE FROM {}bundles WHERE id = $1`}
	case "pipeline.deleted":
		return []string{`DELETE FROM {}bindings WHERE workspace_id = $2`, `UPDATE {}workspaces SET pipeline = '' WHERE id = $2`}
	case "repo.rebound":
		if strings.Contains(e.Subject, " out of the pipeline ") {
			return []string{`DELETE FROM {}bindings WHERE repo = $1 AND workspace_id = $2`}
		}
	}
	return nil
}

// erasedAccounts selects a side's accounts that the other lacks, and has erased since
// this side last heard of them. An erasure takes with it the entries of earlier
// namesakes, so it goes by name.
const erasedAccounts = `SELECT a.name FROM {}accounts a WHERE NOT EXISTS (SELECT 1 FROM {other}accounts WHERE id = a.id) AND EXISTS
	(SELECT 1 FROM {other}audit e WHERE e.action = 'account.erased' AND e.account = a.name
	AND (e.subject = a.id OR NOT EXISTS (SELECT 1 FROM {}audit WHERE account = a.name AND time >= e.time)))`

const erasedWorkspaces = `SELECT id FROM {}workspaces WHERE id IN (SELECT workspace FROM {other}audit WHERE action = 'workspace.erased')
	OR account_id IN (SELECT id FROM {}accounts WHERE name IN (` + erasedAccounts + `))`

func (t *tx) removeOnBothSides() {
	erased := scan.All(t.Tx, scan.Column[string], oldSide.on(erasedAccounts))
	// Nothing is carried over without its account or its workspace.
	t.ExecAll([]string{
		`DELETE FROM old_workspaces WHERE id IN (` + oldSide.on(erasedWorkspaces) + `)`,
		`DELETE FROM old_accounts WHERE name = ANY($1)`,
		`DELETE FROM old_audit WHERE account = ANY($1)`,
	}, erased)
	for _, s := range []side{oldSide, backupSide} {
		for _, e := range scan.All(t.Tx, auditColumns, s.on(unseen)) {
			id, _, _ := strings.Cut(e.Subject, " ")
			for _, statement := range removals(&e) {
				t.Exec(s.on(statement), id, e.Workspace, e.ActorID)
			}
		}
	}
}

// eraseAgain takes all the workspaces first, since erasing an account writes in others'.
func (t *tx) eraseAgain(out *protocol.Restored) error {
	accounts := scan.All(t.Tx, scan.Column[string], backupSide.on(erasedAccounts))
	workspaces := scan.All(t.Tx, scan.Column[string], backupSide.on(erasedWorkspaces))
	for _, id := range workspaces {
		t.eraseWorkspace(id)
	}
	for _, name := range accounts {
		if err := t.erase(protocol.Holding{Account: name}); err != nil {
			return err
		}
	}
	if len(accounts)+len(workspaces) > 0 {
		out.Check = append(out.Check, "What was erased since the backup stays erased. To get it back, restore to an empty database.")
	}
	t.Exec(`DELETE FROM audit WHERE account = ANY($1)`, accounts) // the first erasure's entry is carried over
	return nil
}

// mergePeople adds the rows that only the replaced database has. A later workspace comes
// back empty, for its members' copies to fill.
func mergePeople() []string {
	const (
		hasAccount   = ` account_id IN (SELECT id FROM accounts) `
		hasMember    = ` member_id IN (SELECT id FROM members) `
		hasWorkspace = ` workspace_id IN (SELECT id FROM workspaces) `
		removed      = ` IN (SELECT id FROM members WHERE removed)`
		ifNew        = ` ON CONFLICT DO NOTHING`
	)
	return []string{
		// A wallet that has an account on each side keeps the backup's, which gets its money.
		`INSERT INTO accounts (id, name) SELECT id, CASE WHEN name IN (SELECT name FROM accounts) THEN name || '-' || id ELSE name END
			FROM old_accounts WHERE id NOT IN (SELECT account_id FROM old_wallets WHERE address IN (SELECT address FROM wallets))` + ifNew,
		`INSERT INTO members SELECT * FROM old_members WHERE` + hasAccount + `ON CONFLICT (id) DO UPDATE SET removed = excluded.removed`,
		`INSERT INTO keys SELECT * FROM old_keys WHERE` + hasMember + ifNew,
		`DELETE FROM keys WHERE member_id` + removed,
		// Signing out leaves no audit entry, and signing in again costs one command.
		`DELETE FROM sign_ins WHERE NOT EXISTS (SELECT 1 FROM old_sign_ins WHERE hash = sign_ins.hash)`,
		`DELETE FROM challenges`,

		`DELETE FROM old_workspaces WHERE id IN (SELECT id FROM workspaces)`,
		`INSERT INTO workspaces (id, account_id, name, pipeline, created, swept) SELECT id, account_id, name, '', created, swept FROM old_workspaces WHERE` + hasAccount,
		`INSERT INTO bindings SELECT * FROM old_bindings o WHERE` + hasAccount + `AND workspace_id IN (SELECT id FROM old_workspaces WHERE pipeline = '')
			AND NOT EXISTS (SELECT 1 FROM bindings WHERE account_id = o.account_id AND repo = o.repo)` + ifNew,
		`INSERT INTO guests SELECT * FROM old_guests WHERE` + hasMember + `AND` + hasWorkspace + ifNew,
		`DELETE FROM guests WHERE member_id` + removed,
		`INSERT INTO guest_bindings SELECT * FROM old_guest_bindings WHERE (member_id, workspace_id) IN (SELECT member_id, workspace_id FROM guests)` + ifNew,
		`INSERT INTO bundles SELECT * FROM old_bundles WHERE author_id IN (SELECT id FROM members) AND` + hasWorkspace + ifNew,

		`INSERT INTO codes SELECT * FROM old_codes WHERE` + hasAccount + `AND (workspace_id = '' OR` + hasWorkspace + `)
			ON CONFLICT (hash) DO UPDATE SET state = excluded.state WHERE codes.state = 'open'`,
		`UPDATE codes SET state = 'revoked' WHERE state = 'open' AND (creator_id` + removed + ` OR member_id` + removed + `)`,
	}
}

func (t *tx) carryAudit(out *protocol.Restored) {
	later := scan.All(t.Tx, auditColumns, `SELECT `+auditFields+` FROM old_audit WHERE (`+auditFields+`) IN (`+backupSide.on(unseen)+`) ORDER BY id`)
	for _, e := range later {
		t.Exec(`INSERT INTO audit (`+auditFields+`) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
			e.Time.UnixMicro(), e.Account, e.Workspace, e.Actor, e.ActorID, e.Key, e.Action, e.Subject, e.Request)
		// These rewrite or copy notes, which are as they were at the backup.
		if e.Action == "repo.renamed" {
			out.Check = append(out.Check, fmt.Sprintf("In %s, the renaming of %s is undone. Run `memo init` in a clone of it.", e.Account, e.Subject))
		} else if e.Action == "repo.rebound" && removals(&e) == nil {
			out.Check = append(out.Check, fmt.Sprintf("In %s, the move of %s is undone. Make it again with `memo pipeline`.", e.Account, e.Subject))
		}
	}
	tally(out, "audit_entries", len(later))
}
