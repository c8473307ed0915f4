package typescript

import (
	"slices"

	"github.com/memo/memo/codegraph/internal/facts"
)

// signatures returns the Func nodes by which a type is called or constructed,
// as kind says: facts.CallMember or facts.ConstructMember.
func (e *evaluator) signatures(t *typ, kind string) (found []term) {
	if t == nil || !e.enter() {
		return nil
	}
	defer e.leave()
	switch {
	case t.op == facts.Func && kind == facts.CallMember:
		return []term{t.term}
	case t.op == facts.Shape:
		return e.signatures(e.valueOf(e.members(t, t, kind)), facts.CallMember)
	}
	for _, part := range t.parts {
		found = append(found, e.signatures(part, kind)...)
	}
	return found
}

// result returns the type of an Invoke or a Construct.
func (e *evaluator) result(call term) *typ {
	resultOf := func(callee *typ) *typ {
		signature := e.choose(callee, call)
		return e.eval(signature.at(signature.node().A))
	}
	callee := e.eval(call.at(call.node().A))
	if callee.is(facts.Union) {
		return callee.each(resultOf)
	}
	return resultOf(callee)
}

// expected returns the type that a call expects of an argument.
func (e *evaluator) expected(call term, i int) *typ {
	return e.parameter(e.choose(e.eval(call.at(call.node().A)), call), i)
}

func (e *evaluator) parameter(signature term, i int) *typ {
	if last := len(signature.list()) - 1; last >= 0 && i >= last {
		if rest := signature.item(last).node(); rest.Op == facts.Rest {
			return e.element(e.eval(signature.at(rest.A)), i-last)
		}
	}
	return e.eval(signature.item(i))
}

// choose returns the first signature that fits a call, with its type parameters
// bound.
func (e *evaluator) choose(callee *typ, call term) term {
	kind := facts.CallMember
	if call.node().Op == facts.Construct {
		kind = facts.ConstructMember
	}
	signatures := e.signatures(callee, kind)
	for _, signature := range signatures {
		if len(signatures) == 1 || e.fits(signature, call) {
			return e.bind(signature, call)
		}
	}
	if kind == facts.ConstructMember && len(signatures) > 0 { // `extends` passes no arguments
		return e.bind(signatures[0], call)
	}
	return term{}
}

func endsInRest(t term) bool {
	return len(t.list()) > 0 && t.item(len(t.list())-1).node().Op == facts.Rest
}

// fits goes by the number of arguments and by their rough kinds.
func (e *evaluator) fits(signature, call term) bool {
	count := len(call.list())
	if endsInRest(call) {
		return endsInRest(signature)
	}
	if count < int(signature.node().N) || count > len(signature.list()) && !endsInRest(signature) {
		return false
	}
	for i := range count {
		if e.clashes(e.eval(call.item(i)), e.parameter(signature, i), signature.item(i)) {
			return false
		}
	}
	return true
}

// clashes reports whether an argument is surely not of a parameter's type.
func (e *evaluator) clashes(argument, parameter *typ, declared term) bool {
	// A union may have lost a part that is unknown.
	if argument == nil || parameter == nil || argument.parts != nil || parameter.parts != nil || declared.node().Op == facts.Union {
		return false
	}
	switch parameter.op {
	case facts.Primitive:
		return argument.op != facts.Primitive && argument.op != facts.Guard
	case facts.Func:
		return argument.op != facts.Primitive && e.signatures(argument, facts.CallMember) == nil
	}
	return argument.op == facts.Func && parameter.isShape(facts.InstanceShape)
}

// bind gives a signature's type parameters the call's type arguments, or else
// what the arguments imply, or else their defaults.
func (e *evaluator) bind(signature, call term) term {
	explicit, bound := call.at(call.node().B), signature
	for i, parameter := range signature.at(signature.node().B).list() {
		fallback := bound.at(signature.at(parameter).node().B)
		bound = bound.with(parameter, func() *typ {
			if i < len(explicit.list()) {
				return e.eval(explicit.item(i))
			}
			if inferred := e.inferFromArguments(parameter, signature, call); inferred != nil {
				return inferred
			}
			return e.eval(fallback)
		})
	}
	return bound
}

func (e *evaluator) inferFromArguments(parameter facts.ID, signature, call term) *typ {
	for i, id := range signature.list() {
		declared, argument := signature.at(id), e.lazy(call.item(i))
		if declared.node().Op == facts.Rest {
			declared = declared.at(declared.node().A)
			argument = func() *typ { return builtin.Get().array(e.lazy(call.item(i))) }
		}
		if !e.mentions(declared, parameter) {
			continue
		}
		if inferred := e.infer(parameter, declared, argument()); inferred != nil {
			return inferred
		}
	}
	return nil
}

// mentions reports whether infer could find a type parameter in a type. It
// spares evaluating the arguments that cannot tell.
func (e *evaluator) mentions(t term, parameter facts.ID) bool {
	if t.id == parameter {
		return true
	}
	if t.id == 0 || !e.enter() {
		return false
	}
	defer e.leave()
	switch n := t.node(); n.Op {
	case facts.Array, facts.Func, facts.Decl, facts.Guard:
		return e.mentions(t.at(n.A), parameter)
	case facts.TypeRef, facts.Union, facts.Intersection, facts.Shape, facts.Tuple:
		return slices.ContainsFunc(t.list(), func(id facts.ID) bool { return e.mentions(t.at(id), parameter) })
	}
	return false
}

// infer returns the part of actual that stands where declared has a parameter.
func (e *evaluator) infer(parameter facts.ID, declared term, actual *typ) *typ {
	if declared.id == parameter {
		return actual
	}
	if actual == nil || !e.mentions(declared, parameter) || !e.enter() {
		return nil
	}
	defer e.leave()
	switch n := declared.node(); n.Op {
	case facts.Array:
		return e.infer(parameter, declared.at(n.A), e.element(actual, -1))
	case facts.Func:
		return e.infer(parameter, declared.at(n.A), e.returnType(actual, facts.CallMember))
	case facts.Decl:
		return e.infer(parameter, declared.at(n.A), e.property(actual, declared.name()))
	case facts.Guard:
		if actual.op == facts.Guard {
			return e.infer(parameter, declared.at(n.A), e.eval(actual.at(actual.node().A)))
		}
		return nil
	case facts.TypeRef:
		return e.inferFromReference(parameter, declared, actual)
	}
	var bare *typ // in `T | Promise<T>`, the promise says more
	for i, id := range declared.list() {
		part := actual
		if declared.node().Op == facts.Tuple {
			part = e.element(actual, i)
		}
		if id == parameter {
			bare = part
		} else if inferred := e.infer(parameter, declared.at(id), part); inferred != nil {
			return inferred
		}
	}
	return bare
}

// inferFromReference matches the arguments of `Name<…>` with those of actual.
func (e *evaluator) inferFromReference(parameter facts.ID, reference term, actual *typ) *typ {
	for _, decl := range e.declarations(reference.at(reference.node().A)) {
		generic := decl.at(decl.node().B)
		if generic.node().Op != facts.Generic {
			continue
		}
		for i, inner := range generic.list() {
			if !e.mentions(reference.item(i), parameter) {
				continue
			}
			if inferred := e.infer(parameter, reference.item(i), e.typeArgument(generic, inner, actual)); inferred != nil {
				return inferred
			}
		}
	}
	return nil
}

// typeArgument returns what actual, seen as a Generic, has for a parameter.
func (e *evaluator) typeArgument(generic term, parameter facts.ID, actual *typ) *typ {
	body := generic.at(generic.node().A)
	if instance := e.asShape(actual, body); instance != nil {
		return instance.env.lookup(parameter)
	}
	if body.node().Op == facts.Shape && body.node().B == parameter {
		return e.element(actual, -1)
	}
	if body.node().Op == facts.Shape && body.node().N == facts.InstanceShape {
		return nil
	}
	return e.infer(parameter, body, actual)
}

// returnType returns the result of a type's last signature, as the compiler does.
func (e *evaluator) returnType(t *typ, kind string) *typ {
	signatures := e.signatures(t, kind)
	if len(signatures) == 0 {
		return nil
	}
	last := signatures[len(signatures)-1]
	return e.eval(last.at(last.node().A))
}
