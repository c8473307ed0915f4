package gateway_test

import (
	"testing"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
)

func TestAWorkspaceBelongsToOneAccountAndRepo(t *testing.T) {
	ann, bob := team(t)
	equal(t, "another spelling", bob.in("git@example.com:Acme/Shop.git").workspace, ann.workspace)
	equal(t, "a read-only key", ann.readOnly().in(shop).workspace, ann.workspace)
	if ann.in("example.com/fork/shop").workspace == ann.workspace || ann.member("rival", "rex").in(shop).workspace == ann.workspace {
		t.Error("a fork or another account shares the workspace")
	}
}

func (u user) rename(from, to string) protocol.Binding {
	u.t.Helper()
	return call[protocol.Binding](u, "POST /v1/bindings", protocol.Bind{Repo: to, RenamedFrom: from})
}

func TestARenamedRepoKeepsItsItemsAndGraph(t *testing.T) {
	const store, market = "example.com/acme/store", "example.com/acme/market"
	ann, bob := team(t)
	gus, note := ann.guest("gus"), ann.note("before the rename")
	ann.sync("c1", map[string]string{"a.ts": "ts/1/a"})
	ann.report("c1", 1, "")

	want := protocol.Binding{Workspace: ann.workspace, Repo: store, Role: api.RoleMember}
	equal(t, "binding", ann.rename(shop, store), want)
	equal(t, "a teammate's repeat", bob.rename(shop, store), want)
	ann.repo = store
	equal(t, "item", ann.get(note.ID).Repo, store)
	equal(t, "search", ann.found("rename"), []string{note.Text})
	equal(t, "snapshot", call[protocol.Snapshot](ann, "GET W/snapshots/latest", nil).Commit, "c1")
	equal(t, "report", call[protocol.ReportHead](ann, "GET W/reports/latest", nil).Commit, "c1")
	equal(t, "from a clone with the former remote", bob.note("by bob").Repo, store)
	equal(t, "from a guest's", gus.note("by gus").Repo, store)
	equal(t, "the guest follows", gus.rename(shop, store).Workspace, ann.workspace)

	ann.rename(store, market)
	equal(t, "a late repeat", bob.rename(shop, store).Repo, market)
	equal(t, "renamed back", ann.rename(market, shop).Repo, shop)
	equal(t, "through an alias", ann.note("at last").Repo, shop)
}

func TestARenameTakesOverNoOtherRepo(t *testing.T) {
	ann, _ := team(t)
	ann.pipeline("product", dev, prod)
	ann.refused(api.AlreadyBound, "POST /v1/bindings", protocol.Bind{Repo: dev, RenamedFrom: shop})

	gus := ann.in(dev).guest("gus")
	gus.refused(api.Forbidden, "POST /v1/bindings", protocol.Bind{Repo: prod, RenamedFrom: dev})
	gus.rename(dev, "example.com/gus/dev")
	equal(t, "the members' key", call[protocol.Binding](ann, "GET /v1/bindings/current?repo="+dev, nil).Repo, dev)
	gus.repo = prod
	gus.refused(api.Rebound, "POST W/reports", protocol.Report{ReportHead: protocol.ReportHead{Commit: "c"}})
}

func TestAnAliasLeadsToItsRepoAndTakesOverNoOther(t *testing.T) {
	const repo, alias = "example.com/pay/api", "example.com/scm/pay/api"
	ann, bob := team(t)
	bound := call[protocol.Binding](ann, "POST /v1/bindings", protocol.Bind{Repo: repo, Aliases: []string{alias, shop, repo}})
	equal(t, "through the alias", bob.in(alias).workspace, bound.Workspace)
	equal(t, "the other repo", bob.in(shop).workspace, ann.workspace)
	equal(t, "the aliases", call[api.Workspace](ann.in(repo), "GET W", nil).Aliases, []string{alias})
	equal(t, "a guest's", call[api.Workspace](ann.in(repo).guest("gus"), "GET W", nil).Aliases, []string{repo})
	ann.refused(api.Invalid, "POST /v1/bindings", protocol.Bind{Repo: repo, Aliases: []string{"a/1", "a/2", "a/3", "a/4", "a/5"}})
}
