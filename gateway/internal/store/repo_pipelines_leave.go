package store

import (
	"context"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/refusal"
)

// LeavePipeline returns one repo to where it was before.
func (s *Store) LeavePipeline(ctx context.Context, c *Caller, remote string) (out api.PipelineChange, err error) {
	repo, err := repoKey(remote)
	if err != nil {
		return out, err
	}
	return writeUnder(ctx, s, accountLocks(c.accountID), func(t *tx) (api.PipelineChange, error) {
		b := t.accountBinding(c.accountID, repo)
		if b == nil || b.Pipeline == "" {
			return out, refusal.New(api.NotFound, repo+" is in none of your account's pipelines", "see them with `memo pipeline list`")
		}
		return t.moveOut(c, b.Pipeline, b.Workspace, []api.PipelineRepo{{Repo: b.Repo, Environment: b.Environment}}), nil
	})
}

// DeletePipeline returns all of a pipeline's repos to where they were before,
// and frees its name. Its workspace stays readable.
func (s *Store) DeletePipeline(ctx context.Context, c *Caller, name string) (api.PipelineChange, error) {
	return writeUnder(ctx, s, accountLocks(c.accountID), func(t *tx) (out api.PipelineChange, err error) {
		id := t.pipelineWorkspace(c.accountID, name)
		if id == "" || name == "" {
			return out, errNoPipeline(name)
		}
		out = t.moveOut(c, name, id, t.boundRepos(id))
		t.auditIn(c.accountID, id, c, "pipeline.deleted", name)
		t.ExecAll([]string{
			`DELETE FROM bindings WHERE workspace_id = $1`, // no way back leads here any more
			`UPDATE workspaces SET pipeline = '' WHERE id = $1`,
		}, id)
		return out, nil
	})
}

func (t *tx) moveOut(c *Caller, pipeline, workspaceID string, repos []api.PipelineRepo) api.PipelineChange {
	out := api.PipelineChange{Name: pipeline, Workspace: workspaceID, Moves: []api.Move{}}
	for _, r := range repos {
		m := api.Move{PipelineRepo: r, From: workspaceID, FromPipeline: pipeline}
		t.Exec(`DELETE FROM bindings WHERE workspace_id = $1 AND repo = $2`, workspaceID, r.Repo)
		t.auditIn(c.accountID, workspaceID, c, "repo.rebound", r.Repo+" out of the pipeline "+pipeline)
		if back := t.accountBinding(c.accountID, r.Repo); back != nil {
			m.To = back.Workspace
		}
		t.countLeftBehind(c, &m)
		out.Moves = append(out.Moves, m)
	}
	return out
}
