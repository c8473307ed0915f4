package client

import (
	"context"
	"path/filepath"

	"github.com/memo/memo/client/internal/served"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/home"
	"github.com/memo/memo/workspace/lens"
)

// StartSession notes an agent session's model, by which its lenses are budgeted.
// With emptied, as after a compaction or a clear, lenses are whole again. That
// covers every session in the work tree, because an MCP server outlives a clear
// and goes on under the old session's id.
func (c *Clone) StartSession(session, model string, emptied bool) {
	records := servedDir(c.home, c.Root)
	if records.Open(session, model); emptied {
		records.Forget()
	}
}

func (s *session) served() served.Dir {
	if s.repo == nil {
		return servedDir(s.home, s.place.Workspace)
	}
	return servedDir(s.home, s.repo.Root)
}

func servedDir(dir, place string) served.Dir {
	return served.Dir(filepath.Join(dir, "served", home.Name(place)))
}

// reportServing leaves out captures, and drops its errors: the lens matters more than
// its count.
func (c *Client) reportServing(ctx context.Context, in *lens.Input, packed *lens.Lens) {
	if c.agent.Session != "" {
		_ = c.local.AddCount(ctx, lensTokensCount, packed.Tokens)
	}
	onTask := map[string]bool{}
	for i := range in.Candidates {
		onTask[in.Candidates[i].Reading.ID] = in.Task != "" && in.Candidates[i].Score >= in.Settings.Floor && in.Candidates[i].Score > 0
	}
	serving := api.Serving{Session: c.agent.Session, Agent: c.agent.Name}
	for _, r := range packed.Items {
		if !c.staysHere(&r.Item) {
			serving.Items = append(serving.Items, api.ServedItem{ID: r.ID, State: r.State, OnTask: onTask[r.ID]})
		}
	}
	if len(serving.Items) > 0 {
		_ = c.conn.Post(ctx, c.path("/servings"), serving, nil)
	}
}
