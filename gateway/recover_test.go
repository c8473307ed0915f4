package gateway_test

import (
	"slices"
	"testing"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/workspace"
)

func TestCopiesRecoverTheSameInAnyOrder(t *testing.T) {
	for _, backwards := range []bool{false, true} {
		ann, bob := team(t)
		revision := func(id, text string, n int) workspace.Item {
			return workspace.Item{ID: id, Text: text, Revision: n, Author: "ann", AuthorID: ann.id}
		}
		edited, deleted := workspace.NewID(), workspace.NewID()
		copies := []api.Recovery{
			{Items: []workspace.Item{revision(edited, "second", 2), revision(deleted, "CANARY", 1)}},
			{Items: []workspace.Item{revision(edited, "fifth", 5)}, Deleted: []string{deleted}},
			{Items: []workspace.Item{revision(edited, "fourth", 4)}},
		}
		if backwards {
			slices.Reverse(copies)
		}
		for _, copied := range slices.Concat(copies, copies) {
			call[api.Recovered](bob, "POST W/recoveries", copied)
		}
		all := call[api.Page[api.Archived]](ann, "GET W/archive", nil).Items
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

func TestRecoveryAllowsNoMoreThanEditing(t *testing.T) {
	ann, bob := team(t)
	items := []workspace.Item{{ID: workspace.NewID(), Text: "shared"}, {ID: workspace.NewID(), Text: "hers", Visibility: workspace.Private}}
	call[api.Written](ann, "POST W/items", api.NewItems{Items: items})
	guest := ann.member("other", "gus").in("example.com/other/shop")
	code := call[api.Code](ann, "POST W/join-codes", api.NewCode{})
	guest.workspace = call[api.Binding](guest, "POST /v1/join-codes/redeem", api.Join{Code: code.Secret, Repo: guest.repo}).Workspace
	for u, id := range map[*user]string{&guest: items[0].ID, &bob: items[1].ID} {
		for _, author := range []string{u.id, ann.id} {
			forged := workspace.Item{ID: id, Text: "forged", Revision: 9, Author: "ann", AuthorID: author}
			equal(t, "recovered", call[api.Recovered](*u, "POST W/recoveries", api.Recovery{Items: []workspace.Item{forged}, Deleted: []string{id}}), api.Recovered{})
		}
		equal(t, "the events", len(call[api.Page[api.Event]](ann, "GET W/items/"+id+"/history", nil).Items), 1)
	}
}
