// Package codegraph answers questions about a repository's code: its symbols,
// and which imports and calls join them.
//
// Package lang turns one file's bytes into [Facts]. [New] links the facts of a
// set of files into a [Graph]. This package is pure Go and does no I/O.
//
// This package is not for users, whose Go API is package client and the agent runner.
// It is exported for memo's other folders, and may change in any release.
package codegraph

import (
	"cmp"
	"strings"
)

// Ref names a symbol. With an empty Name it is the file's top level.
type Ref struct{ Path, Name string }

// String returns "path#Class.method", or "path#" for a file's top level.
func (r Ref) String() string { return r.Path + "#" + r.Name }

// covers reports whether other is r or lies inside it.
func (r Ref) covers(other Ref) bool {
	rest, ok := strings.CutPrefix(other.Name, r.Name)
	return r.Path == other.Path && ok && (r.Name == "" || rest == "" || rest[0] == '.')
}

func compareRefs(a, b Ref) int {
	return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Name, b.Name))
}

// Symbol is a top-level declaration or a method. Declarations that share a
// path and a name, such as overloads, are one symbol.
type Symbol struct {
	Ref
	Kind          string // function, class, method, interface, type, enum, variable, field, constant or macro
	Line, EndLine int    // from 1, inclusive; Line is where the name stands
	Signature     string // one bounded line, without body or initialiser; only types keep their strings
	Doc           string // the first line of the doc comment
	Exported      bool
	Test          bool // marked as test code, as Rust has among its source
}

// Declaration is a symbol with its fingerprint: a hash of its syntax that
// ignores comments, formatting and the symbol's own name.
type Declaration struct {
	Name, Kind             string
	Line, EndLine          int
	Signature, Fingerprint string

	// Shape is like Fingerprint, but a name that refers to a top-level symbol, to
	// a member of the own class or to an import counts as its place in Names, so
	// renaming what it refers to is no change. So does a method that is called
	// through a value, as ".total". Shape also covers Later, and directives in comments.
	Shape string
	Names []string // as written, in order of first use
	Later []Lines  // top-level statements that change a constant, such as LIST.push(x)

	Constant bool // an enum, or a top-level variable or static field that is not a function
	Trivial  bool // too slight to identify the symbol
}

// Part is the Kind of a Declaration that other code can use though it is no
// symbol, such as the static field "Cart.MAX".
const Part = "part"

// Lines is a range of lines, from 1 and inclusive.
type Lines struct{ First, Last int }
