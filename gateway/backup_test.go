package gateway_test

import (
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/memo/memo/gateway"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/dbtest"
	"github.com/memo/memo/internal/protocol"
)

func TestAGatewayMovesToPostgreSQLAndBack(t *testing.T) {
	u := lived(openWorld(t, dbtest.SQLite(t)), "acme")
	u.do("POST W/facts", protocol.FactBatch{Facts: []protocol.Fact{{Key: "empty", Skipped: "too large"}}})
	for i, db := range []string{dbtest.Postgres(t), dbtest.SQLite(t)} {
		feed, rows, graph, hits := call[protocol.Changes](u, "GET W/changes", nil), rowCounts(u.world), u.latest(), u.found("acme")
		moved := u.follow(openWorld(t, db))
		if _, err := gateway.Restore(t.Context(), u.db, moved.db, false); err != nil {
			t.Fatal(err)
		}
		u.world, rows["audit"] = moved, rows["audit"]+1
		after := call[protocol.Changes](u, "GET W/changes", nil)
		equal(t, "rows", rowCounts(moved), rows)
		equal(t, "items", after.Changes, feed.Changes)
		equal(t, "the same epoch", after.Epoch == feed.Epoch, false)
		equal(t, "the graph", u.latest(), graph)
		equal(t, "search", u.found("acme"), hits)
		// New rows are numbered after the copied ones.
		u.note(fmt.Sprint("written after move ", i))
		u.sync(fmt.Sprint("move", i), map[string]string{"b.ts": fmt.Sprint("ts/1/move", i)})
	}
}

func TestABackupTakenDuringWritesIsConsistent(t *testing.T) {
	ann, _ := team(t)
	ann.write(notes(0, 100)...)
	var done atomic.Bool
	var running sync.WaitGroup
	running.Go(func() {
		for i := 0; !done.Load() && i < 400; i++ {
			if response := ann.send("POST W/items", batch(notes(100+2*i, 2)...)); response.Code != http.StatusOK {
				t.Error(response.Body)
			}
		}
	})
	restored := ann
	restored.world = ann.copy(t)
	done.Store(true)
	running.Wait()
	rows := rowCounts(restored.world)
	changes := len(call[protocol.Changes](restored, "GET W/changes", nil).Changes)
	equal(t, "events, indexed items and changes", []int{rows["events"], rows["search_docs"], changes}, []int{rows["items"], rows["items"], rows["items"]})
}

func TestADeletionDoesNotWaitForALongReader(t *testing.T) {
	ann, _ := team(t)
	id := ann.note("doomed").ID
	reader := must(ann.sql().BeginTx(t.Context(), &sql.TxOptions{ReadOnly: true}))(t)
	if err := reader.QueryRow(`SELECT COUNT(*) FROM items`).Scan(new(int)); err != nil {
		t.Fatal(err)
	}
	giveUp := time.AfterFunc(20*time.Second, func() { _ = reader.Rollback() })
	ann.do("DELETE W/items/"+id, nil)
	equal(t, "the reader is still at it", giveUp.Stop(), true)
	_ = reader.Rollback()
}

func TestARestoreLosesNothingUnasked(t *testing.T) {
	ann, _ := team(t)
	ann.write(notes(0, 50)...)
	backup := dbtest.SQLite(t)
	if err := ann.Backup(t.Context(), backup); err != nil {
		t.Fatal(err)
	}
	ann.note("later")
	if err := ann.Backup(t.Context(), backup); err == nil {
		t.Error("a backup was overwritten")
	}
	if _, err := gateway.Restore(t.Context(), backup, ann.db, false); !errors.Is(err, gateway.ErrNotEmpty) {
		t.Errorf("over a database in use: %v", err)
	}
	whole := must(os.ReadFile(backup))(t)
	zeroed := slices.Concat(whole[:len(whole)-1<<15], make([]byte, 1<<15))
	for name, data := range map[string][]byte{"empty": {}, "text": []byte("some notes of mine"), "cut short": whole[:len(whole)/2], "zeroed": zeroed} {
		path := dbtest.SQLite(t)
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := gateway.Restore(t.Context(), path, ann.db, true); err == nil {
			t.Errorf("a file that is %s was restored", name)
		}
	}
	equal(t, "after the failures", ann.found("later"), []string{"later"})
	if _, err := gateway.Restore(t.Context(), backup, ann.db, true); err != nil {
		t.Fatal(err)
	}
	equal(t, "after the restore", call[api.Workspace](ann, "GET W", nil).Items, 50)
}

func TestADatabaseThatMustExistIsNotMade(t *testing.T) {
	options := gateway.Options{DB: dbtest.New(t), MustExist: true}
	for range 2 {
		if _, err := gateway.Open(t.Context(), options); err == nil {
			t.Fatal("it was opened")
		}
	}
	openWorld(t, options.DB)
	openWith(t, options)
}
