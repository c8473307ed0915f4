package golang

import "github.com/memo/memo/codegraph/internal/facts"

// The built-in functions, and the generics of the standard library, through
// which the repo's own types come back. Nothing else outside the repo is known.

// Types that the linker makes up: a slice of args[0], and a function that returns it.
const (
	sliceOf   = "[]"
	returning = "func()"
)

func made(name string, args ...value) value { return value{foreign: name, frame: frame{args: args}} }

func isStandardGeneric(name string) bool {
	switch name {
	case "iter.Seq", "iter.Seq2", "sync/atomic.Pointer", "weak.Pointer", "unique.Handle", "errors.AsType":
		return true
	}
	return false
}

func standardMethod(t value, name string) (value, bool) {
	switch t.foreign + " " + name {
	case "sync/atomic.Pointer Load", "sync/atomic.Pointer Swap", "weak.Pointer Value", "unique.Handle Value":
		return made(returning, t.args...), true
	}
	return value{}, false
}

func (e *evaluator) standardCall(function value, in frame, args []facts.ID) value {
	first := func() value { return e.eval(in, at(args, 0)) }
	item := func() value {
		_, item := e.contents(first())
		return item
	}
	switch function.foreign {
	case returning, "errors.AsType":
		return at(function.args, 0)
	case "new", "make", "append", "maps.Clone", "slices.Clone", "slices.Clip", "slices.Grow", "slices.Concat", "slices.Insert",
		"slices.Compact", "slices.CompactFunc", "slices.Delete", "slices.DeleteFunc", "slices.Replace", "slices.Repeat", "slices.AppendSeq",
		"sync.OnceValue", "sync.OnceValues":
		return first()
	case "min", "max", "cmp.Or":
		for _, v := range e.all(in, args) {
			if v.known() {
				return v
			}
		}
	case "slices.Max", "slices.MaxFunc", "slices.Min", "slices.MinFunc":
		return item()
	case "slices.Collect", "slices.Sorted", "slices.SortedFunc", "slices.SortedStableFunc", "slices.All", "slices.Backward":
		return made(sliceOf, item())
	case "slices.Values", "maps.Values":
		return made("iter.Seq", item())
	case "slices.Chunk":
		return made("iter.Seq", first())
	case "maps.Keys":
		key, _ := e.contents(first())
		return made("iter.Seq", key)
	case "maps.All":
		key, item := e.contents(first())
		return made("iter.Seq2", key, item)
	}
	return value{}
}
