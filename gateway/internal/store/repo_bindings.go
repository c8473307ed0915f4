package store

import (
	"context"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/internal/protocol"
)

const maxAliases = 4

// Binding returns the workspace that a repo uses.
func (s *Store) Binding(ctx context.Context, c *Caller, remote string) (*protocol.Binding, error) {
	repo, err := repoKey(remote)
	if err != nil {
		return nil, err
	}
	b, err := read(ctx, s, func(t *tx) (*protocol.Binding, error) { return t.binding(c, repo), nil })
	if err == nil && b == nil {
		err = refusal.New(api.NotFound, repo+" has no workspace", "run `memo init` in a clone of it")
	}
	return b, err
}

// Bind returns a repo's binding, making a workspace if it has none.
func (s *Store) Bind(ctx context.Context, c *Caller, in protocol.Bind) (*protocol.Binding, error) {
	repo, err := repoKey(in.Repo)
	if err != nil {
		return nil, err
	}
	b, err := read(ctx, s, func(t *tx) (*protocol.Binding, error) { return t.binding(c, repo), nil })
	switch {
	case err != nil:
		return nil, err
	case len(in.Aliases) > maxAliases:
		return nil, refusal.Invalid("a repo takes at most %d aliases at once", maxAliases)
	case b != nil && (in.RenamedFrom == "" && len(in.Aliases) == 0 || c.Key.ReadOnly):
		return b, nil
	case c.Key.ReadOnly:
		return nil, refusal.New(api.Forbidden, repo+" has no workspace, and a read-only key cannot make one", "have a member run `memo init` in it first")
	}
	return writeUnder(ctx, s, accountLocks(c.accountID), func(t *tx) (*protocol.Binding, error) {
		if in.RenamedFrom != "" {
			if err := t.rename(c, in.RenamedFrom, repo); err != nil {
				return nil, err
			}
		}
		b := t.binding(c, repo)
		if b == nil {
			b = t.bindNew(c, repo)
		}
		for i := 0; err == nil && b.Role == api.RoleMember && i < len(in.Aliases); i++ {
			err = t.addAlias(c.accountID, in.Aliases[i], b.Repo)
		}
		return b, err
	})
}

// addAlias leaves alone a key that leads anywhere already.
func (t *tx) addAlias(accountID, remote, repo string) error {
	alias, err := repoKey(remote)
	if err == nil && t.accountBinding(accountID, alias) == nil {
		t.Exec(`INSERT INTO aliases (account_id, former, repo) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, accountID, alias, repo)
	}
	return err
}

func (t *tx) bindNew(c *Caller, repo string) *protocol.Binding {
	repo = t.currentKey(c.accountID, repo)
	id := t.addWorkspace(c.accountID, repo, "")
	t.auditIn(c.accountID, id, c, "repo.bound", repo)
	t.pushBinding(c.accountID, api.PipelineRepo{Repo: repo}, id)
	return &protocol.Binding{Workspace: id, Repo: repo, Role: api.RoleMember}
}

// pushBinding binds a repo, and keeps its earlier bindings as its way back.
func (t *tx) pushBinding(accountID string, r api.PipelineRepo, workspaceID string) {
	t.Exec(`INSERT INTO bindings (account_id, repo, depth, workspace_id, environment)
		SELECT $1, $2, COALESCE(MAX(depth), 0) + 1, $3, $4 FROM bindings WHERE account_id = $1 AND repo = $2`,
		accountID, r.Repo, workspaceID, r.Environment)
}

func (t *tx) bindGuest(c *Caller, repo, workspaceID string) *protocol.Binding {
	t.Exec(`INSERT INTO guest_bindings (member_id, repo, workspace_id) VALUES ($1, $2, $3)
		ON CONFLICT (member_id, repo) DO UPDATE SET workspace_id = excluded.workspace_id`, c.Member.ID, repo, workspaceID)
	return t.guestBinding(c, repo)
}

// binding returns where a repo belongs for this caller, or nil.
func (t *tx) binding(c *Caller, repo string) *protocol.Binding {
	if b := t.guestBinding(c, repo); b != nil {
		return b
	}
	return t.accountBinding(c.accountID, repo)
}

func (t *tx) accountBinding(accountID, repo string) *protocol.Binding {
	b := &protocol.Binding{Role: api.RoleMember}
	found := t.Get(scan.Into{&b.Workspace, &b.Pipeline, &b.Repo, &b.Environment},
		`SELECT w.id, w.pipeline, b.repo, b.environment FROM bindings b JOIN workspaces w ON w.id = b.workspace_id
		WHERE b.account_id = $1 AND b.repo = COALESCE((SELECT repo FROM aliases WHERE account_id = $1 AND former = $2), $2)
		ORDER BY b.depth DESC LIMIT 1`, accountID, repo)
	if !found {
		return nil
	}
	return b
}

// guestBinding gives the repo the key and label that the workspace's members
// know it by.
func (t *tx) guestBinding(c *Caller, repo string) *protocol.Binding {
	b := &protocol.Binding{Role: api.RoleGuest}
	var ownerID string
	found := t.Get(scan.Into{&b.Workspace, &b.Pipeline, &ownerID},
		`SELECT w.id, w.pipeline, w.account_id FROM guest_bindings g JOIN workspaces w ON w.id = g.workspace_id
		WHERE g.member_id = $1 AND g.repo = $2`, c.Member.ID, repo)
	if !found {
		return nil
	}
	b.Repo = t.currentKey(ownerID, repo)
	b.Deserted = len(t.boundRepos(b.Workspace)) == 0
	t.Get(scan.Into{&b.Environment}, `SELECT environment FROM bindings WHERE workspace_id = $1 AND repo = $2`, b.Workspace, b.Repo)
	return b
}

// currentKey follows a rename.
func (t *tx) currentKey(accountID, repo string) string {
	t.Get(scan.Into{&repo}, `SELECT repo FROM aliases WHERE account_id = $1 AND former = $2`, accountID, repo)
	return repo
}

// boundRepos lists the repos that use a workspace now.
func (t *tx) boundRepos(workspaceID string) []api.PipelineRepo {
	return scan.All(t.Tx, func(r *api.PipelineRepo) scan.Into { return scan.Into{&r.Repo, &r.Environment} },
		`SELECT repo, environment FROM bindings b WHERE workspace_id = $1
		AND depth = (SELECT MAX(depth) FROM bindings WHERE account_id = b.account_id AND repo = b.repo) ORDER BY repo`, workspaceID)
}
