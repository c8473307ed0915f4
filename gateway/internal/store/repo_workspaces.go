package store

import (
	"context"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/store/paging"
	"github.com/memo/memo/gateway/internal/store/standing"
	"github.com/memo/memo/internal/protocol"
)

func (t *tx) addWorkspace(accountID, name, pipeline string) string {
	id := newID()
	t.Exec(`INSERT INTO workspaces (id, account_id, name, pipeline, created, swept) VALUES ($1, $2, $3, $4, $5, $5)`,
		id, accountID, name, pipeline, t.now.UnixMicro())
	return id
}

// Workspace describes the caller's workspace.
func (s *Store) Workspace(ctx context.Context, c *Caller) (api.Workspace, error) {
	return read(ctx, s, func(t *tx) (api.Workspace, error) { return t.describe(c, c.workspace), nil })
}

// Workspaces lists all that the caller may read.
func (s *Store) Workspaces(ctx context.Context, c *Caller, p paging.Request) (protocol.Page[api.Workspace], error) {
	return read(ctx, s, func(t *tx) (protocol.Page[api.Workspace], error) {
		all := scan.All(t.Tx, func(w *api.Workspace) scan.Into { return scan.Into{&w.ID, scan.Time(&w.Created)} },
			`SELECT id, created FROM workspaces WHERE account_id = $1 OR id IN (SELECT workspace_id FROM guests WHERE member_id = $2)`,
			c.accountID, c.Member.ID)
		page := paging.Of(p, all, func(w *api.Workspace) paging.Position { return paging.At(w.Created, w.ID) })
		for i, w := range page.Items {
			page.Items[i] = t.describe(c, w.ID)
		}
		return page, nil
	})
}

// describe returns a workspace as the caller sees it.
func (t *tx) describe(c *Caller, id string) api.Workspace {
	w := api.Workspace{ID: id, Repos: t.boundRepos(id)}
	var ownerID string
	t.Get(scan.Into{&w.Name, &w.Pipeline, scan.Time(&w.Created), &ownerID, &w.Account},
		`SELECT w.name, w.pipeline, w.created, a.id, a.name
		FROM workspaces w JOIN accounts a ON a.id = w.account_id WHERE w.id = $1`, w.ID)
	w.Items = standing.View{Tx: t.Tx, Workspace: id, Member: c.reader()}.Total()
	w.Role = c.roleUnder(ownerID)
	w.Aliases = t.aliasesOf(c, &w)
	return w
}

func (t *tx) aliasesOf(c *Caller, w *api.Workspace) []string {
	if w.Role == api.RoleGuest {
		return scan.All(t.Tx, scan.Column[string], `SELECT repo FROM guest_bindings WHERE member_id = $1 AND workspace_id = $2 ORDER BY repo`, c.Member.ID, w.ID)
	}
	return scan.All(t.Tx, scan.Column[string], `SELECT a.former FROM bindings b JOIN aliases a ON a.account_id = b.account_id AND a.repo = b.repo
		WHERE b.workspace_id = $1 AND b.depth = (SELECT MAX(depth) FROM bindings WHERE account_id = b.account_id AND repo = b.repo) ORDER BY a.former`, w.ID)
}

// describeWhole is describe for the operator, who counts private items too.
func (t *tx) describeWhole(accountID, id string) api.Workspace {
	w := t.describe(operator(accountID), id)
	t.Get(scan.Into{&w.Items}, `SELECT COUNT(*) FROM items WHERE workspace_id = $1 AND NOT deleted`, w.ID)
	return w
}

// AllWorkspaces lists every account's, for the operator.
func (s *Store) AllWorkspaces(ctx context.Context) ([]api.Workspace, error) {
	return read(ctx, s, func(t *tx) ([]api.Workspace, error) {
		all := scan.All(t.Tx, func(w *api.Workspace) scan.Into { return scan.Into{&w.ID, &w.Account} },
			`SELECT w.id, a.id FROM workspaces w JOIN accounts a ON a.id = w.account_id ORDER BY a.name, w.created, w.id`)
		for i, w := range all {
			all[i] = t.describeWhole(w.Account, w.ID) // which puts the account's name there
		}
		return all, nil
	})
}

// ownerOf returns a workspace's account, or "" if there is no such workspace.
func (t *tx) ownerOf(workspaceID string) (accountID string) {
	t.Get(scan.Into{&accountID}, `SELECT account_id FROM workspaces WHERE id = $1`, workspaceID)
	return accountID
}
