package scoped

import (
	"slices"
	"strconv"

	"github.com/memo/memo/codegraph/internal/facts"
)

// Facts may hold cycles and very long chains, so each question has a bound on its
// depth and on its steps.
const (
	maxDepth    = 200
	fuelPerCall = 20000
)

// An evaluator serves one request, so that no answer depends on another's.
type evaluator struct {
	*linker
	known       map[place]value
	open        map[place]bool
	globs       map[*scope]*globs
	parts       map[typeKey][]*scope
	depth, fuel int
	cuts        int // how often a cycle or a bound has ended a search
}

type place struct {
	file *file
	id   facts.ID
}

func (l *linker) evaluator() *evaluator {
	return &evaluator{linker: l, known: map[place]value{}, open: map[place]bool{}, parts: map[typeKey][]*scope{}, globs: map[*scope]*globs{}}
}

// ask starts a question.
func (e *evaluator) ask(f *file, id facts.ID) value {
	e.fuel = fuelPerCall
	return e.eval(f, id, nil)
}

func (e *evaluator) eval(f *file, id facts.ID, en *env) value {
	n, at := f.Node(id), place{f, id}
	if n.Op != facts.TypeParam && n.Op != facts.Self && n.Op != facts.TypeRef && n.Op != facts.Array && n.Op != facts.Tuple &&
		n.Op != facts.Member && n.Op != facts.Intersection {
		en = nil // only written types depend on it
	}
	if v, ok := e.known[at]; id == 0 || ok && en == nil {
		return v
	}
	if e.fuel--; e.fuel < 0 || e.depth > maxDepth || en == nil && e.open[at] {
		e.cuts++
		return value{}
	}
	e.depth++
	defer func() { e.depth-- }()
	if en != nil {
		return e.compute(f, id, en)
	}
	cuts := e.cuts
	e.open[at] = true
	v := e.compute(f, id, nil)
	delete(e.open, at)
	if e.cuts == cuts || len(e.open) == 0 || v.decls != nil {
		e.known[at] = v
	}
	return v
}

func (e *evaluator) evalAll(f *file, ids []facts.ID, en *env) []value {
	values := make([]value, len(ids))
	for i, id := range ids {
		values[i] = e.eval(f, id, en)
	}
	return values
}

func (e *evaluator) compute(f *file, id facts.ID, en *env) value {
	switch n := f.Node(id); n.Op {
	case facts.Alias:
		return e.eval(f, n.A, nil)
	case facts.Global:
		return e.lookup(f, f.scopes[n.A], f.Name(n), n.N)
	case facts.Member:
		return e.member(f, e.eval(f, n.A, en), f.Name(n), n.N)
	case facts.Module:
		return e.module(f, n)
	case facts.Shape:
		return value{form: declared, scope: f.scopes[id]}.orUnknown()
	case facts.Self:
		if en != nil && en.self != nil {
			return en.self.asInstance()
		}
		return e.self(f.scopes[n.A])
	case facts.Super:
		return value{form: bounded, instance: true, args: e.bases(e.self(f.scopes[n.A]))}
	case facts.TypeRef:
		return e.applied(e.eval(f, n.A, en), e.evalAll(f, f.List(n), en))
	case facts.TypeParam:
		if en != nil && en.params[id].form != unknown {
			return en.params[id]
		}
		return value{form: bounded, instance: true, args: e.evalAll(f, f.List(n), nil)}
	case facts.Intersection:
		return value{form: bounded, instance: true, args: e.evalAll(f, f.List(n), en)}
	case facts.Union:
		for _, branch := range f.List(n) {
			if v := e.eval(f, branch, nil); v.form == declared || len(v.args) > 0 {
				return v.asInstance()
			}
		}
	case facts.Array:
		return value{form: named, instance: true, name: arrayName, args: []value{e.eval(f, n.A, en)}}
	case facts.Tuple:
		return value{form: tuple, instance: true, args: e.evalAll(f, f.List(n), en)}
	case facts.Construct:
		return e.eval(f, n.A, nil).asInstance()
	case facts.Invoke:
		return e.result(f, e.eval(f, n.A, nil), f.List(n))
	case facts.Element:
		return e.element(f, e.eval(f, n.A, nil), int(n.N)-1)
	case facts.Parameter:
		return e.lambdaParameter(f, e.eval(f, f.Node(n.A).A, nil), int(n.N))
	}
	return value{}
}

func (v value) orUnknown() value {
	if v.scope == nil {
		return value{}
	}
	return v
}

// applied gives a type its arguments. Those of an alias go where it puts them.
func (e *evaluator) applied(v value, args []value) value {
	switch {
	case len(args) == 0:
	case len(v.decls) > 0 && v.decls[0].Has(facts.TypeAlias):
		d, en := v.decls[0], &env{params: map[facts.ID]value{}}
		for i, id := range d.in.file.List(d.Node) {
			en.params[id] = value{args: args}.arg(i)
		}
		v = e.eval(d.in.file, d.B, en)
	case v.form == named || v.form == declared:
		v.args = args
	}
	return v.asInstance()
}

func (e *evaluator) module(f *file, n facts.Node) value {
	if from := f.scopes[n.A]; from != nil && e.locate != nil && int(n.N) < len(f.Imports) && f.Imports[n.N] != "" {
		if to := e.file(e.locate(e.linker, from, f.Imports[n.N])); to != nil {
			return value{form: declared, scope: to.root}
		}
	}
	return value{}
}

// self returns the receiver of a scope's methods.
func (e *evaluator) self(s *scope) value {
	switch {
	case s == nil:
		return value{}
	case s.kind == facts.ExtensionScope:
		return e.eval(s.file, s.owner, nil).asInstance()
	}
	return value{form: declared, instance: true, scope: s}
}

// valueOf returns what some declarations of one name stand for.
func (e *evaluator) valueOf(decls []*decl, receiver *value) (v value) {
	d := decls[0]
	switch f := d.in.file; {
	case d.is(facts.Func):
		v.form = function
	case d.Has(facts.Case) && d.in.isType():
		v = e.self(d.in)
	case d.Has(facts.TypeAlias):
		v = e.eval(f, d.B, e.envOf(d.in, receiver))
		v.instance = false
	case d.isType():
		v = e.eval(f, d.A, nil)
	case d.B != 0:
		v = e.eval(f, d.B, e.envOf(d.in, receiver)).asInstance()
	default:
		v = e.eval(f, d.A, nil).asInstance()
	}
	v.decls, v.receiver = decls, receiver
	return v
}

// accepting returns the functions that can take a number of arguments.
func accepting(decls []*decl, count int) []*decl {
	return slices.DeleteFunc(slices.Clone(decls), func(d *decl) bool {
		f := d.in.file
		signature := f.Node(d.A)
		parameters := f.List(signature)
		hasRest := slices.ContainsFunc(parameters, func(id facts.ID) bool { return f.Node(id).Op == facts.Rest })
		if count < int(signature.N) && !d.Has(facts.Bodiless) && len(decls) <= maxAncestors { // its prototype may have the defaults
			return !slices.ContainsFunc(decls, func(other *decl) bool {
				prototype := other.in.file.Node(other.A)
				return other.Has(facts.Bodiless) && count >= int(prototype.N) && len(other.in.file.List(prototype)) == len(parameters)
			})
		}
		return count < int(signature.N) || count > len(parameters) && !hasRest
	})
}

// overloads narrows a function to the declarations that a call with these arguments
// can mean, which may be a base's.
func (e *evaluator) overloads(f *file, v value, args []facts.ID) []*decl {
	if v.form != function || v.decls == nil || e.uniqueNames {
		return v.decls
	}
	fitting := e.fitting(f, v.decls, args)
	if len(fitting) == 0 && v.receiver != nil {
		for t := range e.ancestry(*v.receiver) {
			if fitting = e.fitting(f, e.ownMembers(f, t, v.decls[0].name, facts.CallSpace), args); len(fitting) > 0 {
				break
			}
		}
	}
	if len(fitting) == 0 {
		if v.receiver != nil && e.implicitSelf && e.hasOutsideBase(*v.receiver) {
			return nil // the overload is the library's
		}
		return v.decls
	}
	return fitting
}

// fitting drops the overloads that want a type of the repo where another is passed.
func (e *evaluator) fitting(f *file, decls []*decl, args []facts.ID) []*decl {
	decls = accepting(decls, len(args))
	if len(decls) < 2 {
		return decls
	}
	fit := slices.DeleteFunc(slices.Clone(decls), func(d *decl) bool {
		for i, id := range d.in.file.List(d.in.file.Node(d.A)) {
			wanted := e.eval(d.in.file, id, nil)
			if i >= len(args) || wanted.form != declared {
				continue
			}
			passed := e.eval(f, args[i], nil)
			isOpaque := passed.lastName() == wanted.lastName() // the caller may not see its definition
			if passed.instance && (passed.form == declared || passed.form == named) && !isOpaque && !e.descends(passed, wanted.scope) {
				return true
			}
		}
		return false
	})
	if len(fit) == 0 {
		return decls
	}
	if isExtension := func(d *decl) bool { return d.in.kind == facts.ExtensionScope }; e.extensionsLast && !isExtension(fit[0]) {
		return slices.DeleteFunc(fit, isExtension)
	}
	return fit
}

// result returns what a call gives, if all the overloads that it can mean agree.
func (e *evaluator) result(f *file, callee value, args []facts.ID) (v value) {
	switch {
	case callee.method != nil:
		v, _ = libraryType(callee.method.returns, *callee.receiver, func(word string) value { return e.passed(f, word, args) })
		return v
	case callee.form == declared && (!callee.instance || len(callee.decls) > 0 && callee.decls[0].Has(facts.Case)):
		return callee.asInstance()
	case callee.form != function:
		return value{}
	}
	for i, d := range e.overloads(f, callee, args) {
		next := e.returned(f, d, callee.receiver, args)
		if i > 0 && !v.sameType(next, 0) {
			return value{}
		}
		v = next
	}
	return v
}

func (e *evaluator) returned(f *file, d *decl, receiver *value, args []facts.ID) value {
	home := d.in.file
	signature, en := home.Node(d.A), e.envOf(d.in, receiver)
	if d.Has(facts.Constructor) && receiver != nil {
		return receiver.asInstance()
	}
	if len(home.List(home.Node(signature.B))) > 0 || len(d.in.typeParams) > 0 && receiver != nil && !receiver.instance {
		if en == nil {
			en = &env{params: map[facts.ID]value{}}
		}
		for i, id := range home.List(signature) {
			if i < len(args) {
				en.unify(home, id, e.eval(f, args[i], nil).asInstance(), 0)
			}
		}
	}
	return e.eval(home, signature.A, en).asInstance()
}

// passed resolves the words of a library's type that stand for arguments.
func (e *evaluator) passed(f *file, word string, args []facts.ID) value {
	switch {
	case len(args) == 0:
	case word == "arg":
		return e.eval(f, args[0], nil).asInstance()
	case word == "result":
		last := args[len(args)-1]
		if n := f.Node(last); n.Op == facts.Func {
			return e.eval(f, n.A, nil).asInstance()
		}
		return e.result(f, e.eval(f, last, nil), nil)
	}
	return value{}
}

// element returns item i of a tuple or of what a case carries, or with i < 0 any
// item of a collection.
func (e *evaluator) element(f *file, v value, i int) value {
	switch {
	case i < 0:
		return e.result(f, e.member(f, v, arrayName, facts.CallSpace), nil)
	case len(v.decls) > 0 && v.decls[0].Has(facts.Case):
		d := v.decls[0]
		return value{args: e.evalAll(d.in.file, d.in.file.List(d.Node), nil)}.arg(i)
	case v.form == tuple:
		return v.arg(i)
	}
	return e.member(f, v.asInstance(), strconv.Itoa(i), facts.ValueSpace).asInstance()
}

func (e *evaluator) lambdaParameter(f *file, callee value, i int) value {
	if callee.method == nil {
		return value{}
	}
	passes, _ := libraryType(callee.method.passes, *callee.receiver, func(word string) value { return e.passed(f, word, nil) })
	return passes.arg(i)
}
