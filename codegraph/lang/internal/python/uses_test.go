package python_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/codegraph/lang/internal/langtest"
)

func TestUses(t *testing.T) { langtest.Uses(t, "testdata/uses/shop.txtar") }

func TestShapeOfCode(t *testing.T) {
	langtest.Shapes(t, "a.py", "class A:\n ", "A.f", [][]string{
		{"def f(self): g(MAX)", "def f(self): h(limits.MOST)", "def f(self): self.g(A.MAX)", "def f(self): (a.b).c((d),)"},
		{"def f(self): g(g)"}, {"def f(self): self.f(MAX)"}, {"def f(self): g(A)"},
		{"def f(a, b): g(a)"}, {"def f(a, b): g(b)"}, {"def f(a, b): g(b.c)"}, {"def f(a, b): g(b.d)"},
		{"def f(self): self.a.b"}, {"def f(self): self.a.c"}, {"def f(self): self.a.b()", "def f(self): (self.a.c)()"},
		{"def f(self): g(a=X)"}, {"def f(self): g(b=X)"}, {"def f(self): return *a.b, 1", "def f(self): return *c, 1"}, {"def f(self): return a.b, 1"},
		{"@a\n def f(self, x: T = X): f'{Y}'", "@b.c\n def f(self, x: m.U = Z): f'{m.W}'"},
	})
}

func TestShapeOfVariable(t *testing.T) {
	const v = "V = [1]\n"
	langtest.Shapes(t, "a.py", "", "V", [][]string{
		{
			v, v + "print(V)", v + "W = V + [2]", v + "W = V.copy()", v + "W[V] = 1", v + "V.info('loaded')", v + "def f(): V.append(2)",
			v + "class A:\n V = []\n V += [2]", v + "if __name__ == '__main__':\n V.run()",
		},
		{v + "V += ['*']", v + "W = 2\nV += [\n \"*\",\n]"}, {v + "V += ['a']"},
		{v + "V.append(A)", v + "V.append(m.B)"}, {v + "V.remove(A)"}, {v + "V.register(A)"}, {v + "W = V.pop()"},
		{v + "V[0] = 2"}, {v + "V[0].a = 2"}, {v + "del V[0]"}, {v + "W, V[1] = 1, 2"}, {v + "setattr(V, 'a', 1)"}, {v + "V = [2]"},
		{v + "V.clear()\nV = [2]"}, {v + "V = [2]\nV.clear()"},
		{v + "if A: V.clear()", v + "if B:\n other()\n V.clear()"}, {v + "if not A: V.clear()"}, {v + "if A: pass\nelse: V.clear()"},
		{v + "if A: pass\nelif B: V.clear()"}, {v + "if A:\n if B: V.clear()"},
		{"if A: V = 1\nelse: V = 2"}, {"if not A: V = 1\nelse: V = 2"},
		{v + "for x in (1, 2): V.append(x)"}, {v + "for x in (1, 3): V.append(x)"},
		{"try:\n import a\n V = 1\nexcept E:\n V = 0"}, {"try:\n import b\n V = 1\nexcept E:\n V = 0"},
		{"V, W = f()", "V, X = g()"}, {"W, V = f()"},
	})
	langtest.Shapes(t, "a.py", "class A:\n V = [1]\n", "A.V", [][]string{
		{"", " W = 2", "V = 2", "A.W = 2"}, {" V += [2]"}, {"A.V = [2]"}, {"A.V.append(2)"},
	})
}

func TestLaterListsChangesAndTheirConditions(t *testing.T) {
	d := langtest.Declared(t, "a.py", "V = []\nif A:\n other()\n V += [\n  B]\n V.sort()\n", "V")
	if !slices.Equal(d.Later, []codegraph.Lines{{First: 2, Last: 2}, {First: 4, Last: 5}, {First: 6, Last: 6}}) || !slices.Equal(d.Names, []string{"A", "B"}) {
		t.Errorf("Later is %v and Names is %v", d.Later, d.Names)
	}
}

func TestConstantAndTrivial(t *testing.T) {
	const src = `from enum import IntEnum as Numbered
TRIES = 3
ANSI = re.compile("a+")
double = (lambda x: x * 2)
class Level(Numbered): LOW = auto()
class Mode(enum.Flag): pass
class Sub(Mode): pass
class Cart(FeatureFlag):
    size: int
    key = lambda self: self.id
    def is_open(self, user: User) -> bool:
        """Stub."""
        return (
            self.open
        )
    def todo(self): raise NotImplementedError("not " + yet)
    def abstract(self):
        """Returns the price of the cart in whole cents."""
def off(request, user): return False
def add(a, b): return a + b
`
	langtest.Which(t, "a.py", src, func(d codegraph.Declaration) bool { return d.Constant }, "TRIES ANSI Level Mode Sub Level.LOW")
	langtest.Which(t, "a.py", src, func(d codegraph.Declaration) bool { return d.Trivial }, "TRIES Mode Sub Cart.is_open Cart.todo off Level.LOW Cart.key")
}

func TestRenamingAndReformattingChangeNoShape(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/uses/shop.txtar")
	if err != nil {
		t.Fatal(err)
	}
	src := string(archive.Files[0].Data)
	// These are never locals, nor attributes that a class declares.
	names := regexp.MustCompile(`\b(ALLOWED|Color|Base|Cart|retry|fast|strip|default|z|WIDTH|HOSTS|settings|re)\b`)
	gaps := regexp.MustCompile(`".*?"|[(\[,]|\n\n`)
	fillers := map[string][]string{"(": {"", "\n", " # c\n"}, "[": {"", "\n"}, ",": {"", " ", " \\\n"}, "\n\n": {"", "# c\n"}}
	was := langtest.Declarations(t, "a.py", src)
	for seed := range uint64(50) {
		r, suffixes := rand.New(rand.NewPCG(seed, 0)), map[string]string{}
		changed := names.ReplaceAllStringFunc(src, func(name string) string {
			if _, chosen := suffixes[name]; !chosen {
				suffixes[name] = []string{"", strconv.Itoa(r.IntN(99))}[r.IntN(2)]
			}
			return name + suffixes[name]
		})
		changed = gaps.ReplaceAllStringFunc(changed, func(gap string) string {
			if options := fillers[gap]; options != nil {
				return gap + options[r.IntN(len(options))]
			}
			return gap
		})
		now := langtest.Declarations(t, "a.py", changed)
		if len(now) != len(was) {
			t.Fatalf("seed %d: %d declarations became %d:\n%s", seed, len(was), len(now), changed)
		}
		for i, d := range was {
			if d.Shape != now[i].Shape {
				t.Fatalf("seed %d: %s changed its shape:\n%s", seed, d.Name, changed)
			}
		}
	}
}
