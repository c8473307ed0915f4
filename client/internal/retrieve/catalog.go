package retrieve

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/memo/memo/codegraph"
)

// catalog is the graph laid out for look-up. Its lists are best first, so that
// an answer can stop early. Only patch changes it.
type catalog struct {
	graph   *codegraph.Graph
	files   map[string]*file
	nodes   []*node            // every symbol and top level by id; nil once its file is replaced
	byName  map[string][]*node // by lower-case name; a method also after its class
	byStem  map[string][]*file // by lower-case file name without extension
	folders map[string]*folder // by path; the root is ""
	byDir   map[string][]*folder
	names   map[int][]spelling // distinct names by length
	patched int                // files replaced since it was built
}

// node is a symbol or, without a name, a file's top level.
type node struct {
	codegraph.Symbol
	file             *file
	callers, callees []*node
	members          []*node // of a class, in source order
	weight           float32 // centrality, from 1 up
	id               int32   // place in catalog.nodes, which starts out best first
}

type file struct {
	path               string
	tier               tier
	top                *node
	symbols            []*node          // in source order
	byName             map[string]*node // made when a call first leads into a large file
	imports, importers []*file
	weight             float64
}

func newCatalog(g *codegraph.Graph) *catalog {
	c := &catalog{graph: g, files: map[string]*file{}, byName: map[string][]*node{}, byStem: map[string][]*file{}}
	paths := g.Paths()
	forEach(paths, func(p string) { // loads and links every file
		g.Imports(p)
		g.Callees(codegraph.Ref{Path: p})
	})
	files := make([]*file, len(paths))
	for i, p := range paths {
		files[i] = c.addFile(p)
	}
	c.link(files)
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
	var indexing sync.WaitGroup
	indexing.Go(c.indexNames)
	c.indexFolders(files)
	indexing.Wait()
	return c
}

func (c *catalog) addFile(p string) *file {
	f := &file{path: p, tier: tierOf(p, c.graph.Generated(p))}
	c.files[p] = f
	symbols := append(c.graph.Symbols(p), codegraph.Symbol{Ref: codegraph.Ref{Path: p}})
	nodes, all := make([]node, len(symbols)), make([]*node, len(symbols))
	for i, s := range symbols {
		nodes[i], all[i] = node{Symbol: s, file: f, id: int32(len(c.nodes) + i)}, &nodes[i]
	}
	c.nodes = append(c.nodes, all...)
	f.top, f.symbols = all[len(all)-1], all[:len(all)-1]
	for _, n := range f.symbols {
		if owner := n.owner(); owner != "" {
			if class := f.callee(owner); class != nil {
				class.members = append(class.members, n)
			}
		}
	}
	return f
}

// callee is symbol for linking, which asks often and alone.
func (f *file) callee(name string) *node {
	const few = 16
	switch {
	case name == "":
		return f.top
	case len(f.symbols) <= few:
		return f.symbol(name)
	case f.byName == nil:
		f.byName = make(map[string]*node, len(f.symbols))
		for _, n := range f.symbols {
			f.byName[n.Name] = n
		}
	}
	return f.byName[name]
}

// link adds the edges out of the files.
func (c *catalog) link(files []*file) {
	for _, f := range files {
		for _, p := range c.graph.Imports(f.path) {
			if to := c.files[p]; to != nil && to != f {
				f.imports, to.importers = append(f.imports, to), append(to.importers, f)
			}
		}
		for _, n := range f.top.withMembers() {
			for _, ref := range c.graph.Callees(n.Ref) {
				if home := c.files[ref.Path]; home != nil {
					if to := home.callee(ref.Name); to != nil && to != n {
						n.callees, to.callers = append(n.callees, to), append(to.callers, n)
					}
				}
			}
		}
	}
}

// users counts the other source files that call a node. The callers must still be
// as link left them, each file's together.
func (n *node) users() (count int) {
	for i, caller := range n.callers {
		if caller.file != n.file && caller.tier() == source && (i == 0 || n.callers[i-1].file != caller.file) {
			count++
		}
	}
	return count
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
		users := float64(n.users())
		f.weight += users / 4
		uses := users + float64(min(len(n.callers), 10))/5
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

func compareNodes(a, b *node) int {
	switch {
	case a.tier() != b.tier():
		return cmp.Compare(a.tier(), b.tier())
	case a.weight != b.weight:
		return cmp.Compare(b.weight, a.weight)
	case a.file != b.file:
		return strings.Compare(a.Path, b.Path)
	}
	return cmp.Compare(a.id, b.id)
}

// rankNodes sorts keys, since following each node's pointer would cost more, the
// larger the repo. The nodes come in path order.
func (c *catalog) rankNodes() {
	var keys [tiers][]uint64
	for i, n := range c.nodes {
		keys[n.tier()] = append(keys[n.tier()], uint64(^math.Float32bits(n.weight))<<32|uint64(i))
	}
	ranked := make([]*node, 0, len(c.nodes))
	for _, ofTier := range keys {
		slices.Sort(ofTier)
		for _, key := range ofTier {
			n := c.nodes[uint32(key)]
			n.id, ranked = int32(len(ranked)), append(ranked, n)
		}
	}
	byID := func(a, b *node) int { return cmp.Compare(a.id, b.id) }
	for _, n := range c.nodes {
		slices.SortFunc(n.callers, byID)
		slices.SortFunc(n.callees, byID)
	}
	c.nodes = ranked
}

func (c *catalog) indexNames() {
	c.names = map[int][]spelling{}
	for _, n := range c.nodes {
		if n.Name != "" {
			c.indexName(n, func(list []*node) []*node { return append(list, n) })
		}
	}
}

// indexName lets add put a node in each list of its namesakes.
func (c *catalog) indexName(n *node, add func([]*node) []*node) {
	name := strings.ToLower(n.shortName())
	namesakes := c.byName[name]
	if namesakes == nil {
		c.names[len(name)] = append(c.names[len(name)], spelling{name, lettersOf(name)})
	}
	if c.byName[name] = add(namesakes); n.owner() != "" {
		full := strings.ToLower(n.Name)
		c.byName[full] = add(c.byName[full])
	}
}

// shortName is a member's name without the classes or objects around it.
func (n *node) shortName() string { return n.Name[strings.LastIndexByte(n.Name, '.')+1:] }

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
