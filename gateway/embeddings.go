package gateway

import (
	"context"
	"errors"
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

// Work calls Drain until the context ends, less often while it fails.
func (g *Gateway) Work(ctx context.Context) {
	const shortest, longest = time.Second, time.Minute
	for pause := shortest; g.store.Embedder != nil; {
		if err := g.Drain(ctx); err == nil {
			pause = shortest
		} else if ctx.Err() == nil {
			pause = min(2*pause, longest)
			g.log.WarnContext(ctx, "background work failed", "error", err, "retry_in", pause)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}
