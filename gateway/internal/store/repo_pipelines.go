package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/database/scan"
	"github.com/memo/memo/gateway/internal/refusal"
	"github.com/memo/memo/gateway/internal/store/paging"
	"github.com/memo/memo/internal/protocol"
)

const maxPipelineRepos = 100

// Pipelines lists the account's pipelines by name.
func (s *Store) Pipelines(ctx context.Context, c *Caller, p paging.Request) (protocol.Page[api.Pipeline], error) {
	return readPage(ctx, s, p, func(p *api.Pipeline) paging.Position { return paging.Position{ID: p.Name} }, func(t *tx) []api.Pipeline {
		all := scan.All(t.Tx, func(p *api.Pipeline) scan.Into { return scan.Into{&p.Name, &p.Workspace} },
			`SELECT pipeline, id FROM workspaces WHERE account_id = $1 AND pipeline <> ''`, c.accountID)
		for i := range all {
			all[i].Repos = t.boundRepos(all[i].Workspace)
		}
		return all
	})
}

// pipelineWorkspace returns "" if the account has no such pipeline.
func (t *tx) pipelineWorkspace(accountID, name string) (id string) {
	t.Get(scan.Into{&id}, `SELECT id FROM workspaces WHERE account_id = $1 AND pipeline = $2`, accountID, name)
	return id
}

// CreatePipeline binds repos to one new workspace, or to that of the pipeline that
// the request extends.
func (s *Store) CreatePipeline(ctx context.Context, c *Caller, in api.NewPipeline) (out api.PipelineChange, err error) {
	if out.Name, err = requiredName("the pipeline's name", in.Name); err != nil {
		return out, err
	}
	if len(in.Repos) == 0 || len(in.Repos) > maxPipelineRepos {
		return out, refusal.Invalid("a pipeline has 1 to %d repos; name each with --repo", maxPipelineRepos)
	}
	return writeUnder(ctx, s, accountLocks(c.accountID), func(t *tx) (api.PipelineChange, error) {
		t.dryRun = in.DryRun
		existing, err := t.checkName(c, out.Name, in.Extend)
		if err != nil {
			return out, err
		}
		if out.Moves, err = t.planMoves(c, in.Repos); err != nil {
			return out, err
		}
		if out.Workspace = existing; in.Extend {
			if err := t.checkRoom(&out); err != nil {
				return out, err
			}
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
			setDestination(&out, existing)
		}
		return out, nil
	})
}

// checkName returns the workspace of the pipeline to extend, or "" for a new one.
func (t *tx) checkName(c *Caller, name string, extend bool) (workspaceID string, err error) {
	switch workspaceID = t.pipelineWorkspace(c.accountID, name); {
	case extend && workspaceID == "":
		err = errNoPipeline(name)
	case !extend && workspaceID != "":
		err = refusal.New(api.Conflict, fmt.Sprintf("there is already a pipeline named %q", name), "add repos to it with `memo pipeline add`, or choose another name")
	}
	return workspaceID, err
}

func errNoPipeline(name string) error {
	return refusal.New(api.NotFound, fmt.Sprintf("there is no pipeline named %q", name), "see them with `memo pipeline list`")
}

// checkRoom refuses repos that a pipeline has already, or has no room for.
func (t *tx) checkRoom(change *api.PipelineChange) error {
	for _, m := range change.Moves {
		if m.From == change.Workspace {
			return refusal.New(api.Conflict, fmt.Sprintf("%s is already in the pipeline %q", m.Repo, change.Name), "leave it out")
		}
	}
	repos := t.boundRepos(change.Workspace)
	if len(repos)+len(change.Moves) > maxPipelineRepos {
		return refusal.Invalid("a pipeline has at most %d repos, and this one has %d already", maxPipelineRepos, len(repos))
	}
	return nil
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
	if t.guestBinding(c, m.Repo) != nil {
		return m, refusal.New(api.Forbidden, "you are a guest in "+m.Repo+", and a guest cannot move a repo", "ask one of its workspace's members")
	}
	m.Repo = t.currentKey(c.accountID, m.Repo)
	if b := t.accountBinding(c.accountID, m.Repo); b != nil {
		m.From, m.FromPipeline = b.Workspace, b.Pipeline
		t.countLeftBehind(c, &m)
	}
	return m, nil
}

// countLeftBehind counts a moving repo's items. In a workspace of its own they
// all are, whatever their stamp.
func (t *tx) countLeftBehind(c *Caller, m *api.Move) {
	t.Get(scan.Into{&m.Items}, `SELECT COUNT(*) FROM items WHERE`+readable+`AND (repo = $3 OR $4 = '')`,
		m.From, c.Member.ID, m.Repo, m.FromPipeline)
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
		"pass --allow-rebind to move it; its notes stay in the old workspace unless you add --copy-items")
}

func setDestination(change *api.PipelineChange, workspaceID string) {
	change.Workspace = workspaceID
	for i := range change.Moves {
		change.Moves[i].To = workspaceID
	}
}

func (t *tx) moveIn(c *Caller, change *api.PipelineChange, copyItems bool) error {
	id := change.Workspace
	if id == "" {
		id = t.addWorkspace(c.accountID, change.Name, change.Name)
	}
	setDestination(change, id)
	for _, m := range change.Moves {
		t.auditIn(c.accountID, id, c, "repo.rebound", m.Repo+" into the pipeline "+change.Name)
		t.pushBinding(c.accountID, m.PipelineRepo, id)
	}
	if !copyItems {
		return nil
	}
	return t.copyItems(c, change)
}

// copyItems copies everyone's items, and counts those that the caller may read.
func (t *tx) copyItems(c *Caller, change *api.PipelineChange) error {
	var incoming []*incomingItem
	var counters []*int
	for i := range change.Moves {
		m := &change.Moves[i]
		items := scan.All(t.Tx, placedColumns, `SELECT `+placedFields+` FROM items WHERE workspace_id = $1 AND NOT deleted
			AND (repo = $2 OR $3 = '') ORDER BY time, id`, m.From, m.Repo, m.FromPipeline)
		for _, it := range items {
			history := t.history(m.From, it.AuthorID, &it.Item)
			if it.Repo == m.Repo {
				it.Environment = m.Environment
			}
			history = append(history, t.event(c, "copied", "", "to the pipeline "+change.Name))
			incoming, counters = append(incoming, &incomingItem{Item: it.Item, origin: it.origin, history: history}), append(counters, &m.Copied)
		}
	}
	err := t.storeIncoming(change.Workspace, incoming, repairLinks)
	for i, a := range incoming {
		if a.added && mayRead(c.Member.ID, &a.Item) {
			*counters[i]++
		}
	}
	return err
}
