package gateway_test

import (
	"slices"
	"testing"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

func TestCopiesRecoverTheSameInAnyOrder(t *testing.T) {
	for _, backwards := range []bool{false, true} {
		ann, bob := team(t)
		revision := func(id, text string, n int) workspace.Item {
			return workspace.Item{ID: id, Text: text, Revision: n, Author: "ann", AuthorID: ann.id}
		}
		edited, deleted := workspace.NewID(), workspace.NewID()
		copies := []protocol.Recovery{
			{Items: []workspace.Item{revision(edited, "second", 2), revision(deleted, "CANARY", 1)}},
			{Items: []workspace.Item{revision(edited, "fifth", 5)}, Deleted: []string{deleted}},
			{Items: []workspace.Item{revision(edited, "fourth", 4)}},
		}
		if backwards {
			slices.Reverse(copies)
		}
		for _, copied := range slices.Concat(copies, copies) {
			call[protocol.Recovered](bob, "POST W/recoveries", copied)
		}
		all := call[protocol.Page[protocol.Archived]](ann, "GET W/archive", nil).Items
		var history []string
		for _, event := range all[0].History[1:] {
			history = append(history, event.Detail)
		}
		slices.Sort(history)
		equal(t, "what is left", []any{len(all), all[0].Item.Text, all[0].Item.Revision, all[0].Item.AuthorID}, []any{1, "fifth", 5, ann.id})
		equal(t, "the history", history, []string{"fourth", "second"})
		equal(t, "the deleted text is on disk", ann.onDisk("CANARY"), false)
	}
}

func TestRecoveryMergesWhatBothHistoriesChanged(t *testing.T) {
	ann, bob := team(t)
	gus := ann.guest("gus")
	id, freed := ann.note("first words").ID, ann.note("a text that is freed").ID
	stale, earlier := ann.get(id), ann.putBack(t)
	disputed := gus.patch(id, api.ItemPatch{Dispute: new("not so")})
	lost := []workspace.Item{
		ann.patch(id, api.ItemPatch{Text: new("lost words"), Tags: &[]string{"hers"}, Visibility: new(workspace.Private)}),
		ann.patch(freed, api.ItemPatch{Text: new("another text")}),
		ann.note("a text that is freed"),
	}
	ann.world, bob.world, gus.world = earlier, earlier, earlier
	for _, tags := range [][]string{{"a"}, {"b"}, {"c"}, {"his"}} {
		bob.patch(id, api.ItemPatch{Tags: &tags, Done: new(true)})
	}
	gus.do("POST W/recoveries", protocol.Recovery{Items: []workspace.Item{disputed}})
	equal(t, "a guest's objection", bob.get(id).Dispute, disputed.Dispute)
	for _, want := range []int{3, 0} {
		equal(t, "recovered", call[protocol.Recovered](ann, "POST W/recoveries", protocol.Recovery{Items: lost}).Items, want)
	}
	for _, u := range []user{ann, bob} {
		equal(t, "from a stale copy", call[protocol.Recovered](u, "POST W/recoveries", protocol.Recovery{Items: []workspace.Item{stale}}).Items, 0)
	}
	it := ann.get(id)
	equal(t, "the note", []any{it.Text, it.Tags, it.Done, it.Visibility}, []any{"lost words", []string{"his", "hers"}, true, workspace.Private})
	equal(t, "what a teammate reads", bob.texts(), []string{"a text that is freed", "another text"})
}

func TestRecoveryAllowsNoMoreThanEditing(t *testing.T) {
	ann, bob := team(t)
	items := []workspace.Item{{ID: workspace.NewID(), Text: "shared"}, {ID: workspace.NewID(), Text: "hers", Visibility: workspace.Private}}
	call[protocol.Written](ann, "POST W/items", protocol.NewItems{Items: items})
	guest := ann.guest("gus")
	for u, id := range map[*user]string{&guest: items[0].ID, &bob: items[1].ID} {
		for _, author := range []string{u.id, ann.id} {
			forged := workspace.Item{ID: id, Text: "forged", Revision: 9, Author: "ann", AuthorID: author}
			equal(t, "recovered", call[protocol.Recovered](*u, "POST W/recoveries", protocol.Recovery{Items: []workspace.Item{forged}, Deleted: []string{id}}), protocol.Recovered{})
		}
		equal(t, "the events", len(call[protocol.Page[api.Event]](ann, "GET W/items/"+id+"/history", nil).Items), 1)
	}
}

func TestOnlyAMembersCopyRecoversAConfirmation(t *testing.T) {
	ann, _ := team(t)
	gus := ann.guest("gus")
	copied := workspace.Item{ID: workspace.NewID(), Text: "on her word", Revision: 2, Author: "gus", AuthorID: gus.id, ConfirmedBy: "ann"}
	copied.SettleGate()
	recoverAs := func(u user) []any {
		call[protocol.Recovered](u, "POST W/recoveries", protocol.Recovery{Items: []workspace.Item{copied}})
		it := call[workspace.Item](ann, "GET W/items/"+copied.ID, nil)
		return []any{it.Gate, it.ConfirmedBy}
	}
	equal(t, "from the guest", recoverAs(gus), []any{workspace.GatePending, ""})
	equal(t, "from a member", recoverAs(ann), []any{workspace.GateAccepted, "ann"})
	copied.Revision++
	equal(t, "the guest's later revision", recoverAs(gus), []any{workspace.GateAccepted, "ann"})
	copied.Revision, copied.Text = 9, "in other words"
	equal(t, "the guest's other text", recoverAs(gus), []any{workspace.GatePending, ""})
}
