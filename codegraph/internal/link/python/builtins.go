package python

import (
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
)

// The built-in containers and functions, and the forms of typing, through which
// the repo's own classes come back. Nothing else outside the repo is known.

// standardName returns the last part of a name from one of the modules that
// define types, or "".
func standardName(dotted string) string {
	switch module, name := splitName(dotted); module {
	case "builtins", "typing", "typing_extensions", "collections", "collections.abc", "contextlib", "copy", "dataclasses":
		return name
	}
	return ""
}

// instances describes the values of the type that v is.
func instances(v value) values {
	switch v.kind {
	case isClass:
		return values{{kind: isInstance, place: v.place, self: v.self}}
	case isAnnotation:
		return v.items[0]
	case isTuple: // as in isinstance(x, (A, B))
		return join(v.items).each(instances)
	case isForeign:
		switch standardName(v.name) {
		case "str", "bytes", "int", "float", "bool":
			return one(isPlain)
		}
	}
	return one(isUnknown)
}

func (e *evaluator) subscript(v value, f *file, index []facts.ID) values {
	switch {
	case v.kind == isClass: // with type arguments, which are not followed
		return values{v}
	case v.kind == isForeign:
		args := e.all(f, index)
		for i := range args {
			args[i] = args[i].each(instances)
		}
		return values{{kind: isAnnotation, name: v.name, items: []values{generic(standardName(v.name), args, index)}}}
	case len(index) > 0:
		return e.index(v)
	case v.kind == isSequence || v.kind == isPlain: // a slice
		return values{v}
	}
	return one(isUnknown)
}

// generic describes the values of a type such as list[X], given those of X.
func generic(name string, args []values, index []facts.ID) values {
	switch strings.ToLower(name) {
	case "optional", "union":
		return join(args)
	case "annotated", "final", "classvar", "required", "notrequired", "awaitable", "initvar":
		return item(args, 0)
	case "coroutine":
		return item(args, 2)
	case "type":
		return item(args, 0).each(classOf)
	case "callable":
		return one(isCallable, item(args, 1))
	case "tuple":
		if len(index) == 2 && index[1] == 0 { // tuple[X, ...]
			return one(isSequence, item(args, 0))
		}
		return one(isTuple, args...)
	case "dict", "mapping", "mutablemapping", "defaultdict", "ordereddict":
		return one(isMapping, item(args, 0), item(args, 1))
	case "list", "set", "frozenset", "deque", "sequence", "mutablesequence", "abstractset", "mutableset", "collection", "iterable", "iterator",
		"generator", "asynciterable", "asynciterator", "asyncgenerator", "contextmanager", "abstractcontextmanager", "asynccontextmanager":
		return one(isSequence, item(args, 0))
	}
	return one(isUnknown)
}

// index describes v[i].
func (e *evaluator) index(v value) values {
	switch v.kind {
	case isSequence, isTuple:
		return join(v.items)
	case isMapping:
		return v.items[1]
	case isInstance:
		return e.send(v, "__getitem__")
	}
	return one(isUnknown)
}

// iterate describes the items of a loop over v.
func (e *evaluator) iterate(v value) values {
	switch v.kind {
	case isMapping:
		return v.items[0]
	case isInstance:
		return e.send(v, "__iter__").each(e.next)
	}
	return e.index(v)
}

func (e *evaluator) next(iterator value) values {
	switch iterator.kind {
	case isSequence:
		return iterator.items[0]
	case isInstance:
		return e.send(iterator, "__next__")
	}
	return one(isUnknown)
}

func builtinMethod(v value, name string) values {
	result := one(isUnknown)
	switch {
	case name == "copy":
		result = values{v}
	case v.kind == isSequence && (name == "pop" || name == "popleft" || name == "__enter__" || name == "__aenter__"):
		result = v.items[0] // a generator in a with statement was made a context manager
	case v.kind != isMapping:
	case name == "get" || name == "pop" || name == "setdefault":
		result = v.items[1]
	case name == "keys":
		result = one(isSequence, v.items[0])
	case name == "values":
		result = one(isSequence, v.items[1])
	case name == "items":
		result = one(isSequence, one(isTuple, v.items...))
	}
	return one(isBuiltinMethod, result)
}

// builtin describes the result of calling something outside the repo.
func (e *evaluator) builtin(function string, arg func(int) values, args int) values {
	items := func(i int) values { return arg(i).each(e.iterate) }
	switch standardName(function) {
	case "list", "set", "frozenset", "tuple", "sorted", "reversed", "iter", "deque":
		return one(isSequence, items(0))
	case "filter":
		return one(isSequence, items(1))
	case "enumerate":
		return one(isSequence, one(isTuple, one(isPlain), items(0)))
	case "zip":
		return one(isSequence, one(isTuple, items(0), items(1), items(2)))
	case "next":
		if args > 1 {
			return join([]values{arg(0).each(e.next), arg(1)})
		}
		return arg(0).each(e.next)
	case "cast":
		return arg(0).each(instances)
	case "type":
		if args == 1 {
			return arg(0).each(classOf)
		}
	case "copy", "deepcopy", "replace", "staticmethod", "classmethod":
		return arg(0)
	case "str", "repr", "int", "float", "bool", "bytes", "len":
		return one(isPlain)
	}
	return one(isUnknown)
}
