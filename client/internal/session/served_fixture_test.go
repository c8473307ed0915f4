package session

import (
	"os"
	"testing"

	"github.com/memo/memo/workspace"
)

func TestASessionOfVersion1Opens(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../../testdata/formats/v1/served")); err != nil {
		t.Fatal(err)
	}
	s := Dir(dir).Open("00000000-0000-4000-8000-000000000001", "")
	served := workspace.Reading{Item: workspace.Item{ID: "7fd53db5689fcc9524f686e4e4e61fe8", Revision: 1}, State: workspace.Verified}
	if s.Model != "claude-sonnet-4-5" || !s.Has(&served) {
		t.Errorf("got %+v", s)
	}
}
