package facts

// Go covers Go source and go.mod.
//
// Root lists a Decl for each symbol, with its type in B or else its value in A,
// and an Alias of a Module for each import, named as the source names it if it
// does. A declared type is a Generic. A struct is a Shape and an interface an
// Intersection, both of Decls and, for what they embed, Aliases. Pointers are
// described as what they point at. TypeParam.N is the parameter's position.
//
// A Use has no Name, since its Members and Global spell that. A Use of a Shape
// lists the keys of a literal of the type A, which are uses unless A is a struct.
const Go Family = "go"

// GoInitPart starts the name of the Part that holds what a file's init does to
// a variable of another file, as in "init.table".
const GoInitPart = "init."

// The kinds of Generic in Go.
const (
	DefinedType = iota // at the top level, so it may have methods
	AliasType
	LocalType
)

// The kinds of Array in Go. B is a map's key.
const (
	SliceArray = iota
	MapArray
	ChanArray
)

// The settings of a Go file, and of go.mod.
const (
	GoPackage = "package"
	GoBuild   = "build" // the //go:build line
	GoModule  = "module"
	GoReplace = "replace" // the module Name is in the folder Values[0]
)
