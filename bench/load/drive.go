package main

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/bench/internal/report"
)

// A step is one thing that an agent does, by the name that the tables give it.
type step struct {
	name string
	do   func(*agent, context.Context)
}

var (
	bareStep = step{"insert and search", (*agent).callBare}
	noteStep = step{"note", (*agent).writeNote}
	lensStep = step{"lens", (*agent).readLens}
	feedStep = step{"feed", (*agent).followFeed}
)

// A tally sums one or more runs.
type tally struct {
	latencies map[string][]time.Duration // by step
	rounds    int
	wall, cpu time.Duration // the CPU is the servers' and the database's
}

func (t *tally) at(s step, percentile int) time.Duration {
	return report.Percentile(t.latencies[s.name], percentile)
}

func (t *tally) cpuPerRound() time.Duration { return t.cpu / time.Duration(t.rounds) }

// drive has every agent go round the steps without a pause, until the span has
// passed. The first error ends the run.
func (b *bench) drive(ctx context.Context, t *tally, servers []*process.Server, agents []agent, span time.Duration, steps ...step) {
	before := b.cpuTimes(servers)
	if t.latencies == nil {
		t.latencies = map[string][]time.Duration{}
	}
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: len(agents)}, Timeout: 2 * time.Minute}
	defer client.CloseIdleConnections()
	var mu sync.Mutex
	start := time.Now()
	group, running := errgroup.WithContext(ctx)
	for i := range agents {
		a := &agents[i]
		a.client, a.url = client, servers[i%len(servers)].URL
		group.Go(func() error {
			// Agents start at different steps, so that they do not move as one.
			for n := 0; n%len(steps) != 0 || time.Since(start) < span; n++ {
				s, began := steps[(i/len(servers)+n)%len(steps)], time.Now()
				if err := must.Try(func() { s.do(a, running) }); err != nil {
					return fmt.Errorf("%s: %w", s.name, err)
				}
				took := time.Since(began)
				mu.Lock()
				t.latencies[s.name] = append(t.latencies[s.name], took)
				mu.Unlock()
			}
			return nil
		})
	}
	must.Do(group.Wait())
	t.wall, t.rounds = t.wall+time.Since(start), len(t.latencies[steps[0].name])
	for pid, used := range b.cpuTimes(servers) {
		t.cpu += used - before[pid]
	}
}
