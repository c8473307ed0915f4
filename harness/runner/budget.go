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
}

func newBudget(maxTokens int, maxUSD float64) *budget {
	return &budget{maxTokens: maxTokens, maxUSD: maxUSD, settled: make(chan struct{})}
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
	most := j.priced(model.Usage{CacheWrite5m: input, Output: granted})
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

// room is the output that the caps leave a call with that input.
func (b *budget) room(j *job, input int) int {
	room := float64(math.MaxInt32)
	if b.maxTokens > 0 {
		room = min(room, float64(b.maxTokens-b.taken.InputTokens-b.taken.OutputTokens-input))
	}
	if b.maxUSD > 0 {
		left := b.maxUSD - b.taken.USD - j.priced(model.Usage{CacheWrite5m: input}).USD
		if left <= 0 {
			return 0
		}
		room = min(room, left/j.priced(model.Usage{Output: 1}).USD)
	}
	return int(room)
}

func (b *budget) reach() error {
	if b.reached == nil {
		b.reached = fmt.Errorf("%w: one more call could take it past", ErrCapReached)
	}
	return b.reached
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
		Agent: j.Agent, Model: j.Model, Input: u.Input, CacheRead: u.CacheRead,
		CacheWrite5m: u.CacheWrite5m, CacheWrite1h: u.CacheWrite1h, Output: u.Output,
	}
}

func (j *job) priced(u model.Usage) Usage {
	priced := Usage{Calls: 1, InputTokens: u.Prompt(), CachedTokens: u.CacheRead, OutputTokens: u.Output}
	if j.price == nil {
		priced.Unpriced = 1
	} else {
		priced.USD = j.metered(u).Cost(*j.price)
	}
	return priced
}
