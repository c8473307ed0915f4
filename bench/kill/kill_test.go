package main

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/internal/dbtest"
)

func TestEveryAcknowledgedWriteOutlivesKillsOnce(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "memo")
	if _, err := process.Output(exec.Command("go", "build", "-o", binary, "../../cmd/memo")); err != nil {
		t.Fatal(err)
	}
	for _, database := range []string{"SQLite", "PostgreSQL"} {
		t.Run(database, func(t *testing.T) {
			short := trial{
				binary: binary, dir: t.TempDir(), postgres: database == "PostgreSQL", root: "../..",
				writers: 8, kills: 8, seed: 1,
			}
			if short.postgres {
				dbtest.Postgres(t) // where there is one server, another can be started
			}
			r, err := short.run(t.Context())
			if t.Logf("%+v", r); err != nil {
				t.Fatal(err)
			}
			if r.clientKills == 0 || r.queued == 0 || r.queued == r.acknowledged {
				t.Errorf("the kills disturbed nothing, or everything: %+v", r)
			}
		})
	}
}

func TestALostOrRepeatedWriteIsNoticed(t *testing.T) {
	n := note{texts: []string{"a", "b"}, unsure: new("c")}
	for _, stored := range [][]string{nil, {"a"}, {"b"}, {"b", "a"}, {"a", "b", "b"}, {"a", "c"}} {
		if n.fits(stored) {
			t.Errorf("%q passes for a, b and perhaps c", stored)
		}
	}
	if gone := (note{texts: []string{"a", deleted}}); gone.fits([]string{"a"}) || !gone.fits(nil) {
		t.Error("a deletion is not checked")
	}
}
