package golang_test

import (
	"go/format"
	"go/scanner"
	"go/token"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/codegraph/lang/internal/langtest"
)

func TestEdges(t *testing.T)   { langtest.EachProject(t, langtest.Edges) }
func TestMangled(t *testing.T) { langtest.EachProject(t, langtest.Mangled) }

func TestSymbols(t *testing.T) {
	langtest.Outline(t, "a.go", `package a

// Sum adds.
// More.
func (l *List[T]) Sum(
	from int, // inclusive
	opts struct{ A int "secret" },
) (T, error) {
	return zero, nil
}

// Levels.
const (
	Low Level = iota // the least
	high
	_
)

//go:embed x
var token, Other = "secret", 2

type List[T any] struct{ items []T }

//line other.y:100
type Reader interface{ Read() }

func init() {}
func init() {}
`, `
method List.Sum 5-10 true | func (l *List[T]) Sum(from int, opts struct{ A int }) (T, error) | Sum adds.
variable Low 14-14 true | const Low Level | the least
variable high 15-15 false | const high Level
variable token 20-20 false | var token
variable Other 20-20 true | var Other
type List 22-22 true | type List[T any] struct
interface Reader 25-25 true | type Reader interface
function init 27-27 false | func init()
`)
}

func TestFingerprintGroups(t *testing.T) {
	groups := [][]string{
		{"func f(n int) (int) { if (n > 0) { return f(n-1) };; return 0X1F }", "// doc\nfunc g(n int,\n) int {\n\tif n > 0 { // why\n\t\treturn g(n - 1)\n\t}\n\treturn 0x1F\n}"},
		{"func f() () { for ;x; {} }", "func f() { for x {} }"},
		{"func f() { for x();; {} }"}, {"func f() { for ;;x() {} }"},
		{"func (t *T) m() *T { return t.m() }", "func (t *U) n() *U { return t.n() }"},
		{"func (t T) m() *T { return t.m() }"},
		{"func (t *T) m() *T { return u.m() }", "func (t *T) n() *T { return u.m() }"},
		{"func f(f int) { use(f) }", "func g(f int) { use(f) }"},
		{"func f() { x.f(T{f: 1}) }", "func g() { x.f(T{f: 1}) }"},
		{"type N struct{ next *N; N2 int }", "type (\n\tM struct {\n\t\tnext *M\n\t\tN2 int\n\t}\n)"},
		{"type N struct{ a int `x` }"}, {"type N struct{ a int `y` }"}, {"type N struct{ a; int }"},
		{"type A = B"}, {"type A B"}, {"type A chan<- B"}, {"type A <-chan B"},
		{"var a = (x + y) * z"}, {"var a = x + y*z", "var b, a = 0, x + (y * z)"}, {"const a = x + y*z"},
		{"var a = x[i:]"}, {"var a = x[:i]"}, {"var a = f(x...)"}, {"var a = f(x)"},
		{`var a = "a b"`}, {`var a = "A b"`}, {"var a = 007i", "var a = 7i"}, {"var a = 007"},
		{"const (a = iota; b)", "const (z = 5; c = iota)"}, {"const (a = iota; x; b)"},
		{"const (a = 1; b = 2)", "const b = 2"},
		{"var _, a = f()"}, {"var a, _ = f()"},
		{"func init() { a() }; func init() { b() }"}, {"func init() { a() }; func init() { c() }"},
		{"func f() { a() }", "func broken() {\n\nfunc f() { a() }"},
		{"func f() { a( 1 2 }"}, {"func f() { a( 1 3 }"},
	}
	for _, group := range groups {
		for i := range group {
			group[i] = "package p\n" + group[i]
		}
	}
	langtest.Groups(t, "a.go", groups)
}

// ownSource is this package's code, a sample of real Go that is always at hand.
func ownSource(t *testing.T) (sources []string) {
	names, _ := filepath.Glob("*.go")
	for _, name := range names {
		src, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		sources = append(sources, string(src))
	}
	return sources
}

type lexeme struct {
	kind       token.Token
	start, end int
}

// lex returns the tokens that follow the imports.
func lex(src string) (list []lexeme) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(src))
	s.Init(file, []byte(src), nil, 0)
	body := strings.Index(src, "\nfunc ")
	for pos, kind, text := s.Scan(); kind != token.EOF; pos, kind, text = s.Scan() {
		if text == "" {
			text = kind.String()
		}
		if start := file.Offset(pos); start > body && text != "\n" {
			list = append(list, lexeme{kind, start, start + len(text)})
		}
	}
	return list
}

func TestLayoutAndCommentsChangeNoFingerprint(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, src := range ownSource(t) {
		messy := src
		for _, l := range slices.Backward(lex(src)) {
			gaps := []string{"", "  ", " /* c */ "}
			if l.kind == token.COMMA || l.kind == token.LBRACE || l.kind == token.LPAREN {
				gaps = append(gaps, "\n", " // c\n\n")
			}
			messy = messy[:l.end] + gaps[r.IntN(len(gaps))] + messy[l.end:]
		}
		tidy, err := format.Source([]byte(messy))
		if err != nil {
			t.Fatal(err)
		}
		want := langtest.Declarations(t, "a.go", src)
		for _, variant := range []string{messy, string(tidy), "\ufeff" + strings.ReplaceAll(src, "\n", "\r\n")} {
			if !slices.EqualFunc(want, langtest.Declarations(t, "a.go", variant), func(a, b codegraph.Declaration) bool {
				return a.Fingerprint == b.Fingerprint && a.Shape == b.Shape && a.Trivial == b.Trivial && slices.Equal(a.Names, b.Names)
			}) {
				t.Errorf("fingerprints or shapes changed in:\n%s", variant)
			}
		}
	}
}

func TestAnyOtherEditChangesAFingerprint(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for _, src := range ownSource(t) {
		was, list := langtest.Declarations(t, "a.go", src), lex(src)
		for range 40 {
			l := list[r.IntN(len(list))]
			with := []string{"zz", "77", "-", ""}[r.IntN(4)]
			switch l.kind {
			case token.COMMA, token.SEMICOLON, token.LPAREN, token.RPAREN, token.FUNC, token.TYPE, token.CONST, token.VAR:
				continue // these may be optional, or outside every symbol
			}
			now := langtest.Declarations(t, "a.go", src[:l.start]+" "+with+" "+src[l.end:])
			if with != src[l.start:l.end] && slices.EqualFunc(was, now, func(a, b codegraph.Declaration) bool {
				return a.Name == b.Name && a.Fingerprint == b.Fingerprint
			}) {
				t.Errorf("no change when %q became %q before %.40q", src[l.start:l.end], with, src[l.end:])
			}
		}
	}
}

func TestHostileSourceEnds(t *testing.T) {
	const head = "package p\n"
	langtest.Hostile(t, "a.go", map[string]string{
		"empty":           "",
		"deep":            head + "var a = " + strings.Repeat("f(\n", 10000) + strings.Repeat(")", 10000),
		"deeper":          head + "var a = " + strings.Repeat("(", 200000),
		"blocks":          head + "func f() " + strings.Repeat("{\n", 10000) + strings.Repeat("}", 10000),
		"indexes":         head + "func f() { a" + strings.Repeat("[0]()", 10000) + "}",
		"chain":           head + "type T struct{}\nfunc (T) m() T\nfunc f(x0 T) {\n" + langtest.Numbered(10000, "x%[2]d := x%[1]d.m()\n") + "}",
		"cycles":          head + "type A struct{ *B; *A }\ntype B struct{ *A; *B }\ntype C C\ntype G[T any] G[G[T]]\nvar x, y = y, x\nfunc f(a A, c C, g G[A]) { a.m(); c.m(); x.m(); g.m() }",
		"inherited value": head + "const (\na = " + strings.Repeat("iota+", 5000) + "1\n" + langtest.Numbered(10000, "c%[1]d_%[2]d\n") + ")",
		"shared names":    head + "const (\na = " + langtest.Numbered(5000, "n%[1]d_%[2]d+") + "1\n" + langtest.Numbered(10000, "c%[1]d_%[2]d\n") + ")",
		"shared init":     head + "func init() {\nn := 1\n" + langtest.Numbered(10000, "v%[1]d_%[2]d = n\n") + "}",
		"all broken":      head + strings.Repeat("func f( {\n", 10000),
	})
}
