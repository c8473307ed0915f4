package capture

import (
	"testing"

	"github.com/memo/memo/harness/internal/journal"
)

func TestASessionOfVersion1Opens(t *testing.T) {
	folder := journal.Session("../../../testdata/formats/v1/session")
	var s state
	events := folder.Events()
	if !folder.Load(stateFile, &s) || s.Version != stateVersion || len(s.Pending.Edits) != 1 || folder.About().Harness != "claude" {
		t.Errorf("got %+v", s)
	}
	if len(events) != 4 || !events[0].Failed() {
		t.Errorf("got %+v", events)
	}
}
