package gateway_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

const (
	dev  = "example.com/acme/dev"
	prod = "example.com/acme/prod"
)

func TestCreatingAPipelineIsAllOrNothing(t *testing.T) {
	ann, _ := team(t)
	ann.pipeline("a/b taken", prod)
	before := all[api.Workspace](ann, "/v1/workspaces")
	for _, c := range []struct {
		in    api.NewPipeline
		code  api.ErrorCode
		words string
	}{
		{api.NewPipeline{Name: "p", Repos: repos(dev, shop)}, api.AlreadyBound, "--allow-rebind"},
		{api.NewPipeline{Name: "p", Repos: repos(dev, prod)}, api.AlreadyBound, `"a/b taken"`},
		{api.NewPipeline{Name: "p", Repos: repos(dev, "git@example.com:Acme/dev.git")}, api.Invalid, "twice"},
		{api.NewPipeline{Name: "p", Repos: repos(dev, "")}, api.Invalid, "empty"},
		{api.NewPipeline{Name: "p"}, api.Invalid, "--repo"},
		{api.NewPipeline{Repos: repos(dev)}, api.Invalid, "name"},
		{api.NewPipeline{Name: "a/b taken", Repos: repos(dev)}, api.Conflict, "already"},
	} {
		mentions(t, ann.refused(c.code, "POST /v1/pipelines", c.in), c.words)
	}
	plan := call[api.PipelineChange](ann, "POST /v1/pipelines", api.NewPipeline{Name: "p", Repos: repos(dev, shop), DryRun: true})
	equal(t, "plan", plan.Moves, []api.Move{{PipelineRepo: repos(dev)[0]}, {PipelineRepo: repos(shop)[0], From: ann.workspace}})
	equal(t, "workspaces", all[api.Workspace](ann, "/v1/workspaces"), before)
	ann.do("DELETE /v1/pipelines/a%2Fb%20taken", nil)
}

func TestACloneThatMissedTheMoveIsTold(t *testing.T) {
	ann, bob := team(t)
	gus, note := ann.guest("gus"), bob.note("earlier")
	moved := ann.pipeline("product", shop, prod).Workspace

	for target, body := range map[string]any{
		"POST W/items": batch(item("later")), "PATCH W/items/" + note.ID: api.ItemPatch{Done: new(true)}, "DELETE W/items/" + note.ID: nil,
		"POST W/imports": protocol.Import{}, "POST W/facts": protocol.FactBatch{}, "POST W/snapshots": snapshot("c", nil), "POST W/reports": `{"commit": "c"}`,
	} {
		mentions(t, bob.refused(api.Rebound, target, body), "`memo init`")
	}
	equal(t, "reads", bob.texts(), []string{"earlier"})
	equal(t, "feed", *call[protocol.Changes](bob, "GET W/changes", nil).Binding,
		protocol.Binding{Workspace: moved, Repo: shop, Pipeline: "product", Environment: "shop", Role: api.RoleMember})
	equal(t, "stamp", bob.in(shop).note("later").Environment, "shop")

	gus.at(moved).refused(api.NoWorkspace, "GET W/items", nil)
	mentions(t, gus.refused(api.Rebound, "POST W/items", batch(item("lost"))), "join code")
}

func TestCopiedItemsKeepIDsEdgesAuthorsAndPrivacy(t *testing.T) {
	ann, bob := team(t)
	base := bob.note("base")
	top, secret := bob.note("top", edge(workspace.Supersedes, base.ID)), bob.note("secret", private, provenBy("item:"+base.ID))
	inDev := ann.in(dev)
	fromDev := inDev.note("from dev", edge(workspace.DependsOn, inDev.note("Base.").ID))

	change := call[api.PipelineChange](ann, "POST /v1/pipelines", api.NewPipeline{Name: "p", Repos: repos(shop, dev), AllowRebind: true, CopyItems: true})
	equal(t, "counts", each(change.Moves, func(m api.Move) [2]int { return [2]int{m.Items, m.Copied} }), [][2]int{{2, 2}, {2, 1}})
	for _, it := range []workspace.Item{base, top, secret} {
		it.Environment = "shop"
		equal(t, "copy", bob.in(shop).get(it.ID), it)
	}
	ann = ann.in(shop)
	equal(t, "a teammate's view", ann.texts(), []string{"from dev", "top", "base"})
	equal(t, "an edge to a duplicate", ann.get(fromDev.ID).Edges[0].To, base.ID)
	equal(t, "history", ann.actions(top.ID), []string{"created", "copied"})
	equal(t, "search", ann.found("base")[0], "base")
	equal(t, "the old workspace", bob.texts(), []string{"secret", "top", "base"})
}

// model is what random steps should have done.
type model struct {
	user
	trail     map[string][]string // each repo's workspaces, the present one last
	pipelines map[string]string   // workspaces by name
	notes     map[string][]string // ids by workspace
}

func (m *model) current(repo string) string {
	if trail := m.trail[repo]; len(trail) > 0 {
		return trail[len(trail)-1]
	}
	return ""
}

func (m *model) writeNote(repo string) {
	u := m.in(repo)
	if m.current(repo) == "" {
		m.trail[repo] = []string{u.workspace}
	}
	m.notes[u.workspace] = append(m.notes[u.workspace], u.note(workspace.NewID()).ID)
}

func (m *model) create(in api.NewPipeline) {
	if m.pipelines[in.Name] != "" {
		m.refused(api.Conflict, "POST /v1/pipelines", in)
		return
	}
	id := call[api.PipelineChange](m.user, "POST /v1/pipelines", in).Workspace
	m.pipelines[in.Name] = id
	for _, r := range in.Repos {
		for _, note := range m.notes[m.current(r.Repo)] {
			if in.CopyItems && m.at(m.current(r.Repo)).get(note).Repo == r.Repo {
				m.notes[id] = append(m.notes[id], note)
			}
		}
		m.trail[r.Repo] = append(m.trail[r.Repo], id)
	}
}

func (m *model) remove(repo string) {
	target := "DELETE /v1/bindings/pipeline?repo=" + repo
	if !slices.Contains(slices.Collect(maps.Values(m.pipelines)), m.current(repo)) {
		m.refused(api.NotFound, target, nil)
		return
	}
	m.trail[repo] = m.trail[repo][:len(m.trail[repo])-1]
	equal(m.t, "destination", call[api.PipelineChange](m.user, target, nil).Moves[0].To, m.current(repo))
}

func (m *model) delete(name string) {
	if m.pipelines[name] == "" {
		m.refused(api.NotFound, "DELETE /v1/pipelines/"+name, nil)
		return
	}
	m.do("DELETE /v1/pipelines/"+name, nil)
	for repo, trail := range m.trail {
		m.trail[repo] = slices.DeleteFunc(trail, func(id string) bool { return id == m.pipelines[name] })
	}
	delete(m.pipelines, name)
}

func TestRandomPipelineStepsLoseNoItemAndNoWayBack(t *testing.T) {
	keys, names := []string{shop, dev, prod, "example.com/acme/api"}, []string{"a", "b", "c"}
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			m := &model{newWorld(t).member("acme", "ann"), map[string][]string{}, map[string]string{}, map[string][]string{}}
			for range 80 {
				random.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
				switch name := names[random.IntN(len(names))]; random.IntN(6) {
				case 0, 1:
					m.writeNote(keys[0])
				case 2, 3:
					m.create(api.NewPipeline{Name: name, Repos: repos(keys[:1+random.IntN(3)]...), AllowRebind: true, CopyItems: random.IntN(2) == 0})
				case 4:
					m.remove(keys[0])
				default:
					m.delete(name)
				}
				for _, repo := range keys {
					equal(t, repo, decode[protocol.Binding](t, m.send("GET /v1/bindings/current?repo="+repo, nil)).Workspace, m.current(repo))
				}
			}
			for id, want := range m.notes {
				got := each(all[workspace.Item](m.at(id), "W/items"), func(it workspace.Item) string { return it.ID })
				equal(t, "items", slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
			}
			equal(t, "pipelines", each(all[api.Pipeline](m.user, "/v1/pipelines"), func(p api.Pipeline) string { return p.Name }), slices.Sorted(maps.Keys(m.pipelines)))
		})
	}
}

func TestARepoIsAddedToAPipelineAndKeepsItsWayBack(t *testing.T) {
	ann, _ := team(t)
	ann.note("from before")
	add := api.NewPipeline{Name: "product", Repos: repos(shop), Extend: true, CopyItems: true}
	mentions(t, ann.refused(api.NotFound, "POST /v1/pipelines", add), "no pipeline named")
	product := ann.pipeline("product", dev).Workspace
	ann.refused(api.AlreadyBound, "POST /v1/pipelines", add)
	add.DryRun = true
	equal(t, "the plan", call[api.PipelineChange](ann, "POST /v1/pipelines", add).Moves[0].To, product)
	equal(t, "after the plan", ann.in(shop).workspace, ann.workspace)

	add.DryRun, add.AllowRebind = false, true
	ann.do("POST /v1/pipelines", add)
	equal(t, "workspaces", []string{ann.in(shop).workspace, ann.in(dev).workspace}, []string{product, product})
	equal(t, "copied", ann.in(dev).texts(), []string{"from before"})
	mentions(t, ann.refused(api.Conflict, "POST /v1/pipelines", add), shop)
	add.Repos = nil
	for i := range 99 {
		add.Repos = append(add.Repos, repos(fmt.Sprint(prod, i))...)
	}
	mentions(t, ann.refused(api.Invalid, "POST /v1/pipelines", add), "at most 100")
	ann.do("DELETE /v1/bindings/pipeline?repo="+shop, nil)
	equal(t, "the way back", ann.in(shop).workspace, ann.workspace)
}
