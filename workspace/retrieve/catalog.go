package retrieve

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/memo/memo/codegraph"
)

// catalog is the graph laid out for look-up. Its lists are best first, so that
// an answer can stop early. It does not change once built.
type catalog struct {
	graph   *codegraph.Graph
	files   map[string]*file
	nodes   []*node            // every symbol and top level, best first
	byName  map[string][]*node // by lower-case name; a method also after its class
	byStem  map[string][]*file // by lower-case file name without extension
	folders map[string]*folder // by path; the root is ""
	byDir   map[string][]*folder
	names   map[int][]spelling // distinct names by length
}

// node is a symbol or, without a name, a file's top level.
type node struct {
	codegraph.Symbol
	file             *file
	callers, callees []*node
	members          []*node // of a class, in source order
	users            int     // other source files that call it
	weight           float32 // centrality, from 1 up
	order            int32   // place in catalog.nodes
}

type file struct {
	path               string
	tier               tier
	top                *node
	symbols            []*node // in source order
	imports, importers []*file
	weight             float64
}

func newCatalog(g *codegraph.Graph) *catalog {
	c := &catalog{graph: g, files: map[string]*file{}, byName: map[string][]*node{}, byStem: map[string][]*file{}}
	paths := g.Paths()
	g.Importers("") // loads and links every file on all cores
	files := make([]*file, len(paths))
	byRef := map[codegraph.Ref]*node{}
	for i, p := range paths {
		files[i] = c.addFile(p, byRef)
	}
	c.link(files, byRef)
	for _, f := range files {
		f.weigh()
	}
	slices.SortFunc(files, compareFiles)
	c.rankNodes()
	for _, f := range files {
		slices.SortFunc(f.importers, compareFiles)
		stem := strings.ToLower(stemOf(f.path))
		c.byStem[stem] = append(c.byStem[stem], f)
	}
	c.indexNames()
	c.indexFolders(files)
	return c
}

func (c *catalog) addFile(p string, byRef map[codegraph.Ref]*node) *file {
	f := &file{path: p, tier: tierOf(p, c.graph.Generated(p))}
	c.files[p] = f
	symbols := append(c.graph.Symbols(p), codegraph.Symbol{Ref: codegraph.Ref{Path: p}})
	nodes := make([]node, len(symbols))
	for i, s := range symbols {
		nodes[i] = node{Symbol: s, file: f}
		byRef[s.Ref] = &nodes[i]
		f.symbols = append(f.symbols, &nodes[i])
	}
	c.nodes = append(c.nodes, f.symbols...)
	f.top, f.symbols = f.symbols[len(nodes)-1], f.symbols[:len(nodes)-1]
	return f
}

func (c *catalog) link(files []*file, byRef map[codegraph.Ref]*node) {
	for _, f := range files {
		for _, p := range c.graph.Imports(f.path) {
			if to := c.files[p]; to != nil && to != f {
				f.imports, to.importers = append(f.imports, to), append(to.importers, f)
			}
		}
	}
	for _, n := range c.nodes {
		for _, ref := range c.graph.Callees(n.Ref) {
			if to := byRef[ref]; to != nil && to != n {
				// Nodes are still in file order, so a file's calls come together.
				if n.file != to.file && n.file.tier == source && (to.callers == nil || to.callers[len(to.callers)-1].file != n.file) {
					to.users++
				}
				n.callees, to.callers = append(n.callees, to), append(to.callers, n)
			}
		}
		if owner := n.owner(); owner != "" {
			if class := byRef[codegraph.Ref{Path: n.Path, Name: owner}]; class != nil {
				class.members = append(class.members, n)
			}
		}
	}
}

// weigh sets the centrality of a file and its symbols. It counts the files that
// use them rather than the calls, so that one busy caller counts once.
func (f *file) weigh() {
	importers := 0
	for _, importer := range f.importers {
		if importer.tier == source {
			importers++
		}
	}
	f.weight = float64(importers)
	f.top.weight = 1
	stem := stemOf(f.path)
	for _, n := range f.symbols {
		f.weight += float64(n.users) / 4
		uses := float64(n.users) + float64(min(len(n.callers), 10))/5
		switch {
		case strings.EqualFold(n.Name, stem): // likely what the file is imported for
			uses = max(uses, float64(importers)/2)
		case n.Exported:
			uses += math.Sqrt(float64(importers)) / 2
		}
		weight := 1 + math.Log1p(uses)/10
		if n.Exported {
			weight += 0.1
		}
		if n.Doc != "" {
			weight += 0.15
		}
		if inFolder(f.path, "internal") {
			weight *= 0.9
		}
		n.weight = float32(weight)
	}
}

func compareFiles(a, b *file) int {
	return cmp.Or(cmp.Compare(a.tier, b.tier), cmp.Compare(b.weight, a.weight), cmp.Compare(a.path, b.path))
}

func compareNodes(a, b *node) int { return cmp.Compare(a.order, b.order) }

func (c *catalog) rankNodes() {
	for i, n := range c.nodes {
		n.order = int32(i)
	}
	slices.SortFunc(c.nodes, func(a, b *node) int {
		return cmp.Or(cmp.Compare(a.file.tier, b.file.tier), cmp.Compare(b.weight, a.weight), compareNodes(a, b))
	})
	for i, n := range c.nodes {
		n.order = int32(i)
	}
	for _, n := range c.nodes {
		slices.SortFunc(n.callers, compareNodes)
		slices.SortFunc(n.callees, compareNodes)
	}
}

func (c *catalog) indexNames() {
	c.names = map[int][]spelling{}
	for _, n := range c.nodes {
		if n.Name == "" {
			continue
		}
		name := strings.ToLower(n.shortName())
		if c.byName[name] == nil {
			c.names[len(name)] = append(c.names[len(name)], spelling{name, lettersOf(name), n})
		}
		c.byName[name] = append(c.byName[name], n)
		if n.owner() != "" {
			full := strings.ToLower(n.Name)
			c.byName[full] = append(c.byName[full], n)
		}
	}
}

// shortName is a method's name without its class.
func (n *node) shortName() string {
	if owner := n.owner(); owner != "" {
		return n.Name[len(owner)+1:]
	}
	return n.Name
}

func (n *node) owner() string {
	if owner, _, ok := strings.Cut(n.Name, "."); ok {
		return owner
	}
	return ""
}

// withMembers is the code that a name stands for: a class with its methods, a
// top level with the whole file.
func (n *node) withMembers() []*node {
	if n.Name == "" {
		return append([]*node{n}, n.file.symbols...)
	}
	return append([]*node{n}, n.members...)
}

// stemOf returns a file's name up to its first dot.
func stemOf(p string) string {
	stem, _, _ := strings.Cut(path.Base(p), ".")
	return stem
}

// first returns at most n of a list.
func first[T any](list []T, n int) []T { return list[:min(len(list), n)] }
