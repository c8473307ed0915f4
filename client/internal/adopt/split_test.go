package adopt

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/memo/memo/workspace"
)

func describe(points []Point) (text string) {
	for _, p := range points {
		text += fmt.Sprintf("%s: %s\n", p.Type, p.Text())
	}
	return text
}

// Each file of the archive is followed by the points that it gives.
func TestPoints(t *testing.T) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "points.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(archive.Files); i += 2 {
		source, want := string(archive.Files[i].Data), string(archive.Files[i+1].Data)
		for _, marker := range []string{"- ", "* ", "+ ", "• ", "1. "} {
			restyled := strings.NewReplacer("\n- ", "\n"+marker, "\n  - ", "\n    "+marker).Replace(source)
			if diff := cmp.Diff(want, describe(split(restyled))); diff != "" {
				t.Errorf("%s, listed with %q:\n%s", archive.Files[i].Name, marker, diff)
				break
			}
		}
	}
}

func TestEveryPointIsAValidNote(t *testing.T) {
	pieces := []string{
		"\n", "\n\n", "\n- ", "\n  - ", "\n# ", "\n## Decision\n", "\n## Steps\n", "\n```sh\n", "\n```\n", "|", "\n|---|---|\n", "**", "`", ":", ". A",
		"[ ] ", "[a](", ")", "。", " word", " a/b.ts", "It ", "Why: ", "<!--", "-->", "---\ntype: user\n---\n", strings.Repeat("長", 1100), strings.Repeat(" long", 700),
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var source strings.Builder
		for range random.IntN(25) {
			source.WriteString(pieces[random.IntN(len(pieces))])
		}
		for _, p := range split(source.String()) {
			it := workspace.Item{ID: p.id("repo"), Type: p.Type, Text: p.Text()}
			it.Clean()
			if err := it.Validate(); err != nil || !utf8.ValidString(p.Text()) || p.Line < 1 {
				t.Fatalf("%q gives %+v: %v", source.String(), p, err)
			}
		}
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}
