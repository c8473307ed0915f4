package typescript

import (
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
	"github.com/memo/memo/internal/once"
)

// builtins describes the part of the standard library through which a repo's
// own values travel: arrays, promises, maps and sets.
type builtins struct {
	*module
	item                             facts.ID // the type parameter T
	arrayShape, promiseShape, record facts.ID
}

var builtin = once.Value[*builtins]{Make: func() *builtins {
	w := &library{Builder: facts.NewBuilder(facts.TypeScript)}
	b := w.describe()
	w.Root = w.Add(facts.Spec{Op: facts.Shape, N: facts.ModuleShape, List: w.globals})
	b.module = newModule("", w.File)
	return b
}}

func (b *builtins) array(of func() *typ) *typ   { return b.holding(b.arrayShape, of) }
func (b *builtins) promise(of func() *typ) *typ { return b.holding(b.promiseShape, of) }

func (b *builtins) holding(shape facts.ID, item func() *typ) *typ {
	return &typ{op: facts.Shape, term: term{b.module, shape, nil}.with(b.item, item)}
}

// utilityType evaluates the standard library's conditional and mapped types.
func (e *evaluator) utilityType(name string, reference term) (result *typ, ok bool) {
	switch name {
	case "Readonly", "Partial", "Required", "NonNullable", "Pick", "Omit", "Exclude", "NoInfer":
		return e.eval(reference.item(0)), true
	case "Awaited":
		return e.await(e.eval(reference.item(0))), true
	case "ReturnType":
		return e.returnType(e.eval(reference.item(0)), facts.CallMember), true
	case "InstanceType":
		return e.returnType(e.eval(reference.item(0)), facts.ConstructMember), true
	}
	return nil, false
}

type library struct {
	*facts.Builder
	globals []facts.ID
}

type ids = []facts.ID

func (w *library) describe() *builtins {
	parameter := func(name string) facts.ID { return w.Add(facts.Spec{Op: facts.TypeParam, Name: name}) }
	t, k, u := parameter("T"), parameter("K"), parameter("U")
	ts, us := w.wrap(facts.Array, t), w.wrap(facts.Array, u)
	entries := w.wrap(facts.Array, w.Add(facts.Spec{Op: facts.Tuple, List: ids{k, t}}))
	visit := w.function(0, t)

	array := w.shape(t, map[string]facts.ID{
		"at pop shift":  w.function(t),
		"find findLast": w.function(t, visit),
		"slice splice concat reverse toReversed values": w.function(ts),
		"filter":                       w.function(ts, visit),
		"forEach some every findIndex": w.function(0, visit),
		"sort toSorted":                w.function(ts, w.function(0, t, t)),
		"map":                          w.generic(u, us, w.function(u, t)),
		"flatMap":                      w.generic(u, us, w.function(us, t)),
		"reduce reduceRight":           w.generic(u, u, w.function(0, u, t), u),
	})
	promise := w.shape(0, map[string]facts.ID{
		"then":          w.generic(u, w.wrap(facts.Promise, u), w.function(u, t)),
		"catch finally": w.function(w.wrap(facts.Promise, t)),
	})
	set := w.shape(t, map[string]facts.ID{"forEach": w.function(0, visit), "values keys": w.function(ts)})
	table := w.shape(w.Node(entries).A, map[string]facts.ID{
		"get": w.function(t), "forEach": w.function(0, w.function(0, t, k)),
		"values": w.function(ts), "keys": w.function(w.wrap(facts.Array, k)), "entries": w.function(entries),
	})
	record := w.Add(facts.Spec{Op: facts.Shape, B: t})

	w.declare("Array ReadonlyArray Iterable IterableIterator AsyncIterable ArrayLike", array, ids{t}, map[string]facts.ID{"from": w.generic(u, us, us)})
	w.declare("Promise PromiseLike", promise, ids{t}, map[string]facts.ID{"resolve": w.generic(u, w.wrap(facts.Promise, u), u)})
	w.declare("Set ReadonlySet WeakSet", set, ids{t}, map[string]facts.ID{})
	w.declare("Map ReadonlyMap WeakMap", table, ids{k, t}, map[string]facts.ID{})
	w.declare("Record", record, ids{k, t}, map[string]facts.ID{})
	w.declare("Object", 0, nil, map[string]facts.ID{
		"freeze seal assign": w.generic(u, u, u),
		"values":             w.generic(u, us, us),
		"entries":            w.generic(t, entries, ts),
	})
	return &builtins{item: t, arrayShape: array, promiseShape: promise, record: record}
}

func (w *library) wrap(op facts.Op, a facts.ID) facts.ID { return w.Add(facts.Spec{Op: op, A: a}) }

func (w *library) function(result facts.ID, parameters ...facts.ID) facts.ID {
	return w.Add(facts.Spec{Op: facts.Func, A: result, List: parameters})
}

func (w *library) generic(typeParameter, result facts.ID, parameters ...facts.ID) facts.ID {
	return w.Add(facts.Spec{Op: facts.Func, A: result, List: parameters, B: w.Add(facts.Spec{Op: facts.Tuple, List: ids{typeParameter}})})
}

// shape takes members by their names, several to a key.
func (w *library) shape(element facts.ID, members map[string]facts.ID) facts.ID {
	spec := facts.Spec{Op: facts.Shape, B: element}
	for names, value := range members {
		for name := range strings.FieldsSeq(names) {
			spec.List = append(spec.List, w.Add(facts.Spec{Op: facts.Decl, Name: name, A: value}))
		}
	}
	return w.Add(spec)
}

// declare adds a global class under several names.
func (w *library) declare(names string, instance facts.ID, typeParameters ids, statics map[string]facts.ID) {
	statics[facts.ConstructMember] = w.Add(facts.Spec{Op: facts.Func, A: instance, B: w.Add(facts.Spec{Op: facts.Tuple, List: typeParameters})})
	spec := facts.Spec{Op: facts.Decl, A: w.shape(0, statics), B: w.Add(facts.Spec{Op: facts.Generic, A: instance, List: typeParameters})}
	for spec.Name = range strings.FieldsSeq(names) {
		w.globals = append(w.globals, w.Add(spec))
	}
}
