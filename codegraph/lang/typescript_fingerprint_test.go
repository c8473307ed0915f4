package lang_test

import (
	"fmt"
	"strings"
	"testing"
)

// lastFingerprint returns the fingerprint of the last symbol in src.
func lastFingerprint(t *testing.T, path, src string) string {
	t.Helper()
	list := declarations(t, path, src)
	if len(list) == 0 {
		t.Fatalf("no symbol in %s", src)
	}
	return list[len(list)-1].Fingerprint
}

func TestTypeScriptFingerprintIgnores(t *testing.T) {
	for name, pair := range map[string][2]string{
		"comments":            {"function f(a) { g(a) }", "/** Doc. */ function f(/* x */ a) { g(a, // y\n) }"},
		"export":              {"function f() {}", "export default function f() {}"},
		"an anonymous export": {"class A { x = 1 }", "export default class { x = 1 }"},
		"its name":            {"function f(n) { return f(n) + x.f }", "function g(n) { return g(n) + x.f }"},
		"a shadowed name":     {"const f = (f) => f", "const g = (f) => f"},
		"a type's name":       {"type A = A[] | B.A", "type C = C[] | B.A"},
		"a method's names":    {"class A { m(): A { this.m(); A.x } }", "class B { n(): B { this.n(); B.x } }"},
		"other methods":       {"class A { a() {} m() {} }", "class A { a() { b } m() {} }"},
		"other variables":     {"const a = 1, v = 2", "const v = 2"},
		"other bindings":      {"const { v } = f()", "const { a, v: w } = f()"},
		"quotes":              {`const a = 'it\'s "x"'`, `const a = "it's \"x\""`},
		"quoted keys":         {"const a = { b: 1, 2: 3 }", `const a = { "b": 1, '2': 3 }`},
		"numerals":            {"const a = [0XAB, 1.50, .5, 1E3, 1_000, 5., 0xAn]", "const a = [0xab, 1.5, 0.5, 1e3, 1000, 5, 10n]"},
		"regex flags":         {"const a = /x/ig", "const a = /x/gi"},
		"separators":          {"interface A { a: 1, b(): 2; <T>(): 3 }", "interface A {\n  a: 1\n  b(): 2\n  <T>(): 3\n}"},
		"a leading bar":       {"type A = B | (C & D)", "type A =\n  | B\n  | C & D"},
		"parentheses":         {"const a = (x) => ((b * c) + (d.e)(), (new F).g)", "const a = x => (b * c + d.e(), new F().g)"},
		"type parentheses":    {"type A = (typeof b)[number] | (keyof C)", "type A = typeof b[number] | keyof C"},
		"import type quotes":  {`type A = import("a").B<C>`, `type A = import('a').B<C>`},
		"empty statements":    {"function f() { ;[a] = b;; }", "function f() { [a] = b }"},
		"JSX layout":          {`const a = <p b='"'>x <i/> y  z</p>`, "const a = (\n<p b=\"&quot;\">\n  x{\" \"}\n  <i />{' '}\n  y\n  z{/* c */}\n</p>\n)"},
		"an error before":     {"function f() { a }", "function e( {\nfunction f() { a }"},
	} {
		if lastFingerprint(t, "a.tsx", pair[0]) != lastFingerprint(t, "a.tsx", pair[1]) {
			t.Errorf("%s changed the fingerprint", name)
		}
	}
}

func TestTypeScriptFingerprintNotices(t *testing.T) {
	pairs := [][2]string{
		{"const a = 1", "let a = 1"},
		{"const a: B", "declare const a: B"},
		{"const { a } = f(1)", "const { a } = f(2)"},
		{"const { a } = f()", "const { b: a } = f()"},
		{"const [a] = f()", "const [, a] = f()"},
		{"const { b, ...a } = f()", "const { c, ...a } = f()"},
		{"function f(a: 1); function f(a) {}", "function f(a: 2); function f(a) {}"},
		{"function f() { f() }", "function g() { f() }"},
		{"interface A<in T> {}", "interface A<out T> {}"},
		{"interface A<T> {}", "interface A<in out T> {}"},
		{`type A = import("a").B`, `type A = import("b").B`},
		{"type A = `\\n`", "type A = `\\t`"},
		{"class A { @a m() {} }", "class A { @b m() {} }"},
		{"@a export class A {}", "@b export class A {}"},
		{"class A { m() {} }", "class A { static m() {} }"},
		{"class A { m() {} }", "class A { #m() {} }"},
		{"class A { x }", "class A { y }"},
		{"const a = <p>a b</p>", "const a = <p>ab</p>"},
		{"const a = <p>a {b}</p>", "const a = <p>a\n{b}</p>"},
		{"const a = <p>a & b</p>", "const a = <p>a _ b</p>"},
		{"const a = <p>a, in b</p>", "const a = <p>a, b</p>"},
		{"const a = () => { ? <p>http://a</p> }", "const a = () => { ? <p>http://b</p> }"},
	}
	for _, body := range [][2]string{
		{"'a b'", "'a  b'"}, {"`a ${b}`", "`a${b}`"}, {"'1'", "1"}, {"1n", "1"}, {"/a b/", "/a  b/"}, {`'\\n'`, `'\n'`},
		{"x = [a,,]", "x = [a,]"}, {"x = { a }", "x = { a: b }"}, {"x = { [a]: 1 }", "x = { a: 1 }"},
		{"return a", "return\na"}, {"return (\n<a/>)", "return\n<a/>"}, {"x = () => ({ a: 1 })", "x = () => { a: 1 }"},
		{"a;(b)", "a\n(b)"}, {"if (a); b", "if (a) b"}, {"for (a;;) b", "for (;a;) b"},
		{"a++ + b", "a + ++b"}, {"x = () => ({})", "x = () => {}"}, {"(function g() {})", "function g() {}"},
		{"(a + b) * c", "a + b * c"}, {"a - (b - c)", "a - b - c"}, {"(a ** b) ** c", "a ** b ** c"}, {"f((a, b))", "f(a, b)"},
		{"(a?.b).c", "a?.b.c"}, {"new (a())()", "new a()()"}, {"new (a().b)()", "new a().b()"}, {"new ((a()).b)()", "new a().b()"},
		{"(await a).b", "await a.b"}, {"(await a)<T>()", "await a<T>()"}, {"(await a<T>()).b", "await a<T>().b"},
		{"(a as B) | c", "a as B | c"}, {"(a ? b : c) ? d : e", "a ? b : c ? d : e"}, {"x = (() => a) || b", "x = () => a || b"},
		{"let a: (B | C)[]", "let a: B | C[]"}, {"let a: (() => B) | C", "let a: () => B | C"}, {"let a: (keyof B)[]", "let a: keyof B[]"},
		{"let a: keyof (B | C)", "let a: keyof B | C"}, {"let a: (readonly B[])[]", "let a: readonly B[][]"},
		{"let a: (B | C) & D", "let a: B | C & D"}, {"let a: (readonly B[] | C) & D", "let a: readonly B[] | C & D"},
	} {
		// Each again in a function that has a syntax error.
		for _, start := range []string{"async function f() {\n", "async function f() {\n  let = = 1;\n"} {
			pairs = append(pairs, [2]string{start + "  " + body[0] + "\n}", start + "  " + body[1] + "\n}"})
		}
	}
	for _, pair := range pairs {
		if lastFingerprint(t, "a.tsx", pair[0]) == lastFingerprint(t, "a.tsx", pair[1]) {
			t.Errorf("one fingerprint for both\n%s\n%s", pair[0], pair[1])
		}
	}
}

func TestAChangeIsNoticedInAFileTooCostlyToHashBySymbol(t *testing.T) {
	var names strings.Builder
	for i := range 300 {
		fmt.Fprintf(&names, "a%d,\n", i)
	}
	src := "const {" + names.String() + "} = f('" + strings.Repeat("x", 100_000) + "', "
	if lastFingerprint(t, "a.ts", src+"1)") == lastFingerprint(t, "a.ts", src+"2)") {
		t.Error("the change was missed")
	}
}

// Pins outlive memo's releases: if this fails, raise fingerprintVersion.
func TestTypeScriptFingerprintsAreStable(t *testing.T) {
	got := lastFingerprint(t, "a.tsx", "const f = async <T,>(a: T[], b = 0x10) => { for (;;) g({ a }, <p>{`x${b}`} y</p>, 'z') }")
	if version := language(t, "a.tsx").FingerprintVersion(); version != 1 || got != "e9e9848d2d5120122c46caf59dd32f8d" {
		t.Errorf("version %d gives %s", version, got)
	}
}
