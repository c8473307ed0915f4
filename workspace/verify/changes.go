package verify

import (
	"cmp"

	"github.com/memo/memo/workspace"
)

// Change is something that an item rests on, and that has changed.
type Change struct {
	What     string // one line
	Since    string // a commit with the old code; empty without the history
	Old, New Span   // zero if absent
	Caveat   bool
}

// Span is a range of a file's lines, from 1. First and Last are 0 for the whole file.
type Span struct {
	Path        string
	First, Last int
}

// Changes lists what made an item stale, or gave it its caveats.
func (c *Checker) Changes(it *workspace.Item) (changes []Change) {
	claims, _ := claimsOf(it)
	for _, cl := range keep(claims, claim.isCode) {
		if f, p := c.examine(cl); f.verdict == differs || f.verdict == absent {
			changes = append(changes, Change{What: f.what, Since: p.HeldAt, Old: Span{Path: cl.Ref.Path}, New: Span{Path: cmp.Or(f.newFile, cl.Ref.Path)}})
		}
	}
	return changes
}
