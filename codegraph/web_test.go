package codegraph_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/codegraph/lang"
)

var components = []struct{ path, text, want string }{
	{"a.vue", `<!-- <script>function no() {}</script> -->
<template><template v-if="a > '</template>'">{{ "</template>" }}<br></template>
<script>function no() {}</script><p>it's</template>
<i18n>{"a": "<script>function no() {}</script>"}</i18n>
<script setup lang="ts" generic="T extends A<B>">
const a = <T>b
</script><script lang=ts>function c() {}</script >`, "a:6 c:7"},
	{"a.vue", "<template lang=\"pug\">\np <b> {{\n</template>\n<script lang='tsx'>\nconst a = () => <b>{c as D}</b>\n</script>", "a:5"},
	{"a.svelte", `<svelte:head><script>function no() {}</script></svelte:head>
{@html "<script>function no() {}</script>}"}
{#if a <b}<input on:click={() => a > "}"}>it's{/if}
<script module lang="ts" generics="T extends { a: B<C> }">
	export const a: number = 1
</script>
<script>
	$: b = a * 2
</script>`, "a:5 b:8"},
	{"a.astro", "---\nconst a = `\n---\n`\nif (a) return b\ninterface Props {}\n---\n" + `<script type="application/ld+json">{"a": 1}</script>
{/* <script>function no() {}</script> */}
{a && <p>it's</p>}<pre is:raw>{<script>function no() {}</script></pre>
<body>{a && <script>function c() {}</script>}</body>`, "a:2 Props:6 c:11"},
}

func declarationsOf(t *testing.T, path, text string) []codegraph.Declaration {
	t.Helper()
	language, _ := lang.For(path)
	declarations, err := language.Declarations([]byte(text))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return declarations
}

func TestComponentsHaveTheSymbolsOfTheirScripts(t *testing.T) {
	for _, tc := range components {
		for _, text := range []string{tc.text, "\ufeff" + strings.ReplaceAll(tc.text, "\n", "\r\n")} {
			var got []string
			for _, d := range declarationsOf(t, tc.path, text) {
				got = append(got, fmt.Sprintf("%s:%d", d.Name, d.Line))
			}
			if strings.Join(got, " ") != tc.want {
				t.Errorf("got %v, want %s in:\n%s", got, tc.want, text)
			}
		}
		if g := repoOf(t, "-- b.ts --\n-- "+tc.path+" --\n"+tc.text).graph(); g.ImportEdge(tc.path, "b.ts") != codegraph.Absent {
			t.Errorf("not read in full:\n%s", tc.text)
		}
	}
}

func TestAnyPieceOfAComponentIsRead(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, tc := range components {
		for end := range len(tc.text) {
			cut := random.IntN(end + 1)
			declarationsOf(t, tc.path, tc.text[:end])
			declarationsOf(t, tc.path, tc.text[:cut]+tc.text[end:])
		}
	}
}

func TestMarkupCanHideAnEdge(t *testing.T) {
	g := repoOf(t, `
-- db.ts --
export function drop() {}
-- base/Button.vue --
-- Other.vue --
-- a.vue --
<template><base-button @click="drop()" /></template>
<script setup>
import { drop } from "./db"
function f() {}
</script>
-- b.svelte --
{#await import("./db")}{/await}
-- c.vue --
<script lang="coffee">import "./db"</script>
`).graph()
	for name, tc := range map[string][2]codegraph.Presence{
		"the file's call":    {g.CallEdge(ref("a.vue"), ref("db.ts#drop")), codegraph.Possible},
		"a function's call":  {g.CallEdge(ref("a.vue#f"), ref("db.ts#drop")), codegraph.Absent},
		"a tag":              {g.ImportEdge("a.vue", "base/Button.vue"), codegraph.Possible},
		"no tag":             {g.ImportEdge("a.vue", "Other.vue"), codegraph.Absent},
		"an import":          {g.ImportEdge("b.svelte", "db.ts"), codegraph.Possible},
		"an unread language": {g.ImportEdge("c.vue", "db.ts"), codegraph.Possible},
	} {
		if tc[0] != tc[1] {
			t.Errorf("%s: got %v, want %v", name, tc[0], tc[1])
		}
	}
}

const objects = `
-- cart.ts --
export const cart = {
  rate: 0.2,
  limits: { most: 3 },
  tax(n) { return n * this.rate },
  total(n) { return Math.min(this.tax(n), cart.limits.most) },
  lines: { count() {} },
}
export const store = defineStore({ actions: { add() {} } })
-- a.ts --
import { cart, store } from "./cart"
`

func TestCallEdgeIntoAnObject(t *testing.T) {
	for _, tc := range []struct {
		code, to string
		want     codegraph.Presence
	}{
		{`const f = { g() { cart.tax(1) } }`, "cart.tax", codegraph.Present},
		{`function f() { cart.total(cart.rate) }`, "cart.tax", codegraph.Absent},
		{`function f(k) { cart[k]() }`, "cart.tax", codegraph.Possible},
		{`function f() { Object.values(cart).forEach((g) => g()) }`, "cart.tax", codegraph.Possible},
		{`const all = cart.lines; function f() { run(all) }`, "cart.lines.count", codegraph.Possible},
		{`function f() { store().add() }`, "store.actions.add", codegraph.Possible},
	} {
		if got := repoOf(t, objects+tc.code).graph().CallEdge(ref("a.ts#f"), ref("cart.ts#"+tc.to)); got != tc.want {
			t.Errorf("%s: got %v, want %v", tc.code, got, tc.want)
		}
	}
}

func TestCodeRestsOnTheMembersThatItUses(t *testing.T) {
	g := repoOf(t, objects+"function f() { cart.tax(1), cart.lines.count() }\nfunction g() { return cart.rate }").graph()
	for from, want := range map[string]string{
		"cart.ts#cart.tax":   "cart.rate",
		"cart.ts#cart.total": "cart.limits cart.tax",
		"a.ts#f":             "cart.lines.count cart.tax",
		"a.ts#g":             "cart cart.rate",
	} {
		var got []string
		for _, u := range g.Uses(ref(from)) {
			got = append(got, u.To.Name)
		}
		slices.Sort(got)
		if strings.Join(slices.Compact(got), " ") != want {
			t.Errorf("%s uses %v, want %s", from, got, want)
		}
	}
}

func TestAMembersFingerprintIsItsOwn(t *testing.T) {
	const before = "const cart = { tax(n) { return n * 2 }, fee: () => 1 }"
	for after, want := range map[string]string{
		"const cart = { tax(n) { return n * 2 }, fee: () => 2 }":          "cart cart.fee",
		"const cart = {\n 'tax'(n) { return n * 2; },\n fee: () => 1,\n}": "",
		before + "\ncart.tax = other":                                     "cart cart.tax",
	} {
		var changed []string
		now := declarationsOf(t, "a.ts", after)
		for i, d := range declarationsOf(t, "a.ts", before) {
			if d.Fingerprint != now[i].Fingerprint || d.Shape != now[i].Shape {
				changed = append(changed, d.Name)
			}
		}
		if strings.Join(changed, " ") != want {
			t.Errorf("%s: %v changed, want %s", after, changed, want)
		}
	}
}
