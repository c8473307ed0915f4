package index

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/memo/memo/gateway/internal/database"
	"github.com/memo/memo/internal/dbtest"
	"github.com/memo/memo/internal/search"
)

func TestPgvectorGivesTheCosinesThatGoDoes(t *testing.T) {
	db, err := database.Open(t.Context(), dbtest.Postgres(t), []string{Tables})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	x, random, vectors := fixture{t, db}, rand.New(rand.NewPCG(1, 2)), make([][]byte, 20)
	for doc := range vectors {
		if doc == len(vectors)/2 { // the first half are from before it was installed
			if err := UsePgvector(t.Context(), db); err != nil {
				t.Fatal(err)
			}
		}
		vector := make([]float32, 1536)
		for i := range vector {
			vector[i] = float32(doc) * float32(random.NormFloat64()) // the first is zero
		}
		vectors[doc] = quantize(vector)
		x.in(func(tx *database.Tx) error {
			tx.Exec(`INSERT INTO search_vectors (scope, doc, model, vector) VALUES (1, $1, 'm', $2)`, doc, vectors[doc])
			return nil
		})
	}
	compared := 0
	x.in(func(tx *database.Tx) error {
		if installed := tx.Get([]any{new(int)}, `SELECT 1 FROM pg_extension WHERE extname = 'vector'`); tx.Err() == nil && !installed {
			t.Skip("the database has no pgvector")
		}
		if _, used := tx.Cosine("vector", "$1"); !used {
			return errors.New("pgvector is installed but not used")
		}
		cosines(tx, search.Scope{ID: 1}, "m", vectors[1], func(doc int, got float64) {
			if compared++; !(math.Abs(got-cosine(vectors[1], vectors[doc])) < 1e-6) {
				t.Errorf("document %d: got %v, want %v", doc, got, cosine(vectors[1], vectors[doc]))
			}
		})
		return nil
	})
	if compared != len(vectors) {
		t.Errorf("%d were compared", compared)
	}
}
