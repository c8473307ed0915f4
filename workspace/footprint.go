package workspace

import (
	"strings"
	"unicode"
)

// MaxFootprintList is the most bytes of each of a footprint's lists.
const MaxFootprintList = 12 << 10

// Footprint is what cited code rests on. It holds only names and hashes. Its lists
// are strings, because most reads never look inside them.
type Footprint struct {
	Version int    `json:"v"`
	Dirty   bool   `json:"dirty,omitempty"`  // one of Files differed from the pin's commit
	Own     string `json:"own,omitempty"`    // a hash of the cited file that git's index can confirm without a read
	Shape   string `json:"shape,omitempty"`  // a hash of a symbol that ignores how its names are spelled
	Lines   string `json:"lines,omitempty"`  // a hash for each of a quote's lines
	Places  string `json:"places,omitempty"` // of a quote or lines that stand in several: how many, and where
	Terms   string `json:"terms,omitempty"`  // a hash for each term of the text that the code had
	Uses    string `json:"uses,omitempty"`   // an entry for each thing that the code refers to

	// Files are the other files that decide all this, by being there or not. While
	// FilesHash holds, nothing need be parsed. It is empty if some did not fit,
	// or one holds a secret that the code uses. "api/*.go" stands for a Go package.
	Files     FileList `json:"files,omitempty"`
	FilesHash string   `json:"files_hash,omitempty"`
}

func (f Footprint) isValid() bool {
	for _, list := range [...]string{f.Own, f.Shape, f.Lines, f.Places, f.Terms, f.Uses, string(f.Files), f.FilesHash} {
		if len(list) > MaxFootprintList || strings.ContainsFunc(list, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			return false
		}
	}
	return true
}
