package session

import (
	"os"
	"testing"
	"time"

	"github.com/memo/memo/workspace"
)

func TestRecordLapsesOnlyWhereNoHookCouldClearIt(t *testing.T) {
	items := []workspace.Reading{{Item: workspace.Item{ID: "abcd", Revision: 1}, State: workspace.Verified}}
	for model, kept := range map[string]bool{"": false, "opus": true} {
		dir := Dir(t.TempDir())
		s := dir.Open("one", model)
		s.Add(items)
		if !dir.Open("one", "").Has(&items[0]) || dir.Open("two", "").Has(&items[0]) {
			t.Error("the record is not its session's alone")
		}
		if err := os.Chtimes(s.path, time.Time{}, time.Now().Add(-2*idleLimit)); err != nil {
			t.Fatal(err)
		}
		if got := dir.Open("one", "").Has(&items[0]); got != kept {
			t.Errorf("with model %q an idle record is kept: %v", model, got)
		}
	}
}

func TestAChangeOfStateIsNews(t *testing.T) {
	s := Dir(t.TempDir()).Open("one", "")
	items := []workspace.Reading{{Item: workspace.Item{ID: "abcd"}, State: workspace.Verified}}
	s.Add(items)
	if items[0].State = workspace.Stale; s.Has(&items[0]) {
		t.Error("a stale item counts as served")
	}
}
