package rank

import "github.com/memo/memo/internal/bm25"

// Frequency is [bm25.Frequency].
func Frequency(count, relativeLength float64) float64 { return bm25.Frequency(count, relativeLength) }

// Rarity is [bm25.Rarity].
func Rarity(having, docs int) float64 { return bm25.Rarity(having, docs) }

// FullMatch is [bm25.Scale] for words of that total weight.
func FullMatch(weight float64, docs int) float64 { return min(max(weight, 0.1), 3) * Rarity(1, docs) }
