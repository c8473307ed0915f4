package local

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/workspace"
)

func TestEverySourceIsListedAndSearchedWithTheCopy(t *testing.T) {
	note := func(hour int) *workspace.Item {
		return &workspace.Item{ID: workspace.NewID(), Text: fmt.Sprint("cart ", hour), Time: time.Date(2026, 1, 1, hour, 0, 0, 0, time.UTC)}
	}
	items := Items{Copy: openWith(t, nil), Scope: Scope{Workspace: "w"}}
	for _, it := range []*workspace.Item{note(3), note(6)} {
		feed(t, items.Copy, protocol.Change{ID: it.ID, Item: it})
	}
	var warnings []string
	for _, hours := range [][]int{{1, 5}, nil, {2, 4, 7}} {
		source := &Captures{Path: filepath.Join(t.TempDir(), "notes.db"), Warn: func(text string) { warnings = append(warnings, text) }}
		defer source.Close()
		for _, hour := range hours {
			if _, err := source.Add(t.Context(), items.Scope, []protocol.Archived{{Item: *note(hour)}}); err != nil {
				t.Fatal(err)
			}
		}
		items.Sources = append(items.Sources, source)
	}
	var listed []string
	err := items.Each(t.Context(), func(it *workspace.Item) bool { listed = append(listed, it.Text); return true })
	if got := strings.Join(listed, ", "); err != nil || got != "cart 7, cart 6, cart 5, cart 4, cart 3, cart 2, cart 1" {
		t.Errorf("listed %s: %v", got, err)
	}
	if got := found(t, items, "cart"); len(got) != 7 || warnings != nil {
		t.Errorf("found %q, with the warnings %q", got, warnings)
	}
}

func TestTasksAreFoundByTheirFilesInACopyOfAnyVersion(t *testing.T) {
	db := openWith(t, nil)
	for kind, evidence := range map[workspace.Type]string{workspace.Task: "a.ts#f", workspace.Fact: "a.ts"} {
		it := &workspace.Item{ID: workspace.NewID(), Type: kind, Text: string(kind), Proof: workspace.Proof{Evidence: []string{evidence}}}
		feed(t, db, protocol.Change{ID: it.ID, Item: it})
	}
	for _, change := range []string{`SELECT 1`, `DELETE FROM anchors WHERE ref GLOB '` + byTask + `*';` + anchorTasks} {
		if _, err := db.sql.ExecContext(t.Context(), change); err != nil {
			t.Fatal(err)
		}
		var texts []string
		err := Items{Copy: db}.TasksIn(t.Context(), "a.ts", func(it *workspace.Item) bool { texts = append(texts, it.Text); return true })
		if err != nil || fmt.Sprint(texts) != "[task]" {
			t.Errorf("after %s: found %q: %v", change, texts, err)
		}
	}
}
