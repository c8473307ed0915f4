// Command load measures gateways under many agents, beside a bare handler that
// does one insert and one keyword search of the same kind of database.
//
// Everything runs on loopback, with a PostgreSQL that .ci/postgres starts. CPU times
// come from /proc, so they need Linux.
package main

import (
	"context"
	"flag"
	"os"
	"os/signal"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/postgres"
	"github.com/memo/memo/bench/internal/setup"
	"github.com/memo/memo/internal/dbtest"
)

type bench struct {
	postgres, dir string
	before        string // an older binary to compare, if any
	items, agents int
	span          time.Duration
}

func main() {
	var b bench
	flag.IntVar(&b.items, "items", 100_000, "items in the busy workspace")
	flag.IntVar(&b.agents, "agents", 200, "agents at once")
	flag.DurationVar(&b.span, "time", 6*time.Second, "how long each load lasts")
	flag.StringVar(&b.before, "before", os.Getenv("MEMO_BENCH_BEFORE"), "also load this older `binary`, turn about (default: $MEMO_BENCH_BEFORE)")
	bare := flag.String("bare", "", "serve the bare handler on this `database`, as the benchmark has itself do")
	setup.Main(func() {
		setup.Ready()
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
		defer stop()
		if setup.Quick {
			b.items, b.agents, b.span = 2000, 8, time.Second/2
		}
		if *bare != "" {
			serveBare(ctx, *bare)
		} else {
			b.run(ctx)
		}
	})
}

// stores are the databases of one kind that a run compares.
type stores struct {
	full string // the busy workspace, the small one, and many others
	few  string // the small one, and a tenth as many others
	bare string
	old  string // a copy of full, for the older binary
}

func (b *bench) run(ctx context.Context) {
	b.dir = must.Get(os.MkdirTemp("", "memo-load-"))
	defer os.RemoveAll(b.dir)
	cluster := postgres.Start(".", must.Get(os.MkdirTemp("", "memo-postgres")))
	defer cluster.Remove()
	b.postgres = cluster.URL

	lite := stores{filepath.Join(b.dir, "full.db"), filepath.Join(b.dir, "few.db"), filepath.Join(b.dir, "bare.db"), filepath.Join(b.dir, "old.db")}
	team := b.seed(ctx, lite)
	itemSize := int(must.Get(os.Stat(lite.full)).Size()) / (b.items + smallItems + 10*fewOthers*otherItems)
	var pg stores
	for _, name := range []*string{&pg.full, &pg.few, &pg.bare, &pg.old} {
		schema, _, err := dbtest.NewSchema(b.postgres) // it goes with the cluster
		must.Do(err)
		*name = schema + "&application_name=" + filepath.Base(b.dir)
	}
	// Nothing is timed yet, so these may share the cores.
	var filling errgroup.Group
	fill := func(do func()) { filling.Go(func() error { return must.Try(do) }) }
	fill(func() {
		b.operate(setup.Memo, "move", lite.full, "--to", pg.full)
		b.operate(setup.Memo, "move", lite.few, "--to", pg.few)
	})
	if b.before != "" {
		// A copy of the file keeps its pages as they lie, which a backup would tidy.
		must.Do(os.WriteFile(lite.old, must.Get(os.ReadFile(lite.full)), 0o600))
		fill(func() { b.operate(b.before, "move", lite.old, "--to", pg.old) })
	}
	fill(func() {
		notes := busyNotes(b.items)
		fillBare(ctx, lite.bare, notes)
		fillBare(ctx, pg.bare, notes)
	})
	must.Do(filling.Wait())
	b.print([]*results{b.measure(ctx, "SQLite", lite, team), b.measure(ctx, "PostgreSQL", pg, team)}, itemSize)
}
