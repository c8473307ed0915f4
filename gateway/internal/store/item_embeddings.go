package store

import (
	"context"

	"github.com/memo/memo/gateway/internal/index"
)

// HasEmbeddingBacklog reports whether any item waits for its vector.
func (s *Store) HasEmbeddingBacklog(ctx context.Context) (bool, error) {
	backlog, err := s.nextBacklog(ctx, 1)
	return backlog != nil, err
}

func (s *Store) nextBacklog(ctx context.Context, limit int) (*index.Backlog, error) {
	return read(ctx, s, func(t *tx) (*index.Backlog, error) { return index.NextBacklog(t.Tx, s.Embedder.Model, limit) })
}

// EmbedNext embeds a batch of the items that wait, and reports whether there was
// one. It holds no lock while the endpoint works.
func (s *Store) EmbedNext(ctx context.Context) (bool, error) {
	const batch = 32
	backlog, err := s.nextBacklog(ctx, batch)
	if backlog == nil || err != nil {
		return false, err
	}
	var ids []string
	var ownerID string
	texts, err := read(ctx, s, func(t *tx) (texts []string, err error) {
		ownerID = t.ownerOf(backlog.Workspace)
		for _, id := range backlog.IDs {
			if it, _ := t.lookUp(backlog.Workspace, id); it != nil {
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
	return writeUnder(ctx, s, workspaceLocks(ownerID, backlog.Workspace), func(t *tx) (bool, error) { return true, backlog.Save(t.Tx, byID) })
}
