package typescript

import (
	"cmp"

	"github.com/memo/memo/codegraph/internal/facts"
)

// extractor describes a file's callees, uses and exports as nodes. It works on
// demand, so code that none of them depends on costs no space.
type extractor struct {
	*scopes
	*facts.Builder

	symbolAt []facts.SymbolID // by node index: the symbol that the node declares
	values   map[int]facts.ID // by node index
	classes  map[int]classIDs // by node index
	assigned map[string]assignedMembers

	pending []func() // describe reserved nodes; a queue keeps the stack shallow
	depth   int
}

// maxDepth bounds how far one value is traced through others.
const maxDepth = 300

func (d dialect) extract(text string) (*facts.File, error) {
	o, err := d.outlineIn("", text)
	if err != nil {
		return nil, err
	}
	return o.extract().File, nil
}

func (o *outline) extract() *extractor {
	x := &extractor{
		scopes: newScopes(o), Builder: facts.NewBuilder(facts.TypeScript),
		symbolAt: make([]facts.SymbolID, o.tree.Len()),
		values:   map[int]facts.ID{},
		classes:  map[int]classIDs{},
		assigned: map[string]assignedMembers{},
	}
	x.Damaged = o.tree.Damaged()
	x.markSymbols()
	x.Root = x.fileShape()
	x.findCalls()
	x.describePending()
	x.findUses()
	x.describePending()
	x.listSymbols()
	return x
}

func (x *extractor) describePending() {
	for i := 0; i < len(x.pending); i++ {
		x.pending[i]()
	}
	x.pending = nil
}

func (x *extractor) markSymbols() {
	for i := range x.symbols {
		s, id := &x.symbols[i], facts.SymbolID(i+1)
		for _, p := range s.parts {
			switch {
			case !p.decl.Exists():
				x.symbolAt[p.whole.Index()] = id
			case p.decl.Kind() == "variable_declarator" && p.name.Parent() != p.decl:
				// One initialiser serves many names, so its calls are the top level's.
			case p.decl.Kind() == "variable_declarator":
				x.symbolAt[p.decl.Index()] = id
			default:
				x.symbolAt[p.decl.Index()] = id
				for n := firstDecorator(p.whole); n != p.whole.Next(); n = n.Next() {
					x.symbolAt[n.Index()] = id
				}
			}
			if s.owner != "" && p.decl.Kind() == "assignment_expression" {
				x.noteAssigned(s, p.decl)
			}
		}
	}
}

func (x *extractor) markExported(id facts.SymbolID) {
	if id != 0 {
		x.symbols[id-1].Exported = true
	}
}

func (x *extractor) listSymbols() {
	for i := range x.symbols {
		s := &x.symbols[i]
		if owner := x.byName[cmp.Or(s.root, s.owner)]; owner != 0 {
			s.Exported = x.symbols[owner-1].Exported && !isPrivate(s.parts[0].decl)
		} else if s.root != "" {
			s.Exported = true // with the default export
		}
		s.Signature, s.Doc = s.signature(), s.doc()
		x.Symbols = append(x.Symbols, s.Symbol)
	}
}

func isPrivate(member node) bool {
	return member.Child("accessibility_modifier").Text() == "private" || member.Child("private_property_identifier").Exists()
}

// unary returns the node op(a), or the unknown node if a is.
func (x *extractor) unary(op facts.Op, a facts.ID) facts.ID {
	return x.Derive(facts.Spec{Op: op, A: a})
}

// access returns the node for a.name, or the unknown node if a is.
func (x *extractor) access(a facts.ID, name string) facts.ID {
	if a == 0 || name == "" {
		return 0
	}
	return x.Add(facts.Spec{Op: facts.Member, A: a, Name: name})
}

// member returns a declaration that is no symbol.
func (x *extractor) member(name string, value facts.ID) facts.ID {
	return x.Add(facts.Spec{Op: facts.Decl, Name: name, A: value})
}

func (x *extractor) primitive() facts.ID { return x.Add(facts.Spec{Op: facts.Primitive}) }

func (x *extractor) tuple(items []facts.ID) facts.ID {
	if len(items) == 0 {
		return 0
	}
	return x.Add(facts.Spec{Op: facts.Tuple, List: items})
}

// combine returns the Union or Intersection of the known, distinct parts.
func (x *extractor) combine(op facts.Op, parts ...facts.ID) facts.ID {
	parts = facts.Distinct(parts)
	switch len(parts) {
	case 0:
		return 0
	case 1:
		return parts[0]
	}
	return x.Add(facts.Spec{Op: op, List: parts})
}
