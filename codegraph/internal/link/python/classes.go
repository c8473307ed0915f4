package python

import (
	"slices"
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
)

// member describes an attribute of one value.
func (e *evaluator) member(v value, name string) values {
	if name == facts.AnyMember {
		return values{{name: name}}
	}
	switch v.kind {
	case isModule:
		return e.moduleMember(v.module, name)
	case isForeign:
		return values{{kind: isForeign, name: v.name[:min(len(v.name), maxForeignName)] + "." + name}}
	case isClass, isInstance, isSuper:
		return e.attribute(v, name)
	case isPlain, isSequence, isMapping, isTuple:
		return builtinMethod(v, name)
	}
	return values{{name: name, open: true}}
}

const maxForeignName = 200

func (e *evaluator) attribute(v value, name string) values {
	if name == "__class__" && v.kind == isInstance {
		return classOf(v)
	}
	found := e.inherited(v, name)
	if len(found) == 1 && found[0].kind == isNone { // a placeholder for others to fill
		return values{{name: name}}
	}
	var all values
	for _, m := range found {
		switch {
		case m.isProperty() && v.kind != isClass:
			m.receiver = &v
			all = all.with(e.invoke(m, nil, 0))
		case m.kind == isInstance && e.declares(m, "__get__"):
			all = all.with(e.send(m, "__get__"))
		default:
			if m.rebind(&v); m.kind == isFunction && m.receiver == nil {
				m.receiver = &v
			}
			if m.kind == isFunction && !v.exact {
				m.name = name
			}
			all = all.with(values{m})
		}
	}
	return all
}

func (e *evaluator) declares(v value, name string) bool {
	return slices.ContainsFunc(e.order(v), func(class value) bool {
		if class.kind != isClass {
			return false
		}
		_, ok := class.file.own(class.node(), name)
		return ok
	})
}

// inherited looks a name up in a class and its bases. It gives up at a base
// that it cannot see into, since that may have the name.
func (e *evaluator) inherited(v value, name string) values {
	order := e.order(v)
	if v.kind == isSuper {
		order = order[1:]
	}
	for _, class := range order {
		if class.kind != isClass {
			break
		}
		if id, ok := class.file.own(class.node(), name); ok {
			return e.eval(class.file, id)
		}
	}
	return values{{name: name}}
}

// maxOrder bounds the classes that one inherits from.
const maxOrder = 64

// order returns a class's method resolution order, itself first.
func (e *evaluator) order(v value) []value {
	if order, ok := e.orders[v.place]; ok {
		return order
	}
	self := value{kind: isClass, place: v.place}
	e.orders[v.place] = []value{self, {}} // for a class that inherits from itself
	var lists [][]value
	var bases []value
	for _, id := range v.file.List(v.file.Node(v.node().A)) {
		if e.fuel--; e.fuel < 0 || len(bases) == maxOrder {
			bases, lists = append(bases, value{}), append(lists, []value{{}})
			break
		}
		if base, matters := baseClass(e.eval(v.file, id)); base.kind == isClass {
			bases, lists = append(bases, base), append(lists, e.order(base))
		} else if matters {
			base = value{place: place{v.file, id}}
			bases, lists = append(bases, base), append(lists, []value{base})
		}
	}
	order := append([]value{self}, linearize(append(lists, bases))...)
	if e.orders[v.place] = order; e.fuel < 0 {
		delete(e.orders, v.place)
	}
	return order
}

// baseClass returns the one class that a base can be. A base does not matter if
// it brings no methods that a class of the repo could also have.
func baseClass(options values) (base value, matters bool) {
	if len(options) != 1 {
		return value{}, true
	}
	switch base = options[0]; base.kind {
	case isClass:
		return base, true
	case isForeign, isAnnotation:
		module, name := splitName(base.name)
		harmless := name == "object" || name == "ABC" || strings.HasPrefix(module, "typing") && (name == "Generic" || name == "Protocol")
		return value{}, !harmless
	}
	return value{}, true
}

// linearize merges the orders of a class's bases by C3, as Python does. Where
// there is no such order, it ends with an unknown class.
func linearize(lists [][]value) (order []value) {
	for len(order) < maxOrder {
		if lists = slices.DeleteFunc(lists, func(list []value) bool { return len(list) == 0 }); len(lists) == 0 {
			return order
		}
		i := slices.IndexFunc(lists, func(candidate []value) bool {
			return !slices.ContainsFunc(lists, func(list []value) bool {
				return slices.ContainsFunc(list[1:], func(v value) bool { return v.place == candidate[0].place })
			})
		})
		if i < 0 {
			break
		}
		next := lists[i][0]
		order = append(order, next)
		for j, list := range lists {
			if list[0].place == next.place {
				lists[j] = list[1:]
			}
		}
	}
	return append(order, value{})
}

func classOf(v value) values {
	if v.kind != isInstance {
		return one(isUnknown)
	}
	return values{{kind: isClass, place: v.place, exact: v.exact, self: v.self}}
}
