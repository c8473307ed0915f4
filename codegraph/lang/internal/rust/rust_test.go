package rust_test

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
	langtest.Outline(t, "a.rs", `//! Not a doc of Cart.
/// A basket.
///
/// More.
#[derive(Debug)]
pub struct Cart<T> {
    pub lines: Vec<T>,
}

impl<T> crate::shop::Cart<T>
where
    T: Clone,
{
    const KEY: &str = "secret";
    pub fn tax(
        &self,
    ) -> u32 {
        fn hidden() {}
    }
}

enum State { Open { hidden: u8 }, Paid = 2 }

mod inner {
    macro_rules! twice { () => {} }
}

thread_local! { static SEEN: u8 = 0; }
`, `
class Cart 6-8 true | pub struct Cart<T> | A basket.
field Cart.lines 7-7 true | pub lines: Vec<T>
constant Cart.KEY 14-14 false | const KEY: &str
method Cart.tax 15-19 true | pub fn tax(&self) -> u32
enum State 22-22 false | enum State
constant State.Open 22-22 true | Open { hidden: u8 }
constant State.Paid 22-22 true | Paid
macro twice 25-25 false | macro_rules! twice
constant SEEN 28-28 false | static SEEN: u8
`)
}

func TestTestsAreMarked(t *testing.T) {
	const src = "fn a() {}\n#[test]\nfn b() {}\n#[cfg(test)]\nmod tests { fn c() {} }\n#[cfg(not(test))]\nfn d() {}"
	for _, s := range (langtest.Project{"a.rs": []byte(src)}).Graph(func([]byte) {}).Symbols("a.rs") {
		if s.Test != (s.Name == "b" || s.Name == "c") {
			t.Errorf("%s: Test is %t", s.Name, s.Test)
		}
	}
}

func TestFingerprints(t *testing.T) {
	langtest.Groups(t, "a.rs", [][]string{
		{"#[cfg(unix)] mod a { fn f() { open() } }"},
		{"#[cfg(windows)] mod a { fn f() { open() } }"},
		{"#[cfg(test)] mod a { fn f() { open() } }", "fn f() { open() }"},
		{`extern "C" { fn f(); }`, "extern { fn f(); }"},
		{`extern "system" { fn f(); }`},
		{"fn f(a: u8) { g(|x| x + 1, [1]) }", "pub fn h(a: u8,) { g(|x| { x + 1 }, [1,],) }"},
		{"fn f(a: u8) { g(|x| { x + 1; }, [1]) }"},
		{"fn f() { match a { A => g(), B => return, } }", "fn f() { match a { | A => { g() } B => { return; } } }"},
		{"fn f() { match a { A => { g(); } B => return, } }"},
		{"fn f() { assert!(g(|x| x, S { a })); vec![1] }", "fn f() { assert!(g(|x| { x }, S { a, },)); vec![1,] }"},
		{"fn f() { use a::{b, c}; use d::e; }", "fn f() { use d::{e}; use a::{c, b}; }"},
		{"fn f() { use a::{b, c}; use d::x; }"},
		{"fn f() { (1,) }"},
		{"fn f() { (1) }", "fn f() { ((1)) }"},
		{"fn f() { (a.b)() }"},
		{"fn f() { a.b() }"},
		{`fn f() { r"\n" }`},
		{`fn f() { "\n" }`},
		{"#[cfg(unix)] fn f() {}", "#[cfg(unix)]\n/// Doc.\nfn f() {}"},
		{"#[cfg(windows)] fn f() {}"},
		{"#[derive(A, B)] struct S;", "#[derive(\nA,\nB,\n)] struct S;"},
		{"impl From<u8> for A { fn f() {} }", "impl From<u8> for B { fn f() {} }"},
		{"impl From<u16> for A { fn f() {} }"},
		{"impl From<u16> for &A { fn f() {} }"},
		{"macro_rules! m { ($($a:tt),*) => {} }"},
		{"macro_rules! m { ($($a:tt);*) => {} }"},
		{"macro_rules! m { ($a:tt $(,)?) => {} }"},
		{"macro_rules! m { ($a:tt $()?) => {} }"},
	})
}

func TestConstants(t *testing.T) {
	langtest.Which(t, "a.rs", "const A: u8 = 1; static B: u8 = 1; struct S { n: u8 } enum E { X } fn f() {}",
		func(d codegraph.Declaration) bool { return d.Constant }, "A B E E.X")
}

func TestHostile(t *testing.T) {
	langtest.Hostile(t, "a.rs", map[string]string{
		"nested modules": strings.Repeat("mod a { use super::*; ", 300) + "fn f() { g() }" + strings.Repeat("}", 300),
		"nested macros":  "fn f() { " + strings.Repeat("m!(", 600) + strings.Repeat(")", 600) + " }",
		"globs":          langtest.Numbered(100, "use a%d::*; mod b%d { pub use super::*; }\n") + "fn f() { g() }",
		"aliases":        "type A = B<A>; type B<T> = A<(T, T)>; use c as d; use d as c; fn f(a: A) { a.g(); c() }",
		"doubling":       "fn f(a0: u8) {" + langtest.Numbered(100, "let a%[2]d = (a%[1]d, a%[1]d);\n") + "a100.g() }",
		"impls":          "struct A;" + langtest.Numbered(1100, "impl A { const C%d: u8 = %d; }\n") + "fn f(a: A) { a.g() }",
		"arms":           "fn f() { match a {" + langtest.Numbered(2000, "%d => g(%d),\n") + "} }",
	})
}
