package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// A step is one thing that an agent does, by the name that the tables give it.
type step struct {
	name string
	do   func(*agent, context.Context) error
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

func (t *tally) at(s step, percentile int) float64 {
	sorted := slices.Sorted(slices.Values(t.latencies[s.name]))
	return sorted[(len(sorted)-1)*percentile/100].Seconds() * 1000
}

func (t *tally) cpuPerRound() float64 { return t.cpu.Seconds() * 1000 / float64(t.rounds) }

// drive has every agent go round the steps without a pause, until the span has
// passed. The first error ends the run.
func (b *bench) drive(ctx context.Context, t *tally, servers []*server, agents []agent, span time.Duration, steps ...step) error {
	before, err := b.cpuTimes(ctx, servers)
	if err != nil {
		return err
	}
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
		a.client, a.url = client, servers[i%len(servers)].url
		group.Go(func() error {
			// Agents start at different steps, so that they do not move as one.
			for n := 0; n%len(steps) != 0 || time.Since(start) < span; n++ {
				s, began := steps[(i/len(servers)+n)%len(steps)], time.Now()
				if err := s.do(a, running); err != nil {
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
	if err := group.Wait(); err != nil {
		return err
	}
	t.wall, t.rounds = t.wall+time.Since(start), len(t.latencies[steps[0].name])
	after, err := b.cpuTimes(ctx, servers)
	for pid, used := range after {
		t.cpu += used - before[pid]
	}
	return err
}
