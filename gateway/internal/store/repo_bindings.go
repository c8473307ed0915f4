package store

import (
	"context"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/refusal"
)

const maxAliases = 4

// Binding returns the workspace that a repo uses.
func (s *Store) Binding(ctx context.Context, c *Caller, remote string) (*api.Binding, error) {
	repo, err := repoKey(remote)
	if err != nil {
		return nil, err
	}
	b, err := read(ctx, s, func(t *tx) (*api.Binding, error) { return t.binding(c, repo) })
	if err == nil && b == nil {
		err = refusal.New(api.NotFound, repo+" has no workspace", "run `memo init` in a clone of it")
	}
	return b, err
}

// Bind returns a repo's binding, making a workspace if it has none.
func (s *Store) Bind(ctx context.Context, c *Caller, in api.Bind) (*api.Binding, error) {
	repo, err := repoKey(in.Repo)
	if err != nil {
		return nil, err
	}
	b, err := read(ctx, s, func(t *tx) (*api.Binding, error) { return t.binding(c, repo) })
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
	return writeUnder(ctx, s, accountLocks(c.accountID), func(t *tx) (*api.Binding, error) {
		if in.RenamedFrom != "" {
			if err := t.rename(c, in.RenamedFrom, repo); err != nil {
				return nil, err
			}
		}
		b, err := t.binding(c, repo)
		if b == nil && err == nil {
			b, err = t.bindNew(c, repo)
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
	if err != nil {
		return err
	}
	if b, err := t.accountBinding(accountID, alias); b != nil || err != nil {
		return err
	}
	return t.Exec(`INSERT INTO aliases (account_id, former, repo) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, accountID, alias, repo)
}

func (t *tx) bindNew(c *Caller, repo string) (*api.Binding, error) {
	repo, err := t.currentKey(c.accountID, repo)
	if err != nil {
		return nil, err
	}
	id, err := t.addWorkspace(c.accountID, repo, "")
	if err != nil {
		return nil, err
	}
	b := &api.Binding{Workspace: id, Repo: repo, Role: api.RoleMember}
	if err := t.auditIn(c.accountID, id, c, "repo.bound", repo); err != nil {
		return nil, err
	}
	return b, t.pushBinding(c.accountID, api.PipelineRepo{Repo: repo}, id)
}

// pushBinding binds a repo, and keeps its earlier bindings as its way back.
func (t *tx) pushBinding(accountID string, r api.PipelineRepo, workspaceID string) error {
	return t.Exec(`INSERT INTO bindings (account_id, repo, depth, workspace_id, environment)
		SELECT $1, $2, COALESCE(MAX(depth), 0) + 1, $3, $4 FROM bindings WHERE account_id = $1 AND repo = $2`,
		accountID, r.Repo, workspaceID, r.Environment)
}

func (t *tx) bindGuest(c *Caller, repo, workspaceID string) (*api.Binding, error) {
	err := t.Exec(`INSERT INTO guest_bindings (member_id, repo, workspace_id) VALUES ($1, $2, $3)
		ON CONFLICT (member_id, repo) DO UPDATE SET workspace_id = excluded.workspace_id`, c.Member.ID, repo, workspaceID)
	if err != nil {
		return nil, err
	}
	return t.guestBinding(c, repo)
}

// binding returns where a repo belongs for this caller, or nil.
func (t *tx) binding(c *Caller, repo string) (*api.Binding, error) {
	if b, err := t.guestBinding(c, repo); b != nil || err != nil {
		return b, err
	}
	return t.accountBinding(c.accountID, repo)
}

func (t *tx) accountBinding(accountID, repo string) (*api.Binding, error) {
	b := &api.Binding{Role: api.RoleMember}
	found, err := t.Get(scan.Into{&b.Workspace, &b.Pipeline, &b.Repo, &b.Environment},
		`SELECT w.id, w.pipeline, b.repo, b.environment FROM bindings b JOIN workspaces w ON w.id = b.workspace_id
		WHERE b.account_id = $1 AND b.repo = COALESCE((SELECT repo FROM aliases WHERE account_id = $1 AND former = $2), $2)
		ORDER BY b.depth DESC LIMIT 1`, accountID, repo)
	if !found {
		return nil, err
	}
	return b, nil
}

// guestBinding gives the repo the key and label that the workspace's members
// know it by.
func (t *tx) guestBinding(c *Caller, repo string) (*api.Binding, error) {
	b := &api.Binding{Role: api.RoleGuest}
	var ownerID string
	found, err := t.Get(scan.Into{&b.Workspace, &b.Pipeline, &ownerID},
		`SELECT w.id, w.pipeline, w.account_id FROM guest_bindings g JOIN workspaces w ON w.id = g.workspace_id
		WHERE g.member_id = $1 AND g.repo = $2`, c.Member.ID, repo)
	if !found {
		return nil, err
	}
	if b.Repo, err = t.currentKey(ownerID, repo); err != nil {
		return nil, err
	}
	repos, err := t.boundRepos(b.Workspace)
	if err != nil {
		return nil, err
	}
	b.Deserted = len(repos) == 0
	_, err = t.Get(scan.Into{&b.Environment}, `SELECT environment FROM bindings WHERE workspace_id = $1 AND repo = $2`, b.Workspace, b.Repo)
	return b, err
}

// currentKey follows a rename.
func (t *tx) currentKey(accountID, repo string) (string, error) {
	_, err := t.Get(scan.Into{&repo}, `SELECT repo FROM aliases WHERE account_id = $1 AND former = $2`, accountID, repo)
	return repo, err
}

// boundRepos lists the repos that use a workspace now.
func (t *tx) boundRepos(workspaceID string) ([]api.PipelineRepo, error) {
	return scan.All(t.Tx, func(r *api.PipelineRepo) scan.Into { return scan.Into{&r.Repo, &r.Environment} },
		`SELECT repo, environment FROM bindings b WHERE workspace_id = $1
		AND depth = (SELECT MAX(depth) FROM bindings WHERE account_id = b.account_id AND repo = b.repo) ORDER BY repo`, workspaceID)
}
