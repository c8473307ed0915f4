package client

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/memo/memo/client/internal/session"
	"github.com/memo/memo/client/internal/view"
	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/lens"
)

// LensRequest asks for a lens.
type LensRequest struct {
	Task     string
	Budget   int  // in tokens; the profile's if zero
	MaxBytes int  // a second ceiling, or zero
	Fresh    bool // serve in full what this session was already served
	// NoOverview leaves out what would stand in for a task's notes: the map of a repo that
	// has none and, with no task, all but the standing ones.
	NoOverview bool
}

// Context returns the lens for a task, which may be empty: the items that bear on
// it, checked against the checkout and packed into a budget of tokens (the
// profile's if zero). What the agent's session already has comes back as ids.
func (c *Client) Context(ctx context.Context, task string, budget int) (*lens.Lens, error) {
	return c.Lens(ctx, LensRequest{Task: task, Budget: budget})
}

// Lens is [Client.Context] with more options.
func (c *Client) Lens(ctx context.Context, request LensRequest) (*lens.Lens, error) {
	record := c.served().Open(c.agent.Session, c.agent.Model)
	profile, settings, err := c.lensSettings(record.Model)
	if err != nil {
		return nil, err
	}
	if request.NoOverview {
		settings.Near, settings.Recent = 0, 0
	}
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	in := lens.Input{
		Task: cleanQuery(request.Task), Budget: request.Budget, MaxBytes: request.MaxBytes,
		Now: time.Now(), Member: v.Member, Agent: c.agent.Name, Settings: settings, Change: v.ShortDiff,
	}
	if in.Budget <= 0 {
		in.Budget = profile.Total
	}
	found, err := v.Notes.Candidates(c.gather(v, &in))
	if err != nil {
		return nil, err
	}
	in.Caveat = v.Notes.Caveat()
	named := sync.OnceValue(func() map[string]float64 { return v.Near(in.Task, nil) })
	isLoaded := c.machine().Loaded(c.agent.Name)
	asked, err := resumed(v, in.Task, c.agent.Session, true)
	if err != nil {
		return nil, err
	}
	for _, r := range asked {
		in.Candidates = append(in.Candidates, lens.Candidate{Reading: r, Score: 1, Served: !request.Fresh && record.Has(&r)})
	}
	texts := map[string]string{}
	for i := range found.Hits {
		m := match(v, &found.Hits[i])
		if in.Task == "" && isHistory(&m.Item) || !dropReads(&m.Item) || has(asked, &m.Item) {
			continue
		}
		// Two people, or a file and the gateway, can have one text under two ids.
		key := m.TextKey() + string(m.State)
		if first, again := texts[key]; isLoaded(&m.Reading) || again && first+m.File != "" {
			continue
		}
		texts[key] = m.File
		// An edit makes a note stale, and must not also make it a match for every task.
		if in.Task != "" && m.State == workspace.Stale && m.Parts.Text+m.Parts.Semantic+m.Parts.Edges == 0 && !isAmong(&found.Hits[i].Item, named()) {
			m.Score = 0
		}
		candidate := lens.Candidate{Reading: m.Reading, Score: m.Score, Served: !request.Fresh && record.Has(&m.Reading)}
		if in.Task == "" {
			candidate.Score, candidate.Prominence = m.Parts.WithoutTask()
		}
		in.Candidates = append(in.Candidates, candidate)
	}
	in.Unsent = found.Unsent
	if found.Empty && !request.NoOverview {
		in.Map = v.RepoMap
	}
	packed := lens.Pack(in)
	record.Add(slices.Concat(packed.Items, packed.Rechecks))
	c.reportServing(ctx, &in, &packed)
	return &packed, nil
}

func isAmong(it *workspace.Item, places map[string]float64) bool {
	return slices.ContainsFunc(it.Refs(), func(ref codegraph.Ref) bool { return places[ref.Path]+places[ref.String()] > 0 })
}

// gather asks for more than could fit, since some will not hold here.
func (c *Client) gather(v *view.View, in *lens.Input) protocol.Gather {
	const entryTokens, fewest, most, spare = 40, 50, 1000, 4
	fit := min(max(in.Budget/entryTokens, fewest), most)
	g := protocol.Gather{Operation: workspace.NewID(), Task: in.Task, Matches: fit, Standing: fit / 2}
	branch, changed := v.Branch()
	g.Near = v.Near(in.Task, changed)
	if in.Task == "" {
		notes := min(lens.OverviewTokens/entryTokens, in.Settings.Recent)
		g.Task, g.Matches, g.Recent = branch, min(spare*in.Settings.Near+2*notes, most), min(spare*notes, fewest)
		if notes > 0 {
			g.Central, g.Used = v.Central(), true
		}
	}
	return g
}

func (c *Client) served() session.Dir {
	if c.repo == nil {
		return session.Dir(c.link.Home.Served(c.conn.Workspace))
	}
	return c.Clone().served()
}

// reportServing leaves out captures and files, and drops its errors: the lens matters more than
// its count.
func (c *Client) reportServing(ctx context.Context, in *lens.Input, packed *lens.Lens) {
	if c.agent.Session != "" {
		_ = c.replica.Copy.AddCount(ctx, lensTokensCount, packed.Tokens)
	}
	onTask := map[string]bool{}
	for i := range in.Candidates {
		onTask[in.Candidates[i].Reading.ID] = in.Task != "" && in.Candidates[i].Score >= in.Settings.Floor && in.Candidates[i].Score > 0
	}
	serving := protocol.Serving{Session: c.agent.Session, Agent: c.agent.Name}
	for _, r := range packed.Items {
		if !c.replica.StaysLocal(&r.Item) && r.File == "" {
			serving.Items = append(serving.Items, protocol.ServedItem{ID: r.ID, State: r.State, OnTask: onTask[r.ID]})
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
