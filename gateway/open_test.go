package gateway_test

import (
	"errors"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/memo/memo/gateway"
	"github.com/memo/memo/gateway/api"
	"github.com/memo/memo/internal/dbtest"
	"github.com/memo/memo/internal/protocol"
	"github.com/memo/memo/internal/sqlite"
)

func (w *world) local(name string) user {
	w.t.Helper()
	key, err := w.LocalKey(w.t.Context(), name)
	if err != nil {
		w.t.Fatal(err)
	}
	return user{world: w, key: key}
}

// The test runs itself as each of the processes.
func TestSixteenProcessesShareANewStore(t *testing.T) {
	const processes, notes, dbVariable = 16, 20, "GATEWAY_TEST_DB"
	if db := os.Getenv(dbVariable); db != "" {
		_, _ = io.ReadAll(os.Stdin) // closed when all have started
		u := openWorld(t, db).local(fmt.Sprint("user", os.Getpid())).in(shop)
		for i := range notes {
			u.note(fmt.Sprint("note ", i, " of ", os.Getpid()))
		}
		return
	}
	db := filepath.Join(t.TempDir(), "new", "memo.db")
	if dbtest.OnPostgres() {
		db = dbtest.Postgres(t)
	}
	gate, release, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer gate.Close()
	var running sync.WaitGroup
	for range processes {
		var output strings.Builder
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env, child.Stdin, child.Stdout, child.Stderr = []string{dbVariable + "=" + db}, gate, &output, &output
		if err := child.Start(); err != nil {
			t.Fatal(err)
		}
		running.Go(func() {
			if err := child.Wait(); err != nil {
				t.Errorf("%v: %s", err, &output)
			}
		})
	}
	release.Close()
	running.Wait()

	u := openWorld(t, db).local("last")
	equal(t, "members", len(all[api.Member](u, "/v1/members")), 1)
	equal(t, "items by workspace", each(all[api.Workspace](u, "/v1/workspaces"), func(w api.Workspace) int { return w.Items }), []int{processes * notes})
}

// race sends one request eight times at once, through two gateways, and counts
// the successes.
func race(u user, target string, body func(i int) any) (bodies []string, successes int) {
	gateways := []*world{u.world, openWorld(u.t, u.db)}
	bodies = make([]string, 8)
	var running sync.WaitGroup
	for i := range bodies {
		request := u.request(target, body(i))
		running.Go(func() { bodies[i] = gateways[i%2].serve(request).Body.String() })
	}
	running.Wait()
	for _, body := range bodies {
		if strings.Contains(body, `"code":"internal"`) {
			u.t.Error(body)
		}
		if !strings.HasPrefix(body, `{"error"`) {
			successes++
		}
	}
	return bodies, successes
}

func TestRacesHaveOneWinner(t *testing.T) {
	ann, _ := team(t)
	code, note := ann.invite(api.NewCode{}), ann.note("first")

	_, successes := race(ann.nobody(), redeem, func(int) any { return protocol.Redeem{Code: code.Secret, Name: "cy"} })
	equal(t, "redemptions", successes, 1)
	_, successes = race(ann, "PATCH W/items/"+note.ID, func(i int) any { return api.ItemPatch{Revision: 1, Text: new(fmt.Sprint(i))} })
	equal(t, "edits", successes, 1)
	_, successes = race(ann, "POST W/items", func(int) any { return batch(item("the same")) })
	equal(t, "writes, and items", []int{successes, len(ann.texts())}, []int{8, 2})

	bodies, _ := race(ann, "POST /v1/bindings", func(int) any { return protocol.Bind{Repo: dev} })
	id := ann.in(dev).workspace
	equal(t, "other bindings", slices.DeleteFunc(bodies, func(body string) bool { return strings.Contains(body, id) }), nil)
}

func TestOpeningAndReadingTakeNoWriteLock(t *testing.T) {
	ann, _ := team(t)
	ann.note("stored")
	lock, err := ann.sql().Begin()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = lock.Rollback() }()
	if _, err := lock.Exec("UPDATE workspaces SET name = 'locked'"); err != nil {
		t.Fatal(err)
	}
	ann.world = openWorld(t, ann.db)
	ann.in(shop).do("GET W/changes", nil)
	equal(t, "search", ann.found("stored"), []string{"stored"})
}

func TestANewerSchemaIsRefused(t *testing.T) {
	w := newWorld(t)
	w.migrateAhead()
	if _, err := gateway.Open(t.Context(), gateway.Options{DB: w.db}); !errors.Is(err, sqlite.ErrNewerSchema) {
		t.Errorf("got %v", err)
	}
}

func TestADatabaseThatCannotBeOpenedSaysWhy(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("notes.txt", []byte(strings.Repeat("not a database\n", 100)), 0o600); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(nil)
	server.Close()
	closed := server.Listener.Addr().String()
	for db, words := range map[string]string{
		"postgres://memo:hunter2@" + closed + "/memo":       "PostgreSQL is running",
		"PostgreSQL://" + closed + "/memo?password=hunter2": "PostgreSQL is running",
		"postgres://memo:hunter2%@" + closed + "/memo":      "percent-encoded",
		"host=db password=hunter2":                          "kind of database",
		"mysql://memo:hunter2@db.example/memo":              "kind of database",
		"":                                                  "no database",
		"notes.txt":                                         "notes.txt",
	} {
		_, err := gateway.Open(t.Context(), gateway.Options{DB: db})
		if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v", db, err)
		}
	}
}

func TestTheLocalMemberNeedsNoName(t *testing.T) {
	equal(t, "name", call[api.Me](newWorld(t).local(" "), "GET /v1/me", nil).Member.Name, "local")
}
