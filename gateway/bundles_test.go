package gateway_test

import (
	"testing"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/gateway/internal/portalapi"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

func (u user) importItems(items ...workspace.Item) protocol.Imported {
	u.t.Helper()
	return call[protocol.Imported](u, "POST W/imports", protocol.Import{Items: items})
}

func TestABundleFreezesWhatIsSharedAndSelected(t *testing.T) {
	ann, _ := team(t)
	tagged := func(it *workspace.Item) { it.Tags = []string{"db"} }
	outside, inside := ann.note("outside"), ann.note("inside", tagged)
	ann.note("linked", tagged, edge(workspace.DependsOn, outside.ID), edge(workspace.DependsOn, inside.ID))
	ann.write(item("private", tagged, private), item("rejected", tagged, rejected))
	selection := workspace.Filter{Tags: []string{"db"}}

	equal(t, "a dry run", call[api.Bundle](ann, "POST W/bundles", api.NewBundle{Filter: selection, DryRun: true}).Count, 2)
	equal(t, "bundles after it", all[api.BundleInfo](ann, "/v1/bundles"), nil)
	id := call[api.Bundle](ann, "POST W/bundles", api.NewBundle{Filter: selection}).ID
	ann.do("DELETE W/items/"+inside.ID, nil)
	got := call[api.Bundle](ann, "GET /v1/bundles/"+id, nil)
	equal(t, "contents", each(got.Contents, textOf), []string{"inside", "linked"})
	equal(t, "edges", got.Contents[1].Edges, []workspace.Edge{{Kind: workspace.DependsOn, To: inside.ID}})
	ann.refused(api.Invalid, "POST W/imports", protocol.Import{Items: got.Contents, Source: got.Workspace})
}

func TestOnlyAPublishedBundleIsOpenToOthers(t *testing.T) {
	ann, bob := team(t)
	gus, rex := ann.guest("gus"), ann.member("rival", "rex")
	published, guests := call[api.Bundle](ann, "POST W/bundles", api.NewBundle{Publish: true}), call[api.Bundle](gus, "POST W/bundles", api.NewBundle{})

	rex.do("GET /v1/bundles/"+published.ID, nil)
	rex.refused(api.NotFound, "GET /v1/bundles/"+guests.ID, nil)
	rex.refused(api.Forbidden, "DELETE /v1/bundles/"+published.ID, nil)
	equal(t, "an outsider's list", all[api.BundleInfo](rex, "/v1/bundles"), nil)
	equal(t, "a guest's", all[api.BundleInfo](gus, "/v1/bundles"), []api.BundleInfo{guests.BundleInfo})
	equal(t, "a member's", all[api.BundleInfo](bob, "/v1/bundles"), []api.BundleInfo{published.BundleInfo, guests.BundleInfo})
	bob.do("DELETE /v1/bundles/"+published.ID, nil)
	rex.refused(api.NotFound, "GET /v1/bundles/"+published.ID, nil)
}

func TestAnArchiveRoundTrips(t *testing.T) {
	ann, bob := team(t)
	ann.note("the same words", private)
	base := bob.note("the same words", confirmed)
	later := bob.note("later", provenBy("item:"+base.ID))
	ann.patch(base.ID, api.ItemPatch{Dispute: new("wrong"), Done: new(true), Edges: &[]workspace.Edge{{Kind: workspace.Contradicts, To: later.ID}}})
	ann.note("false", rejected)
	archive := all[protocol.Archived](ann, "W/archive")
	in := protocol.Import{History: map[string][]api.Event{}}
	for _, a := range archive {
		in.Items, in.History[a.Item.ID] = append(in.Items, a.Item), a.History
	}

	ann = ann.in(dev)
	equal(t, "added", len(call[protocol.Imported](ann, "POST W/imports", in).Added), 4)
	equal(t, "a second import", call[protocol.Imported](ann, "POST W/imports", in), protocol.Imported{Skipped: 4})
	got := all[protocol.Archived](ann, "W/archive")
	for i := range got {
		last := len(got[i].History) - 1
		equal(t, "last event", got[i].History[last].Action, "imported")
		got[i].History = got[i].History[:last]
	}
	equal(t, "archive", got, archive)
}

func TestAnImportCreditsOnlyThoseItMay(t *testing.T) {
	ann, bob := team(t)
	gus := ann.guest("gus")
	for _, c := range []struct {
		name       string
		importer   user
		authorID   string
		visibility workspace.Visibility
		want       []string
	}{
		{"a teammate's", ann, bob.id, workspace.Shared, []string{"orig", bob.id}},
		{"a guest's", ann, gus.id, workspace.Shared, []string{"orig", gus.id}},
		{"a stranger's", ann, ann.member("rival", "rex").id, workspace.Shared, []string{"orig", ann.id}},
		{"a private one", ann, bob.id, workspace.Private, []string{"ann", ann.id}},
		{"by a guest", gus, bob.id, workspace.Shared, []string{"orig", gus.id}},
	} {
		it := item(c.name)
		it.Author, it.AuthorID, it.Visibility = "orig", c.authorID, c.visibility
		c.importer.importItems(it)
		got := c.importer.get(it.ID)
		equal(t, c.name, []string{got.Author, got.AuthorID, got.Repo}, append(c.want, shop))
	}
}

func TestAnImportMendsItsLinks(t *testing.T) {
	ann, bob := team(t)
	present, hidden, duplicate := ann.note("present"), bob.note("hidden", private), item("Present.")
	redirected := item("redirected", provenBy("item:"+duplicate.ID), edge(workspace.DependsOn, duplicate.ID), edge(workspace.DependsOn, present.ID))
	dangling := item("dangling", provenBy("item:"+workspace.NewID()), edge(workspace.DependsOn, hidden.ID))
	equal(t, "result", ann.importItems(redirected, duplicate, dangling), protocol.Imported{Added: []string{redirected.ID, dangling.ID}, Skipped: 1})

	got := ann.get(redirected.ID)
	equal(t, "redirected", []any{got.Proof, got.Edges}, []any{*proof("item:" + present.ID), []workspace.Edge{{Kind: workspace.DependsOn, To: present.ID}}})
	got = ann.get(dangling.ID)
	equal(t, "dangling", []any{got.Proof, len(got.Edges)}, []any{dangling.Proof, 0})
	equal(t, "its state", call[portalapi.Standing](ann, "GET W/standings/"+dangling.ID, nil).State, workspace.Stale)
	prying := item("prying", provenBy("item:"+hidden.ID))
	ann.importItems(prying)
	equal(t, "citing another's private item", ann.get(prying.ID).Gate, workspace.GatePending)
}

func TestABadImportChangesNothing(t *testing.T) {
	ann, _ := team(t)
	secret, a := item("secret", private), item("a")
	b := item("b", edge(workspace.Supersedes, a.ID))
	edge(workspace.Supersedes, b.ID)(&a)
	for words, items := range map[string][]workspace.Item{
		"cycle":   {a, b},
		"private": {secret, item("citing", provenBy("item:"+secret.ID))},
		"note 2":  {item("fine"), item("")},
	} {
		mentions(t, ann.refused(api.Invalid, "POST W/imports", protocol.Import{Items: items}), words)
	}
	equal(t, "items", ann.texts(), nil)
}
