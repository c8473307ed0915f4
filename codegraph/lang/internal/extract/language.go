// Package extract holds what the extractors of all languages share.
package extract

import (
	"slices"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/codegraph/internal/facts"
)

// Language is what a language's folder gives package lang. Its functions get
// valid UTF-8 with "\n" line ends, and are called from many goroutines.
type Language struct {
	Name               string
	Version            int
	FingerprintVersion int

	Extract func(text string) (*facts.File, error)
	// Declarations is nil for a manifest.
	Declarations func(text string) ([]codegraph.Declaration, error)
}

// Trivial reports whether a body or value with these words is too slight to
// identify its symbol: `return false`, `return this.open`, `3`, nothing. Words
// are names and literals; keywords, punctuation and the receiver are not.
func Trivial(words []string) bool {
	const distinctive = 24 // bytes
	return len(words) == 0 || len(words) == 1 && len(words[0]) < distinctive
}

// Precedence returns the index of the level that lists an operator, or else other.
func Precedence(levels [][]string, operator string, other int) int {
	for level, operators := range levels {
		if slices.Contains(operators, operator) {
			return level
		}
	}
	return other
}
