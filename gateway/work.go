package gateway

import (
	"context"
	"crypto/rand"
	"sync"
	"time"
)

// HasBacklog reports whether Drain has work to do.
func (g *Gateway) HasBacklog(ctx context.Context) (bool, error) {
	if g.store.Embedder == nil {
		return false, nil
	}
	return g.store.HasEmbeddingBacklog(ctx)
}

// Drain does the work that is queued in the store, which is to embed new items,
// and returns when there is none left. What fails stays queued.
func (g *Gateway) Drain(ctx context.Context) (err error) {
	for more := g.store.Embedder != nil; more && err == nil; {
		more, err = g.store.EmbedNext(ctx)
	}
	return err
}

// Work does queued work, and follows up the deposits whose outcome is unknown, until
// the context ends.
func (g *Gateway) Work(ctx context.Context) {
	var jobs sync.WaitGroup
	defer jobs.Wait()
	if g.payments != nil {
		jobs.Go(func() { g.repeat(ctx, "deposits", 2*time.Second, 2*time.Second, g.payments.Reconcile) })
	}
	if g.store.Embedder != nil {
		self := rand.Text()
		g.repeat(ctx, "embeddings", time.Second, time.Minute, func(ctx context.Context) error { return g.drainUnderLease(ctx, self) })
	}
}

// repeat runs a job until the context ends. The pause grows while it fails.
func (g *Gateway) repeat(ctx context.Context, job string, shortest, longest time.Duration, do func(context.Context) error) {
	for pause := shortest; ; {
		if err := do(ctx); err == nil {
			pause = shortest
		} else if ctx.Err() == nil {
			pause = min(2*pause, longest)
			g.meter.WorkFailures.Add(1)
			g.log.WarnContext(ctx, "background work failed", "job", job, "error", err, "retry_in", pause)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// drainUnderLease is Drain under a lease, so that no text is paid for twice. The lease
// outlasts the wait for a batch.
func (g *Gateway) drainUnderLease(ctx context.Context, self string) error {
	const job, life = "embeddings", 3 * time.Minute
	more, err := g.HasBacklog(ctx)
	if !more {
		return err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_, _ = g.store.Lease(ctx, job, self, 0) // or else it runs out
	}()
	for more && err == nil {
		if more, err = g.store.Lease(ctx, job, self, life); more {
			more, err = g.store.EmbedNext(ctx)
		}
	}
	return err
}
