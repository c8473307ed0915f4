package codegraph_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/memo/memo/codegraph"
)

// spelled writes uses as "name=path#symbol", with "()" after what is called.
func spelled(uses []codegraph.Use) string {
	var words []string
	for _, u := range uses {
		word := u.Name + "=" + u.Outside
		if u.To.Path != "" {
			word += u.To.String()
		}
		if u.Called {
			word += "()"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

const used = `
-- tsconfig.json --
{ "compilerOptions": { "paths": { "@shop/*": ["./*"] } } }
-- l.ts --
export const MAX = 3, CONFIG = { tries: MAX }
export const { host, port } = load()
export enum Mode { On }
export interface Item {}
export function send() {}
export const format = () => ""
export class Cart { static MAX = MAX; static make() { return new Cart() }; get size() { return 0 }; total() {} }
export class Basket extends Cart {}
export namespace Tax { export const RATE = 2, TWICE = RATE * 2; export function due() {} }
export default ["a"]
-- barrel.ts --
export * from "./l"
export * as limits from "./l"
export { MAX as LIMIT, default as list } from "./l"
export { debounce } from "lodash"
-- small.ts --
export const A = 1, B = 2
-- src/lib/far.ts --
export const FAR = 1
-- members.js --
const DEFAULTS = { wait: 1 }
module.exports = { ...DEFAULTS, MAX: 3, get() { return this.MAX } }
-- whole.js --
const CONFIG = { tries: 3 }
module.exports = CONFIG
-- pattern.js --
module.exports = /x/
-- buzz.ios.ts --
export const MS = 1
-- buzz.android.ts --
export const MS = 2
`

func TestWhatTypeScriptUses(t *testing.T) {
	for name, tc := range map[string]struct{ code, want string }{
		"its own file":      {`const RE = /x/; function g() {} function f() { g(RE.source); f() }`, "RE.source=a.ts#RE g=a.ts#g()"},
		"a named import":    {`import { MAX as M, CONFIG } from "./l"; const f = () => ({ M, n: CONFIG.tries })`, "CONFIG.tries=#tries CONFIG.tries=l.ts#CONFIG M=l.ts#MAX"},
		"a default import":  {`import list from "./l"; const f = () => list.length`, "list.length=#length list.length=l.ts#default"},
		"a namespace":       {`import * as l from "./l"; function f(i: l.Item) { l.send(l["MAX"]) }`, "l.Item=l.ts#Item l.MAX=l.ts#MAX l.send=l.ts#send()"},
		"a whole namespace": {`import * as s from "./small"; const f = (k) => s[k]`, "s=small.ts#A s=small.ts#B"},
		"taken apart":       {`import * as s from "./small"; const { A: f, B } = s`, "s.A=small.ts#A"},
		"a type":            {`import type { Item } from "./l"; type f = Item[]`, "Item=l.ts#Item"},
		"a barrel":          {`import { LIMIT, list, port, limits } from "./barrel"; const f = [LIMIT, list, port, limits.host]`, "LIMIT=l.ts#MAX limits.host=l.ts#host list=l.ts#default port=l.ts#port"},
		"a path alias":      {`import { Mode } from "@shop/l"; const f = Mode.On`, "Mode.On=#On Mode.On=l.ts#Mode"},
		"a bundler's alias": {`import { FAR } from "~/lib/far"; const f = FAR`, "FAR=src/lib/far.ts#FAR"},
		"every platform":    {`import { MS } from "./buzz"; const f = MS`, "MS=buzz.android.ts#MS MS=buzz.ios.ts#MS"},
		"dependencies":      {`import { debounce } from "./barrel"; import * as fs from "node:fs"; const f = () => debounce(fs.rm)`, "debounce=lodash#debounce fs.rm=fs#rm"},
		"a static field":    {`import { Cart } from "./l"; const f = Cart.MAX`, "Cart.MAX=l.ts#Cart Cart.MAX=l.ts#Cart.MAX"},
		"an inherited one":  {`import { Basket } from "./l"; const f = Basket.MAX`, "Basket.MAX=l.ts#Basket Basket.MAX=l.ts#Cart.MAX"},
		"an assigned one":   {`function g() {} g.MAX = 3; const f = g.MAX`, "g.MAX=a.ts#g.MAX"},
		"a TS namespace":    {`import { Tax } from "./l"; const f = Tax.due(Tax.RATE)`, "Tax.RATE=l.ts#Tax Tax.RATE=l.ts#Tax.RATE Tax.due=l.ts#Tax Tax.due=l.ts#Tax.due()"},
		"through a value":   {`import { Cart } from "./l"; const f = () => Cart.make().total()`, "=l.ts#Cart.total() Cart.make=l.ts#Cart Cart.make=l.ts#Cart.make()"},
		"handed on":         {`import { format, send } from "./l"; const f = (xs) => send.call(xs.map(format))`, "format=l.ts#format() send.call=#call send.call=l.ts#send()"},
		"a class's methods": {`import { Cart } from "./l"; class f extends Cart { m() { return this.size } }`, "Cart=l.ts#Cart this.size=l.ts#Cart.size()"},
		"a later statement": {`import { MAX } from "./l"; const f = []; f.push(MAX)`, "MAX=l.ts#MAX"},
		"loaded late":       {`async function f() { const { A } = await import("./small"); return A + (await import("./l")).MAX }`, "=l.ts#MAX A=small.ts#A"},
		"locals":            {`import { MAX, send, Item } from "./l"; function f<Item>(MAX, g: (send: Item) => void) { try {} catch (send) { return { send, MAX }.MAX } }`, ""},
	} {
		if got := spelled(repoOf(t, used+"-- a.ts --\n"+tc.code).graph().Uses(ref("a.ts#f"))); got != tc.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, tc.want)
		}
	}
}

func TestWhatCommonJSUses(t *testing.T) {
	for code, want := range map[string]string{
		`const m = require("./members"); const f = () => m.MAX`:        "m.MAX=members.js#MAX",
		`const { wait } = require("./members"); const f = () => wait`:  "wait=#wait wait=members.js#DEFAULTS",
		`const f = () => require("./members").MAX`:                     "=members.js#MAX",
		`const { tries } = require("./whole"); const f = () => tries`:  "tries=#tries tries=whole.js#CONFIG",
		`const re = require("./pattern"); const f = (s) => re.test(s)`: "re.test=#test re.test=pattern.js#default",
		`exports.MAX = 3; exports.f = () => module.exports.MAX`:        "exports.MAX=a.js#MAX",
	} {
		if got := spelled(repoOf(t, used+"-- a.js --\n"+code).graph().Uses(ref("a.js#f"))); got != want {
			t.Errorf("%s:\n got %s\nwant %s", code, got, want)
		}
	}
}

func TestUsesOfMembers(t *testing.T) {
	g := repoOf(t, used+`-- a.ts --
class A {
  static N = 1
  static own() { return this.N }
  other() { return this.N + (this.constructor as typeof A).M }
  static M = A.N
}`).graph()
	for from, want := range map[string]string{
		"a.ts#A.own":     "this.N=a.ts#A.N",
		"a.ts#A.other":   "this.M=a.ts#A.M",
		"a.ts#A.M":       "A.N=a.ts#A A.N=a.ts#A.N",
		"l.ts#Tax.TWICE": "RATE=l.ts#Tax.RATE",
		"members.js#get": "this.MAX=members.js#MAX",
	} {
		if got := spelled(g.Uses(ref(from))); got != want {
			t.Errorf("%s:\n got %s\nwant %s", from, got, want)
		}
	}
}

func TestAFieldBelongsToItsOwnClass(t *testing.T) {
	g := repoOf(t, `-- a.ts --
class Base { max = 3; static N = 1; up() { return this.max } }
class Heir extends Base { up() { return this.max + Heir.N } }
class Own extends Base { max = 9; up() { return this.max } }
class Other { max = 9; static N = 2 }
class Varies { max = 1; up() { return this.max++ } }
const Made = class { max = 3 }
class Kin extends Made { up() { return this.max } }
const plain = { max: 3 }, f = () => plain.max`).graph()
	for from, want := range map[string]string{
		"Base.up":   "this.max=a.ts#Base.max",
		"Heir.up":   "Heir.N=a.ts#Base.N Heir.N=a.ts#Heir this.max=a.ts#Base.max",
		"Own.up":    "this.max=a.ts#Own.max",
		"Kin.up":    "this.max=a.ts#Made.max",
		"Varies.up": "",
		"f":         "plain.max=a.ts#plain",
	} {
		if got := spelled(g.Uses(ref("a.ts#" + from))); got != want {
			t.Errorf("%s:\n got %s\nwant %s", from, got, want)
		}
	}
}

func TestThroughNamesWhatDecidedTheUses(t *testing.T) {
	g := repoOf(t, `
-- a.ts --
import { MAX } from "./lib"
import { other } from "./other"
export const f = () => MAX, g = () => other()
-- lib/index.ts --
export * from "./limits"
-- lib/limits.ts --
export const MAX = 3
-- other.ts --
export function other() {}
`).graph()
	g.Uses(ref("a.ts#f")) // what the graph remembers must not hide a file
	read, missing, _ := g.Through(ref("a.ts#f"))
	if diff := cmp.Diff([]string{"a.ts", "lib/index.ts", "lib/limits.ts"}, read); diff != "" {
		t.Error(diff)
	}
	if !slices.Contains(missing, "lib.ts") {
		t.Errorf("lib.ts would take the folder's place, but only these are missing: %v", missing)
	}
}

func TestFactsOfVersion1UseTheirCallees(t *testing.T) {
	r := repoOf(t, "-- cart.ts --\n-- tax.ts --\nexport function round() {}\n")
	var err error
	if r.stored["cart.ts"], err = os.ReadFile("../testdata/formats/v1/facts.bin"); err != nil {
		t.Fatal(err)
	}
	if got := spelled(r.graph().Uses(ref("cart.ts#Cart.total"))); got != "=tax.ts#round()" {
		t.Errorf("got %s", got)
	}
}
