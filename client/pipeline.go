package client

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/home"
)

// PipelineChange says which repos changed workspace.
type PipelineChange struct {
	api.PipelineChange
	// Followed is the repo of the Client's own clone, if that moved with it. The
	// Client stays on the old workspace, and the next [Open] finds the new one.
	Followed string `json:"followed,omitempty"`
}

// Pipelines lists the account's pipelines.
func (c *Client) Pipelines(ctx context.Context) ([]api.Pipeline, error) {
	return remote.List[api.Pipeline](ctx, c.conn, "/v1/pipelines")
}

// CreatePipeline binds repos to one new workspace, all of them or none. Each is
// spelled as for [Client.RepoKey].
func (c *Client) CreatePipeline(ctx context.Context, request api.NewPipeline) (*PipelineChange, error) {
	request.Repos = slices.Clone(request.Repos)
	for i := range request.Repos {
		var err error
		if request.Repos[i].Repo, err = c.RepoKey(ctx, request.Repos[i].Repo); err != nil {
			return nil, fmt.Errorf("repo %d: %w", i+1, err) // its spelling may hold a credential
		}
	}
	change, err := call[api.PipelineChange](ctx, c.conn, http.MethodPost, "/v1/pipelines", request)
	switch {
	case err != nil:
		return nil, err
	case request.DryRun:
		return &PipelineChange{PipelineChange: *change}, nil
	}
	return c.follow(ctx, change), nil
}

// LeavePipeline returns a repo, spelled as for [Client.RepoKey], to the workspace
// that it had before. If it had none, it is unbound.
func (c *Client) LeavePipeline(ctx context.Context, repo string) (*PipelineChange, error) {
	named, err := c.identify(ctx, repo)
	if err != nil {
		return nil, err
	}
	// The repo is often just the one in the working folder, which may not be the team's.
	list, err := listRepos(ctx, c.conn)
	key := list.find(named)
	if key == "" {
		return nil, cmp.Or[error](err, &api.Error{Code: api.NotFound, Message: named.Key + " is in none of your account's pipelines", Hint: "see them with `memo pipeline list`"})
	}
	change, err := call[api.PipelineChange](ctx, c.conn, http.MethodDelete, "/v1/bindings/pipeline?repo="+url.QueryEscape(key), nil)
	if err != nil {
		return nil, err
	}
	return c.follow(ctx, change), nil
}

// DeletePipeline does that for all of a pipeline's repos, and frees its name. Its
// items can still be read, through [Options.Workspace].
func (c *Client) DeletePipeline(ctx context.Context, name string) (*PipelineChange, error) {
	change, err := remove[api.PipelineChange](ctx, c.conn, "/v1/pipelines", name)
	if err != nil {
		return nil, err
	}
	return c.follow(ctx, change), nil
}

// follow records where the clone's repo now belongs. The change is made by then,
// so a failure here is only a notice.
func (c *Client) follow(ctx context.Context, change *api.PipelineChange) *PipelineChange {
	result := &PipelineChange{PipelineChange: *change}
	_, before := c.caller()
	if c.repo == nil || before.Repo == "" {
		return result
	}
	ctx = context.WithoutCancel(ctx)
	now, err := c.lookUpBinding(ctx, before.Repo)
	unbound := remote.Is(err, api.NotFound)
	moved := slices.ContainsFunc(change.Moves, func(m api.Move) bool { return m.Repo == before.Repo || m.Repo == now.Repo })
	if !moved || now.Workspace == before.Workspace {
		return result
	}
	if err == nil || unbound {
		err = home.Update(ctx, c.home, func(config *home.Config) error {
			if clone, joined := c.recordedIn(config); joined && clone.Place == c.place {
				if clone.Left = unbound; !unbound {
					clone.Workspace = now.Workspace
				}
				config.Clones[c.repo.CommonDir] = clone
				result.Followed = before.Repo
			}
			return nil
		})
	}
	if err != nil {
		result.Followed = ""
		c.opts.Notice(fmt.Sprintf("this clone has not followed its repo: %v; run `memo init`", err))
	}
	return result
}
