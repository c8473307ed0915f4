package client

import (
	"context"
	"fmt"
	"slices"

	"github.com/memo/memo/client/internal/remote"
	"github.com/memo/memo/gateway/api"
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
	return remote.Pipelines.Call(ctx, c.conn)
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
	change, err := remote.CreatePipeline.Call(ctx, c.conn, request)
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
	key, err := c.link.PipelineRepo(ctx, repo)
	if err != nil {
		return nil, err
	}
	change, err := c.conn.LeavePipeline(ctx, key)
	if err != nil {
		return nil, err
	}
	return c.follow(ctx, change), nil
}

// DeletePipeline does that for all of a pipeline's repos, and frees its name. Its
// items can still be read, through [Options.Workspace].
func (c *Client) DeletePipeline(ctx context.Context, name string) (*PipelineChange, error) {
	change, err := remote.DeletePipeline.Call(ctx, c.conn, name)
	if err != nil {
		return nil, err
	}
	return c.follow(ctx, change), nil
}

// follow moves the clone along with its repo. The change is made by then, so a failure
// here is only a notice.
func (c *Client) follow(ctx context.Context, change *api.PipelineChange) *PipelineChange {
	result, before := &PipelineChange{PipelineChange: *change}, c.replica.Binding()
	followed, err := c.link.Follow(context.WithoutCancel(ctx), before, change.Moves)
	if followed {
		result.Followed = before.Repo
	} else if err != nil {
		c.link.Notice(fmt.Sprintf("this clone has not followed its repo: %v; run `memo init`", err))
	}
	return result
}

// RepoKey returns the key of a repo, given any spelling of its remote or the path
// of a clone. "." is the Client's own.
func (c *Client) RepoKey(ctx context.Context, spelling string) (string, error) {
	return c.link.RepoKey(ctx, spelling)
}
