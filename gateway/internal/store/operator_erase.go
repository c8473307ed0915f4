package store

import (
	"context"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/index"
	"github.com/memo/memo/gateway/internal/refusal"
)

// holding is an account or one of its workspaces, as the store knows it.
type holding struct {
	accountID  string
	workspaces []string
	members    []string // removed ones too; none for a workspace
}

func (t *tx) findHolding(name api.Holding) (h holding, err error) {
	if name.Account == "" {
		if h.accountID, err = t.ownerOf(name.Workspace); err == nil && h.accountID == "" {
			err = refusal.New(api.NotFound, "no workspace has that id", "`memo gateway workspaces` lists them")
		}
		return holding{accountID: h.accountID, workspaces: []string{name.Workspace}}, err
	}
	if h.accountID, err = t.findAccount(name.Account); err != nil {
		return h, err
	}
	if h.workspaces, err = scan.All(t.Tx, scan.Column[string], `SELECT id FROM workspaces WHERE account_id = $1 ORDER BY created, id`, h.accountID); err != nil {
		return h, err
	}
	h.members, err = scan.All(t.Tx, scan.Column[string], `SELECT id FROM members WHERE account_id = $1`, h.accountID)
	return h, err
}

// abroad selects what the members in $1 wrote as guests, outside account $2.
const abroad = ` FROM items WHERE author_id = ANY($1) AND NOT deleted AND workspace_id IN (SELECT id FROM workspaces WHERE account_id <> $2) `

// Erase removes an account or a workspace with all that it holds. An account's
// private and rejected items in others' workspaces go too.
func (s *Store) Erase(ctx context.Context, name api.Holding, dryRun bool) (erased api.Erased, err error) {
	var hosts []string
	h, err := read(ctx, s, func(t *tx) (h holding, err error) {
		if h, err = t.findHolding(name); err != nil {
			return h, err
		}
		erased.Members, erased.Workspaces = len(h.members), len(h.workspaces)
		if _, err := t.Get(scan.Into{&erased.Items}, `SELECT (SELECT COUNT(*)`+abroad+`AND (private OR rejected)) +
			(SELECT COUNT(*) FROM items WHERE workspace_id = ANY($3) AND NOT deleted)`, h.members, h.accountID, h.workspaces); err != nil {
			return h, err
		}
		if name.Account != "" {
			if _, err := t.Get(scan.Into{&erased.Balance}, `SELECT balance FROM wallets WHERE account_id = $1`, h.accountID); err != nil {
				return h, err
			}
		}
		hosts, err = scan.All(t.Tx, scan.Column[string], `SELECT DISTINCT account_id FROM workspaces WHERE id IN
			(SELECT workspace_id`+abroad+`UNION SELECT workspace_id FROM guests WHERE member_id = ANY($1))`, h.members, h.accountID)
		return h, err
	})
	if err != nil || dryRun {
		return erased, err
	}
	// The people lock keeps another erasure from taking these in another order.
	locks := []database.Lock{peopleLock()}
	for _, accountID := range append(hosts, h.accountID) {
		locks = append(locks, accountLocks(accountID)...)
	}
	if _, err := writeUnder(ctx, s, locks, func(t *tx) (struct{}, error) { return struct{}{}, t.erase(name) }); err != nil {
		return erased, err
	}
	return erased, s.db.Scrub(context.WithoutCancel(ctx))
}

func (t *tx) erase(name api.Holding) error {
	h, err := t.findHolding(name)
	for i := 0; err == nil && i < len(h.workspaces); i++ {
		err = t.eraseWorkspace(h.workspaces[i])
	}
	if err != nil {
		return err
	}
	if name.Account == "" {
		return t.auditIn(h.accountID, name.Workspace, operator(""), "workspace.erased", "")
	}
	return t.eraseAccount(h, name.Account)
}

func (t *tx) eraseWorkspace(id string) error {
	statements := []string{`DELETE FROM fact_data WHERE id IN (SELECT data_id FROM facts WHERE workspace_id = $1)`}
	for _, table := range []string{
		"facts", "snapshots", "reports", "bundles", "servings", "operations", "events", "links", "items", "passed", "codes", "guests", "bindings",
		"standings", "facets", "kind_counts", "place_counts", "item_reuses", "daily_reuses",
	} {
		statements = append(statements, `DELETE FROM `+table+` WHERE workspace_id = $1`)
	}
	if err := index.Clear(t.Tx, id); err != nil {
		return err
	}
	return t.ExecAll(append(statements, `DELETE FROM workspaces WHERE id = $1`), id)
}

func (t *tx) eraseAccount(h holding, name string) error {
	private, err := scan.All(t.Tx, placedColumns, `SELECT `+placedFields+abroad+`AND (private OR rejected)`, h.members, h.accountID)
	for i := 0; err == nil && i < len(private); i++ {
		err = t.purge(private[i].workspace, &private[i].Item)
	}
	if err != nil {
		return err
	}
	if err := t.ExecAll([]string{
		`DELETE FROM operations WHERE member_id = ANY($1)`,
		`DELETE FROM servings WHERE member_id = ANY($1)`,
		`DELETE FROM daily_reuses WHERE member_id = ANY($1)`,
		`DELETE FROM savings WHERE member_id = ANY($1)`,
		`DELETE FROM bundles WHERE author_id = ANY($1)`,
		`DELETE FROM guests WHERE member_id = ANY($1)`,
		`DELETE FROM keys WHERE member_id = ANY($1)`,
		`DELETE FROM members WHERE account_id = $2`,
		`DELETE FROM codes WHERE account_id = $2`,
		`DELETE FROM guesses WHERE source = $2`,
		`DELETE FROM aliases WHERE account_id = $2`,
		`DELETE FROM wallets WHERE account_id = $2`, // its deposits stay, so that none is credited again
		`DELETE FROM ledger WHERE account_id = $2`,
		`DELETE FROM audit WHERE account = $3`,
	}, h.members, h.accountID, name); err != nil {
		return err
	}
	if err := t.audit(operator(h.accountID), "account.erased", h.accountID); err != nil {
		return err
	}
	return t.Exec(`DELETE FROM accounts WHERE id = $1`, h.accountID)
}
