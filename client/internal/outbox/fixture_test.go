package outbox

import (
	"testing"

	"github.com/memo/memo/workspace"
)

const fixtures = Box("../../../testdata/formats/v1/outbox")

func TestEntriesOfVersion1Open(t *testing.T) {
	entries, err := fixtures.Entries()
	if err != nil || len(entries) != 3 {
		t.Fatalf("got %d: %v", len(entries), err)
	}
	write, edit, deletion := entries[0], entries[1], entries[2]
	if write.Items[0].Text != "Carts expire" || write.Member.Name != "Ann" || *edit.Patch.Text != "Totals are in pence" || !deletion.IsDeletion() {
		t.Errorf("got %+v, %+v and %+v", write, edit, deletion)
	}
}

func FuzzParse(f *testing.F) {
	entries, _ := fixtures.Entries()
	for _, e := range entries {
		f.Add(e.raw)
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		e, err := parse(raw)
		if err != nil {
			return
		}
		for _, change := range e.Changes(func(string) *workspace.Item { return e.Base }) {
			if (change.Item == nil) != change.Deleted {
				t.Errorf("it makes the change %+v", change)
			}
		}
	})
}
