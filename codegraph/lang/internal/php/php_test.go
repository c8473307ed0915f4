package php_test

import (
	"strings"
	"testing"

	"github.com/memo/memo/codegraph/lang/internal/langtest"
)

func TestEdges(t *testing.T)   { langtest.EachProject(t, langtest.Edges) }
func TestMangled(t *testing.T) { langtest.EachProject(t, langtest.Mangled) }
func TestUses(t *testing.T)    { langtest.Uses(t, "testdata/uses/uses.txtar") }

func TestProperties(t *testing.T) {
	langtest.Properties(t, langtest.Syntax{Comment: "//", FreeLayout: true})
}

func TestOutline(t *testing.T) {
	langtest.Outline(t, "Cart.php", `<p>Text</p><?php
namespace Shop;

const RATE = 2;

/**
 * A basket of lines.
 */
#[Entity('secret')]
final class Cart extends Base {
  public const MAX = 3;
  private static ?int $size = null;

  public function __construct(public readonly Money $money) {}

  /** Adds a line. */
  public function add(Line $line, string $label = 'secret'): void {
    new class { function hidden() {} };
  }
}

enum State: string { case Open = 'o'; }
interface Priced { function cents(): int; }

/** How loud. */
enum Level: int {
  case Low = 1;
  const ALL = [1];
}
`, `
constant RATE 4-4 true | const RATE
class Cart 10-20 true | final class Cart extends Base | A basket of lines.
constant Cart.MAX 11-11 true | public const MAX
field Cart.size 12-12 false | private static ?int $size
method Cart.__construct 14-14 true | public function __construct(public readonly Money $money)
field Cart.money 14-14 true | public readonly Money $money
method Cart.add 17-19 true | public function add(Line $line, string $label = ...): void | Adds a line.
enum State 22-22 true | enum State: string
constant State.Open 22-22 true | case Open
interface Priced 23-23 true | interface Priced
method Priced.cents 23-23 true | function cents(): int
enum Level 26-29 true | enum Level | How loud.
constant Level.Low 27-27 true | case Low
constant Level.ALL 28-28 true | const ALL
`)
}

func TestFingerprints(t *testing.T) {
	groups := [][]string{
		{"static public function f() { return array('a', TRUE, new B); }", `public static function g() { return (["a", true, new B(),]); }`},
		{"#[Retry(3)] function f() {}"},
		{"#[Retry(4)] function f() {}"},
		{`const A = '/\d$/';`, `const A = "/\d$/";`},
		{"const A = !$a instanceof B;", "const A = !($a instanceof B);"},
		{"const A = !$a && $b;"},
		{"const A = !($a && $b);"},
		{`const A = 'a\\b\\';`, `const A = "a\\b\\";`},
		{`const A = '$a';`, `const A = "\$a";`},
		{`const A = "$a";`},
		{`const A = 'a\n';`},
		{`const A = "a\n";`},
		{"const A = <<<T\n  x\n   y\n  T;", "const A = <<<T\n    x\n     y\n    T;"},
		{"const A = <<<T\n  x\n  y\n  T;"},
		{"function f() { ?><b>a</b><?php }"},
		{"function f() { ?><b>b</b><?php }"},
	}
	for _, group := range groups {
		for i, member := range group {
			group[i] = "<?php class A { " + member + " }"
		}
	}
	langtest.Groups(t, "A.php", groups)
}

func TestHostile(t *testing.T) {
	langtest.Hostile(t, "A.php", map[string]string{
		"nested calls": "<?php const A = " + strings.Repeat("f(", 5000) + strings.Repeat(")", 5000) + ";",
		"long name":    "<?php function f() { " + strings.Repeat(`\A`, 5000) + "(); }",
		"cycle":        "<?php class A extends B { use A; function f() { $this->g(); } } class B extends A {}",
		"unclosed":     "<?php " + langtest.Numbered(1000, "class A%d { function f%d() {\n"),
	})
}
