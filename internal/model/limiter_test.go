package model

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// These tests run on synctest's fake clock.

type clientFunc func(*Request) (*Reply, error)

func (f clientFunc) Complete(_ context.Context, r *Request) (*Reply, error) { return f(r) }

func TestNoMinuteHoldsMoreThanTheLimits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const requests, tokens = 50, 80_000
		l, random := NewLimiter(requests, tokens), rand.New(rand.NewPCG(1, 2))
		sent := make([]spend, 600)
		var group sync.WaitGroup
		for i := range sent {
			used := random.IntN([]int{100, 9000}[i/300])
			time.Sleep(time.Duration(random.IntN(500)) * time.Millisecond)
			group.Go(func() {
				settle, _ := l.admit(t.Context(), 2*used)
				sent[i] = spend{time.Now(), used}
				time.Sleep(3 * time.Second)
				settle(used)
			})
		}
		group.Wait()
		mostRequests, mostTokens := 0, 0
		for _, first := range sent {
			n, sum := 0, 0
			for _, s := range sent {
				if d := s.at.Sub(first.at); d >= 0 && d < time.Minute {
					n, sum = n+1, sum+s.tokens
				}
			}
			mostRequests, mostTokens = max(mostRequests, n), max(mostTokens, sum)
		}
		if mostRequests != requests || mostTokens > tokens || mostTokens < tokens*8/10 {
			t.Errorf("the busiest minutes had %d requests and %d tokens", mostRequests, mostTokens)
		}
	})
}

func TestRealUsageCorrectsTheEstimate(t *testing.T) {
	for _, test := range []struct {
		estimate int
		usage    Usage
		second   time.Duration
	}{
		{900, Usage{Input: 50}, time.Second},
		{900, Usage{Input: 50, CacheRead: 5000}, time.Second},
		{10, Usage{Input: 500, Output: 495}, time.Minute},
		{5000, Usage{Input: 5000}, time.Minute}, // more than a minute's worth still goes
	} {
		synctest.Test(t, func(t *testing.T) {
			start, last := time.Now(), time.Duration(0)
			c := &retrying{Config: Config{Limiter: NewLimiter(50, 1000)}, once: clientFunc(func(*Request) (*Reply, error) {
				last = time.Since(start)
				time.Sleep(time.Second)
				return &Reply{Usage: test.usage}, nil
			})}
			for range 2 {
				if _, err := c.Complete(t.Context(), &Request{MaxTokens: test.estimate}); err != nil {
					t.Fatal(err)
				}
			}
			if last != test.second {
				t.Errorf("%+v: the second call went after %s", test, last)
			}
		})
	}
}

func TestAWaitIsAsLongAsTheServerAsksAndHoldsEveryone(t *testing.T) {
	for name, value := range map[string]string{"Retry-After-Ms": "7000", "Retry-After": "7", "retry-after": "Sat, 01 Jan 2000 00:00:07 GMT"} {
		synctest.Test(t, func(t *testing.T) {
			start, header := time.Now(), http.Header{}
			header.Set(name, value)
			c := &retrying{Config: Config{Limiter: NewLimiter(50, 1000)}, once: clientFunc(func(*Request) (*Reply, error) {
				if time.Since(start) == 0 {
					return nil, &Error{Status: http.StatusTooManyRequests, header: header}
				}
				return &Reply{}, nil
			})}
			var group sync.WaitGroup
			for range 2 {
				group.Go(func() {
					if _, err := c.Complete(t.Context(), &Request{}); err != nil || time.Since(start) != 7*time.Second {
						t.Errorf("%s: %v after %s", value, err, time.Since(start))
					}
				})
				time.Sleep(time.Second)
			}
			group.Wait()
		})
	}
}

func TestRetriesEnd(t *testing.T) {
	for _, test := range []struct {
		err   Error
		calls int
	}{
		{Error{Status: 529}, defaultAttempts},
		{Error{Status: 500}, 3},
		{Error{Status: 400}, 1},
		{Error{Status: 500, Message: "tools param requires --jinja flag"}, 1},
		{Error{Status: 429, header: http.Header{"X-Should-Retry": {"false"}}}, 1},
		{Error{Status: 429, header: http.Header{"Retry-After": {"86400"}}}, 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			calls := 0
			c := &retrying{once: clientFunc(func(*Request) (*Reply, error) { calls++; return nil, &test.err })}
			if _, err := c.Complete(t.Context(), &Request{}); err == nil || calls != test.calls {
				t.Errorf("%+v: %v after %d calls", test, err, calls)
			}
		})
	}
}

func TestAWaitEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := NewLimiter(1, 1000)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, first := l.admit(ctx, 1)
		if _, second := l.admit(ctx, 1); first != nil || !errors.Is(second, context.DeadlineExceeded) {
			t.Errorf("got %v, then %v", first, second)
		}
	})
}
