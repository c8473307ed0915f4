package facts

// ID names a node of one file. Zero is the node about which nothing is known.
type ID uint32

// Node is one step in working out what a name stands for, such as "the member
// f of what this import exports". Nodes hold names and structure, never
// literals. They may form cycles, so whoever follows them needs a bound.
type Node struct {
	Op   Op
	A, B ID
	N    uint32 // a count or an index, not checked by Decode

	name, listStart, listLen uint32
}

// Op says what a node means. A type and a value of that type are described
// alike. Append new ops at the end: the numbers are stored.
type Op uint8

// The ops. "List" is File.List of the node and "Name" is File.Name of it.
const (
	Unknown Op = iota

	// Names.
	Decl   // declares Name with the value A and the type B; N is its SymbolID, if any; a TypeScript field's B names its class
	Alias  // Name is another name for A
	Global // Name, which the file does not declare
	Module // what File.Imports[N] names
	Member // the member Name of A

	// Values and types.
	Shape        // has the members List, then those of A; indexing gives B; N is a ShapeKind
	Func         // takes List, of which N are required, and returns A; B is a Tuple of TypeParams
	Rest         // as a parameter, any number of A's elements; as an argument, a spread
	Array        // a sequence of A
	Tuple        // List, by position
	Union        // one of List
	Intersection // all of List; for functions, overloads
	Primitive    // something without methods in the repo: a string, a number, null
	Promise      // what gives A when awaited

	// Types.
	TypeRef   // the type that A declares, with the arguments List
	Generic   // the type A, with the TypeParams List
	TypeParam // a type variable, constrained by A, with the default B
	Self      // the receiver, which is at least an A

	// Operations.
	Invoke    // the result of calling A with List; B is a Tuple of type arguments
	Construct // the same for `new`
	Element   // item N-1 of A, or any item if N is zero
	Await     // A, awaited
	Expected  // the type that the Invoke or Construct A expects of argument N
	Parameter // the type of parameter N of the function type A
	Narrow    // A, known to be the Construct B or to have passed the type guard that B invokes
	Guard     // as a result, "the first parameter is an A"

	// Operations of Go and Python.
	Subscript // A[List]: an item, or a generic with its arguments
	Iterate   // variable N of a loop over A
	Super     // the receiver A, seen from past its own class

	opCount
)

// The kinds of Shape.
const (
	PlainShape    = iota // an object, an interface
	ClassShape           // a class itself: its statics and constructor
	InstanceShape        // an instance of a class
	ModuleShape          // a file or a namespace; a file's A is an Intersection of the modules it re-exports
)

// Member names that no identifier can spell.
const (
	CallMember      = "()"
	ConstructMember = "new()"
	WholeExport     = "export=" // what require() returns
)

// Node returns a node, or the unknown node if there is no such ID.
func (f *File) Node(id ID) Node {
	if int(id) >= len(f.nodes) {
		return Node{}
	}
	return f.nodes[id]
}

// Name returns the name that a node of this file carries.
func (f *File) Name(n Node) string {
	if n.name == 0 {
		return ""
	}
	return f.names[n.name]
}

// List returns the operands of a node of this file. Do not change them.
func (f *File) List(n Node) []ID {
	return f.lists[n.listStart : n.listStart+n.listLen]
}

// NodeCount returns one more than the highest ID.
func (f *File) NodeCount() int { return len(f.nodes) }
