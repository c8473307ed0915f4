package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/gateway/internal/store/paging"
)

const maxPipelineRepos = 100

// Pipelines lists the account's pipelines by name.
func (s *Store) Pipelines(ctx context.Context, c *Caller, p paging.Request) (api.Page[api.Pipeline], error) {
	return readPage(ctx, s, p, func(p *api.Pipeline) paging.Position { return paging.Position{ID: p.Name} }, func(t *tx) ([]api.Pipeline, error) {
		all, err := scan.All(t.Tx, func(p *api.Pipeline) scan.Into { return scan.Into{&p.Name, &p.Workspace} },
			`SELECT pipeline, id FROM workspaces WHERE account_id = $1 AND pipeline <> ''`, c.accountID)
		for i := 0; err == nil && i < len(all); i++ {
			all[i].Repos, err = t.boundRepos(all[i].Workspace)
		}
		return all, err
	})
}

// pipelineWorkspace returns "" if the account has no such pipeline.
func (t *tx) pipelineWorkspace(accountID, name string) (id string, err error) {
	_, err = t.Get(scan.Into{&id}, `SELECT id FROM workspaces WHERE account_id = $1 AND pipeline = $2`, accountID, name)
	return id, err
}

// CreatePipeline binds repos to one new workspace.
func (s *Store) CreatePipeline(ctx context.Context, c *Caller, in api.NewPipeline) (out api.PipelineChange, err error) {
	if out.Name, err = requiredName("the pipeline's name", in.Name); err != nil {
		return out, err
	}
	if len(in.Repos) == 0 || len(in.Repos) > maxPipelineRepos {
		return out, refusal.Invalid("a pipeline has 1 to %d repos; name each with --repo", maxPipelineRepos)
	}
	return writeUnder(ctx, s, accountLocks(c.accountID), func(t *tx) (api.PipelineChange, error) {
		t.dryRun = in.DryRun
		if err := t.checkNameFree(c, out.Name); err != nil {
			return out, err
		}
		if out.Moves, err = t.planMoves(c, in.Repos); err != nil {
			return out, err
		}
		if !in.AllowRebind && !in.DryRun {
			if err := checkUnbound(out.Moves); err != nil {
				return out, err
			}
		}
		if err := t.moveIn(c, &out, in.CopyItems); err != nil {
			return out, err
		}
		if in.DryRun {
			setDestination(&out, "")
		}
		return out, nil
	})
}

func (t *tx) checkNameFree(c *Caller, name string) error {
	id, err := t.pipelineWorkspace(c.accountID, name)
	if id != "" {
		return refusal.New(api.Conflict, fmt.Sprintf("there is already a pipeline named %q", name), "choose another name, or free it with `memo pipeline delete`")
	}
	return err
}

func (t *tx) planMoves(c *Caller, repos []api.PipelineRepo) ([]api.Move, error) {
	var moves []api.Move
	for _, r := range repos {
		move, err := t.planMove(c, r)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(moves, func(m api.Move) bool { return m.Repo == move.Repo }) {
			return nil, refusal.New(api.Invalid, move.Repo+" is listed twice", "list each repo once")
		}
		moves = append(moves, move)
	}
	return moves, nil
}

func (t *tx) planMove(c *Caller, r api.PipelineRepo) (m api.Move, err error) {
	if m.Environment, err = optionalName("an environment", r.Environment); err != nil {
		return m, err
	}
	if m.Repo, err = repoKey(r.Repo); err != nil {
		return m, err
	}
	if visited, err := t.guestBinding(c, m.Repo); visited != nil || err != nil {
		return m, cmp.Or(err, refusal.New(api.Forbidden, "you are a guest in "+m.Repo+", and a guest cannot move a repo", "ask one of its workspace's members"))
	}
	if m.Repo, err = t.currentKey(c.accountID, m.Repo); err != nil {
		return m, err
	}
	b, err := t.accountBinding(c.accountID, m.Repo)
	if b == nil {
		return m, err
	}
	m.From, m.FromPipeline = b.Workspace, b.Pipeline
	err = t.countLeftBehind(c, &m)
	return m, err
}

// countLeftBehind counts a moving repo's items. In a workspace of its own they
// all are, whatever their stamp.
func (t *tx) countLeftBehind(c *Caller, m *api.Move) error {
	_, err := t.Get(scan.Into{&m.Items}, `SELECT COUNT(*) FROM items WHERE`+readable+`AND (repo = $3 OR $4 = '')`,
		m.From, c.Member.ID, m.Repo, m.FromPipeline)
	return err
}

func checkUnbound(moves []api.Move) error {
	var bound []string
	for _, m := range moves {
		switch {
		case m.FromPipeline != "":
			bound = append(bound, fmt.Sprintf("%s is already in the pipeline %q", m.Repo, m.FromPipeline))
		case m.From != "":
			bound = append(bound, m.Repo+" already has a workspace")
		}
	}
	if len(bound) == 0 {
		return nil
	}
	return refusal.New(api.AlreadyBound, strings.Join(bound, ", and "),
		"pass --allow-rebind to move; earlier items stay in the old workspace unless you add --copy-items")
}

func setDestination(change *api.PipelineChange, workspaceID string) {
	change.Workspace = workspaceID
	for i := range change.Moves {
		change.Moves[i].To = workspaceID
	}
}

func (t *tx) moveIn(c *Caller, change *api.PipelineChange, copyItems bool) error {
	id, err := t.addWorkspace(c.accountID, change.Name, change.Name)
	if err != nil {
		return err
	}
	setDestination(change, id)
	for _, m := range change.Moves {
		if err := t.auditIn(c.accountID, id, c, "repo.rebound", m.Repo+" into the pipeline "+change.Name); err != nil {
			return err
		}
		if err := t.pushBinding(c.accountID, m.PipelineRepo, id); err != nil {
			return err
		}
	}
	if !copyItems {
		return nil
	}
	return t.copyItems(c, change)
}

// copyItems copies everyone's items, and counts those that the caller may read.
func (t *tx) copyItems(c *Caller, change *api.PipelineChange) error {
	var arrivals []*arrival
	var counters []*int
	for i := range change.Moves {
		m := &change.Moves[i]
		items, err := scan.All(t.Tx, placedColumns, `SELECT `+placedFields+` FROM items WHERE workspace_id = $1 AND NOT deleted
			AND (repo = $2 OR $3 = '') ORDER BY time, id`, m.From, m.Repo, m.FromPipeline)
		if err != nil {
			return err
		}
		for _, it := range items {
			history, err := t.history(m.From, it.AuthorID, &it.Item)
			if err != nil {
				return err
			}
			if it.Repo == m.Repo {
				it.Environment = m.Environment
			}
			history = append(history, t.event(c, "copied", "", "to the pipeline "+change.Name))
			arrivals, counters = append(arrivals, &arrival{Item: it.Item, origin: it.origin, history: history}), append(counters, &m.Copied)
		}
	}
	err := t.land(change.Workspace, arrivals, mendLinks)
	for i, a := range arrivals {
		if a.added && mayRead(c.Member.ID, &a.Item) {
			*counters[i]++
		}
	}
	return err
}

// LeavePipeline returns one repo to where it was before.
func (s *Store) LeavePipeline(ctx context.Context, c *Caller, remote string) (out api.PipelineChange, err error) {
	repo, err := repoKey(remote)
	if err != nil {
		return out, err
	}
	return writeUnder(ctx, s, accountLocks(c.accountID), func(t *tx) (api.PipelineChange, error) {
		b, err := t.accountBinding(c.accountID, repo)
		if err != nil {
			return out, err
		}
		if b == nil || b.Pipeline == "" {
			return out, refusal.New(api.NotFound, repo+" is in none of your account's pipelines", "see them with `memo pipeline list`")
		}
		return t.moveOut(c, b.Pipeline, b.Workspace, []api.PipelineRepo{{Repo: b.Repo, Environment: b.Environment}})
	})
}

// DeletePipeline returns all of a pipeline's repos to where they were before,
// and frees its name. Its workspace stays readable.
func (s *Store) DeletePipeline(ctx context.Context, c *Caller, name string) (api.PipelineChange, error) {
	return writeUnder(ctx, s, accountLocks(c.accountID), func(t *tx) (out api.PipelineChange, err error) {
		id, err := t.pipelineWorkspace(c.accountID, name)
		if err != nil {
			return out, err
		}
		if id == "" || name == "" {
			return out, refusal.New(api.NotFound, fmt.Sprintf("there is no pipeline named %q", name), "see them with `memo pipeline list`")
		}
		repos, err := t.boundRepos(id)
		if err != nil {
			return out, err
		}
		if out, err = t.moveOut(c, name, id, repos); err != nil {
			return out, err
		}
		if err := t.auditIn(c.accountID, id, c, "pipeline.deleted", name); err != nil {
			return out, err
		}
		return out, t.ExecAll([]string{
			`DELETE FROM bindings WHERE workspace_id = $1`, // no way back leads here any more
			`UPDATE workspaces SET pipeline = '' WHERE id = $1`,
		}, id)
	})
}

func (t *tx) moveOut(c *Caller, pipeline, workspaceID string, repos []api.PipelineRepo) (api.PipelineChange, error) {
	out := api.PipelineChange{Name: pipeline, Workspace: workspaceID, Moves: []api.Move{}}
	for _, r := range repos {
		m := api.Move{PipelineRepo: r, From: workspaceID, FromPipeline: pipeline}
		if err := t.Exec(`DELETE FROM bindings WHERE workspace_id = $1 AND repo = $2`, workspaceID, r.Repo); err != nil {
			return out, err
		}
		if err := t.auditIn(c.accountID, workspaceID, c, "repo.rebound", r.Repo+" out of the pipeline "+pipeline); err != nil {
			return out, err
		}
		back, err := t.accountBinding(c.accountID, r.Repo)
		if err != nil {
			return out, err
		}
		if back != nil {
			m.To = back.Workspace
		}
		if err := t.countLeftBehind(c, &m); err != nil {
			return out, err
		}
		out.Moves = append(out.Moves, m)
	}
	return out, nil
}
