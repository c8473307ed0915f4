package langtest

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/memo/memo/codegraph"
)

// Uses checks the project in an archive against the lines of its comment:
//
//	a.go#f: Max=b.go#Max g=b.go#g() os.Exit=<os#Exit> =b.go#T.m()
//
// That is all that f uses: each name, its target, and "()" if it is called.
func Uses(t *testing.T, file string) {
	p, want := readArchive(t, file)
	g := p.Graph(func([]byte) {})
	for line := range strings.Lines(want) {
		words := strings.Fields(line)
		if len(words) == 0 || words[0] == "#" {
			continue
		}
		from := codegraph.Ref{}
		from.Path, from.Name, _ = strings.Cut(strings.TrimSuffix(words[0], ":"), "#")
		p.declaration(t, from)
		var got []string
		for _, u := range g.Uses(from) {
			word := u.Name + "=<" + u.Outside + ">"
			if u.Outside == "" {
				p.declaration(t, u.To)
				word = u.Name + "=" + u.To.String()
			}
			if u.Called {
				word += "()"
			}
			got = append(got, word)
		}
		if diff := cmp.Diff(slices.Sorted(slices.Values(words[1:])), slices.Sorted(slices.Values(got))); diff != "" {
			t.Errorf("%s uses (-want +got):\n%s", from, diff)
		}
	}
	Mangled(t, p, "")
}

func (p Project) declaration(t *testing.T, ref codegraph.Ref) codegraph.Declaration {
	t.Helper()
	return Declared(t, ref.Path, string(p[ref.Path]), ref.Name)
}

// Declared returns the declaration of a name, which must be there.
func Declared(t *testing.T, path, src, name string) codegraph.Declaration {
	t.Helper()
	all := Declarations(t, path, src)
	i := slices.IndexFunc(all, func(d codegraph.Declaration) bool { return d.Name == name })
	if i < 0 {
		t.Fatalf("%s does not declare %s:\n%s", path, name, src)
	}
	return all[i]
}

// Shapes checks that a name has one Shape in all the sources of a group, and
// that no two groups share theirs. Each source follows head.
func Shapes(t *testing.T, path, head, name string, groups [][]string) {
	t.Helper()
	partitions(t, groups, func(src string) string { return Declared(t, path, head+src, name).Shape })
}

// Which checks which of a file's declarations have a property.
func Which(t *testing.T, path, src string, has func(codegraph.Declaration) bool, want string) {
	t.Helper()
	var got []string
	for _, d := range Declarations(t, path, src) {
		if has(d) {
			got = append(got, d.Name)
		}
	}
	if diff := cmp.Diff(strings.Fields(want), got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
