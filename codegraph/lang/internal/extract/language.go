// Package extract holds what the extractors of all languages share.
package extract

import (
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
