package search

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"

	"github.com/memo/memo/workspace/terms"
)

// BM25's usual constants: how soon repeats stop counting, and how much length
// counts against a document.
const (
	k1 = 1.2
	b  = 0.75
)

const defaultLimit = 20

// Query asks for the items that Member may read.
type Query struct {
	Workspace, Member string
	Text              string // plain text
	Limit             int    // 20 if zero
}

// Match is an item that a query found.
type Match struct {
	ID    string
	Score float64
}

// Find returns the best matches, best first.
func Find(ctx context.Context, db *sql.DB, q Query) (matches []Match, err error) {
	err = read(ctx, db, q.Workspace, q.Member, func(r *reader) error {
		scores, err := r.bm25(terms.Query(q.Text))
		if err != nil {
			return err
		}
		for _, slot := range best(scores, cmp.Or(max(q.Limit, 0), defaultLimit)) {
			rec, err := r.record(slot)
			if err != nil {
				return err
			}
			matches = append(matches, Match{rec.id, float64(scores[slot])})
		}
		return nil
	})
	return matches, err
}

// bm25 returns each slot's score.
func (r *reader) bm25(words []string) ([]float32, error) {
	scores := make([]float32, r.slots)
	perWord := float32(k1 * b * float64(r.docs) / float64(max(r.length, 1)))
	for _, word := range words {
		list, err := r.postings(word)
		if err != nil {
			return nil, err
		}
		weight := float32(r.rarity(len(list)) * (k1 + 1))
		for _, p := range list {
			count := float32(p.count)
			scores[p.doc] += weight * count / (count + k1*(1-b) + perWord*float32(p.length))
		}
	}
	return scores, nil
}

// rarity is the inverse document frequency, in the form that stays positive.
func (r *reader) rarity(docs int) float64 {
	return math.Log(1 + (float64(max(r.docs-docs, 0))+0.5)/(float64(docs)+0.5))
}

// best returns the n slots with the highest positive scores, the later first
// among equals.
func best(scores []float32, n int) []int {
	var top []int
	var floor float32
	trim := func() {
		slices.SortFunc(top, func(x, y int) int { return cmp.Or(cmp.Compare(scores[y], scores[x]), y-x) })
		if len(top) >= n {
			top = top[:n]
			floor = scores[top[n-1]]
		}
	}
	for slot := len(scores) - 1; slot >= 0; slot-- {
		if scores[slot] > floor {
			if top = append(top, slot); len(top)/2 >= n {
				trim()
			}
		}
	}
	trim()
	return top
}
