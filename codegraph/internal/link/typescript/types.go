package typescript

import (
	"slices"

	"github.com/memo/memo/codegraph/internal/facts"
	"github.com/memo/memo/codegraph/internal/link"
)

// term is a node, with the meaning of the type parameters in it. The zero term
// is unknown.
type term struct {
	module *module
	id     facts.ID
	env    *env
}

func (t term) node() facts.Node {
	if t.module == nil {
		return facts.Node{}
	}
	return t.module.Node(t.id)
}

func (t term) name() string {
	if t.module == nil {
		return ""
	}
	return t.module.Name(t.node())
}

func (t term) list() []facts.ID {
	if t.module == nil {
		return nil
	}
	return t.module.List(t.node())
}

// at returns another node of the same file, in the same env.
func (t term) at(id facts.ID) term { return term{t.module, id, t.env} }

// item returns entry i of t's list, or the unknown term.
func (t term) item(i int) term {
	if list := t.list(); i < len(list) {
		return t.at(list[i])
	}
	return term{}
}

// symbol returns the symbol that t declares.
func (t term) symbol() (link.Target, bool) {
	n := t.node()
	if n.Op != facts.Decl {
		return link.Target{}, false
	}
	name := t.module.SymbolName(facts.SymbolID(n.N))
	return link.Target{Path: t.module.path, Name: name}, name != ""
}

// with returns t in an env where a TypeParam, or the Self of a Shape, is bound.
func (t term) with(key facts.ID, value func() *typ) term {
	t.env = &env{key: key, compute: value, outer: t.env}
	return t
}

// env binds nodes of one file to types, each worked out when first needed.
type env struct {
	key     facts.ID
	compute func() *typ
	value   *typ
	outer   *env
}

func (e *env) lookup(key facts.ID) *typ {
	for ; e != nil; e = e.outer {
		if e.key != key {
			continue
		}
		if compute := e.compute; compute != nil {
			e.compute = nil // so that a cycle ends
			e.value = compute()
		}
		return e.value
	}
	return nil
}

// typ is an evaluated type: a Shape, Func, Tuple, Guard or Primitive with its
// term, or a Union or Intersection with its parts. Nil is unknown.
type typ struct {
	op facts.Op
	term
	parts []*typ
}

// maxParts bounds a union or a set of overloads.
const maxParts = 100

// combine returns the Union or Intersection of the known types.
func combine(op facts.Op, types []*typ) *typ {
	var parts []*typ
	add := func(t *typ) {
		same := func(other *typ) bool { return other == t || t.parts == nil && other.term == t.term && other.op == t.op }
		if len(parts) < maxParts && !slices.ContainsFunc(parts, same) {
			parts = append(parts, t)
		}
	}
	for _, t := range types {
		switch {
		case t == nil:
		case t.op == op:
			for _, part := range t.parts {
				add(part)
			}
		default:
			add(t)
		}
	}
	switch len(parts) {
	case 0:
		return nil
	case 1:
		return parts[0]
	}
	return &typ{op: op, parts: parts}
}

// alternatives returns the parts of a union or an intersection, or else t.
func (t *typ) alternatives() []*typ {
	switch {
	case t == nil:
		return nil
	case t.parts != nil:
		return t.parts
	}
	return []*typ{t}
}

func (t *typ) is(op facts.Op) bool { return t != nil && t.op == op }

func (t *typ) isShape(kind uint32) bool { return t.is(facts.Shape) && t.node().N == kind }

// each applies f to the parts of a union or an intersection.
func (t *typ) each(f func(*typ) *typ) *typ { return combineEach(t.op, t.parts, f) }

// combineEach returns the Union or Intersection of the types that f gives.
func combineEach[T any](op facts.Op, items []T, f func(T) *typ) *typ {
	types := make([]*typ, len(items))
	for i, item := range items {
		types[i] = f(item)
	}
	return combine(op, types)
}
