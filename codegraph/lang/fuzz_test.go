package lang_test

import (
	"io"
	"testing"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/codegraph/lang"
)

var fuzzed = []struct{ path, src string }{
	{"a.ts", "import { g } from './a'; export class A<T> extends B { f = (x?: T) => g(`${x}`)!.h(); }"},
	{"a.tsx", "export default function A() { return <b c={f(1)}>{' '}d</b>; }"},
	{"a.js", "const { g } = require('./a'); module.exports = { f() { return /x/.test(g()); } };"},
	{"a.py", "from .a import g\nclass A(B):\n    @p\n    def f(self, x: 'A'): return g(f'{x!r}').h()\n"},
	{"a.go", "package a\nimport \"b\"\ntype A struct{ b.B }\nfunc (a *A) F() { a.G(b.H[int]()) }\n"},
	{"tsconfig.json", `{"extends": "./b", /* c */ "compilerOptions": {"paths": {"@/*": ["src/*"],}}}`},
	{"package.json", `{"name": "a", "exports": {".": {"import": "./a.ts"}}, "imports": {"#b/*": "./*.ts"}}`},
	{"go.mod", "module example.com/a // b\nreplace c => ../c\n"},
}

func extracted(which uint8, src []byte) (path string, data []byte, err error) {
	path = fuzzed[int(which)%len(fuzzed)].path
	language, _ := lang.For(path)
	facts, err := language.Extract(src)
	if err != nil {
		return path, nil, err
	}
	if language.Source() {
		_, _ = language.Declarations(src)
	}
	data, err = facts.MarshalBinary()
	return path, data, err
}

func link(t *testing.T, path string, facts *codegraph.Facts) {
	g := codegraph.New([]string{path}, func(string) *codegraph.Facts { return facts })
	if err := g.Export(io.Discard); err != nil {
		t.Error(err)
	}
	for _, s := range g.Symbols(path) {
		g.Uses(s.Ref)
	}
}

func FuzzExtract(f *testing.F) {
	for i, file := range fuzzed {
		f.Add(uint8(i), []byte(file.src))
	}
	f.Fuzz(func(t *testing.T, which uint8, src []byte) {
		path, data, err := extracted(which, src)
		if err != nil {
			return
		}
		facts, err := codegraph.UnmarshalFacts(data)
		if err != nil {
			t.Fatalf("the facts of %q cannot be read back: %v", src, err)
		}
		link(t, path, facts)
	})
}

// Facts come from teammates, so any that decode must be safe to link.
func FuzzFacts(f *testing.F) {
	for i, file := range fuzzed {
		_, data, err := extracted(uint8(i), []byte(file.src))
		if err != nil {
			f.Fatal(err)
		}
		f.Add(uint8(i), data)
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		if facts, err := codegraph.UnmarshalFacts(data); err == nil {
			link(t, fuzzed[int(which)%len(fuzzed)].path, facts)
		}
	})
}
