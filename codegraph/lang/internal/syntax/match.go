package syntax

import "slices"

// Capture is a node that a pattern names.
type Capture struct {
	ID   int
	Node Node
}

// stepsPerNode bounds backtracking, which a node with very many children can
// make quadratic. Real code takes a few steps for each node.
const stepsPerNode = 200

// Each calls found for every match, in the order of the nodes at which they start
// and then of the patterns. The captures are valid only during the call.
func (q *Query) Each(t *Tree, found func([]Capture)) error {
	m := matcher{steps: stepsPerNode * (t.Len() + 1000)}
	var current *pattern
	report := func() bool {
		for _, p := range current.predicates {
			if slices.ContainsFunc(m.captures, func(c Capture) bool { return c.ID == p.capture && !p.holds(c.Node.Text()) }) {
				return false
			}
		}
		found(m.captures)
		return true
	}
	for i := 1; i < t.Len(); i++ {
		for _, index := range q.bySymbol[min(int(t.nodes[i].symbol), len(q.bySymbol)-1)] {
			current = &q.patterns[index]
			m.node(current.root, t.At(i), report)
		}
		if m.steps < 0 {
			return ErrTooSlow
		}
	}
	return nil
}

// A matcher's methods call then for each way to match, and report whether it
// ever returned true.
type matcher struct {
	captures []Capture
	steps    int
}

func (m *matcher) node(s *step, n Node, then func() bool) (matched bool) {
	m.steps--
	if s.field != "" && s.field != n.Role() || !s.admits(n.Kind(), n.Token()) || n.IsMissing() || s.kind == "_" && n.IsExtra() {
		return false
	}
	for _, field := range s.without {
		if n.Field(field).Exists() {
			return false
		}
	}
	before := len(m.captures)
	for _, id := range s.captures {
		m.captures = append(m.captures, Capture{id, n})
	}
	for _, alternative := range s.alternatives {
		if matched = m.node(alternative, n, then); matched {
			break
		}
	}
	if s.alternatives == nil {
		matched = m.children(s, s.children, n, n.index+1, then)
	}
	m.captures = m.captures[:before]
	return matched
}

// children matches steps, which are the last of parent's, to the children of n
// from the index at on.
func (m *matcher) children(parent *step, steps []*step, n Node, at uint32, then func() bool) (matched bool) {
	if len(steps) == 0 {
		return (!parent.closed || m.endsAt(n, at)) && then()
	}
	s, rest := steps[0], steps[1:]
	if s.repeated {
		matched = m.all(s, n, at, func(after uint32) bool { return m.children(parent, rest, n, after, then) })
	}
	for i := at; !s.repeated && i < n.flat().after && m.steps >= 0; i = n.tree.nodes[i].after {
		child := Node{n.tree, i}
		if m.node(s, child, func() bool { return m.children(parent, rest, n, child.flat().after, then) }) {
			matched = true
		}
		if s.anchored && child.isNamed() {
			break
		}
	}
	return matched || s.optional && m.children(parent, rest, n, at, then)
}

// all matches s to each child that it can, in the first way that it can.
func (m *matcher) all(s *step, n Node, at uint32, then func(after uint32) bool) bool {
	before, after := len(m.captures), at
	var kept []Capture
	for i := at; i < n.flat().after && m.steps >= 0; i = n.tree.nodes[i].after {
		m.node(s, Node{n.tree, i}, func() bool {
			if after <= i {
				kept, after = append(kept, m.captures[before:]...), n.tree.nodes[i].after
			}
			return true
		})
	}
	m.captures = append(m.captures, kept...)
	matched := after > at && then(after)
	m.captures = m.captures[:before]
	return matched
}

func (m *matcher) endsAt(n Node, at uint32) bool {
	for ; at < n.flat().after; at = n.tree.nodes[at].after {
		if m.steps--; (Node{n.tree, at}).isNamed() {
			return false
		}
	}
	return true
}

func (n Node) isNamed() bool { return n.Kind() != "" && !n.IsExtra() }
