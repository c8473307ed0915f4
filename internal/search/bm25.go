package search

import (
	"math"

	"github.com/memo/memo/internal/terms"
)

// BM25's constants: how soon repeats stop counting, and how much length counts
// against a document. In short texts, a longer one mostly says more.
const (
	k1         = 0.9
	lengthCost = 0.4
)

// Scores returns each slot's BM25 score.
func (r *Reader) Scores(words []terms.Weighted) []float32 {
	spans := Spans(words)
	having := r.Count(spans)
	scores := make([]float32, r.slots)
	perWord := float64(r.docs) / float64(max(r.length, 1))
	for i, word := range words {
		weight := word.Weight * r.Rarity(having[i])
		r.postings(spans[i], func(p posting) {
			scores[p.doc] += float32(weight * frequency(float64(p.count), perWord*float64(p.length)))
		})
	}
	return scores
}

// Spans returns each word's.
func Spans(words []terms.Weighted) []Span {
	spans := make([]Span, len(words))
	for i, word := range words {
		spans[i] = Exactly(word.Term)
	}
	return spans
}

// frequency is what a word's repeats are worth in a document whose length is that
// multiple of the mean.
func frequency(count, relativeLength float64) float64 {
	return (k1 + 1) * count / (count + k1*(1-lengthCost) + k1*lengthCost*relativeLength)
}

// Rarity is the inverse document frequency of a word that so many documents have, in
// the form that stays positive.
func (r *Reader) Rarity(having int) float64 {
	return math.Log(1 + (float64(max(r.docs-having, 0))+0.5)/(float64(having)+0.5))
}
