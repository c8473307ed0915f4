package python_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/memo/memo/codegraph/lang"
	"github.com/memo/memo/codegraph/lang/internal/langtest"
)

func TestEdges(t *testing.T)   { langtest.EachProject(t, langtest.Edges) }
func TestMangled(t *testing.T) { langtest.EachProject(t, langtest.Mangled) }

func TestSymbols(t *testing.T) {
	langtest.Outline(t, "a.py", `import os
TOKEN: str = "secret"
"""The token."""
a, (_b, *c) = 1, 2

class Cart(Base, metaclass=Meta):
    """
    Holds items.
    More."""
    limit = 3

    @property
    def total(self): ...
    @total.setter
    def total(self, value): ...

    class Line:
        async def _price(
            self,  # why
            key: Literal["secret"] = "secret",
        ) -> "Money":
            def inner(): ...
            # trailing

try:
    fast = None
except ImportError:
    def fast(): ...
type Pair[T] = tuple[T, T]
type(a).x = 1
`, `
variable TOKEN 2-2 true | TOKEN: str | The token.
variable a 4-4 true | a
variable _b 4-4 false | _b
variable c 4-4 true | c
class Cart 6-22 true | class Cart(Base, metaclass=Meta) | Holds items.
method Cart.total 13-15 true | def total(self)
class Cart.Line 17-22 true | class Line
method Cart.Line._price 18-22 false | async def _price(self, key: Literal[...] = ...) -> "Money"
function fast 28-28 true | def fast()
type Pair 29-29 true | type Pair[T] = tuple[T, T]
`)
}

func TestFactsHoldNoStrings(t *testing.T) {
	language, _ := lang.For("a.py")
	facts, err := language.Extract([]byte(`def f(a: Literal["hunter2"], b: Annotated[X, "hunter2"], c="hunter2"): a.g(); b.g("hunter2")`))
	if err != nil {
		t.Fatal(err)
	}
	if stored, _ := facts.MarshalBinary(); strings.Contains(string(stored), "hunter2") {
		t.Errorf("facts hold a string: %q", stored)
	}
}

func TestFingerprintGroups(t *testing.T) {
	body := func(bodies ...string) []string {
		for i, b := range bodies {
			bodies[i] = "def f():\n  " + strings.ReplaceAll(b, "\n", "\n  ") + "\n"
		}
		return bodies
	}
	langtest.Groups(t, "a.py", [][]string{
		body("if (a): b; c;", "if a:  # why\n\tb\n\n\tc"), body("if a:\n  b\nc"),
		body("for a in b:\n  if c: d\nelse: e"), body("for a in b:\n  if c: d\n  else: e"),
		body("return (a, b)", "return a, \\\n b", "return (\n a,\n b,\n)"), body("return a,", "return (a,)"), body("return (a)", "return a"),
		body("g(a,)", "g(a)", "g((a))"), body("g((a,))"), body("g((a, b))"), body("g(a, b)"), body("g()"), body("g(())"),
		body("x[a,]"), body("x[a]"), body("x[a:]"), body("x[:a]"),
		body("(a + b) * c"), body("a + b * c", "a + (b * c)"), body("a - (b - c)"), body("a - b - c", "(a - b) - c"),
		body("(a ** b) ** c"), body("a ** b ** c"), body("(-a) ** b"), body("-a ** b"), body("(a < b) < c"), body("a < b < c"),
		body("(not a) == b"), body("not a == b"), body("(await a).b"), body("await a.b", "await (a.b)"),
		body("(lambda: a), b", "lambda: a, b"), body("lambda: (a, b)"), body("(a if b else c) if d else e"), body("a if b else c if d else e"),
		body("assert (a, b)"), body("assert a, b", "assert (a), (b)"),
		body("with a as b, c as d: e", "with (a as b, c as d,): e"), body("with a as b: e", "with (\n a as b,\n): e"),
		body("for (a, b) in c: del (a)", "for a, b in (c): del a"), body("from a import (b, c,)", "from a import b, c"),
		body(`x = 'a"b'`, `x = u"a\"b"`, `x = ("a" '"b')`), body(`x = b'a"b'`, `x = B"a\"b"`), body(`x = "a b"`), body(`x = "a  b"`),
		body(`x = r'\"'`, `x = r"\""`), body(`x = f"{a["#"]}" # c`, `x = f"{a['#']}"`), body(`x = f"{a:'>4}#"`), body(`x = f"{a:'>4}#b"`),
		body("return (a +\nb)", "return a + b"),
		body(`x = "\xAB"`, `x = "\xab"`), body(`x = r"\xab"`), body(`x = r"\xAB"`),
		body(`x = f"{a+b!r:>4}"`, `x = F'{a + b!r:>4}'`), body(`x = "{a+b!r:>4}"`), body(`x = f"{a=}"`), body(`x = f"{a = }"`),
		body("x = 0XAB, 1E+5, 1., .5J", "x = 0xab, 1e5, 1.0, 0.5j"), body("x = 1"), body("x = 1.0"),
		body("'''  Doc.\n      More. '''", `"""Doc.`+"\nMore.\n"+`"""`), body(`"""Other."""`),
		{"def f(n): return f(n) + x.f(f=1)", "def g(n): return g(n) + x.f(f=1)"},
		{"def f(f): return f", "def g(f): return f"},
		{"@a\ndef f(): b"}, {"def f(): b"}, {"async def f(): b"},
		{"class A():\n x = A", "class B:\n x = B"},
		{"class A:\n def m(self): return self.m(A)", "class B:\n def n(self): return self.n(B)"},
		{"a = 1", "b = (1)"}, {"a: int = 1"}, {"a = 1\na = 2"}, {"a, b = c", "(d, e) = c"}, {"a, *b = c"}, {"a, b = c\nz = 0\na = 0"},
		{"def f(): a()", "def broken(:\n  (\n\ndef f(): a()"},
		body("a(1 2"), body("a(1 3"),
	})
}

// A program is random code, which can be written in many styles.
type program struct {
	shape, style *rand.Rand
	text         strings.Builder
}

func (p *program) pick(options ...string) string { return options[p.style.IntN(len(options))] }

// expression returns code, how tightly it binds, and its structure.
func (p *program) expression(depth int) (text string, binds int, structure string) {
	operand := func(least int) string {
		text, binds, inner := p.expression(depth - 1)
		structure += "(" + inner + ")"
		if binds < least || p.style.IntN(4) == 0 {
			return "(" + p.pick("", "\n", " # c\n") + text + ")"
		}
		return text
	}
	switch p.shape.IntN(min(6, 2+depth*4)) {
	case 0:
		return "a", 9, "a"
	case 1:
		return p.pick(`'s'`, `"s"`, `u's'`), 9, "s"
	case 2:
		text = operand(9) + "(" + operand(0) + p.pick("", ",", ",\n") + ")"
		return text, 9, structure
	}
	operators := []string{"or", "and", "|", "&", "<<", "-", "*"}
	i := p.shape.IntN(len(operators))
	text = operand(i) + p.pick(" ", "  ", " \\\n ") + operators[i] + " " + operand(i+1)
	return text, i, structure + operators[i]
}

// block writes statements, and returns their structure.
func (p *program) block(indent string, depth int) (structure string) {
	indent += p.pick(" ", "  ", "    ")
	for range 1 + p.shape.IntN(2) {
		p.text.WriteString(p.pick("", "\n", "# c\n", indent+"# c\n"))
		if depth > 0 && p.shape.IntN(2) == 0 {
			p.text.WriteString(indent + "if a:\n")
			structure += "{" + p.block(indent, depth-1) + "}"
		} else {
			p.text.WriteString(indent + "b" + p.pick("", ";", " # c") + "\n")
			structure += "b"
		}
	}
	return structure
}

func TestFingerprintsFollowStructureAndNotStyle(t *testing.T) {
	bySum, byStructure := map[string]string{}, map[string]string{}
	check := func(structure, src string) {
		sum := langtest.Fingerprints(t, "a.py", src)[0]
		if was, ok := bySum[sum]; ok && was != structure {
			t.Fatalf("%s has the fingerprint of %s:\n%s", structure, was, src)
		}
		if was, ok := byStructure[structure]; ok && was != sum {
			t.Fatalf("the style changed the fingerprint of %s:\n%s", structure, src)
		}
		bySum[sum], byStructure[structure] = structure, sum
	}
	for seed := range uint64(1500) {
		p := &program{shape: rand.New(rand.NewPCG(seed/5, 0)), style: rand.New(rand.NewPCG(seed, 1))}
		structure := p.block("", 3)
		check(structure, "def f():\n"+p.text.String())
		text, _, structure := p.expression(3)
		check(structure, "x = "+text+"\n")
	}
}

func TestAnyOtherEditChangesAFingerprint(t *testing.T) {
	tokens := regexp.MustCompile(`\w+|[^\w\s(),;]`) // the rest may be optional
	langtest.EachProject(t, func(t *testing.T, p langtest.Project, _ string) {
		if p["a.py"] == nil {
			t.Skip("no single file to edit")
		}
		src, r := string(p["a.py"]), rand.New(rand.NewPCG(3, 3))
		for _, d := range langtest.Declarations(t, "a.py", src) {
			symbol := strings.Join(strings.SplitAfter(src, "\n")[d.Line-1:d.EndLine], "")
			if strings.Contains(d.Name, ".") {
				continue // its class is edited
			}
			places := tokens.FindAllStringIndex(symbol, -1)[2:] // past the name
			for range 5 {
				at := places[r.IntN(len(places))]
				edited := symbol[:at[0]] + []string{"zz", "77", "-"}[r.IntN(3)] + symbol[at[1]:]
				was := langtest.Fingerprints(t, "a.py", symbol)[0]
				if now := langtest.Declarations(t, "a.py", edited); edited != symbol && len(now) > 0 && now[0].Name == d.Name && now[0].Fingerprint == was {
					t.Errorf("no change from:\n%s\nto:\n%s", symbol, edited)
				}
			}
		}
	})
}

func TestSavedVariantsHaveTheSameFingerprints(t *testing.T) {
	const src = "def f():\n    '''a\n    b'''\n    return 'é'\n"
	want := langtest.Fingerprints(t, "a.py", src)
	for _, variant := range []string{"\ufeff" + src, strings.ReplaceAll(src, "\n", "\r\n"), strings.ReplaceAll(src, "    ", "\t"), strings.ReplaceAll(src, "é", "\xe9")} {
		if !slices.Equal(want, langtest.Fingerprints(t, "a.py", variant)) {
			t.Errorf("the fingerprint changed in %q", variant)
		}
	}
}

func TestHostileSourceEnds(t *testing.T) {
	var stairs strings.Builder
	for i := range 600 {
		stairs.WriteString(strings.Repeat(" ", i) + "class A:\n")
	}
	langtest.Hostile(t, "a.py", map[string]string{
		"empty":       "",
		"deep":        "a = " + strings.Repeat("f(\n", 10000) + strings.Repeat(")", 10000),
		"parentheses": "a = " + strings.Repeat("(", 1900) + "b" + strings.Repeat(")", 1900),
		"indented":    stairs.String(),
		"strings":     "a = " + strings.Repeat(`f"{`, 400) + "b" + strings.Repeat(`}"`, 400),
		"chain":       "class T:\n def m(self): return self\ndef f(x0: T):\n" + langtest.Numbered(5000, " x%[2]d = x%[1]d.m()\n"),
		"rebound":     "def f(x):\n while x:\n" + strings.Repeat("  if x: x = x.m()\n", 5000),
		"bases":       "class C0: pass\n" + langtest.Numbered(500, "class C%[2]d(C%[1]d, C0):\n def m(self): self.n()\n"),
		"cycles":      "from a import *\nclass A(B): x = B.x\nclass B(A): x = A.x\ndef f(): return [f(), g()]\ndef g(): return f()[0]\nJ = list['J'] | J\nA().x.m(); f()[0].m(); z()",
		"targets":     langtest.Numbered(5000, "a%[1]d_%[2]d, ") + "z = f()",
		"wide":        "a = [\n" + strings.Repeat("(b),\n", 10000) + "]",
		"comments":    "def f():\n" + strings.Repeat("  # c\n", 100000) + "  pass",
		"branches":    "if a: pass\n" + langtest.Numbered(5000, "elif a%[1]d: v%[2]d = 1\n"),
		"shared try":  "try:\n" + langtest.Numbered(5000, " v%[2]d = v%[1]d\n") + "finally: pass",
		"all broken":  strings.Repeat("def f(:\n", 1000),
	})
	langtest.Hostile(t, "pyproject.toml", map[string]string{"deep": "a = " + strings.Repeat("[", 1e6), "broken": "[tool"})
}
