package usage

import "testing"

func TestALedgerOfVersion1Opens(t *testing.T) {
	folder := In("../testdata/formats/v1/harness-usage", nil)
	file := folder.file("00000000-0000-4000-8000-000000000001")
	l, err := file.load()
	if err != nil {
		t.Fatal(err)
	}
	entries, err := file.entries(l)
	if err != nil || len(l.Cursors) == 0 || entries[0].Input != 1001 || entries[0].CacheRead != 5000 || folder.lastPrune().Ran.IsZero() {
		t.Errorf("got %+v and %+v: %v", l, folder.lastPrune(), err)
	}
}
