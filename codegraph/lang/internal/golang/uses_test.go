package golang_test

import (
	"cmp"
	"errors"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/codegraph/lang/internal/langtest"
)

func TestUses(t *testing.T) { langtest.Uses(t, "testdata/uses/shop.txtar") }

func TestShapeOfCode(t *testing.T) {
	langtest.Shapes(t, "a.go", "package p\n", "f", [][]string{
		{"func f() { g(Max) }", "func f() { h(limits.Most) }", "//go:generate x\n//nolint\nfunc f() { (a.b).c((d)) }"},
		{"func f() { g(g) }"}, {"func f() { g(nil) }"}, {"func f() { len(Max) }"}, {"func f() { cap(Max) }"},
		{"func f(a, b int) { g(a) }"}, {"func f(a, b int) { g(b) }"}, {"func f(a, b int) { f(b) }"},
		{"func f(c C) { c.get() }", "func f(c D) { c.fetch() }"}, {"func f(c C) { _ = c.a }"}, {"func f(c C) { _ = c.b }"},
		{"func f() { _ = T{a: 1} }"}, {"func f() { _ = T{b: 1} }"},
		{"func f() { _ = map[K]int{a: 1} }", "func f() { _ = map[p.K]int{p.B: 1} }"},
		{"//go:linkname f runtime.a\nfunc f()"}, {"//go:linkname f runtime.b\nfunc f()"}, {"func f()"},
	})
}

func TestShapeOfVariable(t *testing.T) {
	const v = "var v = map[string]int{}\n"
	langtest.Shapes(t, "a.go", "package p\n", "v", [][]string{
		{"const (a = iota; v)", "const (b = iota; v; c)"}, {"const (a = iota; b; v)"}, {"const (a = iota * 2; v)"},
		{"const (a = 1; v)", "const (a = 1; b; v)", "const v = 1"}, {"const (a = 2; v)"},
		{"//go:embed a.txt\nvar v string", "//go:embed  a.txt\n\n// Doc.\nvar v string", "var (\nu int\n//go:embed a.txt\nv string\n)"},
		{"//go:embed b.txt\nvar v string"}, {"var v string", "//go:embed a.txt\nvar u string\nvar v string"},
		{v, v + "func init() { use(v); u = v }", v + "func init() { v := 1; v++ }", v + "func other() { v = nil }"},
		{v + `func init() { v["a"] = A }`, v + `func init() { other(); v["a"] = B }`},
		{v + `func init() { v["b"] = A }`}, {v + `func init() { if ok { v["a"] = A } }`}, {v + `func init() { v["a"]++ }`},
		{v + `func init() { delete(v, "a") }`}, {v + "func init() { v.Add(1) }"}, {v + "func init() { load(&v) }"},
		{v + `func init() { n := 1; v["a"] = n }`}, {v + `func init() { n := 2; v["a"] = n }`},
	})
}

func TestInitIsListedAsLater(t *testing.T) {
	d := langtest.Declared(t, "a.go", "package p\nvar v int\nfunc init() {\n\tother()\n\tv = max(\n\t\tA, 2)\n}", "v")
	if !slices.Equal(d.Later, []codegraph.Lines{{First: 5, Last: 6}}) || !slices.Equal(d.Names, []string{"max", "A"}) {
		t.Errorf("Later is %v and Names is %v", d.Later, d.Names)
	}
}

func TestConstantAndTrivial(t *testing.T) {
	const src = `package p
const Tries = 3
var pattern = regexp.MustCompile("a+")
var hook func(int) error
var handle = func(w Writer, r *Request) { serve(w, r) }
type ID string
type Pair struct{ a, b int }
func off(ctx Context, user *User) (bool, error) {
	return false,
		nil
}
func (c *Cart) open() bool { return c.isOpen }
func todo() { panic("not yet: " + why) }
func sum(a, b int) int { return a + b }
func init() { flag.Parse(); elsewhere = compute(1) }
`
	imported := strings.Replace(src, "\n", "\nimport \"flag\"\n", 1)
	langtest.Which(t, "a.go", imported, func(d codegraph.Declaration) bool { return d.Constant }, "Tries pattern init.elsewhere")
	langtest.Which(t, "a.go", imported, func(d codegraph.Declaration) bool { return d.Trivial }, "Tries hook ID off Cart.open todo")
}

// A module is real code as go/types sees it, without what it imports from outside.
type module struct {
	langtest.Project
	path     string
	set      *token.FileSet
	files    map[string]*ast.File
	packages map[string]*types.Package
	info     types.Info
}

// checkModule reads a folder of the module at root, but for tests.
func checkModule(t *testing.T, root, folder string) *module {
	mod, err := os.ReadFile(root + "/go.mod")
	if err != nil {
		t.Fatal(err)
	}
	m := &module{
		Project: langtest.Project{"go.mod": mod}, path: strings.Fields(string(mod))[1], set: token.NewFileSet(),
		files: map[string]*ast.File{}, packages: map[string]*types.Package{},
		info: types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}},
	}
	err = fs.WalkDir(os.DirFS(root), folder, func(file string, _ fs.DirEntry, err error) error {
		if built, _ := build.Default.MatchFile(path.Join(root, path.Dir(file)), path.Base(file)); !built || path.Ext(file) != ".go" ||
			strings.HasSuffix(file, "_test.go") || strings.Contains(file, "testdata/") {
			return err
		}
		if m.Project[file], err = os.ReadFile(path.Join(root, file)); err == nil {
			m.files[file], err = parser.ParseFile(m.set, file, m.Project[file], 0)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for file := range m.files {
		_, _ = m.Import(path.Join(m.path, path.Dir(file)))
	}
	return m
}

func (m *module) Import(name string) (*types.Package, error) {
	if m.packages[name] != nil {
		return m.packages[name], nil
	}
	var files []*ast.File
	for _, file := range slices.Sorted(maps.Keys(m.files)) {
		if path.Join(m.path, path.Dir(file)) == name {
			files = append(files, m.files[file])
		}
	}
	if files == nil {
		return nil, errors.New("outside the module")
	}
	config := types.Config{Importer: m, Error: func(error) {}}
	m.packages[name], _ = config.Check(name, m.set, files, &m.info)
	return m.packages[name], nil
}

// gaveUp reports whether go/types skipped a name, for lack of a dependency.
func (m *module) gaveUp(name *ast.Ident) bool {
	return m.info.Uses[name] == nil && m.info.Defs[name] == nil
}

func isTopLevel(o types.Object) bool {
	return o != nil && o.Pkg() != nil && o.Parent() == o.Pkg().Scope()
}

// eachDeclaration yields the code of each function, type and plain value.
func (m *module) eachDeclaration(yield func(codegraph.Ref, []ast.Node) bool) {
	for file, tree := range m.files {
		ast.Inspect(tree, func(node ast.Node) bool {
			switch n := node.(type) {
			case *ast.FuncDecl:
				name := n.Name.Name
				if n.Recv != nil {
					owner, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(n.Recv.List[0].Type), "*"), "[")
					name = owner + "." + name
				}
				if name != "init" && n.Body != nil {
					yield(codegraph.Ref{Path: file, Name: name}, []ast.Node{n.Type, n.Body})
				}
			case *ast.TypeSpec:
				yield(codegraph.Ref{Path: file, Name: n.Name.Name}, []ast.Node{n})
			case *ast.ValueSpec:
				if len(n.Names) == 1 && n.Values != nil && n.Names[0].Name != "_" {
					yield(codegraph.Ref{Path: file, Name: n.Names[0].Name}, []ast.Node{n})
				}
			default:
				return true
			}
			return false
		})
	}
}

// MEMO_GO_MODULE names another module to check than memo's own graph.
func realModule(t *testing.T) *module {
	if root := os.Getenv("MEMO_GO_MODULE"); root != "" {
		return checkModule(t, root, ".")
	}
	return checkModule(t, "../../../..", "codegraph/internal")
}

func TestUsesAgreeWithGoTypes(t *testing.T) {
	m := realModule(t)
	g, agreed := m.Graph(func([]byte) {}), 0
	for from, code := range m.eachDeclaration {
		want, spelled := map[codegraph.Ref]bool{}, map[string]bool{}
		for _, node := range code {
			ast.Inspect(node, func(node ast.Node) bool {
				if name, ok := node.(*ast.Ident); ok && isTopLevel(m.info.Uses[name]) {
					want[codegraph.Ref{Path: m.set.File(m.info.Uses[name].Pos()).Name(), Name: name.Name}] = true
				} else if ok && m.gaveUp(name) {
					spelled[name.Name] = true
				}
				return true
			})
		}
		delete(want, from)
		inInit := len(code) == 1 && strings.Contains(string(m.Project[from.Path]), "func init()")
		got := map[codegraph.Ref]bool{}
		for _, u := range g.Uses(from) {
			if u.Name != "" && u.Outside == "" && !strings.Contains(u.To.Name, ".") {
				if got[u.To] = true; !want[u.To] && !spelled[u.To.Name] && !inInit {
					t.Errorf("%s does not use %s", from, u.To)
				}
			}
		}
		for to := range want {
			if agreed++; !got[to] {
				t.Errorf("%s also uses %s", from, to)
			}
		}
	}
	if t.Logf("%d uses", agreed); agreed < 500 {
		t.Error("too few uses to tell")
	}
}

func TestRenamingTopLevelNamesChangesNoShape(t *testing.T) {
	m := realModule(t)
	unsure := map[string]bool{"init": true} // what cannot be renamed everywhere
	for _, file := range m.files {
		for node := range ast.Preorder(file) {
			if name, ok := node.(*ast.Ident); ok && m.gaveUp(name) {
				unsure[name.Name] = true
			}
		}
	}
	for seed := range uint64(3) {
		r, suffixes := rand.New(rand.NewPCG(seed, 0)), map[types.Object]string{}
		for _, file := range slices.Sorted(maps.Keys(m.files)) {
			var names []*ast.Ident
			for node := range ast.Preorder(m.files[file]) {
				if name, ok := node.(*ast.Ident); ok {
					names = append(names, name)
				}
			}
			slices.SortFunc(names, func(a, b *ast.Ident) int { return cmp.Compare(b.Pos(), a.Pos()) })
			src := string(m.Project[file])
			renamed := src
			for _, name := range names {
				o := cmp.Or(m.info.Uses[name], m.info.Defs[name])
				if _, chosen := suffixes[o]; !chosen && isTopLevel(o) && !unsure[o.Name()] {
					suffixes[o] = []string{"", "_" + strconv.Itoa(r.IntN(99))}[r.IntN(2)]
				}
				end := m.set.Position(name.End()).Offset
				renamed = renamed[:end] + suffixes[o] + renamed[end:]
			}
			now := langtest.Declarations(t, file, renamed)
			for i, was := range langtest.Declarations(t, file, src) {
				if was.Shape != now[i].Shape || len(was.Names) != len(now[i].Names) {
					t.Errorf("seed %d: %s#%s changed its shape: %v became %v", seed, file, was.Name, was.Names, now[i].Names)
				}
			}
		}
	}
}
