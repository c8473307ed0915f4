package search

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
)

// Embedding is a text's vector under a model.
type Embedding struct {
	Model  string
	Vector []float32
}

// quantize keeps a vector's direction in a signed byte for each dimension.
func quantize(vector []float32) []byte {
	var peak float64
	for _, x := range vector {
		peak = max(peak, math.Abs(float64(x)))
	}
	out := make([]byte, len(vector))
	for i, x := range vector {
		if peak > 0 {
			out[i] = byte(int8(math.Round(float64(x) / peak * 127)))
		}
	}
	return out
}

func cosine(a, b []byte) float64 {
	var dot, aa, bb int
	b = b[:len(a)]
	for i := range a {
		x, y := int(int8(a[i])), int(int8(b[i]))
		dot, aa, bb = dot+x*y, aa+x*x, bb+y*y
	}
	if aa == 0 || bb == 0 {
		return 0
	}
	return float64(dot) / math.Sqrt(float64(aa)*float64(bb))
}

// similarity scores the nearest vectors by reciprocal rank, since cosines mean
// different things under different models. Something is always nearest, so only
// those that stand out from the mean count.
func (r *reader) similarity(e *Embedding, out mask) (map[int]float32, error) {
	const nearest, damping, weight = 20, 5, 0.8
	if e == nil {
		return nil, nil
	}
	query, cosines := quantize(e.Vector), make([]float32, r.slots)
	var n, sum, squares float64
	for _, s := range r.scopes {
		var doc int
		var vector sql.RawBytes
		err := r.each(`SELECT doc, vector FROM search_vectors WHERE scope = $1 AND model = $2`, []any{s.id, e.Model}, func() error {
			if len(vector) == len(query) && doc >= 0 && doc < s.size && !out[s.base+doc] {
				c := cosine(query, vector)
				cosines[s.base+doc] = float32(c)
				n, sum, squares = n+1, sum+c, squares+c*c
			}
			return nil
		}, &doc, &vector)
		if err != nil {
			return nil, err
		}
	}
	mean := sum / n
	threshold := mean + math.Sqrt(max(squares/n-mean*mean, 0))/2 - 1e-6
	scores := map[int]float32{}
	for i, slot := range best(cosines, nearest) {
		if float64(cosines[slot]) >= threshold {
			scores[slot] = weight * damping / float32(damping+i)
		}
	}
	return scores, nil
}

// Backlog is the next items of one scope that lack a model's vectors.
type Backlog struct {
	Workspace string
	IDs       []string

	model string
	scope int64
	docs  []int
	end   int // where the queue resumes
}

// NextBacklog returns up to limit items to embed, or nil when there are none.
// A change of model queues every item again.
func NextBacklog(ctx context.Context, db *sql.DB, model string, limit int) (*Backlog, error) {
	b := &Backlog{model: model}
	var start int
	err := db.QueryRowContext(ctx, `SELECT scope, workspace_id, CASE WHEN model = $1 THEN embedded ELSE 0 END, next_doc
		FROM search_scopes WHERE model <> $1 OR embedded < next_doc ORDER BY next_doc - embedded, scope LIMIT 1`, model).
		Scan(&b.scope, &b.Workspace, &start, &b.end)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("read the embedding queue: %w", err)
	}
	rows, err := db.QueryContext(ctx, `SELECT doc, item_id FROM search_docs WHERE scope = $1 AND doc >= $2 AND doc < $3 ORDER BY doc LIMIT $4`,
		b.scope, start, b.end, limit)
	if err != nil {
		return nil, fmt.Errorf("read the embedding queue: %w", err)
	}
	defer rows.Close()
	for rows.Next() {
		var doc int
		var id string
		if err := rows.Scan(&doc, &id); err != nil {
			return nil, fmt.Errorf("read the embedding queue: %w", err)
		}
		b.docs, b.IDs = append(b.docs, doc), append(b.IDs, id)
	}
	if len(b.docs) == limit {
		b.end = b.docs[limit-1] + 1
	}
	return b, rows.Err()
}

// Save stores the vectors by item id and moves the queue past the whole backlog.
// An item that was changed or removed meanwhile gets none.
func (b *Backlog) Save(ctx context.Context, tx *sql.Tx, vectors map[string][]float32) error {
	s := newStatements(ctx, tx)
	defer s.close()
	if err := s.exec(`UPDATE search_scopes SET model = $2, embedded = $3 WHERE scope = $1`, b.scope, b.model, b.end); err != nil {
		return fmt.Errorf("save embeddings: %w", err)
	}
	for i, id := range b.IDs {
		if len(vectors[id]) == 0 {
			continue
		}
		err := s.exec(`INSERT INTO search_vectors (scope, doc, model, vector)
			SELECT scope, doc, $4, $5 FROM search_docs WHERE scope = $1 AND doc = $2 AND item_id = $3
			ON CONFLICT (scope, doc) DO UPDATE SET model = excluded.model, vector = excluded.vector`,
			b.scope, b.docs[i], id, b.model, quantize(vectors[id]))
		if err != nil {
			return fmt.Errorf("save embeddings: %w", err)
		}
	}
	return nil
}
