package lang_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/memo/memo/codegraph"
)

const typeScriptSample = `import { x } from "./x" // not a doc

/**
 * Adds up.
 * @param a first
 */
export function sum(a: number): number
export function sum(a: string): string
export function sum(a: any) { return a }

// eslint-disable-next-line
// Holds items,
// and more.
@sealed
export abstract class Cart<T> extends Base<T> {
  count = 0
  constructor(readonly id: string) { super() }
  /** The price. */
  @cached()
  get total(): number { return 1 }
  set total(n) {}
  private onAdd = async (
    item: T,
    note = "secret",
  ): Promise<void> => {}
  abstract "odd name"(): void
  [Symbol.iterator]() {}
}
/** @internal */
const limit: number = 10, { a, b: [c] } = load()
const twice = (n: number) => n * 2
export { twice }
interface Item { id: string }
export type Mode =
  | "on"
  | "off"
declare const enum Level { Low }
namespace Space { export const inner = <p>{/}/.test("'")}</p> }
export default function () {}
`

func describeSymbols(t *testing.T, path, src string) (lines []string) {
	t.Helper()
	for _, s := range symbols(t, path, src) {
		lines = append(lines, fmt.Sprintf("%s %s %d-%d %v | %s | %s", s.Kind, s.Name, s.Line, s.EndLine, s.Exported, s.Signature, s.Doc))
	}
	return lines
}

func TestTypeScriptSymbols(t *testing.T) {
	want := []string{
		"function sum 7-9 true | function sum(a: number): number | Adds up.",
		"class Cart 15-28 true | abstract class Cart<T> extends Base<T> | Holds items,",
		"method Cart.total 20-21 true | get total(): number | The price.",
		"method Cart.onAdd 22-25 false | private onAdd = async (item: T, note = …): Promise<void> => … | ",
		`method Cart.odd name 26-26 true | abstract "odd name"(): void | `,
		"variable limit 30-30 false | const limit: number | ",
		"variable a 30-30 false | const a | ",
		"variable c 30-30 false | const c | ",
		"variable twice 31-31 true | const twice = (n: number) => … | ",
		"interface Item 33-33 false | interface Item | ",
		`type Mode 34-36 true | type Mode = "on" | "off" | `,
		"enum Level 37-37 false | const enum Level | ",
		"function default 39-39 true | function () | ",
	}
	if diff := cmp.Diff(want, describeSymbols(t, "a.tsx", typeScriptSample)); diff != "" {
		t.Error(diff)
	}
}

func TestCommonJSSymbols(t *testing.T) {
	const src = `const fs = require("fs"), { join } = require("path")
function Queue() {}
/** Adds one. */
Queue.prototype.push = function (item) {}
exports.Queue = Queue
exports.size = 8
module.exports.make = async (n) => new Queue()
window.onload = function () {}
`
	want := []string{
		"function Queue 2-2 true | function Queue() | ",
		"method Queue.push 4-4 true | Queue.prototype.push = function (item) | Adds one.",
		"variable size 6-6 true | exports.size = … | ",
		"function make 7-7 true | module.exports.make = async (n) => … | ",
	}
	if diff := cmp.Diff(want, describeSymbols(t, "a.js", src)); diff != "" {
		t.Error(diff)
	}
}

func TestValidCodeThatTheGrammarLacksParses(t *testing.T) {
	both := []string{
		"interface A<in T, out U, in out V> {}",
		"interface A {\n  a: B\n  <T>(x: T): T\n  <\n    U\n  >(): U\n}",
		"interface A {\n  a: string // note\n  in: 1\n  in_stock?: 2\n}",
		"f<{\n  a: string\n  [k: string]: unknown\n}>()",
		"type A = {\n  f: ({\n    a\n  }: B) => C\n}",
		"type A = `a \\`b\\` \\n ${C}`",
		`export type * from "a"; export type * as b from "b"`,
		`export { a } from "a" with { type: "json" }; import b from "b" assert { type: "json" }`,
		"type A = { f: (any) => void }",
		`import defer * as a from "a"`,
		`type A = import("a").B[] | import("a").C<D>; f<typeof import("a")>()`,
		"declare module 'a' {\n  global {\n    var a: 1\n  }\n}",
	}
	for path, sources := range map[string][]string{
		"a.ts":  append([]string{"const a =\n  <T>(x: T): T => x", "const a = b\n  < c", "const a = b\n  in c"}, both...),
		"a.tsx": append([]string{`<a href="?x=1&y=2">R&D, Q & A &</a>`, "<p>\n  a\n  <b>(c): d</b>\n</p>"}, both...),
		"a.jsx": {"<p title='a & b'>it's {a && b} & more, in short</p>"},
	} {
		for _, src := range sources {
			if extract(t, path, src).Damaged() {
				t.Errorf("%s has errors:\n%s", path, src)
			}
		}
	}
}

func TestASyntaxErrorCostsNoOtherSymbol(t *testing.T) {
	for _, broken := range []string{
		"export function broken() {\n  if (a) {\n  const local = 1\n}",
		"export function broken( {\n  const local = 1\n}",
		"export const broken = {\n  a: [1, \n}",
		"export class broken extends {",
		"export interface broken<T {\n  a: T\n}",
		"export function broken() {\n<<<<<<< HEAD\n  a()\n=======\n  b()\n>>>>>>> main\n}",
	} {
		src := "function before() {}\n" + broken + "\n/** Doc. */\nexport class After {\n  m() {}\n}\n"
		var names []string
		for _, s := range symbols(t, "a.ts", src) {
			names = append(names, s.Name)
		}
		if got := strings.Join(names, " "); got != "before broken After After.m" || !extract(t, "a.ts", src).Damaged() {
			t.Errorf("got %q from:\n%s", got, broken)
		}
	}
}

func TestDeclarationsAgreeWithFactsOnAnyText(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	junk := strings.Fields("{ } ( ) [ ] < > ` ${ ' \" / /* \\ , ; . = => @ é \n import( export class module.exports= require(")
	for i := range 450 {
		src, path := typeScriptSample, [...]string{"a.ts", "a.tsx", "a.js"}[i%3]
		for range 1 + random.IntN(4) {
			at := random.IntN(len(src))
			src = src[:at] + junk[random.IntN(len(junk))] + src[min(at+random.IntN(20), len(src)):]
		}
		var fromFacts, declared []string
		for _, s := range symbols(t, path, src) {
			fromFacts = append(fromFacts, fmt.Sprint(s.Name, s.Kind, s.Line, s.EndLine, s.Signature))
			if s.EndLine < s.Line || strings.Contains(s.Signature, "\n") {
				t.Errorf("bad symbol %+v in:\n%s", s, src)
			}
		}
		for _, d := range declarations(t, path, src) {
			if d.Kind != codegraph.Part {
				declared = append(declared, fmt.Sprint(d.Name, d.Kind, d.Line, d.EndLine, d.Signature))
			}
		}
		if diff := cmp.Diff(fromFacts, declared); diff != "" {
			t.Fatalf("%s\nin:\n%s", diff, src)
		}
	}
}
