package main

import (
	"os"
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
			dir := newFolder()
			defer os.RemoveAll(dir)
			short := &trial{
				binary: binary, dir: dir, postgres: database == "PostgreSQL", root: "../..",
				writers: 8, seed: 1, faults: faults{kills: 6, putBacks: 2, restores: 1},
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
		if n.fits(stored, wholeHistory) {
			t.Errorf("%q passes for a, b and perhaps c", stored)
		}
	}
	if gone := (note{texts: []string{"a", deleted}}); gone.fits([]string{"a"}, lastState) || !gone.fits(nil, lastState) {
		t.Error("a deletion is not checked")
	}
	hidden := note{texts: []string{"a", "b", madePrivate}}
	for _, stored := range [][]string{nil, {"a", "b"}, {"a", madePrivate}} {
		if hidden.fits(stored, lastState) {
			t.Errorf("%q passes for b, made private", stored)
		}
	}
}
