package store

import (
	"context"

	"github.com/memo/memo/gateway/internal/search"
)

// HasEmbeddingBacklog reports whether any item waits for its vector.
func (s *Store) HasEmbeddingBacklog(ctx context.Context) (bool, error) {
	backlog, err := search.NextBacklog(ctx, s.db, s.Embedder.Model, 1)
	return backlog != nil, err
}

// EmbedNext embeds a batch of the items that wait, and reports whether there was
// one. It holds no lock while the endpoint works.
func (s *Store) EmbedNext(ctx context.Context) (bool, error) {
	const batch = 32
	backlog, err := search.NextBacklog(ctx, s.db, s.Embedder.Model, batch)
	if backlog == nil || err != nil {
		return false, err
	}
	var ids []string
	texts, err := read(ctx, s, func(t *tx) (texts []string, err error) {
		for _, id := range backlog.IDs {
			it, _, err := t.lookUp(backlog.Workspace, id)
			if err != nil {
				return nil, err
			}
			if it != nil {
				ids, texts = append(ids, id), append(texts, it.Text)
			}
		}
		return texts, nil
	})
	if err != nil {
		return false, err
	}
	vectors, err := s.Embedder.Batch(ctx, texts)
	if err != nil {
		return false, err
	}
	byID := make(map[string][]float32, len(ids))
	for i, id := range ids {
		byID[id] = vectors[i]
	}
	return write(ctx, s, func(t *tx) (bool, error) { return true, backlog.Save(ctx, t.sql, byID) })
}
