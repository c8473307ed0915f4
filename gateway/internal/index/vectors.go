package index

import (
	"context"
	"fmt"
	"math"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/internal/search"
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

// nearest scores the nearest vectors by reciprocal rank, since cosines mean
// different things under different models. Something is always nearest, so only
// those that stand out from the mean count.
func (e *Embedding) nearest(tx *database.Tx, reader *search.Reader, scopes []search.Scope, out []bool) map[string]float64 {
	const most, damping, weight = 20, 5, 0.8
	query, bySlot := quantize(e.Vector), make([]float32, len(out))
	var n, sum, squares float64
	for _, scope := range scopes {
		cosines(tx, scope, e.Model, query, func(doc int, c float64) {
			if slot, ok := reader.Slot(scope, doc); ok && !out[slot] {
				bySlot[slot] = float32(c)
				n, sum, squares = n+1, sum+c, squares+c*c
			}
		})
	}
	best := reader.Best(bySlot, most)
	records := reader.Records(best)
	mean := sum / n
	threshold := mean + math.Sqrt(max(squares/n-mean*mean, 0))/2 - 1e-6
	scores := map[string]float64{}
	for i, slot := range best {
		if float64(bySlot[slot]) >= threshold {
			scores[records[i].ID] = weight * damping / float64(damping+i)
		}
	}
	return scores
}

// cosines compares the query with each of a scope's vectors. With pgvector the
// database does, and they never cross the network.
func cosines(tx *database.Tx, scope search.Scope, model string, query []byte, visit func(doc int, cosine float64)) {
	const comparable = ` FROM search_vectors WHERE scope = $1 AND model = $2 AND length(vector) = $3`
	args := []any{scope.ID, model, len(query), query}
	var doc int
	if expression, ok := tx.Cosine("vector", "$4"); ok {
		tx.Query(`SELECT doc, COALESCE(NULLIF(`+expression+`, 'NaN'), 0)`+comparable, args, func(row database.Row) error {
			var c float64
			err := row.Scan(&doc, &c)
			visit(doc, c)
			return err
		})
		return
	}
	tx.Query(`SELECT doc, vector`+comparable, args, func(row database.Row) error {
		var vector []byte
		err := row.Scan(&doc, &vector)
		if err == nil {
			visit(doc, cosine(query, vector))
		}
		return err
	})
}

// UsePgvector has the database compare vectors, if it can.
func UsePgvector(ctx context.Context, db *database.DB) error {
	return db.UsePgvector(ctx, "search_vectors", "vector")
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
func NextBacklog(tx *database.Tx, model string, limit int) (*Backlog, error) {
	b := &Backlog{model: model}
	var start int
	found := tx.Get([]any{&b.scope, &b.Workspace, &start, &b.end}, `SELECT scope, workspace_id, CASE WHEN model = $1 THEN embedded ELSE 0 END, next_doc
		FROM search_scopes WHERE model <> $1 OR embedded < next_doc ORDER BY next_doc - embedded, scope LIMIT 1`, model)
	if !found {
		return nil, nil
	}
	tx.Query(`SELECT doc, item_id FROM search_docs WHERE scope = $1 AND doc >= $2 AND doc < $3 ORDER BY doc LIMIT $4`,
		[]any{b.scope, start, b.end, limit}, func(row database.Row) error {
			b.docs, b.IDs = append(b.docs, 0), append(b.IDs, "")
			return row.Scan(&b.docs[len(b.docs)-1], &b.IDs[len(b.IDs)-1])
		})
	if err := tx.Err(); err != nil {
		return nil, fmt.Errorf("read the embedding queue: %w", err)
	}
	if len(b.docs) == limit {
		b.end = b.docs[limit-1] + 1
	}
	return b, nil
}

// Save stores the vectors by item id and moves the queue past the whole backlog.
// An item that was changed or removed meanwhile gets none.
func (b *Backlog) Save(tx *database.Tx, vectors map[string][]float32) error {
	tx.Exec(`UPDATE search_scopes SET model = $2, embedded = $3 WHERE scope = $1`, b.scope, b.model, b.end)
	for i, id := range b.IDs {
		if len(vectors[id]) > 0 {
			tx.Exec(`INSERT INTO search_vectors (scope, doc, model, vector)
			SELECT scope, doc, $4, $5 FROM search_docs WHERE scope = $1 AND doc = $2 AND item_id = $3
			ON CONFLICT (scope, doc) DO UPDATE SET model = excluded.model, vector = excluded.vector`,
				b.scope, b.docs[i], id, b.model, quantize(vectors[id]))
		}
	}
	if err := tx.Err(); err != nil {
		return fmt.Errorf("save embeddings: %w", err)
	}
	return nil
}
