// Command kill checks that no acknowledged write is lost or made twice while gateways
// and clients are killed at random moments, on SQLite and on PostgreSQL at once.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"

	"golang.org/x/sync/errgroup"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/setup"
)

func main() {
	t := trial{root: "."}
	flag.IntVar(&t.writers, "writers", 16, "processes that write at once, four to a machine")
	flag.IntVar(&t.kills, "kills", 200, "how often to kill the gateway, and how often a client")
	flag.Uint64Var(&t.seed, "seed", 1, "of what is written, and of when and what to kill")
	setup.Main(func() {
		setup.Ready()
		t.binary, t.writers, t.kills = setup.Memo, setup.Size(t.writers, 2), setup.Size(t.kills, 3)
		onBoth(t)
	})
}

func onBoth(t trial) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	databases := []string{"SQLite", "PostgreSQL"}
	results := make([]result, len(databases))
	var running errgroup.Group
	for i, database := range databases {
		t := t
		t.postgres, t.dir = database == "PostgreSQL", must.Get(os.MkdirTemp("", "memo-kill"))
		running.Go(func() (err error) {
			if results[i], err = t.run(ctx); err != nil {
				return fmt.Errorf("%s, with its files in %s: %w", database, t.dir, err)
			}
			return os.RemoveAll(t.dir)
		})
	}
	must.Do(running.Wait())
	report.Table("Database", "Gateway kills", "Client kills", "Database crashes", "Writes acknowledged", "Of those, through the outbox")
	var kills, writes int
	for i, r := range results {
		report.Row(databases[i], r.gatewayKills, r.clientKills, r.databaseCrashes, r.acknowledged, r.queued)
		kills, writes = kills+r.gatewayKills+r.clientKills, writes+r.acknowledged
	}
	report.Say("No write was lost or repeated.")
	report.Headline("Acknowledged writes lost or repeated over "+report.Count(kills)+" kills", report.OutOf(0, writes), "")
}
