package syntax

import "slices"

// Regrouped mends the tree of a grammar that reads a + b.c() as (a + b).c(). A node
// of a postfix kind whose first child is an operator moves onto its last operand.
func (t *Tree) Regrouped(isPostfix, isOperator func(Node) bool) *Tree {
	r := regrouper{isPostfix, isOperator, append(make([]flatNode, 0, t.Len()), t.nodes[0])}
	for root := range t.Roots() {
		r.copy(root, nil, 0, 0)
	}
	return &Tree{Source: t.Source, grammar: t.grammar, nodes: r.out}
}

type regrouper struct {
	isPostfix, isOperator func(Node) bool
	out                   []flatNode
}

// copy writes n inside the postfix nodes that wait for it, outermost first.
func (r *regrouper) copy(n Node, waiting []Node, parent uint32, field uint8) {
	for !n.HasError() && !n.IsLeaf() && r.isPostfix(n) {
		n, waiting = n.At(n.Index()+1), append(waiting, n)
	}
	if len(waiting) > 0 && r.isOperator(n) {
		at := r.open(n, parent, field)
		r.out[at].end = waiting[0].flat().end
		for child := range n.All() {
			if child.Next().Exists() {
				r.copy(child, nil, at, child.flat().field)
			} else {
				r.copy(child, waiting, at, child.flat().field)
			}
		}
		r.close(at)
		return
	}
	for _, postfix := range waiting {
		parent, field = r.open(postfix, parent, field), postfix.At(postfix.Index()+1).flat().field
		r.out[parent].start = n.flat().start
	}
	r.finish(r.open(n, parent, field), n, 0)
	for _, postfix := range slices.Backward(waiting) {
		r.finish(parent, postfix, postfix.Index()+1)
		parent = r.out[parent].parent
	}
}

func (r *regrouper) open(n Node, parent uint32, field uint8) uint32 {
	copied := *n.flat()
	copied.parent, copied.field = parent, field
	r.out = append(r.out, copied)
	return uint32(len(r.out) - 1)
}

// finish copies the children of n but the one that is written already.
func (r *regrouper) finish(at uint32, n Node, written int) {
	for child := range n.All() {
		if child.Index() != written {
			r.copy(child, nil, at, child.flat().field)
		}
	}
	r.close(at)
}

func (r *regrouper) close(at uint32) { r.out[at].after = uint32(len(r.out)) }
