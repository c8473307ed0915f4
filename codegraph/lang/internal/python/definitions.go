package python

import (
	"slices"
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
)

// definition walks a function or class. Whole includes its decorators, whose
// calls are its own.
func (e *extractor) definition(n, whole node) {
	name, outer := n.Field("name"), e.from
	symbol := e.byNode[name]
	if symbol != 0 {
		e.from = symbol
	}
	var decorators []string
	for decorator := range whole.Children() {
		if applied := unwrap(decorator.First()); decorator.Kind() == "decorator" {
			if applied.Kind() == "call" {
				e.expr(applied)
			} else {
				e.record(e.silent(applied), facts.Direct)
			}
			decorators = append(decorators, applied.Text())
		}
	}
	var value facts.ID
	if n.Kind() == "class_definition" {
		value = e.class(n)
	} else {
		value = e.function(n, decorators)
	}
	e.from = outer
	if symbol != 0 && slices.ContainsFunc(decorators, func(d string) bool { return !isPlainDecorator(d) }) {
		e.record(value, facts.Indirect) // a decorator may keep it for others to call
	}
	// A setter leaves the property as it was.
	if name.Exists() && !slices.Contains(decorators, name.Text()+".setter") && !slices.Contains(decorators, name.Text()+".deleter") {
		e.bind(name, value, whole.End())
	}
}

func isPlainDecorator(name string) bool {
	switch name[strings.LastIndexByte(name, '.')+1:] {
	case "staticmethod", "classmethod", "abstractmethod", "overload", "override", "final", "dataclass", "setter", "deleter":
		return true
	}
	return isProperty(name)
}

func isProperty(decorator string) bool {
	return strings.HasSuffix(strings.ToLower(decorator), "property")
}

func (e *extractor) class(n node) facts.ID {
	var bases []facts.ID
	for base := range n.Field("superclasses").Children() {
		if base.Kind() == "keyword_argument" {
			e.expr(base)
		} else {
			bases = append(bases, e.silent(base))
		}
	}
	defer e.enter(n, classScope)()
	e.typeParameters(n)
	e.block(n.Field("body"))
	if !e.binding {
		e.Set(e.scope.class, facts.Spec{
			Op: facts.Shape, N: facts.ClassShape, List: e.members(e.scope, e.SymbolName(e.byNode[n.Field("name")])),
			A: e.Add(facts.Spec{Op: facts.Tuple, List: bases}), B: e.symbolOf(n),
		})
	}
	return e.scope.class
}

// symbolOf says which symbol a definition is, if it is one.
func (e *extractor) symbolOf(n node) facts.ID {
	if symbol := e.byNode[n.Field("name")]; symbol != 0 {
		return e.add(facts.Spec{Op: facts.Decl, N: uint32(symbol)})
	}
	return 0
}

func (e *extractor) typeParameters(n node) {
	for parameter := range n.Field("type_parameters").Children() {
		if name := parameter.FirstToken(); name.Kind() == "identifier" {
			e.bindIn(e.scope, name, binding{region: n}, 0)
		}
	}
}

type parameter struct {
	name     node
	declared facts.ID
}

// function walks a def or a lambda.
func (e *extractor) function(n node, decorators []string) facts.ID {
	// Defaults and annotations belong to the scope outside.
	parameters, returns, body := e.parameters(n.Field("parameters")), e.annotated(n.Field("return_type")), n.Field("body")
	receiver := e.receiver(n, decorators)
	defer e.enter(n, functionScope)()
	s := e.scope
	e.typeParameters(n)
	for i, p := range parameters {
		if i == 0 && receiver != 0 && !p.name.Parent().HasToken("*") {
			s.receiver, p.declared = p.name.Text(), e.derive(facts.Self, receiver, 0)
		} else if v := s.names[p.name.Text()]; v != nil {
			v.declared = p.declared
		}
		e.bindIn(s, p.name, binding{region: body}, p.declared)
	}
	if n.Kind() == "lambda" {
		s.results = []facts.ID{e.expr(body)}
	} else {
		e.block(body)
	}
	inferred := e.either(s.results)
	if s.yields != nil {
		inferred = e.add(facts.Spec{Op: facts.Array, A: e.either(s.yields)})
	}
	spec := facts.Spec{Op: facts.Func, A: e.orElse(returns, inferred), B: e.symbolOf(n)}
	if slices.ContainsFunc(decorators, isProperty) {
		spec.N = facts.PropertyFunc
	}
	return e.add(spec)
}

// receiver describes what a method's first parameter is given, if n is one.
func (e *extractor) receiver(n node, decorators []string) facts.ID {
	class := e.scope.class
	switch name := n.Field("name").Text(); {
	case class == 0 || name == "" || slices.Contains(decorators, "staticmethod"):
		return 0
	case e.binding || slices.Contains(decorators, "classmethod") || name == "__new__" || name == "__init_subclass__" || name == "__class_getitem__":
		return class
	}
	return e.derive(facts.TypeRef, class, 0)
}

func (e *extractor) parameters(list node) (parameters []parameter) {
	for n := range list.Children() {
		e.expr(n.Field("value"))
		p := parameter{n, e.annotated(n.Field("type"))}
		if n.Kind() != "identifier" && !n.HasToken("*") && !n.HasToken("**") {
			p.name = n.First()
		}
		if splat := p.name; splat.Kind() != "identifier" {
			collection := facts.Spec{Op: facts.Array, A: p.declared}
			if splat.HasToken("**") {
				collection.B = e.add(facts.Spec{Op: facts.Primitive})
			}
			p = parameter{splat.First(), e.add(collection)}
		}
		if p.name.Kind() == "identifier" {
			parameters = append(parameters, p)
		}
	}
	return parameters
}

// method returns the scope of the method that the walk is in, or nil.
func (e *extractor) method() *scope {
	s := e.scope
	for s != nil && s.receiver == "" {
		s = s.parent
	}
	return s
}
