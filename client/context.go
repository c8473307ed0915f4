package client

import (
	"cmp"
	"context"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/lens"
)

const (
	defaultLensBudget = 8000
	lensCandidates    = 100
)

// Context returns the lens for a task, which may be empty: the items that bear on
// it, checked against the checkout and packed into a budget of tokens (the
// profile's if zero).
func (c *Client) Context(ctx context.Context, task string, budget int) (*lens.Lens, error) {
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	in := lens.Input{Task: task, Budget: cmp.Or(budget, defaultLensBudget), Now: time.Now(), Member: v.member, Agent: c.agent.Name}
	scores := map[string]float64{}
	if task != "" {
		var found api.Hits
		if err := c.conn.Post(ctx, c.path("/search"), api.Search{Query: task, Limit: lensCandidates}, &found); err != nil {
			return nil, err
		}
		for _, hit := range found.Hits {
			scores[hit.Item.ID] = hit.Score
		}
	}
	err = c.local.Each(ctx, func(it *workspace.Item) bool {
		if scores[it.ID] > 0 || lens.IsStanding(it.Type) || task == "" && len(in.Candidates) < lensCandidates {
			in.Candidates = append(in.Candidates, lens.Candidate{Reading: v.read(it), Score: scores[it.ID]})
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	in.Map = func(budget int) string {
		code, err := c.warm.get(v)
		if err != nil {
			return ""
		}
		return code.index.Map(budget)
	}
	packed := lens.Pack(in)
	serving := api.Serving{Session: c.agent.Session, Agent: c.agent.Name}
	for _, r := range packed.Items {
		serving.Items = append(serving.Items, api.ServedItem{ID: r.ID, State: r.State, OnTask: scores[r.ID] > 0})
	}
	if len(serving.Items) > 0 {
		_ = c.conn.Post(ctx, c.path("/servings"), serving, nil) // the lens matters more than its count
	}
	return &packed, nil
}
