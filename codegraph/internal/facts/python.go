package facts

import "slices"

// Python covers Python source and pyproject.toml.
//
// Root is a Shape with an Alias for each top-level name; its A is an
// Intersection of the modules imported with *. An Alias is its A or, where that
// is not known, its B. A class is a Shape of Aliases whose A is a Tuple of its
// bases, and a function is a Func that returns A. The B of either is a Decl if
// it is a symbol, and a top-level variable is a Decl of its value. TypeRef is an
// instance of what the annotation A denotes. An Array with a B is a dict, and B
// its keys.
//
// "from a import b" is the specifier "a:b". A Module with a Name is the
// top-level package of its specifier, which is what "import a.b" binds.
//
// A Use is a chain of Members on a Global, a class or a function's own import.
// Its Name is only what the chain does not spell: "self", or that import's name.
const Python Family = "python"

// DeclaredMember is the N of a class's Alias that is a symbol or a Part.
const DeclaredMember = 1

// PropertyFunc is the N of a Func that is called by reading it.
const PropertyFunc = 1

// PipeUnion is the N of a Union written with |, which is one only if its
// operands are types.
const PipeUnion = 1

// NoneValue is the N of the Primitive that is None.
const NoneValue = 1

// AnyMember names a Member that is chosen at run time.
const AnyMember = "*"

// The settings of a Python file, and of pyproject.toml.
const (
	PythonAll   = "all"   // __all__, if it is a plain list
	PythonRoots = "roots" // folders that hold top-level packages
)

// Chain splits a.b.c into the node of a, and the names of the Members after it.
// Go's uses are read with it too.
func (f *File) Chain(id ID) (root ID, names []string) {
	const longest = 100 // nodes may form cycles
	for n := f.Node(id); n.Op == Member && len(names) < longest; n = f.Node(id) {
		id, names = n.A, append(names, f.Name(n))
	}
	slices.Reverse(names)
	return id, names
}
