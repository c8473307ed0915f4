package gateway

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"github.com/memo/memo/gateway/internal/embed"
)

// Embeddings names an OpenAI-compatible endpoint. It is sent the text of every
// item, private ones too, and of every search.
type Embeddings struct {
	URL   string `json:"url"` // as in http://localhost:11434/v1
	Model string `json:"model"`
	Key   string `json:"key,omitempty"`
}

func (e Embeddings) client() (*embed.Client, error) {
	if e.URL != "" {
		return embed.New(e.URL, e.Model, e.Key)
	}
	if e.Model != "" {
		return nil, errors.New("an embeddings model needs a URL too, such as http://localhost:11434/v1")
	}
	return nil, nil
}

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

// Work does queued work until the context ends, less often while it fails. The
// gateways of one database take turns, so that nothing is paid for twice.
// It also follows up the deposits whose outcome is unknown.
func (g *Gateway) Work(ctx context.Context) {
	var reconciling sync.WaitGroup
	defer reconciling.Wait()
	reconciling.Go(func() { g.keepReconciling(ctx) })
	const shortest, longest = time.Second, time.Minute
	self := rand.Text()
	for pause := shortest; g.store.Embedder != nil; {
		if err := g.takeTurn(ctx, self); err == nil {
			pause = shortest
		} else if ctx.Err() == nil {
			pause = min(2*pause, longest)
			g.meter.workFailures.Add(1)
			g.log.WarnContext(ctx, "background work failed", "error", err, "retry_in", pause)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// takeTurn is Drain under a lease, which outlasts the wait for a batch.
func (g *Gateway) takeTurn(ctx context.Context, self string) error {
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
