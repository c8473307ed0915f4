package client

import (
	"context"

	"github.com/memo/memo/client/internal/session"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace/lens"
)

func (c *Client) served() session.Dir {
	if c.repo == nil {
		return session.Dir(c.link.Home.Served(c.conn.Workspace))
	}
	return c.Clone().served()
}

// reportServing leaves out captures, and drops its errors: the lens matters more than
// its count.
func (c *Client) reportServing(ctx context.Context, in *lens.Input, packed *lens.Lens) {
	if c.agent.Session != "" {
		_ = c.replica.Copy.AddCount(ctx, lensTokensCount, packed.Tokens)
	}
	onTask := map[string]bool{}
	for i := range in.Candidates {
		onTask[in.Candidates[i].Reading.ID] = in.Task != "" && in.Candidates[i].Score >= in.Settings.Floor && in.Candidates[i].Score > 0
	}
	serving := api.Serving{Session: c.agent.Session, Agent: c.agent.Name}
	for _, r := range packed.Items {
		if !c.replica.StaysLocal(&r.Item) {
			serving.Items = append(serving.Items, api.ServedItem{ID: r.ID, State: r.State, OnTask: onTask[r.ID]})
		}
	}
	if len(serving.Items) > 0 {
		_ = c.conn.RecordServing(ctx, serving)
	}
}

// Profile returns the token budget in force for the agent, and why.
func (c *Client) Profile() (lens.Profile, error) {
	profile, _, err := c.lensSettings(c.served().Open(c.agent.Session, c.agent.Model).Model)
	return profile, err
}

// lensSettings reads the config's "profile", "profiles" and "lens".
func (c *Client) lensSettings(model string) (profile lens.Profile, settings lens.Settings, err error) {
	clues := lens.Clues{Getenv: c.link.Getenv, Model: model}
	if err := c.link.Config.Setting("profile", &clues.Configured); err != nil {
		return profile, settings, err
	}
	if err := c.link.Config.Setting("profiles", &clues.Defined); err != nil {
		return profile, settings, err
	}
	if profile, err = lens.ChooseProfile(clues); err != nil {
		return profile, settings, err
	}
	settings = profile.Settings()
	err = c.link.Config.Setting("lens", &settings)
	return profile, settings, err
}
