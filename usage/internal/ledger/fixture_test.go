package ledger

import "testing"

func TestALedgerOfVersion1Opens(t *testing.T) {
	folder := Folder("../../../testdata/formats/v1/harness-usage")
	file := folder.File("00000000-0000-4000-8000-000000000001")
	l, err := file.Load()
	if err != nil {
		t.Fatal(err)
	}
	entries, err := file.Entries(l)
	if err != nil || len(l.Cursors) == 0 || entries[0].Input != 1001 || entries[0].CacheRead != 5000 || folder.Pruning().Ran.IsZero() {
		t.Errorf("got %+v and %+v: %v", l, folder.Pruning(), err)
	}
}
