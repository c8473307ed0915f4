// Command load measures gateways under many agents, beside a bare handler that
// does one insert and one keyword search of the same kind of database.
//
//	go run ./bench/load -memo ./memo [-postgres URL]
//
// Everything runs on loopback. CPU times come from /proc, so they need Linux,
// and they include PostgreSQL's only if it runs on this machine.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"time"

	"github.com/memo/memo/internal/dbtest"
)

type bench struct {
	memo, postgres, dir string
	items, agents       int
	span                time.Duration
}

func main() {
	var b bench
	flag.StringVar(&b.memo, "memo", "memo", "the binary to measure")
	flag.StringVar(&b.postgres, "postgres", os.Getenv("MEMO_TEST_POSTGRES"), "a PostgreSQL server's `URL`; without one, only SQLite is measured")
	flag.IntVar(&b.items, "items", 100_000, "items in the busy workspace")
	flag.IntVar(&b.agents, "agents", 200, "agents at once")
	flag.DurationVar(&b.span, "time", 8*time.Second, "how long each load lasts")
	bare := flag.String("bare", "", "serve the bare handler on this `database`, as the benchmark has itself do")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	if *bare != "" {
		err = serveBare(ctx, *bare)
	} else {
		err = b.run(ctx)
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "load:", err)
		os.Exit(1)
	}
}

// stores are the databases of one kind that a run compares.
type stores struct {
	kind string
	full string // the busy workspace, the small one, and many others
	few  string // the small one, and a tenth as many others
	bare string
}

func (b *bench) run(ctx context.Context) (err error) {
	if b.dir, err = os.MkdirTemp("", "memo-load-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.dir) }()
	kinds := []stores{{"SQLite", filepath.Join(b.dir, "full.db"), filepath.Join(b.dir, "few.db"), filepath.Join(b.dir, "bare.db")}}
	start := time.Now()
	team, err := b.seed(ctx, kinds[0])
	if err != nil {
		return err
	}
	file, err := os.Stat(kinds[0].full)
	if err != nil {
		return err
	}
	fmt.Printf("Writing the items took %.0f s. On SQLite each takes %d bytes.\n",
		time.Since(start).Seconds(), file.Size()/int64(b.items+smallItems+10*fewOthers*otherItems))
	if b.postgres != "" {
		postgres := stores{kind: "PostgreSQL"}
		for _, name := range []*string{&postgres.full, &postgres.few, &postgres.bare} {
			var drop func() error
			if *name, drop, err = dbtest.NewSchema(b.postgres); err != nil {
				return err
			}
			defer func() { err = errors.Join(err, drop()) }()
			*name += "&application_name=" + filepath.Base(b.dir)
		}
		start = time.Now()
		if err := cmp.Or(move(ctx, kinds[0].full, postgres.full), move(ctx, kinds[0].few, postgres.few)); err != nil {
			return err
		}
		fmt.Printf("Moving them to PostgreSQL took %.0f s.\n", time.Since(start).Seconds())
		kinds = append(kinds, postgres)
	}
	for _, s := range kinds {
		if err := b.measure(ctx, s, team); err != nil {
			return fmt.Errorf("%s: %w", s.kind, err)
		}
	}
	return nil
}
