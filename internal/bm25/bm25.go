// Package bm25 scores words, the same way in the gateway's index and in a client's copy.
package bm25

import (
	"math"

	"github.com/memo/memo/internal/terms"
)

// BM25's constants: how soon repeats stop counting, and how much length counts
// against a document. Notes are short, and a longer one mostly says more.
const (
	k1         = 0.9
	lengthCost = 0.4
)

// Frequency is what a word's repeats are worth in a document whose length is that
// multiple of the mean.
func Frequency(count, relativeLength float64) float64 {
	return (k1 + 1) * count / (count + k1*(1-lengthCost) + k1*lengthCost*relativeLength)
}

// Rarity is the inverse document frequency, in the form that stays positive.
func Rarity(having, docs int) float64 {
	return math.Log(1 + (float64(max(docs-having, 0))+0.5)/(float64(having)+0.5))
}

// Scale is the BM25 score that counts as a full match: that of three rare words, if
// the query has three. No match counts for more than two, so a higher best shrinks all.
func Scale(words []terms.Weighted, docs int, best float64) float64 {
	var weight float64
	for _, word := range words {
		weight += word.Weight
	}
	return max(min(max(weight, 0.1), 3)*Rarity(1, docs), best/2)
}
