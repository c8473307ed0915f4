package python

import (
	"slices"

	"github.com/memo/memo/codegraph/internal/facts"
	"github.com/memo/memo/codegraph/internal/link"
)

// A callee is what is known of the thing called.
type callee struct {
	certain  []link.Target // what it reaches whichever value it has
	possible []link.Target
	via      link.Via

	dispatch   []string // it may be any method of these names,
	anyOwner   bool     // or any function of a module
	foreign    []string // the last parts of its names outside the repo
	dynamic    bool     // it may be any function that is used as a value
	constructs bool
}

func (e *evaluator) callee(f *file, id facts.ID) callee {
	e.fuel = fuelPerCall
	c := callee{via: link.ViaName}
	first := true
	for _, v := range e.eval(f, id).used().orUnknown() {
		switch v.kind {
		case isNone, isBuiltinMethod:
			continue
		case isForeign:
			_, name := splitName(v.name)
			if c.foreign = append(c.foreign, name); v.variable == (link.Target{}) {
				continue // as where a module in C stands in for the repo's own
			}
		case isUnknown:
			c.dynamic = c.dynamic || !v.open
			c.anyOwner = c.anyOwner || v.open
		case isClass:
			c.constructs, c.dynamic = true, c.dynamic || !v.exact
		}
		if v.kind != isForeign && v.name != "" {
			c.dispatch = append(c.dispatch, v.name)
		}
		targets := e.targets(v, &c)
		c.possible = append(c.possible, targets...)
		if first {
			c.certain, first = targets, false
		}
		c.certain = slices.DeleteFunc(c.certain, func(t link.Target) bool { return !slices.Contains(targets, t) })
	}
	if n := f.Node(id); n.Op == facts.Member {
		c.via = via(e.eval(f, n.A))
		if slices.ContainsFunc(e.eval(f, n.A), func(object value) bool { return e.mayRunCode(object, f.Name(n)) }) {
			c.dispatch = append(c.dispatch, f.Name(n))
		}
	}
	return c
}

// targets returns the symbols that calling v reaches: the variable that holds
// it, itself, and a class's __init__ or an instance's __call__.
func (e *evaluator) targets(v value, c *callee) []link.Target {
	targets := []link.Target{v.variable, v.symbol()}
	method := ""
	switch v.kind {
	case isClass:
		method = "__init__"
	case isInstance:
		method = "__call__"
	}
	if method != "" {
		if found := e.inherited(v, method); len(found) == 1 && found[0].kind == isFunction {
			targets = append(targets, found[0].symbol())
		} else if e.declares(v, method) || slices.ContainsFunc(e.order(v), func(base value) bool { return base.kind != isClass }) {
			c.dispatch = append(c.dispatch, method)
		}
	}
	return slices.DeleteFunc(targets, func(t link.Target) bool { return t.Name == "" })
}

// mayRunCode reports whether an attribute is a property, or may be overridden.
func (e *evaluator) mayRunCode(object value, name string) bool {
	if object.kind != isInstance && object.kind != isClass && object.kind != isSuper {
		return false
	}
	return !object.exact || slices.ContainsFunc(e.inherited(object, name), value.isProperty)
}

func via(objects values) link.Via {
	switch objects.orUnknown()[0].kind {
	case isModule:
		return link.ViaNamespace
	case isClass:
		return link.ViaStatic
	}
	return link.ViaMember
}
