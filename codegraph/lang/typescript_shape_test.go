package lang_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/memo/memo/codegraph"
)

// declared returns the declaration whose name ends in "f" or "F".
func declared(t *testing.T, path, src string) codegraph.Declaration {
	t.Helper()
	list := declarations(t, path, src)
	i := slices.IndexFunc(list, func(d codegraph.Declaration) bool { return strings.HasSuffix(strings.ToLower(d.Name), "f") })
	if i < 0 {
		t.Fatalf("no f in %s", src)
	}
	return list[i]
}

func TestTypeScriptShapeIgnores(t *testing.T) {
	for name, pair := range map[string][2]string{
		"a renamed callee":    {"function a() {} function f() { a(a) }", "function b() {} function f() { b(b) }"},
		"a moved constant":    {"const A = 1, f = () => A", "import * as l from './l'; const f = () => l.A"},
		"a moved class":       {"class A { static a = 1 } const f = () => A.a", "import { A } from './a'; const f = () => (A).a"},
		"a shorthand":         {"const A = 1, f = { A }", "const B = 1, f = { A: B }"},
		"a renamed method":    {"class A { a() {} f() { this.a() } }", "class B { b() {} f() { this.b() } }"},
		"a renamed static":    {"class A { static a = 1; f() { A.a } }", "class B { static b = 1; f() { B.b } }"},
		"a static's names":    {"class A { static F = 1 }", "class B { static OFF = 1 }"},
		"a renamed component": {"import A from 'a'; const f = <A>x</A>", "import B from 'a'; const f = <B>x</B>"},
		"a renamed type":      {"type A<T> = T; let f: A<1>", "type B<T> = T; let f: B<1>"},
		"its name, later":     {"const f = []; f.push(1)", "const off = []\noff.push(1,)"},
		"reading it":          {"const f = []", "const f = []; console.log(f, f.length); f.forEach(g); f.includes(1); other.push(f)"},
		"a change on demand":  {"const f = []", "const f = []; function g() { f.push(1) } app.on('x', () => f.pop()); class A { m() { f.pop() } }"},
		"a change to a local": {"const f = []", "const f = []; { const f = []; f.push(1) }"},
		"remarks":             {"const f = g(import('a'))", "const f = /* @__PURE__ */ g(import(/* webpack needs this: why */ 'a')) // eslint-disable-line"},
	} {
		if declared(t, "a.tsx", pair[0]).Shape != declared(t, "a.tsx", pair[1]).Shape {
			t.Errorf("%s changed the shape", name)
		}
	}
}

func TestTypeScriptShapeNotices(t *testing.T) {
	const known = "import { a, b } from 'x'; "
	for _, pair := range [][2]string{
		{known + "const f = a(a)", known + "const f = a(b)"},
		{known + "const f = a.b.tries", known + "const f = a.b.wait"},
		{known + "const f = a.b", known + "const f = a?.b"},
		{"declare const f: 1", "declare const off: 1"},
		{known + "const f = { a }", known + "const f = { b }"},
		{known + "const f = (a, b) => a", known + "const f = (a, b) => b"},
		{"const f = () => fetch()", "import fetch from './fetch'; const f = () => fetch()"},
		{"class A { a = 1; b = 2; f() { this.a } }", "class A { a = 1; b = 2; f() { this.b } }"},
		{"class F { a() { this.a() } b() {} }", "class F { a() { this.b() } b() {} }"},
		{"class A { static F = 1 }", "class A { static F = 2 }"},
		{"class A { static F = 1 }", "class A { static F = 1 } A.F = 2"},
		{"class A { static F; static { this.F = 1 } }", "class A { static F; static { this.F = 2 } }"},
		{"namespace A { export const F = [] }", "namespace A { export const F = []; F.push(1) }"},
		{"const f = import('a')", "const f = import(/* webpackIgnore: true */ 'a')"},
		{"const f = <p/>", "/** @jsxImportSource preact */\nconst f = <p/>"},
	} {
		if declared(t, "a.tsx", pair[0]).Shape == declared(t, "a.tsx", pair[1]).Shape {
			t.Errorf("one shape for both\n%s\n%s", pair[0], pair[1])
		}
	}
}

func TestALaterStatementIsPartOfAConstant(t *testing.T) {
	for _, path := range []string{"a.ts", "a.js"} {
		alone := declared(t, path, "let f = make()")
		for _, statement := range []string{
			`f.push("*")`, "f.x = 1", "f += 1", "f++", "f[k].y ??= 1", "delete f.x", "[f, g] = h", "({ f } = h)", "(f as any).x = 1",
			"Object.assign(f, g)", "f.add(1).add(2)", "f.get(k).push(1)", "f.setDefault(1)", "if (dev) { f = 2 }",
			"for (const k of ks) f.set(k, 1)", "ks.forEach((k) => { f[k] = 1 })", "(() => { f.pop() })()", "const last = f.pop()",
		} {
			d := declared(t, path, "let f = make();\n\n"+statement)
			if d.Shape == alone.Shape || d.Fingerprint != alone.Fingerprint || !slices.Equal(d.Later, []codegraph.Lines{{First: 3, Last: 3}}) {
				t.Errorf("%s in %s: got %+v", statement, path, d)
			}
		}
	}
}

func TestAnotherVariablesInitializerIsNoPartOfAVariable(t *testing.T) {
	alone := declared(t, "a.ts", "let f = true")
	if d := declared(t, "a.ts", "let f = true;\nexport const state = (function () { f = false; return {} })()"); d.Shape != alone.Shape {
		t.Errorf("got %+v", d)
	}
}

func TestTypeScriptNamesAreInOrderOfFirstUse(t *testing.T) {
	got := declared(t, "a.ts", "import * as l from 'l'; const B = 1; class A { static N = 1; g() {} f(x) { this.g(B.c, l.d.e, x, A.N, B, this.f, Math) } }").Names
	if diff := cmp.Diff([]string{"this.g", "B.c", "l.d.e", "A.N", "B"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestTypeScriptConstants(t *testing.T) {
	for path, tc := range map[string]struct{ src, want string }{
		"a.ts": {`const a = /x/, b = new Set([1]), { c } = g(), fn = (() => 1) as F, K = class {}
			let d; enum E { A } type T = 1; interface I {} function h() {}
			class C { static M = 1; static s = () => 1; x = 1; y = 1; z; l = []; n = new Set(); m() { this.y += 1 } }
			namespace N { export const R = 1; export function i() {} }
			export default { z: 1 }`, "a b c d E C.M C.x N.R default"},
		"a.js":  {"exports.a = 1; exports.f = () => 1; function G() {} G.M = 2; G.h = function () {}", "a G.M"},
		"a.cjs": {"module.exports = { a: [], f() {}, g: () => 1 }", "a"},
	} {
		var got []string
		for _, d := range declarations(t, path, tc.src) {
			if d.Constant {
				got = append(got, d.Name)
			}
		}
		if strings.Join(got, " ") != tc.want {
			t.Errorf("%s: got %v, want %s", path, got, tc.want)
		}
	}
}

func TestTrivialTypeScript(t *testing.T) {
	for src, want := range map[string]bool{
		"function f() { return false; }": true,
		"export async function f(user: User): Promise<boolean> {\n// No.\nreturn (\nfalse\n)\n}": true,
		"const f = () => null":                                true,
		"class A { get f() { return this.open } }":            true,
		"function f() {}":                                     true,
		"function f() { throw new Error('not implemented') }": true,
		"const f: number =\n3":                                true,
		"class F extends Error {}":                            true,
		"function f(n) { return n * 2 }":                      false,
		"const f = 'https://example.com/api/v2/orders'":       false,
		"interface F { id: string }":                          false,
		"function f(n) { if (n) throw new Error('no') }":      false,
	} {
		if got := declared(t, "a.ts", src).Trivial; got != want {
			t.Errorf("Trivial = %v for %s", got, src)
		}
	}
}
