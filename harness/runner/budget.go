package runner

import (
	"context"
	"fmt"
	"math"
	"sync"

	"github.com/memo/memo/harness/internal/meter"
	"github.com/memo/memo/internal/model"
)

// budget keeps a run within its caps. Each call first sets aside the most that it
// could take, so that calls in parallel cannot overshoot together.
type budget struct {
	maxTokens int
	maxUSD    float64

	mu      sync.Mutex
	taken   Usage // spent, and set aside
	pending int   // calls that are under way
	settled chan struct{}
	reached error
	speeds  map[string]string // by model, that of its latest reply
}

func newBudget(maxTokens int, maxUSD float64) *budget {
	return &budget{maxTokens: maxTokens, maxUSD: maxUSD, settled: make(chan struct{}), speeds: map[string]string{}}
}

// reserve returns how many output tokens a call may have, which is fewer than it
// wants only if no other call could leave more. Call release with what it took.
func (b *budget) reserve(ctx context.Context, j *job, input, wanted int) (granted int, release func(Usage), err error) {
	const leastUseful = 256
	b.mu.Lock()
	defer b.mu.Unlock()
	for b.reached == nil && b.room(j, input) < wanted && b.pending > 0 {
		settled := b.settled
		b.mu.Unlock()
		select {
		case <-settled:
		case <-ctx.Done():
		}
		if b.mu.Lock(); ctx.Err() != nil {
			return 0, nil, ctx.Err()
		}
	}
	if granted = min(wanted, b.room(j, input)); b.reached != nil || granted < min(wanted, leastUseful) {
		return 0, nil, b.reach()
	}
	most := b.most(j, input, granted)
	b.taken.add(most)
	b.pending++
	return granted, func(used Usage) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.taken.add(Usage{InputTokens: used.InputTokens - input, OutputTokens: used.OutputTokens - most.OutputTokens, USD: used.USD - most.USD})
		b.pending--
		close(b.settled)
		b.settled = make(chan struct{})
	}, nil
}

// most is what a call takes if all of its input has to be written to the cache.
func (b *budget) most(j *job, input, output int) Usage {
	return j.priced(model.Usage{CacheWrite5m: input, Output: output, Speed: b.speeds[j.Model]})
}

// room is the output that the caps leave a call with that input.
func (b *budget) room(j *job, input int) int {
	room := float64(math.MaxInt32)
	if b.maxTokens > 0 {
		room = min(room, float64(b.maxTokens-b.taken.InputTokens-b.taken.OutputTokens-input))
	}
	if b.maxUSD > 0 {
		prompt := b.most(j, input, 0).USD
		left := b.maxUSD - b.taken.USD - prompt
		if left <= 0 {
			return 0
		}
		// The rate for output may depend on the prompt's length.
		const sample = 1_000_000
		room = min(room, left*sample/(b.most(j, input, sample).USD-prompt))
	}
	return int(room)
}

func (b *budget) reach() error {
	if b.reached == nil {
		b.reached = fmt.Errorf("%w: one more call could take it past", ErrCapReached)
	}
	return b.reached
}

// expect takes a reply's speed, which a proxy may choose, for that of later calls.
// At one that has no price, a cap in dollars cannot hold.
func (b *budget) expect(j *job, speed string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.speeds[j.Model] = speed
	if b.maxUSD > 0 && b.reached == nil && b.most(j, 0, 0).Unpriced > 0 {
		b.reached = fmt.Errorf(`%w: the server ran %s in %s mode, which has no price; give it a "fast" in "prices" in config.json, or cap the tokens`, ErrCapReached, j.Model, speed)
	}
}

// exhaust stops the run, because a reply did not fit in what was left.
func (b *budget) exhaust() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.reach()
}

func (b *budget) err() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.reached
}

// metered returns one of the job's calls as the metrics keep it.
func (j *job) metered(u model.Usage) meter.Call {
	return meter.Call{
		Agent: j.Agent, Model: j.Model, Speed: u.Speed, Input: u.Input, CacheRead: u.CacheRead,
		CacheWrite5m: u.CacheWrite5m, CacheWrite1h: u.CacheWrite1h, Output: u.Output,
	}
}

func (j *job) priced(u model.Usage) Usage {
	priced := Usage{Calls: 1, InputTokens: u.Prompt(), CachedTokens: u.CacheRead, OutputTokens: u.Output, Unpriced: 1}
	if j.price != nil {
		if usd, known := j.metered(u).Cost(*j.price); known {
			priced.USD, priced.Unpriced = usd, 0
		}
	}
	return priced
}
