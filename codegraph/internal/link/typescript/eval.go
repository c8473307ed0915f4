package typescript

import (
	"cmp"

	"github.com/memo/memo/codegraph/internal/facts"
)

// Facts may be cyclic, and generic types can grow without end, so the work
// spent on one callee is bounded. Beyond the bounds, a type is unknown.
const (
	maxSteps = 20_000
	maxDepth = 400
)

// evaluator works out types for the calls of one file. It is not shared between
// files, since where it cuts a cycle depends on where it came in.
type evaluator struct {
	*linker
	types map[term]*typ
	steps int
	depth int
}

func (l *linker) newEvaluator() *evaluator { return &evaluator{linker: l, types: map[term]*typ{}} }

func (e *evaluator) refuel() { e.steps = 0 }

// enter reports whether the bounds allow one more step. If so, call leave.
func (e *evaluator) enter() bool {
	if e.steps++; e.steps > maxSteps || e.depth >= maxDepth {
		return false
	}
	e.depth++
	return true
}

func (e *evaluator) leave() { e.depth-- }

// eval returns the type of a value, or the type that a node spells.
func (e *evaluator) eval(t term) *typ {
	if t.id == 0 {
		return nil
	}
	result, known := e.types[t]
	if known || !e.enter() {
		return result
	}
	defer e.leave()
	e.types[t] = nil
	result = e.compute(t)
	if e.types[t] = result; e.steps > maxSteps {
		delete(e.types, t) // the next callee may have the steps left for it
	}
	return result
}

func (e *evaluator) lazy(t term) func() *typ { return func() *typ { return e.eval(t) } }

func (e *evaluator) compute(t term) *typ {
	switch n := t.node(); n.Op {
	case facts.Decl:
		return e.eval(t.at(n.A))
	case facts.Alias, facts.Global:
		return e.valueOf(e.declarations(t))
	case facts.Member:
		return e.property(e.eval(t.at(n.A)), t.name())
	case facts.Module:
		if m := e.module(e.imported(t.module, n.N)); m != nil {
			return &typ{op: facts.Shape, term: term{m, m.Root, nil}}
		}
	case facts.Shape, facts.Func, facts.Tuple, facts.Guard:
		return &typ{op: n.Op, term: t}
	case facts.Primitive:
		return &typ{op: n.Op}
	case facts.Array:
		return builtin.Get().array(e.lazy(t.at(n.A)))
	case facts.Promise:
		return builtin.Get().promise(e.lazy(t.at(n.A)))
	case facts.Union, facts.Intersection:
		return e.combineList(n.Op, t)
	case facts.TypeRef:
		return e.typeReference(t)
	case facts.TypeParam, facts.Self:
		return e.variable(t)
	default:
		return e.operation(t)
	}
	return nil
}

// combineList returns the Union or Intersection of the types in t's list.
func (e *evaluator) combineList(op facts.Op, t term) *typ {
	return combineEach(op, t.list(), func(id facts.ID) *typ { return e.eval(t.at(id)) })
}

func (e *evaluator) operation(t term) *typ {
	switch n := t.node(); n.Op {
	case facts.Invoke, facts.Construct:
		return e.result(t)
	case facts.Element:
		return e.element(e.eval(t.at(n.A)), int(n.N)-1)
	case facts.Await:
		return e.await(e.eval(t.at(n.A)))
	case facts.Expected:
		return e.expected(t.at(n.A), int(n.N))
	case facts.Parameter:
		if signatures := e.signatures(e.eval(t.at(n.A)), facts.CallMember); len(signatures) > 0 {
			return e.parameter(signatures[0], int(n.N))
		}
	case facts.Narrow:
		return e.narrow(t)
	}
	return nil
}

// variable returns what a TypeParam or a Self is bound to, or else its bound.
func (e *evaluator) variable(t term) *typ {
	n, key := t.node(), t.id
	if n.Op == facts.Self {
		key = n.A
	}
	if value := t.env.lookup(key); value != nil {
		return value
	}
	return e.eval(t.at(n.A))
}

func (e *evaluator) narrow(t term) *typ {
	test := t.at(t.node().B)
	narrowed := e.eval(test)
	if test.node().Op == facts.Invoke {
		if !narrowed.is(facts.Guard) {
			return e.eval(t.at(t.node().A))
		}
		narrowed = e.eval(narrowed.at(narrowed.node().A))
	}
	// A test for a base class tells nothing new of a value of a subclass.
	declared := e.eval(t.at(t.node().A))
	for _, part := range declared.alternatives() {
		if narrowed.is(facts.Shape) && e.asShape(part, narrowed.term) != nil {
			return part
		}
	}
	return cmp.Or(narrowed, declared)
}

func (e *evaluator) typeReference(t term) *typ {
	name := t.at(t.node().A)
	if name.node().Op == facts.Global {
		if result, ok := e.utilityType(name.name(), t); ok {
			return result
		}
	}
	var parts []*typ
	for _, decl := range e.declarations(name) {
		if decl.node().Op == facts.Decl {
			parts = append(parts, e.instantiate(decl.at(decl.node().B), t))
		}
	}
	return combine(facts.Intersection, parts)
}

// instantiate returns a declared type with the arguments of a TypeRef.
func (e *evaluator) instantiate(declared, reference term) *typ {
	if !e.enter() {
		return nil
	}
	defer e.leave()
	switch n := declared.node(); n.Op {
	case facts.Intersection: // merged declarations
		return combineEach(n.Op, declared.list(), func(id facts.ID) *typ { return e.instantiate(declared.at(id), reference) })
	case facts.Generic:
		body := declared.at(n.A)
		for i, parameter := range declared.list() {
			argument := body.at(body.at(parameter).node().B)
			if i < len(reference.list()) {
				argument = reference.item(i)
			}
			body = body.with(parameter, e.lazy(argument))
		}
		return e.eval(body)
	}
	return e.eval(declared)
}

// element returns item i of a sequence, or any item if i is negative.
func (e *evaluator) element(of *typ, i int) *typ {
	if of == nil || !e.enter() {
		return nil
	}
	defer e.leave()
	switch {
	case of.parts != nil:
		return of.each(func(part *typ) *typ { return e.element(part, i) })
	case of.op == facts.Tuple && i >= 0:
		return e.eval(of.item(i))
	case of.op == facts.Tuple:
		return e.combineList(facts.Union, of.term)
	case of.op != facts.Shape:
		return nil
	case of.node().B != 0:
		return e.eval(of.at(of.node().B))
	}
	return e.element(e.base(of), i)
}

func (e *evaluator) await(t *typ) *typ {
	if t == nil || !e.enter() {
		return nil
	}
	defer e.leave()
	if t.op == facts.Union {
		return t.each(e.await)
	}
	if promise := e.asShape(t, builtin.Get().promise(nil).term); promise != nil {
		return e.await(promise.env.lookup(builtin.Get().item))
	}
	return t
}
