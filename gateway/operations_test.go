package gateway_test

import (
	"testing"

	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

func TestARepeatedWriteIsAnsweredAsTheFirstWas(t *testing.T) {
	ann, bob := team(t)
	twin := bob.note("Prices are in cents")
	write := protocol.NewItems{Operation: "op", Items: []workspace.Item{item("Carts expire"), item("prices are in cents.")}}
	first := call[protocol.Written](ann, "POST W/items", write)
	bob.patch(twin.ID, api.ItemPatch{Text: new("Prices are in pence")})
	bob.patch(write.Items[0].ID, api.ItemPatch{Text: new("Carts never expire")})
	ann.pipeline("moved", shop)

	equal(t, "the second answer", call[protocol.Written](ann, "POST W/items", write), first)
	equal(t, "the items", ann.texts(), []string{"Carts never expire", "Prices are in pence"})
	mentions(t, ann.refused(api.Invalid, "PATCH W/items/"+twin.ID, api.ItemPatch{Operation: "op"}), "already used")
	bob.refused(api.Rebound, "POST W/items", write) // ids are each member's own
}

func TestARepeatedPatchUndoesNoLaterOne(t *testing.T) {
	ann, bob := team(t)
	id := ann.note("Carts expire").ID
	patch := api.ItemPatch{Operation: "op", Revision: 1, Text: new("Carts expire in a day")}
	first := ann.patch(id, patch)
	bob.patch(id, api.ItemPatch{Text: new("Carts expire in a week")})

	equal(t, "the second answer", ann.patch(id, patch), first)
	equal(t, "the text", ann.get(id).Text, "Carts expire in a week")
	guest := ann.guest("gus")
	equal(t, "a guest's objection", guest.patch(id, api.ItemPatch{Operation: "op", Dispute: new("no")}).Dispute.Reason, "no")
}

func TestOperationsKeepNothingOfADeletedItem(t *testing.T) {
	ann, _ := team(t)
	write := protocol.NewItems{Operation: "write", Items: []workspace.Item{item("Zanzibar is the code name")}}
	id, patch := write.Items[0].ID, api.ItemPatch{Operation: "patch", Done: new(true)}
	ann.do("POST W/items", write)
	ann.patch(id, patch)
	for _, want := range []string{"Zanzibar is the code name", ""} {
		gone := call[workspace.Item](ann, "DELETE W/items/"+id+"?operation=delete", nil)
		equal(t, "the deleted item", []string{gone.ID, gone.Text}, []string{id, want})
	}
	equal(t, "the write again", call[protocol.Written](ann, "POST W/items", write).Results[0].Deleted, true)
	ann.refused(api.Deleted, "PATCH W/items/"+id, patch)
	equal(t, "on disk", ann.onDisk("zanzibar"), false)
}

func TestADeletedItemIsToldFromAnUnknownOne(t *testing.T) {
	ann, bob := team(t)
	shared, own, withdrawn := ann.note("Shared").ID, ann.note("Own", private).ID, ann.note("Withdrawn").ID
	ann.do("DELETE W/items/"+shared, nil)
	ann.do("DELETE W/items/"+own, nil)
	ann.patch(withdrawn, api.ItemPatch{Visibility: new(workspace.Private)})
	for _, method := range []string{"GET", "PATCH", "DELETE"} {
		bob.refused(api.Deleted, method+" W/items/"+shared, "{}")
		ann.refused(api.Deleted, method+" W/items/"+own, "{}")
		for _, id := range []string{own, withdrawn, workspace.NewID()} {
			bob.refused(api.NotFound, method+" W/items/"+id, "{}")
		}
	}
	equal(t, "the feed", call[protocol.Changes](bob, "GET W/changes", nil).Changes, []protocol.Change{{ID: shared, Deleted: true}, {ID: withdrawn}})
}
