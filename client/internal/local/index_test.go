package local

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/sqlite"
	"github.com/memo/memo/workspace"
)

func found(t *testing.T, items Items, query string) (texts []string) {
	t.Helper()
	err := items.Search(t.Context(), protocol.Search{Query: query}, nil, func(hit *protocol.Hit) bool {
		texts = append(texts, hit.Item.Text)
		return true
	})
	if err != nil {
		t.Error(err)
	}
	return texts
}

func feed(t *testing.T, db *DB, changes ...protocol.Change) {
	t.Helper()
	from, err := db.Position(t.Context())
	if err == nil {
		err = db.Apply(t.Context(), from, &protocol.Changes{Epoch: "e", Seq: from.Seq + 1, Member: "m", Changes: changes})
	}
	if err != nil {
		t.Fatal(err)
	}
}

func notes(n int, text string) []protocol.Change {
	changes := make([]protocol.Change, n)
	for i := range changes {
		it := &workspace.Item{ID: workspace.NewID(), Text: fmt.Sprint(text, " ", i)}
		changes[i] = protocol.Change{ID: it.ID, Item: it}
	}
	return changes
}

func TestACopyOfVersion1GetsAnIndex(t *testing.T) {
	if got := found(t, Items{Copy: openWith(t, fixture(t)), Hurry: true}, "pence"); fmt.Sprint(got) != "[Totals are in pence]" {
		t.Errorf("found %q", got)
	}
}

func TestCapturesThatCannotBeWrittenGetAnIndex(t *testing.T) {
	captures := &Captures{Path: filepath.Join(t.TempDir(), "captured.db"), Warn: func(text string) { t.Error(text) }}
	err := os.WriteFile(captures.Path, unpacked(t, "captured.db.gz"), 0o600)
	if err == nil { // this opens it as a read-only folder would, which root cannot make
		captures.pool, err = sqlite.OpenUnchanged(t.Context(), captures.Path, []string{capturesSchema, indexSchema})
	}
	if err != nil {
		t.Fatal(err)
	}
	defer captures.Close()
	items := Items{Copy: openWith(t, nil), Sources: []Source{captures}, Scope: Scope{Repo: "example.com/acme/shop"}}
	if got := found(t, items, "pence"); len(got) != 1 {
		t.Errorf("found %q", got)
	}
	if items.Scope.Repo = "another"; found(t, items, "pence") != nil {
		t.Error("another repo finds it")
	}
	if err := captures.Rename(t.Context(), "a", "b"); err == nil {
		t.Error("it took a write")
	}
}

func TestAHurriedReaderLeavesManyNotesToTheOthers(t *testing.T) {
	db := openWith(t, nil)
	feed(t, db, notes(3, "cart")...)
	feed(t, db, notes(fewChanges+1, "cart")...)
	hurried := Items{Copy: db, Hurry: true}
	if got := found(t, hurried, "cart"); len(got) != 3 {
		t.Errorf("in a hurry it found %d", len(got))
	}
	var others sync.WaitGroup
	for range 3 {
		others.Go(func() {
			other, err := Open(context.Background(), db.path)
			if err != nil {
				t.Error(err)
				return
			}
			defer other.Close()
			if got := found(t, Items{Copy: other}, "cart"); len(got) != fewChanges+4 {
				t.Errorf("another found %d", len(got))
			}
		})
	}
	others.Wait()
	if got := found(t, hurried, "cart"); len(got) != fewChanges+4 {
		t.Errorf("after them it found %d", len(got))
	}
}

func TestAnOldOrDamagedIndexIsBuiltAgain(t *testing.T) {
	for _, damage := range []string{
		`UPDATE search_scopes SET version = 0; DELETE FROM search_postings`, `UPDATE search_postings SET block = substr(block, 1, 1)`, `DELETE FROM search_docs`,
	} {
		for _, written := range []int{0, 1} {
			db := openWith(t, nil)
			feed(t, db, notes(2, "cart")...)
			if _, err := db.sql.ExecContext(t.Context(), damage); err != nil {
				t.Fatal(err)
			}
			feed(t, db, notes(written, "cart")...)
			if got := found(t, Items{Copy: db}, "cart"); len(got) != 2+written {
				t.Errorf("after %s and %d notes it found %q", damage, written, got)
			}
		}
	}
}

func TestADeletedNoteLeavesNoWordInTheIndex(t *testing.T) {
	for _, n := range []int{1, fewChanges + 1} {
		db := openWith(t, nil)
		changes := notes(n, "zanzibar")
		feed(t, db, changes...)
		found(t, Items{Copy: db}, "zanzibar")
		for i := range changes {
			changes[i].Item, changes[i].Deleted = nil, true
		}
		feed(t, db, changes...)
		found(t, Items{Copy: db}, "cart")
		for _, file := range []string{db.path, db.path + "-wal"} {
			if data, err := os.ReadFile(file); err != nil || bytes.Contains(data, []byte("zanzibar")) {
				t.Errorf("%s has a word of %d deleted notes: %v", file, n, err)
			}
		}
	}
}
