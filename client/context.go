package client

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/codegraph/lang"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/lens"
	"github.com/memo/memo/workspace/rank"
)

// LensRequest asks for a lens.
type LensRequest struct {
	Task     string
	Budget   int  // in tokens; the profile's if zero
	MaxBytes int  // a second ceiling, or zero
	Fresh    bool // serve in full what this session was already served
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
	v, err := c.view(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()
	in := lens.Input{
		Task: cleanQuery(request.Task), Budget: request.Budget, MaxBytes: request.MaxBytes,
		Now: time.Now(), Member: v.member, Agent: c.agent.Name, Settings: settings, Change: v.change,
	}
	if in.Budget <= 0 {
		in.Budget = profile.Total
	}
	found, err := v.items.Candidates(c.gather(v, &in))
	if err != nil {
		return nil, err
	}
	in.Caveat = v.items.Caveat()
	named := sync.OnceValue(func() map[string]float64 { return c.near(v, in.Task, nil) })
	for i := range found.Hits {
		m := v.match(&found.Hits[i])
		// An edit makes a note stale, and must not also make it a match for every task.
		if in.Task != "" && m.State == workspace.Stale && m.Parts.Text+m.Parts.Semantic+m.Parts.Edges == 0 && !isAmong(&found.Hits[i].Item, named()) {
			m.Score = 0
		}
		in.Candidates = append(in.Candidates, lens.Candidate{Reading: m.Reading, Score: m.Score, Served: !request.Fresh && record.Has(&m.Reading)})
	}
	if in.Unsent = found.Unsent; found.Empty {
		in.Map = func(budget int) string { return c.repoMap(v, budget) }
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
func (c *Client) gather(v *view, in *lens.Input) api.Gather {
	const entryTokens, fewest, most, spare = 40, 50, 1000, 4
	fit := min(max(in.Budget/entryTokens, fewest), most)
	g := api.Gather{Operation: workspace.NewID(), Task: in.Task, Matches: fit, Standing: fit / 2}
	branch, changed := c.changes(v)
	g.Near = c.near(v, in.Task, changed)
	if in.Task == "" {
		g.Task, g.Matches, g.Recent = branch, min(spare*in.Settings.Near, most), min(spare*in.Settings.Recent, most)
	}
	return g
}

// changes returns the name of a topic branch, and the files that it and the work
// tree have changed. What git cannot tell is left out.
func (c *Client) changes(v *view) (branch string, changed []string) {
	if c.repo == nil {
		return "", nil
	}
	head, _ := c.repo.Head()
	if !slices.Contains([]string{"", "main", "master", "trunk", "develop", "dev"}, head.Branch) {
		branch = path.Base(head.Branch)
	}
	if tip, _ := c.repo.DefaultCommit(v.ctx); tip != "" && tip != head.Commit {
		return branch, v.checkout.ChangedSince(v.checkout.MergeBase(tip))
	}
	return branch, v.checkout.Changed()
}

// near goes by paths alone where the graph is of no use, cannot be had, or would
// take seconds to link.
func (c *Client) near(v *view, task string, changed []string) map[string]float64 {
	const maxLinkedFiles = 15_000
	wanted := task != "" || slices.ContainsFunc(changed, func(file string) bool {
		language, ok := lang.For(file)
		return ok && language.Source()
	})
	if wanted && c.warm.isWithin(v, maxLinkedFiles) {
		if code, err := c.warm.get(v); err == nil {
			return v.withReaders(rank.Near(code.graph, task, changed))
		}
	}
	return rank.Near(codegraph.New(nil, nil), task, changed)
}

// withReaders adds the cited code that reads a constant which the task names. The
// graph's edges are calls and imports, so only footprints know it.
func (v *view) withReaders(places map[string]float64) map[string]float64 {
	const named, toReader = 0.8, 0.9
	for _, place := range slices.Sorted(maps.Keys(places)) {
		weight := places[place]
		if weight < named || !strings.Contains(place, "#") {
			continue
		}
		_ = v.items.Reading(v.ctx, place, func(it *workspace.Item) bool { // a copy that fails is reported by what reads it next
			for _, ref := range it.Refs() {
				if name := strings.TrimSuffix(ref.String(), "#"); places[name] > 0 || len(places) < rank.MaxPlaces {
					places[name] = max(places[name], weight*toReader)
				}
			}
			return len(places) < rank.MaxPlaces
		})
	}
	return places
}

func (c *Client) repoMap(v *view, budget int) string {
	const mapTokens = 2000
	code, err := c.warm.get(v)
	if err != nil || budget <= 0 {
		return ""
	}
	return code.index.Map(min(budget, mapTokens))
}
