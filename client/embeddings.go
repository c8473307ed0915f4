package client

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/memo/memo/gateway"
)

// embeddings are the embedded gateway's. A key in the config goes only to the URL
// beside it.
func (s *session) embeddings() (e gateway.Embeddings, err error) {
	if err := s.config.Setting("embeddings", &e); err != nil {
		return e, err
	}
	if url := s.opts.Getenv("MEMO_EMBEDDINGS_URL"); url != "" && url != e.URL {
		e.URL, e.Key = url, ""
	}
	e.Model = cmp.Or(s.opts.Getenv("MEMO_EMBEDDINGS_MODEL"), e.Model)
	e.Key = cmp.Or(s.opts.Getenv("MEMO_EMBEDDINGS_KEY"), e.Key)
	return e, nil
}

// HasBacklog reports whether [Client.Drain] has work to do.
func (c *Client) HasBacklog(ctx context.Context) bool {
	if c.embedded == nil {
		return false
	}
	waiting, _ := c.embedded.HasBacklog(ctx) // Drain would fail the same way
	return waiting
}

// Drain does the embedded gateway's queued work, unless another process is at
// it. A served gateway does its own.
func (c *Client) Drain(ctx context.Context) error {
	for c.HasBacklog(ctx) { // again, for a writer who found the lock taken
		lock := flock.New(filepath.Join(c.home, "drain.lock"))
		if locked, err := lock.TryLock(); !locked {
			return err
		}
		if err := cmp.Or(c.embedded.Drain(ctx), lock.Unlock()); err != nil {
			return err
		}
	}
	return nil
}
