package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/memo/memo/bench/internal/must"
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
	t.server, t.random = &server{trial: t}, rand.New(rand.NewPCG(t.seed, 0))
	err = must.Try(func() {
		t.setUp()
		t.whileWriting(ctx, wholeHistory, func() { t.killAtRandom(ctx, &r) })
		t.whileWriting(ctx, lastState, func() { t.rewind(ctx) })
	})
	t.server.stop()
	if t.disk != nil {
		err = errors.Join(err, t.disk.unmount())
	}
	for _, w := range t.crew {
		r.acknowledged, r.queued, r.clientKills = r.acknowledged+w.acknowledged, r.queued+w.queued, r.clientKills+w.killed
	}
	return r, err
}

func (t *trial) setUp() {
	if t.powerCuts > 0 {
		t.disk = newDisk(t.dir)
		t.dir = t.disk.dir
	}
	t.server.start()
	for i := range (t.writers+writersPerMachine-1)/writersPerMachine + 1 {
		t.machines = append(t.machines, t.server.join(fmt.Sprint("machine", i)))
	}
	for i := range t.writers {
		t.crew = append(t.crew, &writer{number: i, machine: t.machines[i/writersPerMachine], turn: &t.turn, random: rand.New(rand.NewPCG(t.seed, uint64(i)+1))})
	}
	if t.disk != nil {
		t.disk.flush()
	}
}

func (t *trial) whileWriting(ctx context.Context, compared view, do func()) {
	ctx, stop := context.WithCancel(ctx)
	var working sync.WaitGroup
	for _, w := range t.crew {
		working.Go(func() { w.work(ctx) })
	}
	err := must.Try(do)
	stop()
	working.Wait()
	for _, w := range t.crew {
		err = errors.Join(err, errors.Join(w.failures...))
	}
	must.Do(err)
	t.catchUp()
	must.Do(t.verify(compared))
}

func (t *trial) catchUp() {
	for _, m := range t.machines {
		m.catchUp()
	}
}

// betweenCommands calls do while no writer runs a command.
func (t *trial) betweenCommands(do func()) {
	t.turn.Lock()
	defer t.turn.Unlock()
	do()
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

// killAtRandom kills a client after every few writes, and a moment later the gateway,
// which it then starts again. The power cuts come in between.
func (t *trial) killAtRandom(ctx context.Context, r *result) {
	for round, cuts := 0, 0; round < t.kills; round++ {
		t.awaitWrites(4)
		for first, i := t.random.IntN(t.writers), 0; !t.crew[(first+i)%t.writers].kill(); i++ {
			must.Do(ctx.Err())
			time.Sleep(time.Millisecond)
		}
		if t.postgres && round%killsPerCrash == 1 {
			t.server.cluster.Crash(func() {})
			r.databaseCrashes++
		}
		t.pause()
		t.server.killGateway()
		t.pause()
		t.server.serve()
		for ; cuts < t.powerCuts*(round+1)/t.kills; cuts++ {
			t.cutPower()
		}
	}
}

// cutPower kills every process at once, and drops what they had not flushed.
func (t *trial) cutPower() {
	t.awaitWrites(8)
	t.server.killGateway()
	for _, w := range t.crew {
		w.kill()
	}
	t.betweenCommands(func() {
		t.server.whileDead(t.disk.dropUnflushed)
		t.server.serve()
		t.catchUp() // a copy is only a cache, so it may have lost notes that a writer will name
	})
}
