package main

import (
	"context"
	"errors"
	"fmt"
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
	writers           int
	seed              uint64
	faults

	server   *server
	disk     *disk      // nil without power cuts
	machines []*machine // the last writes nothing, so it reads only what the gateway has
	crew     []*writer
	turn     sync.RWMutex // held to keep the writers still
	random   *rand.Rand
}

// faults says how often each is to happen.
type faults struct{ kills, powerCuts, putBacks, restores int }

type result struct {
	clientKills, databaseCrashes int
	acknowledged, queued         int
}

// run has two halves. In the first the database must lose nothing, so every note's whole
// history must be right. In the second it is put back, and every note must end up right.
func (t *trial) run(ctx context.Context) (r result, err error) {
	if t.powerCuts > 0 {
		if t.disk, err = newDisk(t.dir); err != nil {
			return r, err
		}
		defer func() { err = errors.Join(err, t.disk.unmount()) }()
		t.dir = t.disk.dir
	}
	t.server, t.random = &server{trial: t}, rand.New(rand.NewPCG(t.seed, 0))
	defer t.server.stop()
	if err := t.setUp(); err != nil {
		return r, err
	}
	err = t.whileWriting(ctx, wholeHistory, func() error { return t.wreak(ctx, &r) })
	if err == nil {
		err = t.whileWriting(ctx, lastState, func() error { return t.rewind(ctx) })
	}
	for _, w := range t.crew {
		r.acknowledged, r.queued, r.clientKills = r.acknowledged+w.acknowledged, r.queued+w.queued, r.clientKills+w.killed
	}
	return r, err
}

func (t *trial) setUp() error {
	if err := t.server.start(); err != nil {
		return err
	}
	for i := range (t.writers+writersPerMachine-1)/writersPerMachine + 1 {
		m, err := t.server.join(fmt.Sprint("machine", i))
		if err != nil {
			return err
		}
		t.machines = append(t.machines, m)
	}
	for i := range t.writers {
		t.crew = append(t.crew, &writer{number: i, machine: t.machines[i/writersPerMachine], turn: &t.turn, random: rand.New(rand.NewPCG(t.seed, uint64(i)+1))})
	}
	if t.disk != nil {
		return t.disk.flush()
	}
	return nil
}

func (t *trial) whileWriting(ctx context.Context, compared view, do func() error) error {
	ctx, stop := context.WithCancel(ctx)
	var working sync.WaitGroup
	for _, w := range t.crew {
		working.Go(func() { w.work(ctx) })
	}
	err := do()
	stop()
	working.Wait()
	for _, w := range t.crew {
		err = errors.Join(err, errors.Join(w.failures...))
	}
	if err != nil {
		return err
	}
	if err := t.catchUp(); err != nil {
		return err
	}
	return t.verify(compared)
}

func (t *trial) catchUp() (err error) {
	for _, m := range t.machines {
		err = errors.Join(err, m.catchUp())
	}
	return err
}

// awaitWrites lets the gateway take up to so many more. On a busy machine a fixed time
// would be over before any command had used it.
func (t *trial) awaitWrites(most int64) {
	delivered := func() (n int64) {
		for _, w := range t.crew {
			n += w.delivered.Load()
		}
		return n
	}
	wanted := delivered() + 1 + t.random.Int64N(most)
	for start := time.Now(); delivered() < wanted && time.Since(start) < longestLife; {
		time.Sleep(5 * time.Millisecond)
	}
}

func (t *trial) pause() { time.Sleep(time.Duration(t.random.Int64N(int64(200 * time.Millisecond)))) }

// wreak lets the gateway take a few writes, kills a client, and a moment later
// the gateway, which stays dead for another. The power cuts come in between.
func (t *trial) wreak(ctx context.Context, r *result) error {
	for round, cuts := 0, 0; round < t.kills; round++ {
		t.awaitWrites(4)
		for first, i := t.random.IntN(t.writers), 0; !t.crew[(first+i)%t.writers].kill(); i++ {
			if err := ctx.Err(); err != nil {
				return err
			}
			time.Sleep(time.Millisecond)
		}
		if t.postgres && round%killsPerCrash == 1 {
			if err := t.server.cluster.Crash(func() error { return nil }); err != nil {
				return err
			}
			r.databaseCrashes++
		}
		t.pause()
		t.server.killGateway()
		t.pause()
		if err := t.server.serve(); err != nil {
			return err
		}
		for ; cuts < t.powerCuts*(round+1)/t.kills; cuts++ {
			if err := t.cutPower(); err != nil {
				return err
			}
		}
	}
	return nil
}

// cutPower kills every process at once, and drops what they had not flushed.
func (t *trial) cutPower() error {
	t.awaitWrites(8)
	t.server.killGateway()
	for _, w := range t.crew {
		w.kill()
	}
	t.turn.Lock()
	defer t.turn.Unlock()
	if err := t.server.whileDead(t.disk.dropUnflushed); err != nil {
		return err
	}
	if err := t.server.serve(); err != nil {
		return err
	}
	return t.catchUp() // a copy is only a cache, so it may have lost notes that a writer will name
}
