// Package rate limits the requests that each sender may make in a minute, across
// all of a database's gateways.
package rate

import (
	"context"
	"sync"
	"time"
)

// Limiter counts in memory, and reports a share at a time, so that a sender in
// ordinary use costs no write.
type Limiter struct {
	PerMinute int // zero for no limit
	// Share is how many of a sender's requests are reported at once. Each gateway may
	// let that many too many through.
	Share int
	// Report adds to a sender's count for a minute, and returns that of all gateways.
	Report func(ctx context.Context, sender string, minute int64, requests int) (int, error)

	mu     sync.Mutex
	minute int64
	counts map[string]*count
}

type count struct {
	known      int // to have been counted by all gateways
	unreported int
}

// Wait counts a request, and returns zero if it may go on, or else the seconds
// until the sender may try again.
func (l *Limiter) Wait(ctx context.Context, sender string, now time.Time) (seconds int) {
	if l.PerMinute <= 0 {
		return 0
	}
	minute := now.Unix() / 60
	c, due, ok := l.admit(sender, minute)
	if !ok {
		return int(60 - now.Unix()%60)
	}
	if due == 0 {
		return 0
	}
	// A read should not wait long for a writer, or fail with one: this gateway's
	// own count still holds.
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if total, err := l.Report(ctx, sender, minute, due); err == nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		c.known = max(c.known, total+c.unreported)
	}
	return 0
}

// admit counts a request, and returns how many it is now time to report.
func (l *Limiter) admit(sender string, minute int64) (c *count, due int, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.minute != minute || l.counts == nil {
		l.minute, l.counts = minute, map[string]*count{}
	}
	if c = l.counts[sender]; c == nil {
		c = &count{}
		l.counts[sender] = c
	}
	if c.known >= l.PerMinute {
		return c, 0, false
	}
	c.known++
	if c.unreported++; c.unreported >= l.Share {
		due, c.unreported = c.unreported, 0
	}
	return c, due, true
}
