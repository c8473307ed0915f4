package golang

import "github.com/memo/memo/codegraph/internal/facts"

// An inference works out a generic function's type arguments from a call.
type inference struct {
	*evaluator
	file *file
	args []value
}

func (e *evaluator) infer(function value, given []value) []value {
	f := function.file
	typeParams := f.List(f.Node(function.node.B))
	in := inference{e, f, make([]value, min(len(typeParams), maxTypeParams))}
	copy(in.args, function.args)
	if len(given) == 1 && given[0].is(facts.Tuple) { // f(g()), where g gives several
		given = e.all(given[0].frame, given[0].file.List(given[0].node))
	}
	for i, id := range f.List(function.node) {
		if n := f.Node(id); n.Op == facts.Rest {
			id = n.A
		}
		in.unify(id, at(given, i), 0)
	}
	for i, arg := range in.args { // as in [S ~[]E, E any]
		in.unify(f.Node(typeParams[i]).A, arg, 0)
	}
	return in.args
}

// unify binds the type parameters in a pattern to the matching parts of a type.
func (in inference) unify(pattern facts.ID, actual value, depth int) {
	if in.fuel--; !actual.known() || in.fuel < 0 || depth > 8 {
		return
	}
	n := in.file.Node(pattern)
	pairs := func(patterns []facts.ID, actuals []value) {
		for i, a := range actuals {
			in.unify(at(patterns, i), a, depth+1)
		}
	}
	t := in.underlying(actual)
	switch n.Op {
	case facts.TypeParam:
		if int(n.N) < len(in.args) && !in.args[n.N].known() {
			in.args[n.N] = actual
		}
	case facts.Array:
		key, item := in.contents(t)
		pairs([]facts.ID{n.B, n.A}, []value{key, item})
	case facts.Func:
		if t.is(facts.Func) {
			pairs(in.file.List(n), in.all(t.frame, t.file.List(t.node)))
			in.unify(n.A, in.eval(t.frame, t.node.A), depth+1)
		}
	case facts.Tuple:
		if t.is(facts.Tuple) {
			pairs(in.file.List(n), in.all(t.frame, t.file.List(t.node)))
		}
	case facts.Subscript:
		generic := in.eval(frame{file: in.file}, n.A)
		if generic.file == actual.file && generic.node == actual.node && generic.foreign == actual.foreign {
			pairs(in.file.List(n), actual.args)
		}
	}
}
