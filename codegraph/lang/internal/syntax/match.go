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
	m := matcher{steps: stepsPerNode * (t.Len() + 1000), found: found}
	for i := 1; i < t.Len(); i++ {
		n := t.At(i)
		for _, index := range q.bySymbol[n.Symbol()] {
			m.pattern = &q.patterns[index]
			m.node(m.pattern.root, n, whole)
		}
		if m.steps < 0 {
			return ErrTooSlow
		}
	}
	return nil
}

// A matcher backtracks. Its methods go on to the frame numbered then for each way
// to match, and report whether the whole pattern ever did.
type matcher struct {
	pattern        *pattern
	found          func([]Capture)
	frames         []frame
	captures, kept []Capture
	steps          int
}

// A frame is what remains to be matched: the last steps of parent, against the
// children of n from the index at on. One with no parent keeps the captures from at
// on, once.
type frame struct {
	parent *step
	steps  []*step
	n      Node
	at     uint32
	then   int
}

// whole is the frame after a pattern's last step.
const whole = -1

func (m *matcher) resume(then int) bool {
	if then == whole {
		return m.report()
	}
	f := &m.frames[then]
	if f.parent != nil {
		return m.children(*f)
	}
	if f.n.Exists() {
		m.kept, f.n = append(m.kept, m.captures[f.at:]...), f.n.None()
	}
	return true
}

func (m *matcher) report() bool {
	for _, p := range m.pattern.predicates {
		if slices.ContainsFunc(m.captures, func(c Capture) bool { return c.ID == p.capture && !p.holds(c.Node.Text()) }) {
			return false
		}
	}
	m.found(m.captures)
	return true
}

func (s *step) fits(n Node) bool {
	return s.symbols[n.Symbol()] && (s.field == 0 || s.field == n.flat().field) && !n.IsMissing() && (s.kind != "_" || !n.IsExtra())
}

func (m *matcher) node(s *step, n Node, then int) (matched bool) {
	if !s.fits(n) || slices.ContainsFunc(s.without, func(field string) bool { return n.Field(field).Exists() }) {
		return false
	}
	before := len(m.captures)
	for _, id := range s.captures {
		m.captures = append(m.captures, Capture{id, n})
	}
	for i := 0; i < len(s.alternatives) && !matched; i++ {
		matched = m.node(s.alternatives[i], n, then)
	}
	if s.alternatives == nil {
		matched = m.children(frame{s, s.children, n, n.index + 1, then})
	}
	m.captures = m.captures[:before]
	return matched
}

// child matches a step to a node, and goes on to a new frame.
func (m *matcher) child(s *step, n Node, then frame) bool {
	m.frames = append(m.frames, then)
	matched := m.node(s, n, len(m.frames)-1)
	m.frames = m.frames[:len(m.frames)-1]
	return matched
}

func (m *matcher) children(f frame) (matched bool) {
	if len(f.steps) == 0 {
		return (!f.parent.closed || m.endsAt(f.n, f.at)) && m.resume(f.then)
	}
	s, tree := f.steps[0], f.n.tree
	f.steps = f.steps[1:]
	if s.repeated {
		matched = m.all(s, f)
	}
	for i := f.at; !s.repeated && i < f.n.flat().after && m.steps >= 0; i = tree.nodes[i].after {
		m.steps--
		child := Node{tree, i}
		if s.fits(child) && m.child(s, child, frame{f.parent, f.steps, f.n, child.flat().after, f.then}) {
			matched = true
		}
		if s.anchored && child.isNamed() {
			break
		}
	}
	return matched || s.optional && m.children(f)
}

// all matches s to each child that it can, in the first way that it can.
func (m *matcher) all(s *step, rest frame) bool {
	before, kept, start, tree := len(m.captures), len(m.kept), rest.at, rest.n.tree
	for i := start; i < rest.n.flat().after && m.steps >= 0; i = tree.nodes[i].after {
		m.steps--
		if child := (Node{tree, i}); m.child(s, child, frame{n: child, at: uint32(before)}) {
			rest.at = child.flat().after
		}
	}
	m.captures, m.kept = append(m.captures, m.kept[kept:]...), m.kept[:kept]
	matched := rest.at > start && m.children(rest)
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
