// Package langtest holds the checks that the tests of several languages share.
package langtest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/codegraph/lang"
)

// A Project is a set of files by path.
type Project map[string][]byte

// EachProject runs a subtest for each archive in testdata. Its comment is want.
func EachProject(t *testing.T, test func(t *testing.T, p Project, want string)) {
	names, _ := filepath.Glob("testdata/*.txtar")
	if len(names) == 0 {
		t.Fatal("no archives in testdata")
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			p, want := readArchive(t, name)
			test(t, p, want)
		})
	}
}

func readArchive(t *testing.T, name string) (_ Project, comment string) {
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	p := Project{}
	for _, file := range archive.Files {
		p[file.Name] = file.Data
	}
	return p, string(archive.Comment)
}

// Graph links a project from its stored facts, after change has had their bytes.
func (p Project) Graph(change func(stored []byte)) *codegraph.Graph {
	loaded := map[string]*codegraph.Facts{}
	paths := slices.Sorted(maps.Keys(p))
	for _, path := range paths {
		language, _ := lang.For(path)
		if facts, err := language.Extract(p[path]); err == nil {
			stored, _ := facts.MarshalBinary()
			change(stored)
			loaded[path], _ = codegraph.UnmarshalFacts(stored) // nil is a skipped file
		}
	}
	return codegraph.New(paths, func(path string) *codegraph.Facts { return loaded[path] })
}

// Edges checks a project against lines of these forms:
//
//	a.go#f calls b.go#g b.go#h    all that f calls; every caller must have a line
//	a.go imports b.go c.go        all that a.go imports
//	a.go#f possible b.go#g        likewise "absent"; without "#" it is about imports
func Edges(t *testing.T, p Project, want string) {
	g := p.Graph(func([]byte) {})
	wantCalls, gotCalls := map[string][]string{}, map[string][]string{}
	for line := range strings.Lines(want) {
		words := strings.Fields(line)
		if len(words) < 2 || words[0] == "#" {
			continue
		}
		from, verb, targets := words[0], words[1], slices.Sorted(slices.Values(words[2:]))
		switch verb {
		case "calls":
			wantCalls[from] = targets
		case "imports":
			if got := g.Imports(from); !slices.Equal(got, targets) {
				t.Errorf("%s imports %v, want %v", from, got, targets)
			}
		default:
			for _, to := range targets {
				if got := presence(g, from, to); got != verb {
					t.Errorf("%s -> %s is %s, want %s", from, to, got, verb)
				}
			}
		}
	}
	for _, from := range callers(g) {
		for _, to := range g.Callees(from) {
			gotCalls[from.String()] = append(gotCalls[from.String()], to.String())
		}
		slices.Sort(gotCalls[from.String()])
	}
	if diff := cmp.Diff(wantCalls, gotCalls); diff != "" {
		t.Errorf("calls (-want +got):\n%s", diff)
	}
}

func presence(g *codegraph.Graph, from, to string) string {
	fromPath, fromName, call := strings.Cut(from, "#")
	toPath, toName, _ := strings.Cut(to, "#")
	target := codegraph.Ref{Path: toPath, Name: toName}
	if _, ok := g.Symbol(target); !ok && toName != "" || !slices.Contains(g.Paths(), fromPath) || !slices.Contains(g.Paths(), toPath) {
		return "misspelled"
	}
	if call {
		return g.CallEdge(codegraph.Ref{Path: fromPath, Name: fromName}, target).String()
	}
	return g.ImportEdge(from, to).String()
}

func callers(g *codegraph.Graph) (refs []codegraph.Ref) {
	for _, path := range g.Paths() {
		refs = append(refs, codegraph.Ref{Path: path})
		for _, s := range g.Symbols(path) {
			refs = append(refs, s.Ref)
		}
	}
	return refs
}

// Mangled checks that damage to a project's source, or to its stored facts,
// neither panics nor hangs, and that every edge still ends in the project.
func Mangled(t *testing.T, p Project, _ string) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 0))
		mangled, change := maps.Clone(p), func(stored []byte) { stored[r.IntN(len(stored))] = byte(r.IntN(40)) }
		if seed%2 == 0 {
			change = func([]byte) {}
			for _, path := range slices.Sorted(maps.Keys(p)) {
				src := p[path]
				cut, from := r.IntN(len(src)+1), r.IntN(len(src)+1)
				mangled[path] = slices.Concat(src[:cut], src[from:min(len(src), from+r.IntN(9))], src[min(len(src), cut+r.IntN(9)):])
				Declarations(t, path, string(mangled[path]))
			}
		}
		g := mangled.Graph(change)
		refs := callers(g)
		for _, from := range refs {
			to := refs[r.IntN(len(refs))]
			g.CallEdge(from, to)
			g.Uses(from)
			g.ImportEdge(from.Path, to.Path)
			for _, callee := range g.Callees(from) {
				if !slices.Contains(refs, callee) {
					t.Fatalf("seed %d: %s calls %s, which does not exist", seed, from, callee)
				}
			}
		}
	}
}

// Declarations returns a file's declarations, or none if it is skipped.
func Declarations(t *testing.T, path, src string) []codegraph.Declaration {
	t.Helper()
	language, _ := lang.For(path)
	declarations, err := language.Declarations([]byte(src))
	if err != nil {
		t.Logf("%s is skipped: %v", path, err)
	}
	return declarations
}

// Fingerprints returns the fingerprints of a file's symbols, in order.
func Fingerprints(t *testing.T, path, src string) (sums []string) {
	t.Helper()
	for _, d := range Declarations(t, path, src) {
		sums = append(sums, d.Fingerprint)
	}
	if len(sums) == 0 {
		t.Fatalf("no symbols in:\n%s", src)
	}
	return sums
}

// Groups checks that the last symbols of the sources in one group have one
// fingerprint, and that no two groups share theirs.
func Groups(t *testing.T, path string, groups [][]string) {
	t.Helper()
	partitions(t, groups, func(src string) string {
		sums := Fingerprints(t, path, src)
		return sums[len(sums)-1]
	})
}

// partitions checks that the sources of a group have one hash, which no other group has.
func partitions(t *testing.T, groups [][]string, hash func(src string) string) {
	t.Helper()
	seen := map[string]string{}
	for _, group := range groups {
		first := hash(group[0])
		for _, src := range group[1:] {
			if hash(src) != first {
				t.Errorf("these differ:\n%s\n---\n%s", group[0], src)
			}
		}
		if other, ok := seen[first]; ok {
			t.Errorf("these are alike:\n%s\n---\n%s", other, group[0])
		}
		seen[first] = group[0]
	}
}

// Outline checks all that is known of a file's symbols, one to a line.
func Outline(t *testing.T, path, src, want string) {
	t.Helper()
	var got strings.Builder
	for _, s := range (Project{path: []byte(src)}).Graph(func([]byte) {}).Symbols(path) {
		fmt.Fprintf(&got, "\n%s %s %d-%d %t | %s | %s", s.Kind, s.Name, s.Line, s.EndLine, s.Exported, s.Signature, s.Doc)
	}
	if diff := cmp.Diff(want, strings.ReplaceAll(got.String()+"\n", " | \n", "\n")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// Hostile checks that each source is either skipped or handled to the end.
// The test's timeout catches one that stalls.
func Hostile(t *testing.T, path string, sources map[string]string) {
	for name, src := range sources {
		t.Run(name, func(t *testing.T) {
			g := Project{path: []byte(src)}.Graph(func([]byte) {})
			g.CallEdge(codegraph.Ref{Path: path}, codegraph.Ref{Path: path})
			symbols := g.Symbols(path)
			declarations := slices.DeleteFunc(Declarations(t, path, src), func(d codegraph.Declaration) bool { return d.Kind == codegraph.Part })
			if len(symbols) != len(declarations) {
				t.Errorf("%d symbols, but %d declarations", len(symbols), len(declarations))
			}
			for _, s := range symbols[:min(len(symbols), 10)] {
				g.Uses(s.Ref)
			}
		})
	}
}

// Numbered joins n copies of a format, which gets each copy's number and the next.
func Numbered(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}
