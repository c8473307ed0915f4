package syntax

// Inner returns the text to parse in place of a node, or "". The node's own bytes
// start at lead in it, and may be masked.
type Inner func(n Node) (text string, lead int)

// maxNesting bounds how often the same bytes are parsed.
const maxNesting = 4

// ParseNested parses src, and then again each node that the grammar leaves as
// plain tokens, such as a macro's arguments. A node whose text parses without an
// error is replaced by the outermost node that spans it.
func (g *Grammar) ParseNested(src string, inner Inner) (*Tree, error) {
	p := g.newParser(len(src))
	defer p.close()
	outer := p.newTree(src)
	if err := p.parse(outer, src, 0, len(src), 0); err != nil {
		return nil, err
	}
	grafter := grafter{p, inner, p.newTree(src)}
	grafter.out.nodes = append(make([]flatNode, 0, outer.Len()*5/4), outer.nodes[0])
	return grafter.out, grafter.copy(outer.At(1), 0, 0, 0)
}

type grafter struct {
	parser *parser
	inner  Inner
	out    *Tree
}

func (g *grafter) copy(n Node, parent uint32, depth, nesting int) error {
	if depth > MaxDepth {
		return ErrTooDeep
	}
	field := n.flat().field
	if text, lead := g.inner(n); text != "" && nesting < maxNesting && lead <= n.Start() {
		again := g.parser.newTree(n.tree.Source)
		if err := g.parser.parse(again, text, 0, len(text), n.Start()-lead); err != nil {
			return err
		}
		for i := 1; i < again.Len() && !again.At(1).HasError(); i++ {
			if at := again.At(i); at.Start() == n.Start() && at.End() == n.End() {
				n, nesting = at, nesting+1
				break
			}
		}
	}
	index := uint32(g.out.Len())
	g.out.nodes = append(g.out.nodes, *n.flat())
	for child := range n.All() {
		if err := g.copy(child, index, depth+1, nesting); err != nil {
			return err
		}
	}
	copied := &g.out.nodes[index]
	copied.parent, copied.field, copied.after = parent, field, uint32(g.out.Len())
	return nil
}
