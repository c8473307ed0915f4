package view

import (
	"cmp"
	"slices"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/verify"
)

// Blame tells what a session made stale from what was stale already, or became so through
// someone else's edit.
type Blame struct {
	*View
	session, base  string
	files          map[string][]string
	atBase, atHead *verify.Checker
}

// Blame takes the commit that the session began on, or "" for HEAD, and the symbols that it
// changed in each file.
func (v *View) Blame(session, base string, files map[string][]string) Blame {
	base = cmp.Or(base, v.Checkout.Head())
	return Blame{v, session, base, files, v.At(base), v.At(v.Checkout.Head())}
}

// MadeStale reports whether the session is why a stale note is stale.
func (b Blame) MadeStale(it *workspace.Item, r *workspace.Reading) bool {
	if it.Session == b.session {
		return true
	}
	changes := slices.DeleteFunc(b.changes(r, map[string]bool{}), func(c verify.Change) bool { return c.Caveat })
	if slices.ContainsFunc(changes, b.made) {
		// A note that was pinned to uncommitted code is stale at every commit.
		return slices.ContainsFunc(it.Pins, func(pin workspace.Pin) bool { return pin.Dirty }) ||
			b.atBase.Read(it).State != workspace.Stale || b.atHead.Read(it).State != workspace.Stale
	}
	// Otherwise an edit to an import or a manifest may have pointed one of its names elsewhere.
	isChanged := func(path string) bool { return slices.Contains(b.Checkout.ChangedSince(b.base), path) }
	byOthers := func(path string) bool { _, edited := b.files[path]; return !edited && isChanged(path) }
	return len(changes) > 0 && !slices.ContainsFunc(it.Paths(), byOthers) &&
		!slices.ContainsFunc(changes, func(c verify.Change) bool { return isChanged(c.Old.Path) || isChanged(c.New.Path) }) &&
		b.atBase.Read(it).State == workspace.Verified
}

// made reports whether a change is the session's: it is in a file that the session edited,
// and not inside a symbol that someone else changed.
func (b Blame) made(change verify.Change) bool {
	span, tree := change.New, verify.Tree(b.Checkout)
	if _, edited := b.files[span.Path]; !edited {
		span, tree = change.Old, b.Checkout.At(change.Since)
	}
	names, edited := b.files[span.Path]
	if !edited || len(names) == 0 {
		return edited
	}
	outline, _ := tree.Outline(span.Path)
	return !slices.ContainsFunc(outline.Symbols, func(d codegraph.Declaration) bool {
		ref := codegraph.Ref{Path: span.Path, Name: d.Name}
		return d.Kind != codegraph.Part && d.Line <= span.First && span.Last <= d.EndLine && !slices.Contains(names, d.Name) &&
			fingerprintIn(b.Checkout.At(cmp.Or(change.Since, b.base)), ref) != fingerprintIn(b.Checkout, ref)
	})
}
