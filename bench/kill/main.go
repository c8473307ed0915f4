// Command kill checks that no acknowledged write is lost or made twice while gateways
// and clients are killed, the power is cut and the database is put back, on SQLite and on
// PostgreSQL at once.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/setup"
)

func main() {
	var f faults
	writers := flag.Int("writers", 16, "processes that write at once, four to a machine")
	flag.IntVar(&f.kills, "kills", 60, "how often to kill the gateway, and how often a client")
	flag.IntVar(&f.powerCuts, "power-cuts", 6, "how often to drop all that was not flushed; it needs Linux, and root to mount a disk image")
	flag.IntVar(&f.putBacks, "put-backs", 6, "how often to put earlier files of the database in its place")
	flag.IntVar(&f.restores, "restores", 3, "how often to run `memo gateway restore --replace`")
	seed := flag.Uint64("seed", 1, "of what is written, and of when and what to kill")
	setup.Main(func() {
		setup.Ready()
		if runtime.GOOS != "linux" || os.Geteuid() != 0 {
			f.powerCuts = 0
		}
		f = faults{setup.Size(f.kills, 3), setup.Size(f.powerCuts, 0), setup.Size(f.putBacks, 1), setup.Size(f.restores, 1)}
		onBoth(f, setup.Size(*writers, 2), *seed)
	})
}

func onBoth(f faults, writers int, seed uint64) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	databases := []string{"SQLite", "PostgreSQL"}
	results := make([]result, len(databases))
	var running errgroup.Group
	for i, database := range databases {
		dir := newFolder()
		t := &trial{binary: setup.Memo, dir: dir, root: ".", postgres: database == "PostgreSQL", writers: writers, seed: seed, faults: f}
		running.Go(func() (err error) {
			if results[i], err = t.run(ctx); err != nil {
				return fmt.Errorf("%s, with its files in %s: %w", database, dir, err)
			}
			return os.RemoveAll(dir)
		})
	}
	must.Do(running.Wait())
	report.Table("Database", "Gateway kills", "Client kills", "Database crashes", "Power cuts", "Files put back", "Restores", "Writes acknowledged", "Of those, through the outbox")
	var all, writes int
	for i, r := range results {
		report.Row(databases[i], f.kills, r.clientKills, r.databaseCrashes, f.powerCuts, f.putBacks, f.restores, r.acknowledged, r.queued)
		all, writes = all+f.kills+r.clientKills+f.powerCuts+f.putBacks+f.restores, writes+r.acknowledged
	}
	report.Say("No write was lost or repeated, and no restore undid a removal, a revocation or a deposit.")
	report.Headline("Acknowledged writes lost or repeated over "+report.Count(all)+" kills, power cuts and restores", report.OutOf(0, writes), "")
}

// newFolder makes one that PostgreSQL can reach, which does not run as root.
func newFolder() string {
	dir := must.Get(os.MkdirTemp("", "memo-kill"))
	must.Do(os.Chmod(dir, 0o711))
	return dir
}
