package codegraph

import (
	"slices"

	"github.com/memo/memo/codegraph/internal/facts"
	"github.com/memo/memo/codegraph/internal/link"
)

// Presence says whether the graph has an edge.
type Presence int

// The answers to "is there such an edge?".
const (
	Absent   Presence = iota // no, and nothing unresolved could be it
	Present                  // yes
	Possible                 // no, but something unresolved could be it
)

// String returns "absent", "present" or "possible".
func (p Presence) String() string { return [...]string{"absent", "present", "possible"}[p] }

// CallEdge reports whether from calls to. As from, a class or a file's top
// level covers everything inside it, and so does a file's top level as to. A
// class as to means its constructor.
func (g *Graph) CallEdge(from, to Ref) Presence {
	p := g.project
	for _, c := range p.calls(from.Path) {
		if from.covers(c.from) && (c.to == to || to.Name == "" && c.to.Path == to.Path) {
			return Present
		}
	}
	return g.doubt(from.Path, func(linker link.Linker, f *facts.File) bool {
		var calls []facts.Call
		for _, c := range f.Calls {
			if from.covers(Ref{from.Path, f.SymbolName(c.From)}) {
				calls = append(calls, c)
			}
		}
		return linker.MayCall(from.Path, calls, link.Target(to))
	})
}

// ImportEdge reports whether the file from imports the file to.
func (g *Graph) ImportEdge(from, to string) Presence {
	if _, ok := slices.BinarySearch(g.project.imports(from), to); ok {
		return Present
	}
	return g.doubt(from, func(linker link.Linker, _ *facts.File) bool { return linker.MayImport(from, to) })
}

// doubt decides between Absent and Possible for an edge out of path. A file
// that was skipped, or only partly parsed, could hold any edge.
func (g *Graph) doubt(path string, could func(link.Linker, *facts.File) bool) Presence {
	p := g.project
	if !p.Has(path) {
		return Absent
	}
	if linker := p.linker(path); linker == nil || p.Facts(path).Damaged || could(linker, p.Facts(path)) {
		return Possible
	}
	return Absent
}
