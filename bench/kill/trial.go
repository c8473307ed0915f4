package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"time"
)

const (
	writersPerMachine = 4
	killsPerCrash     = 40 // of PostgreSQL
	longestLife       = 5 * time.Second
)

type trial struct {
	binary, dir, root string // root is the repo's
	postgres          bool
	writers, kills    int
	seed              uint64
}

type result struct {
	gatewayKills, clientKills, databaseCrashes int
	acknowledged, queued                       int
}

func (t *trial) run(ctx context.Context) (r result, err error) {
	s := &server{trial: t}
	defer s.stop()
	if err := s.start(); err != nil {
		return r, err
	}
	// The last machine writes nothing, so it reads only what the gateway has.
	machines := make([]*machine, (t.writers+writersPerMachine-1)/writersPerMachine+1)
	for i := range machines {
		if machines[i], err = s.join(i); err != nil {
			return r, err
		}
	}
	ctx, stop := context.WithCancel(ctx)
	var working sync.WaitGroup
	writers := make([]*writer, t.writers)
	for i := range writers {
		writers[i] = &writer{number: i, machine: machines[i/writersPerMachine], random: rand.New(rand.NewPCG(t.seed, uint64(i)+1))}
		working.Go(func() { writers[i].work(ctx) })
	}
	err = t.wreak(ctx, s, writers, &r)
	stop()
	working.Wait()
	for _, w := range writers {
		r.acknowledged, r.queued, r.clientKills = r.acknowledged+w.acknowledged, r.queued+w.queued, r.clientKills+w.killed
		err = errors.Join(err, errors.Join(w.failures...))
	}
	for _, m := range machines {
		err = errors.Join(err, m.drain())
	}
	return r, errors.Join(err, verify(machines[len(machines)-1], writers))
}

func delivered(writers []*writer) (n int64) {
	for _, w := range writers {
		n += w.delivered.Load()
	}
	return n
}

// wreak lets the gateway take a few writes, kills a client, and a moment later
// the gateway, which stays dead for another.
func (t *trial) wreak(ctx context.Context, s *server, writers []*writer, r *result) error {
	random := rand.New(rand.NewPCG(t.seed, 0))
	pause := func(most time.Duration) { time.Sleep(time.Duration(random.Int64N(int64(most)))) }
	for round := range t.kills {
		// On a busy machine a fixed life would be over before any command had used it.
		wanted := delivered(writers) + 1 + random.Int64N(4)
		for start := time.Now(); delivered(writers) < wanted && time.Since(start) < longestLife; {
			time.Sleep(5 * time.Millisecond)
		}
		for first, i := random.IntN(len(writers)), 0; !writers[(first+i)%len(writers)].kill(); i++ {
			if err := ctx.Err(); err != nil {
				return err
			}
			time.Sleep(time.Millisecond)
		}
		if t.postgres && round%killsPerCrash == 1 {
			if err := s.cluster.Crash(); err != nil {
				return err
			}
			r.databaseCrashes++
		}
		pause(200 * time.Millisecond)
		s.killGateway()
		r.gatewayKills++
		pause(200 * time.Millisecond)
		if err := s.serve(); err != nil {
			return err
		}
	}
	return nil
}
