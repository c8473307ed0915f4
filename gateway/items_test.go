package gateway_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

func TestTheGatewayStampsNewItems(t *testing.T) {
	ann, bob := team(t)
	sent := item(" retries are capped \x00", confirmed)
	sent.Author, sent.AuthorID, sent.Repo, sent.Environment, sent.Revision = "bob", bob.id, prod, "prod", 9
	sent.Report, sent.Dispute, sent.Done = &workspace.Report{Holds: true}, &workspace.Dispute{By: "bob"}, true
	got := ann.write(sent)[0].Item
	equal(t, "item", got, workspace.Item{
		ID: sent.ID, Type: workspace.Fact, Text: "retries are capped", Visibility: workspace.Shared, Proof: workspace.Proof{Gate: workspace.GateAccepted},
		ConfirmedBy: "ann", Author: "ann", AuthorID: ann.id, Repo: shop, Time: got.Time, Revision: 1,
	})
	equal(t, "year", got.Time.Year(), 2026)
	equal(t, "as a teammate reads it", bob.get(workspace.ShortID(sent.ID)), got)
	equal(t, "accepted on no grounds", ann.note("trust me", provenBy()).Gate, workspace.GatePending)
}

func TestSendingAnIDAgainChangesNothing(t *testing.T) {
	ann, _ := team(t)
	sent := item("first")
	ann.write(sent)
	edited := ann.patch(sent.ID, api.ItemPatch{Text: new("second")})
	equal(t, "retry", ann.write(sent), []protocol.WriteResult{{Item: edited}})

	ann.do("DELETE W/items/"+sent.ID, nil)
	equal(t, "retry after deletion", ann.write(sent)[0].Deleted, true)
	equal(t, "import after deletion", ann.importItems(sent).Skipped, 1)
	equal(t, "items", ann.texts(), nil)
}

func TestAnEchoIsOneItemAndGainsNothing(t *testing.T) {
	ann, bob := team(t)
	first := ann.note("retries are capped at 3")
	for i := range 20 {
		echo := item("Retries are  capped at 3.", confirmed)
		echo.Session = fmt.Sprint("s", i)
		equal(t, "echo", bob.write(echo), []protocol.WriteResult{{Item: first, Duplicate: true}})
	}
	equal(t, "history", ann.actions(first.ID), []string{"created"})
	other := ann.note("something else")
	ann.refused(api.Conflict, "PATCH W/items/"+other.ID, api.ItemPatch{Text: &first.Text})
}

func TestASecondTryReplacesOnesOwnRejectedItem(t *testing.T) {
	ann, bob := team(t)
	first, bobs := ann.note("totals are cached", rejected), bob.note("totals are cached", rejected)
	equal(t, "found while rejected", ann.found("totals"), nil)
	ann.refused(api.Invalid, "PATCH W/items/"+first.ID, api.ItemPatch{Confirm: new(true)})

	second := item("totals are cached", provenBy("cart.ts"))
	results := ann.write(second, item("so they can be old", provenBy("item:"+second.ID), edge(workspace.DependsOn, second.ID)))
	got := results[0]
	equal(t, "result", []any{got.Item.ID, got.Item.Gate, got.Item.Revision, got.Duplicate}, []any{first.ID, workspace.GateAccepted, 2, false})
	equal(t, "links follow", []string{results[1].Item.Cites()[0], results[1].Item.Edges[0].To}, []string{first.ID, first.ID})
	equal(t, "found", ann.found("totals")[0], first.Text)
	equal(t, "the other's", bob.get(bobs.ID), bobs)

	thrice := ann.write(item("three tries", rejected), item("three tries", rejected), item("three tries"))
	equal(t, "within a batch", []any{thrice[2].Item.ID, ann.found("tries")}, []any{thrice[0].Item.ID, []string{"three tries"}})
}

func TestLinksNeedATargetAndNoCycle(t *testing.T) {
	ann, bob := team(t)
	hidden, mine := bob.note("bob's", private), ann.note("ann's", private)
	a := ann.note("a")
	b := ann.note("b", provenBy("item:"+a.ID), edge(workspace.Supersedes, a.ID))
	c := ann.note("c", provenBy("item:"+b.ID), edge(workspace.Supersedes, b.ID))
	before := ann.texts()

	for id, words := range map[string]string{workspace.NewID(): "no such note", hidden.ID: "no such note", mine.ID: "private"} {
		mentions(t, ann.refused(api.Invalid, "POST W/items", batch(item("fine"), item("x", edge(workspace.DependsOn, id)))), words)
		mentions(t, ann.refused(api.Invalid, "POST W/items", batch(item("x", provenBy("item:"+id)))), words)
	}
	mentions(t, ann.refused(api.Invalid, "POST W/items", batch(item("x", provenBy("item:"+a.ID[:8])))), "whole id")
	for _, patch := range []api.ItemPatch{{Proof: proof("item:" + c.ID)}, {Proof: proof("item:" + a.ID)}, {Edges: &[]workspace.Edge{{Kind: workspace.Supersedes, To: c.ID}}}} {
		mentions(t, ann.refused(api.Invalid, "PATCH W/items/"+a.ID, patch), "cycle")
	}
	equal(t, "items", ann.texts(), before)

	ann.patch(a.ID, api.ItemPatch{Edges: &[]workspace.Edge{{Kind: workspace.Contradicts, To: c.ID}}})
	ann.do("DELETE W/items/"+b.ID, nil)
	equal(t, "an edit once the target is gone", ann.patch(c.ID, api.ItemPatch{Text: new("c2")}).Text, "c2")
}

func TestVisibilityCannotBreakALink(t *testing.T) {
	ann, bob := team(t)
	hide, share := api.ItemPatch{Visibility: new(workspace.Private)}, api.ItemPatch{Visibility: new(workspace.Shared)}
	base := ann.note("base")
	citing := ann.note("citing", provenBy("item:"+base.ID))
	bob.note("bob's own", private, provenBy("item:"+base.ID))

	bob.refused(api.Forbidden, "PATCH W/items/"+citing.ID, hide)
	ann.refused(api.Invalid, "PATCH W/items/"+base.ID, hide)
	ann.patch(citing.ID, hide)
	ann.patch(base.ID, hide) // a refusal would tell of bob's item
	ann.refused(api.Invalid, "PATCH W/items/"+citing.ID, share)
	ann.patch(base.ID, share)
	ann.patch(citing.ID, share)
}

func TestEveryChangeIsARevisionAndAnEvent(t *testing.T) {
	ann, bob := team(t)
	note, other := ann.note("first"), ann.note("other")
	for _, step := range []struct {
		patch api.ItemPatch
		want  []string
	}{
		{api.ItemPatch{Confirm: new(true)}, []string{"confirmed"}},
		{api.ItemPatch{Text: new("second"), Revision: 2}, []string{"edited", "unconfirmed"}},
		{api.ItemPatch{Type: new(workspace.Gotcha), Tags: &[]string{"db"}}, []string{"retyped", "tagged"}},
		{api.ItemPatch{Edges: &[]workspace.Edge{{Kind: workspace.Supersedes, To: other.ID}}}, []string{"linked"}},
		{api.ItemPatch{Proof: proof("a.ts"), Retired: []string{"b.ts"}}, []string{"pinned", "retired evidence"}},
		{api.ItemPatch{Dispute: new("wrong")}, []string{"disputed"}},
		{api.ItemPatch{Dispute: new(""), Done: new(true)}, []string{"undisputed", "done"}},
		{api.ItemPatch{Done: new(false)}, []string{"reopened"}},
	} {
		before, revision := len(ann.actions(note.ID)), ann.get(note.ID).Revision
		changed := bob.patch(note.ID, step.patch)
		step.patch.Revision = 0
		equal(t, "a repeat", bob.patch(note.ID, step.patch), changed)
		equal(t, "revision", changed.Revision, revision+1)
		equal(t, "events", ann.actions(note.ID)[before:], step.want)
	}
	edit := all[api.Event](ann, "W/items/"+note.ID+"/history")[2]
	equal(t, "the edit", []string{edit.Member, edit.Detail}, []string{"bob", "first"})
	equal(t, "search", [][]string{ann.found("first"), ann.found("second")[:1]}, [][]string{nil, {"second"}})
	ann.refused(api.Conflict, "PATCH W/items/"+note.ID, api.ItemPatch{Revision: 1, Text: new("late")})
}

func TestANewTextLosesItsConfirmation(t *testing.T) {
	ann, _ := team(t)
	edited := ann.patch(ann.note("first", confirmed).ID, api.ItemPatch{Text: new("second")})
	equal(t, "item", []any{edited.ConfirmedBy, edited.Gate}, []any{"", workspace.GatePending})
}

func TestListsArePagedByTime(t *testing.T) {
	ann, _ := team(t)
	for i, year := range []int{2020, 1066, 2020, 9999, 2020} {
		it := item(fmt.Sprint(i))
		it.ID, it.Time = fmt.Sprintf("abcd%028d", i), time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)
		ann.write(it)
	}
	equal(t, "list", ann.texts(), []string{"3", "4", "2", "0", "1"})
	equal(t, "archive", each(all[protocol.Archived](ann, "W/archive"), func(a protocol.Archived) string { return a.Item.Text }), []string{"1", "0", "2", "4", "3"})
	ann.refused(api.Ambiguous, "GET W/items/ABCD", nil)
}

func TestDeletingLeavesNoTraceOnDisk(t *testing.T) {
	ann, _ := team(t)
	note := ann.note("zebrafinch")
	ann.patch(note.ID, api.ItemPatch{Text: new("quokka"), Dispute: new("narwhal")})
	summary := ann.note("axolotl", edge(workspace.DerivedFrom, note.ID), func(it *workspace.Item) { it.Type = workspace.Summary })
	ann.note("stays", edge(workspace.DerivedFrom, summary.ID))
	ann.do("POST W/servings", served("s", note.ID))
	ann.do("POST /v1/pipelines", api.NewPipeline{Name: "p", Repos: repos(shop), AllowRebind: true, CopyItems: true})

	ann.in(shop).do("DELETE W/items/"+note.ID, nil)
	for _, word := range []string{"zebrafinch", "quokka", "narwhal", "axolotl"} {
		equal(t, word+" on disk", ann.onDisk(word), false)
	}
	equal(t, "the original workspace", ann.texts(), []string{"stays"})
	equal(t, "the pipeline's", ann.in(shop).texts(), []string{"stays"})
}
