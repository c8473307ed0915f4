package store

import (
	"context"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/store/paging"
	"github.com/memo/memo/gateway/internal/store/standing"
)

func (t *tx) addWorkspace(accountID, name, pipeline string) (string, error) {
	id := newID()
	return id, t.Exec(`INSERT INTO workspaces (id, account_id, name, pipeline, created, swept) VALUES ($1, $2, $3, $4, $5, $5)`,
		id, accountID, name, pipeline, t.now.UnixMicro())
}

// Workspace describes the caller's workspace.
func (s *Store) Workspace(ctx context.Context, c *Caller) (api.Workspace, error) {
	return read(ctx, s, func(t *tx) (api.Workspace, error) {
		w := api.Workspace{ID: c.workspace}
		err := t.describe(c, &w)
		return w, err
	})
}

// Workspaces lists all that the caller may read.
func (s *Store) Workspaces(ctx context.Context, c *Caller, p paging.Request) (api.Page[api.Workspace], error) {
	return read(ctx, s, func(t *tx) (page api.Page[api.Workspace], err error) {
		all, err := scan.All(t.Tx, func(w *api.Workspace) scan.Into { return scan.Into{&w.ID, scan.Time(&w.Created)} },
			`SELECT id, created FROM workspaces WHERE account_id = $1 OR id IN (SELECT workspace_id FROM guests WHERE member_id = $2)`,
			c.accountID, c.Member.ID)
		if err != nil {
			return page, err
		}
		page, err = paging.Of(p, all, func(w *api.Workspace) paging.Position { return paging.At(w.Created, w.ID) })
		for i := 0; err == nil && i < len(page.Items); i++ {
			err = t.describe(c, &page.Items[i])
		}
		return page, err
	})
}

// describe fills in a workspace from its id.
func (t *tx) describe(c *Caller, w *api.Workspace) error {
	var ownerID string
	_, err := t.Get(scan.Into{&w.Name, &w.Pipeline, scan.Time(&w.Created), &ownerID, &w.Account},
		`SELECT w.name, w.pipeline, w.created, a.id, a.name
		FROM workspaces w JOIN accounts a ON a.id = w.account_id WHERE w.id = $1`, w.ID)
	if err != nil {
		return err
	}
	if w.Items, err = (standing.View{Tx: t.Tx, Workspace: w.ID, Member: c.reader()}).Total(); err != nil {
		return err
	}
	w.Role = c.roleUnder(ownerID)
	if w.Aliases, err = t.aliasesOf(c, w); err != nil {
		return err
	}
	w.Repos, err = t.boundRepos(w.ID)
	return err
}

func (t *tx) aliasesOf(c *Caller, w *api.Workspace) ([]string, error) {
	if w.Role == api.RoleGuest {
		return scan.All(t.Tx, scan.Column[string], `SELECT repo FROM guest_bindings WHERE member_id = $1 AND workspace_id = $2 ORDER BY repo`, c.Member.ID, w.ID)
	}
	return scan.All(t.Tx, scan.Column[string], `SELECT a.former FROM bindings b JOIN aliases a ON a.account_id = b.account_id AND a.repo = b.repo
		WHERE b.workspace_id = $1 AND b.depth = (SELECT MAX(depth) FROM bindings WHERE account_id = b.account_id AND repo = b.repo) ORDER BY a.former`, w.ID)
}

// describeWhole is describe for the operator, who counts private items too.
func (t *tx) describeWhole(accountID string, w *api.Workspace) error {
	if err := t.describe(operator(accountID), w); err != nil {
		return err
	}
	_, err := t.Get(scan.Into{&w.Items}, `SELECT COUNT(*) FROM items WHERE workspace_id = $1 AND NOT deleted`, w.ID)
	return err
}

// AllWorkspaces lists every account's, for the operator.
func (s *Store) AllWorkspaces(ctx context.Context) ([]api.Workspace, error) {
	return read(ctx, s, func(t *tx) ([]api.Workspace, error) {
		all, err := scan.All(t.Tx, func(w *api.Workspace) scan.Into { return scan.Into{&w.ID, &w.Account} },
			`SELECT w.id, a.id FROM workspaces w JOIN accounts a ON a.id = w.account_id ORDER BY a.name, w.created, w.id`)
		for i := 0; err == nil && i < len(all); i++ {
			err = t.describeWhole(all[i].Account, &all[i]) // which puts the account's name there
		}
		return all, err
	})
}

// ownerOf returns a workspace's account, or "" if there is no such workspace.
func (t *tx) ownerOf(workspaceID string) (accountID string, err error) {
	_, err = t.Get(scan.Into{&accountID}, `SELECT account_id FROM workspaces WHERE id = $1`, workspaceID)
	return accountID, err
}
