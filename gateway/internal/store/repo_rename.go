package store

import (
	"fmt"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/internal/protocol"
)

// rename gives a repo's binding, items and graph to its new key. It does
// nothing if the former key has no binding, or the rename is already known.
func (t *tx) rename(c *Caller, formerRemote, repo string) error {
	former, err := repoKey(formerRemote)
	if err != nil {
		return err
	}
	from := t.binding(c, former)
	if from == nil || former == repo {
		return nil
	}
	if from.Role == api.RoleGuest {
		return t.renameAsGuest(c, from, repo)
	}
	switch to := t.accountBinding(c.accountID, repo); {
	case to != nil && to.Repo != from.Repo:
		return refusal.New(api.AlreadyBound, fmt.Sprintf("%s already has a workspace, so it cannot take over that of %s", repo, former),
			"use it, and bring the notes along with `memo export` and `memo import`")
	case to != nil && from.Repo != former:
		return nil // a teammate was first
	}
	return t.renameInAccount(c, from.Repo, repo)
}

// renameAsGuest changes only the guest's own binding, and does not let them
// pass for another of the members' repos.
func (t *tx) renameAsGuest(c *Caller, from *protocol.Binding, repo string) error {
	visitor := *c
	if err := t.enter(&visitor, from.Workspace); err != nil {
		return err
	}
	current := t.currentKey(visitor.ownerID, repo)
	if current != from.Repo && t.exists(`FROM bindings WHERE workspace_id = $1 AND repo = $2`, from.Workspace, current) {
		return refusal.New(api.Forbidden, repo+" is another of the workspace's repos", "ask a member for a join code for it")
	}
	t.audit(&visitor, "repo.renamed", from.Repo+" to "+repo)
	t.bindGuest(c, repo, from.Workspace)
	return nil
}

func (t *tx) renameInAccount(c *Caller, former, repo string) error {
	t.audit(c, "repo.renamed", former+" to "+repo)
	const owned = ` workspace_id IN (SELECT id FROM workspaces WHERE account_id = $1) `
	t.ExecAll([]string{
		`DELETE FROM aliases WHERE account_id = $1 AND former = $3`,
		`UPDATE aliases SET repo = $3 WHERE account_id = $1 AND repo = $2`,
		`INSERT INTO aliases (account_id, former, repo) VALUES ($1, $2, $3)`,
		`UPDATE bindings SET repo = $3 WHERE account_id = $1 AND repo = $2`,
		`UPDATE workspaces SET name = $3 WHERE account_id = $1 AND name = $2 AND pipeline = ''`,
		// A guest may have synced under the new key already. The members' graph wins.
		`DELETE FROM reports WHERE repo = $3 AND workspace_id IN (SELECT workspace_id FROM bindings WHERE account_id = $1 AND repo = $3)`,
		`DELETE FROM snapshots WHERE repo = $3 AND workspace_id IN (SELECT workspace_id FROM bindings WHERE account_id = $1 AND repo = $3)`,
		`UPDATE reports SET repo = $3 WHERE repo = $2 AND` + owned +
			`AND NOT EXISTS (SELECT 1 FROM reports r WHERE r.workspace_id = reports.workspace_id AND r.repo = $3)`,
		`UPDATE snapshots SET repo = $3 WHERE repo = $2 AND` + owned +
			`AND workspace_id NOT IN (SELECT workspace_id FROM snapshots WHERE repo = $3 AND` + owned + `)`,
	}, c.accountID, former, repo)
	items := scan.All(t.Tx, placedColumns, `SELECT `+placedFields+` FROM items WHERE repo = $2 AND NOT deleted AND`+owned, c.accountID, former)
	for _, old := range items {
		renamed := old.Item
		renamed.Repo = repo
		if err := t.updateItem(old.workspace, &old.Item, &renamed, t.event(c, "repo renamed", "", former)); err != nil {
			return err
		}
	}
	return nil
}
