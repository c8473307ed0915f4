package java_test

import (
	"strings"
	"testing"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/codegraph/lang/internal/langtest"
)

func TestEdges(t *testing.T)   { langtest.EachProject(t, langtest.Edges) }
func TestMangled(t *testing.T) { langtest.EachProject(t, langtest.Mangled) }
func TestUses(t *testing.T)    { langtest.Uses(t, "testdata/uses/uses.txtar") }

func TestProperties(t *testing.T) {
	langtest.Properties(t, langtest.Syntax{Comment: "//", FreeLayout: true})
}

func TestOutline(t *testing.T) {
	langtest.Outline(t, "Cart.java", `package shop;

/**
 * A basket of lines.
 */
@Entity(name = "secret")
public class Cart<T> extends Base implements Priced {
  public static final int MAX = 3, MIN = 1;
  private int size; // not a doc

  Cart(int size) {}

  /** Adds a line. */
  @Override
  public void add(@Named("x") Line line,
      int count) {
    class Local { void hidden() {} }
  }

  void add(Line line) {}

  int size() { return size; }

  enum State { OPEN("o") { void hidden() {} }, PAID }

  record Line(int cents) {}

  interface Priced { int cents(); }
}
`, `
class Cart 7-29 true | public class Cart<T> extends Base implements Priced | A basket of lines.
constant Cart.MAX 8-8 true | public static final int MAX
constant Cart.MIN 8-8 true | public static final int MIN
method Cart.size 22-22 false | int size()
method Cart.Cart 11-11 false | Cart(int size)
method Cart.add 15-20 true | public void add(Line line, int count) | Adds a line.
enum Cart.State 24-24 false | enum State
constant Cart.State.OPEN 24-24 true | OPEN
constant Cart.State.PAID 24-24 true | PAID
class Cart.Line 26-26 false | record Line(int cents)
field Cart.Line.cents 26-26 true | int cents
interface Cart.Priced 28-28 false | interface Priced
method Cart.Priced.cents 28-28 true | int cents()
`)
}

func inClass(groups [][]string) [][]string {
	for _, group := range groups {
		for i, member := range group {
			group[i] = "class A { " + member + " }"
		}
	}
	return groups
}

func TestFingerprints(t *testing.T) {
	langtest.Groups(t, "A.java", inClass([][]string{
		{"static final int f() { return a + b * c; }", "final static int g() { return (a + (b * c)); }"},
		{"static final int f() { return (a + b) * c; }"},
		{"@Deprecated static final int f() { return a + b * c; }"},
		{"@Retry(3) void f() {}"},
		{"@Retry(4) void f() {}"},
		{"void f() { f(); }", "void g() { g(); }"},
		{"void f() { x.f(); }"},
		{"void g() { x.g(); }"},
		{"void f() {} void f(int a) {}"},
		{"void f() {} void f(long a) {}"},
		{"int[] a = {1, 0xFF};", "int[] a = {\n1,\n0xff,\n};"},
		{"void f() { g(x -> 1); }", "void f() { g((x) -> 1); }"},
		{"String a = \"\"\"\n  x\n   y\n  \"\"\";", "String a = \"\"\"\n      x\n       y\n      \"\"\";"},
		{"String a = \"\"\"\n  x\n  y\n  \"\"\";"},
	}))
}

func TestShapes(t *testing.T) {
	langtest.Shapes(t, "A.java", "", "A.f", inClass([][]string{
		{"int f(B b) { return Limits.MAX + b.size(); }", "int f(C b) { return MOST + b.count(); }"},
		{"int f(B b) { return Limits.MAX + b.size; }"},
		{"int f(B b) { return MAX + MAX; }"},
		{"int f(B b) { return MAX + MIN; }"},
		{"static Map f = make(); static { f.put(1); }"},
		{"static Map f = make(); static { f.put(2); }"},
	}))
}

func TestConstants(t *testing.T) {
	langtest.Which(t, "A.java", `class A {
  static final int MAX = 3;
  static int shared;
  int retries = 3, count = 0, unset;
  final List<A> state = new ArrayList<>();
  enum E { X }
  void f() { this.count++; }
}`, func(d codegraph.Declaration) bool { return d.Constant }, "A.MAX A.shared A.retries A.E A.E.X")
}

func TestHostile(t *testing.T) {
	langtest.Hostile(t, "A.java", map[string]string{
		"nested classes": strings.Repeat("class A { ", 600) + strings.Repeat("}", 600),
		"nested calls":   "class A { int a = " + strings.Repeat("f(", 5000) + strings.Repeat(")", 5000) + "; }",
		"chain":          "class A { A f() { return this" + strings.Repeat(".f()", 900) + "; } }",
		"bases":          langtest.Numbered(500, "class A%d extends A%d { void f() { g(); } }\n"),
		"cycle":          "class A extends B { void f() { g(); } } class B extends A {}",
		"declarators":    "class A { int " + langtest.Numbered(500, "a%d = %d,\n") + "z; }",
		"unclosed":       langtest.Numbered(1000, "class A%d { void f%d() {\n"),
	})
}
