package codegraph_test

import (
	"testing"

	"github.com/memo/memo/codegraph"
)

const database = `
-- db.ts --
export function drop() {}
export function read() {}
export interface Saver { save(): void }
export class Base { save() {} }
export class Store extends Base { save() {} }
export class Other { save() {} }
-- a.ts --
import * as db from "./db"
import { drop, read, Base, Other, Store, type Saver } from "./db"
`

func TestCallEdge(t *testing.T) {
	for _, tc := range []struct {
		name, code, to string
		want           codegraph.Presence
	}{
		{"direct", `function f() { drop() }`, "drop", codegraph.Present},
		{"from a method of the class", `class f { m() { drop() } }`, "drop", codegraph.Present},
		{"to anything in the file", `function f() { read() }`, "", codegraph.Present},
		{"another function", `function f() { read(); console.log([1].map(String)) }`, "drop", codegraph.Absent},
		{"from another symbol", `function f() {} function g() { drop() }`, "drop", codegraph.Absent},
		{"shadowed", `function f(drop: () => void) { drop() }`, "drop", codegraph.Absent},
		{"only its type", `function f(x: typeof drop) {}`, "drop", codegraph.Absent},
		{"an unrelated class's method", `function f(o: Other) { o.save() }`, "Store.save", codegraph.Absent},
		{"an array's method", `function f(xs: string[]) { xs.drop() }`, "drop", codegraph.Absent},
		{"assigned later", `function f() { let s = null; s = open(); s.save() }`, "Store.save", codegraph.Possible},
		{"handed on", `function f() { [1].forEach(drop) }`, "drop", codegraph.Possible},
		{"handed on from a namespace", `function f() { run({ then: db.drop }) }`, "drop", codegraph.Possible},
		{"its module handed on", `function f() { run(db) }`, "drop", codegraph.Possible},
		{"local alias", `function f() { const g = drop; g() }`, "drop", codegraph.Possible},
		{"destructured", `function f() { const { drop: g } = db; g() }`, "drop", codegraph.Possible},
		{"destructured method", `function f(s: Store) { const { save } = s; save() }`, "Store.save", codegraph.Possible},
		{"top-level alias", `const g = drop; function f() { g() }`, "drop", codegraph.Possible},
		{"either of two", `const g = read ?? drop; function f() { g() }`, "drop", codegraph.Possible},
		{"a table of functions", `const t = { a: drop }; function f(k) { t[k]() }`, "drop", codegraph.Possible},
		{"by call", `function f() { drop.call(null) }`, "drop", codegraph.Possible},
		{"bound", `function f(s: Store) { run(s.save.bind(s)) }`, "Store.save", codegraph.Possible},
		{"a method handed on", `function f(s: Store) { run(s.save) }`, "Store.save", codegraph.Possible},
		{"computed member", `function f(k) { db[k]() }`, "drop", codegraph.Possible},
		{"untyped receiver", `function f(x) { x.save() }`, "Store.save", codegraph.Possible},
		{"through an interface", `function f(x: Saver) { x.save() }`, "Store.save", codegraph.Possible},
		{"through the base class", `function f(x: Base) { x.save() }`, "Store.save", codegraph.Possible},
		{"by super", `class f extends Base { constructor() { super() } }`, "Base", codegraph.Possible},
		{"unresolved import", `import { drop as d } from "@/db"; function f() { d() }`, "drop", codegraph.Possible},
		{"syntax error", `function f() { read( }`, "drop", codegraph.Possible},
	} {
		g := repoOf(t, database+tc.code).graph()
		if got := g.CallEdge(ref("a.ts#f"), ref("db.ts#"+tc.to)); got != tc.want {
			t.Errorf("%s: got %v, want %v", tc.name, got, tc.want)
		}
	}
}

func TestImportEdge(t *testing.T) {
	for code, want := range map[string]codegraph.Presence{
		`import "./lib/db"`:                   codegraph.Present,
		`import "react"; import "./other/db"`: codegraph.Absent,
		`import "~/lib/db"`:                   codegraph.Possible,
		`import "./lib/db?worker"`:            codegraph.Possible,
		"await import(`./lib/${name}`)":       codegraph.Possible,
		`import.meta.glob("./lib/*.ts")`:      codegraph.Possible,
		`require.context("./lib")`:            codegraph.Possible,
		"\x00\x00 skipped as binary":          codegraph.Possible,
	} {
		g := repoOf(t, "-- lib/db.ts --\n-- a.ts --\n"+code).graph()
		if got := g.ImportEdge("a.ts", "lib/db.ts"); got != want {
			t.Errorf("%q: got %v, want %v", code, got, want)
		}
	}
}
