package python

import (
	"slices"

	"github.com/memo/memo/codegraph/internal/facts"
	"github.com/memo/memo/codegraph/internal/link"
)

type kind uint8

const (
	isUnknown kind = iota
	isNone
	isPlain   // a string, a number or the like
	isForeign // name is its dotted name outside the repo
	isModule
	isFunction
	isClass
	isInstance
	isSuper
	isSequence      // of items[0]
	isMapping       // from items[0] to items[1]
	isTuple         // of items
	isAnnotation    // a type whose instances are items[0]
	isBuiltinMethod // returns items[0]
	isCallable      // an unknown function that returns items[0]
)

// A value is one thing that an expression could be.
type value struct {
	kind kind
	place
	module module
	items  []values
	// name is also the attribute that a method or an unknown value was read
	// from, where another object would give another.
	name string
	open bool // it is an attribute of an unknown object

	variable link.Target // the top-level variable that it came through
	exact    bool        // a class or an instance that cannot be of a subclass
	self     bool        // it is the receiver, or its class
	receiver *value      // of a bound method
}

// A place is a node: for a class or an instance its Shape, for a function its Func.
type place struct {
	file *file
	id   facts.ID
}

func (p place) node() facts.Node { return p.file.Node(p.id) }

// symbol is that of a function or class. It has no Name for any other value.
func (v value) symbol() link.Target {
	if v.kind != isFunction && v.kind != isClass {
		return link.Target{}
	}
	return v.file.target(v.file.Node(v.node().B))
}

func (f *file) target(decl facts.Node) link.Target {
	return link.Target{Path: f.path, Name: f.SymbolName(facts.SymbolID(decl.N))}
}

func (v value) isProperty() bool { return v.kind == isFunction && v.node().N == facts.PropertyFunc }

// values is all that an expression could be. It is empty only where the
// expression depends on itself.
type values []value

// maxValues is how many alternatives are followed.
const maxValues = 8

func one(k kind, items ...values) values { return values{{kind: k, items: items}} }

func (vs values) orUnknown() values {
	if len(vs) == 0 {
		return one(isUnknown)
	}
	return vs
}

func (vs values) onlyNone() bool {
	return !slices.ContainsFunc(vs, func(v value) bool { return v.kind != isNone })
}

// used is vs for code that uses it. What seems only ever None is set out of sight.
func (vs values) used() values {
	if len(vs) > 0 && vs.onlyNone() {
		return one(isUnknown)
	}
	return vs
}

func (vs values) known() bool {
	return len(vs) > 0 && !slices.ContainsFunc(vs, func(v value) bool { return v.kind == isUnknown })
}

// with returns vs and more, each once. It may change vs.
func (vs values) with(more values) values {
	for _, v := range more {
		switch i := slices.IndexFunc(vs, v.like); {
		case i >= 0:
			vs[i].exact, vs[i].self = vs[i].exact && v.exact, vs[i].self && v.self
		case len(vs) < maxValues:
			vs = append(vs, v)
		default:
			vs[maxValues-1] = value{}
		}
	}
	return vs
}

func (v value) like(w value) bool {
	return v.kind == w.kind && v.place == w.place && v.name == w.name && v.open == w.open && v.variable == w.variable &&
		v.items == nil && w.items == nil && v.module.file == w.module.file && slices.Equal(v.module.dirs, w.module.dirs) && v.receiver == w.receiver
}

// each joins what f gives for each value. None is passed over: code that would
// use it has tested for it.
func (vs values) each(f func(value) values) (all values) {
	for _, v := range vs {
		if v.kind != isNone {
			all = all.with(f(v))
		}
	}
	if len(vs) > 0 && vs.onlyNone() {
		return vs[:1:1]
	}
	return all
}

// changed returns a copy of vs with change applied to each.
func (vs values) changed(change func(*value)) values {
	vs = slices.Clone(vs)
	for i := range vs {
		change(&vs[i])
	}
	return vs
}

func item(items []values, i int) values {
	if i < 0 || i >= len(items) {
		return one(isUnknown)
	}
	return items[i]
}

func join(items []values) (all values) {
	for _, vs := range items {
		all = all.with(vs)
	}
	return all
}
