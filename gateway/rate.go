package gateway

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/memo/memo/gateway/api"
)

// reportsPerLimit is how often a gateway tells the others of a key that uses up
// its limit. Each may let one such share too many through.
const reportsPerLimit = 50

// rates counts each key's requests in the current minute. Counts go to the store
// a share at a time, so that a key in ordinary use costs no write.
type rates struct {
	limit int // zero for none

	mu     sync.Mutex
	minute int64
	keys   map[string]*keyRate
}

type keyRate struct {
	known      int // to have been counted by all gateways
	unreported int
}

// admit counts a request, and returns how many it is now time to report.
func (r *rates) admit(keyID string, minute int64) (rate *keyRate, due int, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.minute != minute {
		r.minute, r.keys = minute, map[string]*keyRate{}
	}
	if rate = r.keys[keyID]; rate == nil {
		rate = &keyRate{}
		r.keys[keyID] = rate
	}
	if rate.known >= r.limit {
		return rate, 0, false
	}
	rate.known++
	if rate.unreported++; rate.unreported >= r.limit/reportsPerLimit {
		due, rate.unreported = rate.unreported, 0
	}
	return rate, due, true
}

func (g *Gateway) checkRate(c *call) error {
	if g.rates.limit <= 0 {
		return nil
	}
	now := g.store.Now().Unix()
	rate, due, ok := g.rates.admit(c.caller.Key.ID, now/60)
	if !ok {
		return &api.Error{Code: api.RateLimited, RetryAfter: int(60 - now%60),
			Message: fmt.Sprintf("this key has made its %d requests for this minute", g.rates.limit),
			Hint:    "wait, spread the work over more keys, or ask the gateway's operator to raise --rate-limit"}
	}
	if due == 0 {
		return nil
	}
	// A read should not wait long for a writer, or fail with one: this gateway's
	// own count still holds.
	ctx, cancel := context.WithTimeout(c.ctx, time.Second)
	defer cancel()
	if total, err := g.store.CountRequests(ctx, c.caller.Key.ID, now/60, due); err == nil {
		g.rates.mu.Lock()
		defer g.rates.mu.Unlock()
		rate.known = max(rate.known, total+rate.unreported)
	}
	return nil
}
