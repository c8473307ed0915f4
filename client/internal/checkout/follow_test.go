package checkout_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/memo/memo/client"
	"github.com/memo/memo/workspace"
)

func renamed(code, name string) string { return strings.Replace(code, "round", name, 1) }

func TestSymbolsAreFollowedOnlyWhenItIsClear(t *testing.T) {
	type files map[string]string
	const retries = "export const RETRIES = 3;\n"
	const auth = "export class Auth {\n  off() { return false; }\n  sign(x: string) { return hash(x, 7); }\n}\n"
	const up = "const MOST = 3;\nexport function up(x: string) { for (let i = 0; i < MOST; i++) log(x); }\n"
	swap := func(code string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(code) }
	const job = "import { MIN, MAX } from 'limits';\nexport class Job {\n  low = MIN;\n  high = MAX;\n  span() { return this.high - this.low; }\n}\n"
	const global = "declare const DEV: boolean;\nexport function go() { run(DEV); }\n"
	const cart = "export class Cart {\n  static MAX = 3;\n  static MIN = 3;\n  static make(n: number) { return n * 2; }\n}\n"
	const most = "export function most() { return Cart.make(Cart.MAX) + Cart.name; }\n"
	imported := files{"a": "import { Cart } from './b';\n" + most, "b": cart}
	pair := files{
		"a": "function take(l: List, n: number) { return l.slice(0, n); }\nexport function first(l: List) { return take(l, 1); }\n",
		"b": "function skip(l: List, n: number) { return l.slice(n); }\nexport function rest(l: List) { return skip(l, 1); }\n",
	}
	ann := newShop(t)
	for i, c := range []struct {
		name, symbol  string
		before, after files
		want          string
	}{
		{"renamed", "round", files{"a": roundCode}, files{"a": renamed(roundCode, "nearest")}, "verified: *is now */a.ts#nearest"},
		{"moved", "round", files{"a": roundCode}, files{"a": "export { round } from './b';", "b": roundCode}, "verified: *is now */b.ts#round"},
		{"moved and renamed", "round", files{"a": roundCode}, files{"a": "", "b": renamed(roundCode, "nearest")}, "verified: *is now */b.ts#nearest"},
		{"its class renamed", "Cart.total", files{"a": cartCode}, files{"a": strings.Replace(cartCode, "Cart", "Bag", 1)}, "verified: *#Bag.total"},
		{"moved and changed", "round", files{"a": roundCode}, files{"a": "", "b": strings.Replace(roundCode, "cents:", "cents?:", 1)}, "stale: *moved to */b.ts and changed*was `*now `"},
		{"renamed and changed", "round", files{"a": roundCode}, files{"a": renamed(strings.Replace(roundCode, "+", "-", 1), "nearest")}, "stale: *was removed"},
		{"copied twice", "round", files{"a": roundCode}, files{"a": renamed(roundCode, "up"), "b": renamed(roundCode, "down")}, "stale: *look-alikes"},
		{"moved to two files", "round", files{"a": roundCode}, files{"a": "", "b": roundCode, "c": roundCode}, "stale: *look-alikes"},
		{"an old twin stays", "round", files{"a": roundCode + renamed(roundCode, "twin")}, files{"a": renamed(roundCode, "twin")}, "stale: *was removed"},
		{"an old copy stays", "round", files{"a": roundCode, "b": roundCode}, files{"a": "", "b": roundCode + rateCode}, "stale: *was removed"},
		{"its twin moved", "round", files{"a": roundCode + renamed(roundCode, "twin")}, files{"a": "", "b": renamed(roundCode, "twin")}, "stale: *was removed"},
		{"it or its twin renamed", "round", files{"a": roundCode + renamed(roundCode, "twin")}, files{"a": renamed(roundCode, "which")}, "stale: *look-alikes"},
		{"renamed beside a twin", "round", files{"a": roundCode + renamed(roundCode, "twin")}, files{"a": renamed(roundCode, "up") + renamed(roundCode, "twin")}, "verified: *#up"},
		{"twins renamed in their own files", "round", files{"a": roundCode, "b": renamed(roundCode, "twin")}, files{"a": renamed(roundCode, "up"), "b": renamed(roundCode, "down")}, "verified: */a.ts#up"},
		{"a constant renamed", "RETRIES", files{"a": retries}, files{"a": "export const ATTEMPTS = 3;\n"}, "verified: *#ATTEMPTS"},
		{"a flag replaced", "OFF", files{"a": "export const OFF = false;\n"}, files{"a": "export const DARK = false;\n"}, "stale: *perhaps by chance"},
		{"an empty string replaced", "KEY", files{"a": "export const KEY: string = '';\n"}, files{"a": "export const TAG: string = '';\n"}, "stale: *perhaps by chance"},
		{"a flag renamed with its uses", "OFF", files{"a": "const OFF = false;\nexport function go() { run(OFF); }\n"}, files{"a": "const SHUT = false;\nexport function go() { run(SHUT); }\n"}, "verified: *#SHUT"},
		{"a declared global renamed", "DEV", files{"a": "declare const DEV: boolean;\n"}, files{"a": "declare const DEBUG: boolean;\n"}, "stale"},
		{"moved with look-alike fields", "Job", files{"a": job}, files{"a": "", "b": job}, "verified: */b.ts#Job"},
		{"on another global", "go", files{"a": global}, files{"a": swap(global, "DEV", "DEBUG")}, "stale"},
		{"renamed with its callee, like another", "first", pair, files{"a": swap(pair["a"], "first", "head", "take", "keep"), "b": swap(pair["b"], "rest", "tail", "skip", "drop")}, "verified: */a.ts#head"},
		{"removed, and another like it renamed", "first", pair, files{"a": "", "b": swap(pair["b"], "rest", "tail", "skip", "drop")}, "stale: *was removed"},
		{"moved away from the class that it reads", "most", files{"a": cart + most}, files{"a": cart, "b": "import { Cart } from './a';\n" + most}, "verified: */b.ts#most"},
		{"its class moved away", "most", files{"a": cart + most}, files{"a": "import { Cart } from './b';\n" + most, "b": cart}, "verified"},
		{"imported statics renamed", "most", imported, files{"a": swap(imported["a"], "MAX", "TOP", "make", "build"), "b": swap(cart, "MAX", "TOP", "make", "build")}, "verified"},
		{"on another imported static", "most", imported, files{"a": swap(imported["a"], "MAX", "MIN")}, "stale: *#most changed"},
		{"on another property", "most", imported, files{"a": swap(imported["a"], "Cart.name", "Cart.length")}, "stale: *#most changed"},
		{"a flag moved", "OFF", files{"a": "export const OFF = false;\n"}, files{"a": "", "b": "export const OFF = false;\n"}, "verified: */b.ts#OFF"},
		{"another class's trivial method", "Auth.off", files{"a": auth}, files{"a": "export class Theme {\n  x = 1;\n  off() { return false; }\n}\n"}, "stale: *perhaps by chance"},
		{"a trivial method's class renamed", "A.on", files{"a": "export class A { on() { return true; } }\n"}, files{"a": "", "b": "export class B { on() { return true; } }\n"}, "verified: *#B.on"},
		{"its class renamed and extended", "Auth.off", files{"a": auth}, files{"a": swap(auth, "Auth {", "Login {\n  x = 1;")}, "verified: *#Login.off"},
		{"renamed with its constant", "up", files{"a": up}, files{"a": swap(up, "up", "put", "MOST", "LIMIT"), "b": "export function up() { migrate(); }\n"}, "verified: */a.ts#put"},
		{"the same shape on another value", "up", files{"a": up}, files{"a": swap(up, "up", "put", "MOST", "LIMIT", "3", "4")}, "stale: *was removed"},
		{"an unrelated namesake", "up", files{"a": up}, files{"a": "", "b": "export function up(db: Db) { return db.migrate(); }\n"}, "stale: *was removed*the same name, and other code"},
		{"another's heir", "up", files{"a": up, "b": swap(up, "log(x)", "log(x, 1)")}, files{"a": "", "b": "", "c": swap(up, "log(x)", "log(x, 1)")}, "stale: *was removed"},
		{"renamed with the class that it names", "Node.copy", files{"a": "export class Node { copy(n: number) { return new Node(n, 1); } }\n"}, files{"a": "export class Leaf { copy(n: number) { return new Leaf(n, 1); } }\n"}, "verified: *#Leaf.copy"},
		{"made private and changed", "Auth.sign", files{"a": auth}, files{"a": swap(auth, "sign", "#sign", "7", "8")}, "stale: *became *Auth.#sign and changed"},
		{"a constant alike by chance", "RETRIES", files{"a": retries}, files{"a": "", "b": "export const COLUMNS = 3;\n"}, "stale: *perhaps by chance"},
	} {
		write := func(all files) {
			for name, code := range all {
				ann.Write(fmt.Sprintf("case%d/%s.ts", i, name), code)
			}
		}
		write(c.before)
		ann.Commit(c.name)
		id := ann.write(client.Note{Text: c.name, Evidence: []string{fmt.Sprintf("case%d/a.ts#%s", i, c.symbol)}}).ID
		write(c.after)
		ann.sees(id, c.want)
		ann.Commit(c.name)
		ann.sees(id, c.want)
	}
}

func TestAConstantAddedLaterIsNoRename(t *testing.T) {
	ann := newShop(t)
	ann.Write("a.ts", "export const RETRIES = 3;\n")
	ann.Commit("Add")
	id := ann.note("a.ts#RETRIES")
	ann.Write("a.ts", "export {};\n")
	ann.Commit("Remove")
	ann.Write("a.ts", "export const COLUMNS = 3;\n")
	ann.Commit("Add another")
	ann.sees(id, "stale: *perhaps by chance")
}

func TestAMovedFileIsNotTakenForRemoved(t *testing.T) {
	ann := newShop(t)
	id := ann.note("deploy.yml#replicas")
	ann.Remove("deploy.yml")
	for content, isRemoved := range map[string]bool{"name: shop\nreplicas: 3\nregion: us\n": false, "jobs: []\n": true} {
		ann.Write("ops/deploy.yml", content)
		if r := ann.sees(id, "stale"); r.Removed != isRemoved || strings.Contains(r.Reason, "moved to ops/deploy.yml") == isRemoved {
			t.Errorf("with %q, removed is %v: %s", content, r.Removed, r.Reason)
		}
	}
}

func TestTheLensShowsWhereASymbolIsNow(t *testing.T) {
	ann := newShop(t)
	id := ann.write(client.Note{Text: "Halves round up", Evidence: []string{taxRound}}).ID
	ann.Git("mv", taxFile, "src/money.ts")
	ann.Commit("Move")
	ann.replace("src/money.ts", "round", "nearest")
	ann.Commit("Rename")
	ann.match(ann.lens("halves"), "*Halves round up*at src/money.ts#nearest")

	ann.update(id, client.Change{Repin: true})
	ann.match(ann.sees(id, "verified").Evidence[0], "src/money.ts#nearest")
}

func TestASymbolIsFollowedThroughALongHistory(t *testing.T) {
	ann := newShop(t)
	id := ann.note(taxRound)
	ann.Write(taxFile, rateCode)
	ann.Write("src/money.ts", roundCode)
	ann.Commit("Move")
	for i := range 301 {
		ann.Write(fmt.Sprintf("docs/%d.md", i), "")
	}
	ann.Commit("Add many files")
	ann.sees(id, "verified: *is now src/money.ts#round")
}

func TestARepinLandsWhereTheChangedCodeWent(t *testing.T) {
	ann := newShop(t)
	symbol, lines := ann.note(taxRound), ann.note("deploy.yml:2-3")
	ann.Write(taxFile, rateCode)
	ann.Write("src/money.ts", strings.Replace(roundCode, "0.5", "0.4", 1))
	ann.Write("deploy.yml", "# One\n# Two\nname: shop\nreplicas: 3\nregion: us\n")
	ann.Commit("Move and change")
	ann.match(must(ann.memo.Diff(t.Context(), ann.sees(symbol, "stale"))), "*-  return Math.floor(cents + 0.5)*+  return Math.floor(cents + 0.4)")
	for id, want := range map[string]string{symbol: "src/money.ts#round", lines: "deploy.yml:4-5"} {
		ann.update(id, client.Change{Repin: true})
		ann.match(ann.sees(id, "verified").Evidence[0], want)
	}
}

func TestGoAndPythonAreFollowedToo(t *testing.T) {
	ann := newShop(t)
	for ext, code := range map[string]string{
		".go": "package shop\n\nfunc fee(n int) int {\n\treturn n + 30\n}\n",
		".py": "def fee(n):\n    return n + 30\n",
	} {
		ann.Write("a"+ext, code)
		ann.Commit("Add")
		id := ann.note("a" + ext + "#fee")
		ann.Remove("a" + ext)
		ann.Write("b"+ext, strings.Replace(code, "fee", "charge", 1))
		ann.sees(id, "verified: *is now b"+ext+"#charge")
		ann.replace("b"+ext, "30", "40")
		ann.sees(id, "stale")
	}
}

func TestACallIsFollowedWhenAnEndIsRenamed(t *testing.T) {
	ann := newShop(t)
	calls, never := ann.note("calls:"+cartTotal+"->"+taxRound), ann.note("!calls:src/tax.ts#rate->"+taxRound)
	ann.replace(taxFile, "round", "nearest")
	ann.replace(cartFile, "round", "nearest")
	ann.sees(calls, "verified: *is now calls:"+cartTotal+"->src/tax.ts#nearest")
	ann.Commit("Rename")
	ann.sees(calls, "verified: *is now calls:"+cartTotal+"->src/tax.ts#nearest")
	ann.sees(never, "verified")

	ann.replace(cartFile, "nearest(this.prices.length)", "0")
	ann.replace(taxFile, "0.2", "nearest(0.2)")
	ann.sees(calls, "stale: *no longer calls src/tax.ts#nearest")
	ann.sees(never, "stale: *now calls src/tax.ts#nearest")

	ann.Git("checkout", ".")
	ann.update(calls, client.Change{Repin: true})
	ann.match(ann.sees(calls, "verified").Evidence[0], "calls:*#nearest")
}

func TestARepinOfLinesLandsOnThemOrIsRefused(t *testing.T) {
	const above, pinned, below = "// one\n// two\n", "retry('upload', 3)\nlog('done')\n", "// three\n// four\n"
	ann := newShop(t)
	for i, c := range []struct{ name, after, want string }{
		{"reformatted and moved", "// new\n" + above + "retry(\n  \"upload\",\n  3,\n);\nlog(\"done\");\n" + below, ":4-8"},
		{"rewritten in place", "// new\n" + above + "retry('upload', 4)\nwait()\nlog('sent')\n" + below, ":4-6"},
		{"its end changed", "// new\n" + above + "retry('upload', 3)\nlog('sent')\n", ":4-5"},
		{"removed", above + below, ""},
		{"all is new", "a\nb\nc\nd\ne\n", ""},
	} {
		file := fmt.Sprintf("lines%d.js", i)
		ann.Write(file, above+pinned+below)
		ann.Commit(c.name)
		id := ann.note(file + ":3-4")
		ann.Write(file, c.after)
		if ann.sees(id, "stale"); c.want == "" {
			ann.refuses(id, client.Change{Repin: true}, "cannot be found")
			ann.refuses(id, client.Change{Confirm: new(true)}, "cannot be found")
			ann.update(id, client.Change{Evidence: &[]string{file + ":1-2"}})
			continue
		}
		ann.update(id, client.Change{Repin: true})
		if got := ann.sees(id, "verified").Evidence[0]; got != file+c.want {
			t.Errorf("%s: repinned to %s, want %s", c.name, got, c.want)
		}
	}
}

func TestAMovedSymbolsNoteIsFoundUnderItsNewFile(t *testing.T) {
	ann := newShop(t)
	bo := ann.join("Bo")
	id := ann.note(taxRound)
	ann.Git("mv", taxFile, "src/money.ts")
	ann.push()
	ann.sync()
	bo.pull()
	listed := must(bo.memo.List(t.Context(), client.Selection{Filter: workspace.Filter{Paths: []string{"src/money.ts"}}}))
	reminded := must(bo.hooks().Remind(t.Context(), client.Agent{}, client.Cue{Paths: []string{"src/money.ts"}, Limit: 5}))
	if len(listed) != 1 || len(reminded) != 1 || reminded[0].ID != id {
		t.Errorf("the list has %d notes, and the hook %d", len(listed), len(reminded))
	}
}
