package scoped

import (
	"sort"
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
	"github.com/memo/memo/codegraph/lang/internal/extract"
)

// A branch is the code after one #if, #elif or #else.
type branch struct {
	directive node
	previous  *branch // of the same #if, or else the branch around it
	outer     *branch
	unparsed  *node // the branches of the same #if that were masked whole, if any
}

// A branchStart says which branch code is in from an offset on. Nil is none.
type branchStart struct {
	offset int
	branch *branch
}

func (e *extractor) readDirectives() (starts []branchStart) {
	var in *branch
	for i := 1; e.language.Find != nil && i < e.tree.Len(); i++ {
		n := e.tree.At(i)
		if !e.is(n, isDirective) {
			continue
		}
		switch text := strings.TrimLeft(n.Text(), "# \t"); {
		case strings.HasPrefix(text, "if"):
			in = &branch{n, in, in, new(n.None())}
		case in == nil:
		case strings.HasPrefix(text, "el"):
			in = &branch{n, in, in.outer, in.unparsed}
			if e.is(n, isDynamic) {
				*in.unparsed = n
			}
		case strings.HasPrefix(text, "endif"):
			in = in.outer
		}
		starts = append(starts, branchStart{n.Start(), in})
	}
	return starts
}

// conditions returns the directives that decide whether either end of a node is
// compiled, with any branch that stands in for it and was not parsed.
func (e *extractor) conditions(n node) (directives []node) {
	var last *branch
	for _, offset := range [...]int{n.Start(), n.End() - 1} {
		i := sort.Search(len(e.branches), func(i int) bool { return e.branches[i].offset >= offset })
		if i == 0 || e.branches[i-1].branch == last {
			continue
		}
		last = e.branches[i-1].branch
		for b, count := last, 0; b != nil && count < maxContext; b, count = b.previous, count+1 {
			if directives = append(directives, b.directive); b.unparsed.Exists() {
				directives = append(directives, *b.unparsed)
			}
		}
	}
	return directives
}

// useConditions has a definition use the names in its conditions. A branch that was not
// parsed could call anything, and a long one would be read for too many definitions.
func (e *extractor) useConditions(n node) {
	const longest, most = 1000, 8
	for i, directive := range e.conditions(n) {
		if len(directive.Text()) <= longest && i < most {
			e.revisit(directive)
		} else if e.is(directive, isDynamic) {
			e.AddCall(facts.Call{From: e.from})
		}
	}
}

func (e *extractor) holdsMasked(n node) bool {
	for child := range n.All() {
		if e.is(child, isMasked) {
			return true
		}
	}
	return false
}

// position hashes what numbers a case that has no value: the last one that has, and how
// many lie between. A macro there may list any number.
func (e *extractor) position(n node) string {
	if e.positions[n] != "" {
		return e.positions[n]
	}
	var h extract.Hasher
	for before := n.Prev(); before.Exists(); before = before.Prev() {
		if e.is(before, isMasked) {
			h.Add(extract.Mark, e.digest(before))
		}
		if m := e.find(before, definition); m != nil && m.get(valuePart).Exists() {
			h.Add(extract.Mark, e.digest(m.get(valuePart)))
			break
		} else if m != nil {
			h.Add(extract.Mark, e.position(before))
			break
		}
	}
	e.positions[n] = h.Sum()
	return e.positions[n]
}
