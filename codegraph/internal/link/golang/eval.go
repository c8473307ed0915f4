package golang

import "github.com/memo/memo/codegraph/internal/facts"

const (
	// fuelPerCall and maxDepth end the evaluation of cyclic or hostile facts.
	fuelPerCall = 2000
	maxDepth    = 200
	// maxTypeParams also bounds the arguments that a call infers them from.
	maxTypeParams = 16
)

// A frame is where a node is read: its file, and what its type parameters are.
type frame struct {
	file *file
	args []value
}

// A value is a type, a value of that type, or a package. The zero value is unknown.
type value struct {
	frame            // no file unless the repo spells the type
	node  facts.Node // a Generic, Shape, Intersection, Func, Array, Rest or Tuple
	pkg   *pkg
	// foreign names something outside the repo, as "append" or "iter.Seq"; args
	// are its type arguments.
	foreign   string
	isPackage bool // foreign is an import path
	isType    bool
}

func (v value) is(op facts.Op) bool { return v.file != nil && v.node.Op == op }
func (v value) known() bool         { return v.file != nil || v.args != nil }

func (v value) instance() value {
	v.isType = false
	return v
}

func at[T any](list []T, i int) (item T) {
	if i >= 0 && i < len(list) {
		return list[i]
	}
	return item
}

// An evaluator serves one request, so that no answer depends on an earlier one.
type evaluator struct {
	*linker
	values      map[place]value
	fuel, depth int
}

type place struct {
	file *file
	id   facts.ID
}

func (l *linker) evaluator() *evaluator { return &evaluator{linker: l, values: map[place]value{}} }

func (e *evaluator) eval(in frame, id facts.ID) value {
	if id == 0 {
		return value{}
	}
	key := place{in.file, id}
	if in.args == nil {
		if v, ok := e.values[key]; ok {
			return v
		}
	}
	if e.fuel--; e.fuel < 0 || e.depth > maxDepth {
		e.fuel = -1
		return value{}
	}
	e.depth++
	v := e.compute(in, in.file.Node(id))
	e.depth--
	if in.args == nil && e.fuel >= 0 {
		e.values[key] = v
	}
	return v
}

func (e *evaluator) all(in frame, ids []facts.ID) []value {
	values := make([]value, min(len(ids), maxTypeParams))
	for i := range values {
		values[i] = e.eval(in, ids[i])
	}
	return values
}

func (e *evaluator) compute(in frame, n facts.Node) value {
	f := in.file
	switch n.Op {
	case facts.Global:
		v, _ := e.global(f, f.Name(n))
		return v
	case facts.Member:
		v, _ := e.member(e.eval(in, n.A), f.Name(n), f)
		return v
	case facts.TypeRef, facts.Self:
		return e.eval(in, n.A).instance()
	case facts.Generic:
		v := value{frame: in, node: n}
		if n.N == facts.AliasType && len(f.List(n)) == 0 {
			v = e.eval(in, n.A)
		}
		v.isType = true
		return v
	case facts.Shape, facts.Intersection, facts.Func, facts.Array, facts.Rest, facts.Tuple:
		return value{frame: in, node: n, isType: true}
	case facts.TypeParam:
		v := at(in.args, int(n.N))
		if in.args == nil {
			v = e.eval(in, n.A) // inside the generic code, all that is known is the constraint
		}
		v.isType = true
		return v
	case facts.Union: // the operands of arithmetic, of which one may be an untyped constant
		if v := e.eval(in, at(f.List(n), 0)); v.known() {
			return v
		}
		return e.eval(in, at(f.List(n), 1))
	case facts.Element:
		return e.result(e.eval(in, n.A), int(n.N)-1)
	case facts.Subscript:
		return e.subscript(e.eval(in, n.A), in, f.List(n))
	case facts.Iterate:
		return e.iterate(e.eval(in, n.A), int(n.N)).instance()
	case facts.Invoke:
		return e.invoke(e.eval(in, n.A), in, f.List(n)).instance()
	}
	return value{}
}

// underlying strips a type of its names.
func (e *evaluator) underlying(t value) value {
	for ; t.is(facts.Generic) && e.fuel > 0; e.fuel-- {
		t = e.eval(t.frame, t.node.A)
	}
	return t
}

// result is value i of an expression that gives several.
func (e *evaluator) result(v value, i int) value {
	switch {
	case v.is(facts.Tuple):
		return e.eval(v.frame, at(v.file.List(v.node), i)).instance()
	case i == 0: // the rest is the "ok" of a lookup, a receive or an assertion
		return v
	}
	return value{}
}

func (e *evaluator) subscript(x value, in frame, index []facts.ID) value {
	switch {
	case x.isType && x.is(facts.Generic) && x.node.N == facts.AliasType:
		return e.eval(frame{x.file, e.all(in, index)}, x.node.A)
	case x.isType && x.is(facts.Generic), x.is(facts.Func) && x.node.B != 0, x.foreign != "" && x.args == nil && isStandardGeneric(x.foreign):
		x.args = e.all(in, index)
		return x
	}
	_, item := e.contents(x)
	return item.instance()
}

// contents returns the key and item types of a collection or an iterator.
func (e *evaluator) contents(x value) (key, item value) {
	switch t := e.underlying(x); {
	case t.is(facts.Array), t.is(facts.Rest):
		return e.eval(t.frame, t.node.B), e.eval(t.frame, t.node.A)
	case t.foreign == "iter.Seq", t.foreign == sliceOf:
		return value{}, at(t.args, 0)
	case t.foreign == "iter.Seq2":
		return at(t.args, 0), at(t.args, 1)
	}
	return value{}, value{}
}

// iterate is variable i of a range over x.
func (e *evaluator) iterate(x value, i int) value {
	t := e.underlying(x)
	if t.is(facts.Func) {
		if yield := e.underlying(e.eval(t.frame, at(t.file.List(t.node), 0))); yield.is(facts.Func) {
			return e.eval(yield.frame, at(yield.file.List(yield.node), i))
		}
	}
	key, item := e.contents(t)
	switch {
	case i == 1, t.foreign == "iter.Seq", t.is(facts.Array) && t.node.N == facts.ChanArray:
		return item
	case t.file == nil && x.file != nil && t.args == nil: // a count of a named integer type
		return x
	}
	return key
}

func (e *evaluator) invoke(function value, in frame, args []facts.ID) value {
	if function.isType {
		return function
	}
	t := e.underlying(function)
	if !t.is(facts.Func) {
		return e.standardCall(t, in, args)
	}
	if t.node.B != 0 {
		t.args = e.infer(t, e.all(in, args))
	}
	return e.eval(t.frame, t.node.A)
}
