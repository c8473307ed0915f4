package session

import (
	"os"
	"testing"
	"time"
)

func TestARecordOfVersion1Opens(t *testing.T) {
	log, then := Log{dir: t.TempDir(), tree: "tree", clone: "clone"}, time.Date(2026, 12, 25, 18, 0, 0, 0, time.UTC)
	data, err := os.ReadFile("../../../testdata/formats/v1/seen.jsonl")
	if err != nil || os.WriteFile(log.file(then, Ran), data, 0o600) != nil {
		t.Fatal("cannot copy the fixture", err)
	}
	if got := log.Recent(then); len(got.Said) != 1 || got.Said[0].Text != "we only use pnpm" {
		t.Errorf("got %+v", got)
	}
}
