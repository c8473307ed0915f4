package syntax

import (
	"iter"
	"slices"
	"sort"
	"strings"
)

// Tree is a parsed file. It is not safe for concurrent use.
type Tree struct {
	Source     string
	grammar    *Grammar
	nodes      []flatNode // in preorder; nodes[0] is the absent node
	lineStarts []int
}

// Roots yields the root of each piece that was parsed: one, without cuts.
func (t *Tree) Roots() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i := uint32(1); int(i) < len(t.nodes); i = t.nodes[i].after {
			if !yield(Node{t, i}) {
				return
			}
		}
	}
}

// Damaged reports whether any part of the source did not parse.
func (t *Tree) Damaged() bool {
	for root := range t.Roots() {
		if root.HasError() {
			return true
		}
	}
	return false
}

// Len returns one more than the highest Node.Index.
func (t *Tree) Len() int { return len(t.nodes) }

// At returns the node with this index. At(0) is the absent node.
func (t *Tree) At(index int) Node { return Node{t, uint32(index)} }

// Line returns the line, from 1, that holds a byte offset.
func (t *Tree) Line(offset int) int {
	if t.lineStarts == nil {
		start := 0
		for line := range strings.Lines(t.Source) {
			t.lineStarts = append(t.lineStarts, start)
			start += len(line)
		}
	}
	line, _ := slices.BinarySearch(t.lineStarts, offset+1)
	return line
}

// LineStart returns the offset at which the line that holds an offset starts.
func (t *Tree) LineStart(offset int) int {
	if line := t.Line(offset); line > 0 {
		return t.lineStarts[line-1]
	}
	return 0
}

// LeafAt returns the last node that starts at or before an offset.
func (t *Tree) LeafAt(offset int) Node {
	return t.At(sort.Search(len(t.nodes)-1, func(i int) bool { return int(t.nodes[i+1].start) > offset }))
}
