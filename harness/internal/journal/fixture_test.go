package journal

import (
	"os"
	"testing"
	"time"
)

func TestAClearOfVersion1IsFollowed(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(string(Of(dir, "before")), os.DirFS("../../../testdata/formats/v1/session")); err != nil {
		t.Fatal(err)
	}
	if got := Current(dir, "before", time.Time{}); got != "after" {
		t.Errorf("got %q", got)
	}
}
