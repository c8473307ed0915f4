package model

import (
	"context"
	"slices"
	"sync"
	"time"
)

// Limiter keeps all who share it within so many requests and tokens in any
// minute. A request is let in on an estimate, which its real usage then replaces;
// tokens read from the cache are free. A nil Limiter limits nothing.
type Limiter struct {
	// Holding, if set, is told of each request that has to wait.
	Holding func()

	requests, tokens int
	turn             chan struct{} // held by the first in line, so that a large request is not starved
	settled          chan struct{}

	mu     sync.Mutex
	recent []*spend // oldest first
	paused time.Time
}

type spend struct {
	at     time.Time
	tokens int
}

// NewLimiter takes the requests and the tokens allowed in a minute, both above zero.
func NewLimiter(requests, tokens int) *Limiter {
	return &Limiter{requests: requests, tokens: tokens, turn: make(chan struct{}, 1), settled: make(chan struct{}, 1)}
}

// admit waits until a request of about that many tokens may go.
func (l *Limiter) admit(ctx context.Context, tokens int) (settle func(used int), err error) {
	if l == nil {
		return func(int) {}, nil
	}
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	for first := true; ; first = false {
		s, wait := l.take(tokens)
		if s != nil {
			return func(used int) { l.settle(s, used) }, nil
		}
		if first && l.Holding != nil {
			l.Holding()
		}
		select {
		case <-time.After(wait):
		case <-l.settled:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// take spends the tokens, or says when to ask again. A request larger than a
// whole minute's allowance goes when nothing else is spent.
func (l *Limiter) take(tokens int) (*spend, time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	if now.Before(l.paused) {
		return nil, l.paused.Sub(now)
	}
	l.recent = slices.DeleteFunc(l.recent, func(s *spend) bool { return now.Sub(s.at) >= time.Minute })
	spent := 0
	for _, s := range l.recent {
		spent += s.tokens
	}
	if len(l.recent) >= l.requests || spent > 0 && spent+tokens > l.tokens {
		return nil, l.recent[0].at.Add(time.Minute).Sub(now)
	}
	s := &spend{at: now, tokens: tokens}
	l.recent = append(l.recent, s)
	return s, 0
}

func (l *Limiter) settle(s *spend, used int) {
	l.mu.Lock()
	s.tokens = used
	l.mu.Unlock()
	select {
	case l.settled <- struct{}{}:
	default:
	}
}

// pause holds everyone back, since what the server told one it would tell all.
func (l *Limiter) pause(wait time.Duration) {
	if l == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if until := time.Now().Add(wait); until.After(l.paused) {
		l.paused = until
	}
}
