package csharp_test

import (
	"strings"
	"testing"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/codegraph/lang"
	"github.com/memo/memo/codegraph/lang/internal/langtest"
)

func TestEdges(t *testing.T)   { langtest.EachProject(t, langtest.Edges) }
func TestMangled(t *testing.T) { langtest.EachProject(t, langtest.Mangled) }
func TestUses(t *testing.T)    { langtest.Uses(t, "testdata/uses/uses.txtar") }

func TestProperties(t *testing.T) {
	langtest.Properties(t, langtest.Syntax{Comment: "//", FreeLayout: true})
}

func TestOutline(t *testing.T) {
	langtest.Outline(t, "Cart.cs", `namespace Shop.Core;

/// <summary>
/// A basket of <see cref="Line"/>s.
/// </summary>
[Table("secret")]
public partial class Cart<T>(int size) : Base(size) {
  #region State
  public const int Max = 3, Min = 1;
  public int Size { get; private set; } = size;
  public event Action Changed;
  #endregion

  Cart() : this(1) {}

  /// <inheritdoc/>
  public void Add(params Line[] lines) { void Hidden() {} }

#if SPANS
  void Add(Span<Line> lines) {}
#else
  void Clear() {}
#endif
  public Line this[int i] => null;
  public static bool operator ==(Cart<T> a, Cart<T> b) => true;
  enum State { Open, Paid }
  public record Line(int Cents);
  interface IPriced { int Cents(); }
  class Empty;
}
delegate void Done(int status);
`, `
class Cart 7-30 true | public partial class Cart<T>(int size) : Base(size) | A basket of Lines.
constant Cart.Max 9-9 true | public const int Max
constant Cart.Min 9-9 true | public const int Min
field Cart.Size 10-10 true | public int Size
field Cart.Changed 11-11 true | public event Action Changed
method Cart.Cart 14-14 false | Cart()
method Cart.Add 17-20 true | public void Add(params Line[] lines)
method Cart.Clear 22-22 false | void Clear()
method Cart.this 24-24 true | public Line this[int i]
method Cart.operator== 25-25 true | public static bool operator ==(Cart<T> a, Cart<T> b)
enum Cart.State 26-26 false | enum State
constant Cart.State.Open 26-26 true | Open
constant Cart.State.Paid 26-26 true | Paid
class Cart.Line 27-27 true | public record Line(int Cents)
field Cart.Line.Cents 27-27 true | int Cents
interface Cart.IPriced 28-28 false | interface IPriced
method Cart.IPriced.Cents 28-28 true | int Cents()
class Cart.Empty 29-29 false | class Empty
type Done 31-31 false | delegate void Done(int status)
`)
}

func TestFingerprints(t *testing.T) {
	groups := [][]string{
		{"public static int F() => a + b * c;", "static public int G() => (a + (b * c));"},
		{"public static int F() => (a + b) * c;"},
		{"[Retry(3)] void F() {}"},
		{"[Retry(4)] void F() {}"},
		{"void F() { G(); }", "void F() {\n#region a\nG();\n#endregion\n}"},
		{"void F() {\n#if A\nG();\n#endif\n}"},
		{"\n#if A&&B\nvoid F() {}\n#endif\n", "\n  #if A && B // both\nvoid F() {}\n  #endif\n"},
		{"\n#if A||B\nvoid F() {}\n#endif\n"},
		{"int F()\n#if A\n{ return 1; }\n#else\n=> 2;\n#endif\n"},
		{"int F()\n#if A\n{ return 1; }\n#else\n=> 3;\n#endif\n"},
		{"int a = (\n#if A\n1\n#else\n2\n#endif\n);"},
		{"int a = (\n#if A\n1\n#else\n3\n#endif\n);"},
		{"void F(int[] a) {}"},
		{"void F(int[,] a) {}"},
		{"void F(params int[] a) {}"},
		{"int[] a = [1, 0xFF];", "int[] a = [\n1,\n0xff,\n];"},
		{"int[] a = [];", "int[] a = [ ];"},
		{`string a = "a b";`, "string a = \"a \" +\n\"b\";"},
		{`string a = "a  b";`},
		{`string a = $"a {b}";`, `string a = $"a { b }";`},
		{`string a = $"a  {b}";`},
		{`string a = $" {b} ";`},
		{`string a = $"  {b} ";`},
		{`string a = $"{b:d m}";`},
		{`string a = $"{b:d  m}";`},
		{"string a = \"\"\"\n  x\n   y\n  \"\"\";", "string a = \"\"\"\n    x\n     y\n    \"\"\";"},
		{"string a = \"\"\"\n  x\n  y\n  \"\"\";"},
		{"int P { get; }"},
		{"int P { get; set; }"},
		{"enum E { A, Z }"},
		{"enum E { Z }"},
	}
	for _, group := range groups {
		for i, member := range group {
			group[i] = "class A { " + member + " }"
		}
	}
	langtest.Groups(t, "A.cs", groups)
}

func TestConstants(t *testing.T) {
	langtest.Which(t, "A.cs", `class A {
  const int Max = 3;
  static readonly int Shared = 1;
  int retries = 3, count = 0, unset;
  List<A> state = new();
  int Most => 3;
  int Least { get { return 1; } }
  int Plain { get; set; }
  void F() { count++; }
}`, func(d codegraph.Declaration) bool { return d.Constant }, "A.Max A.Shared A.retries A.Most A.Least")
}

func TestVendored(t *testing.T) {
	for path, want := range map[string]bool{
		"packages/Json.13.0/A.cs": true, "packages/shop/A.cs": false,
		"src/Shop/obj/Debug/Info.cs": true, "bin/a.cs": true, "src/Shop/Cart.cs": false, "bin/run.py": false,
	} {
		if lang.Vendored(path) != want {
			t.Errorf("Vendored(%s) is not %t", path, want)
		}
	}
}

func TestHostile(t *testing.T) {
	langtest.Hostile(t, "A.cs", map[string]string{
		"nested classes": strings.Repeat("class A { ", 600) + strings.Repeat("}", 600),
		"chain":          "class A { A F() => this" + strings.Repeat(".F()", 900) + "; }",
		"bases":          langtest.Numbered(500, "class A%d : A%d { void F() { G(); } }\n"),
		"conditions":     langtest.Numbered(300, "#if A%d\nclass A%d {}\n"),
		"unclosed":       langtest.Numbered(300, "class A%d { void F%d() {\n") + `$@" """`,
	})
}
