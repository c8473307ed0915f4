package local

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestTheCacheKeepsItsNewestEntriesWithinItsSize(t *testing.T) {
	const limit, entries = 1 << 20, 300
	path := filepath.Join(t.TempDir(), "copy.db")
	db, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	for i := range entries {
		if err := db.cacheWithin(t.Context(), map[string][]byte{fmt.Sprint(i): make([]byte, 20<<10)}, limit); err != nil {
			t.Fatal(err)
		}
	}
	found, err := db.Cached(t.Context(), "0", fmt.Sprint(entries-25), fmt.Sprint(entries-1))
	if _, hasOldest := found["0"]; err != nil || hasOldest || len(found) != 2 {
		t.Errorf("found %d entries, the oldest among them: %v; %v", len(found), hasOldest, err)
	}
	if err := db.Close(); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(path); err != nil || info.Size() > limit*11/10 {
		t.Errorf("the file is %+v: %v", info, err)
	}
}
