package workspace_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/memo/memo/workspace"
)

func TestAFileListGivesBackItsPaths(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range 2000 {
		var paths []string
		for range random.IntN(16) {
			paths = append(paths, pick("", "a/", "a/a/", "x.d/", "x.d/c d/")+pick("x", "x.d", ".env", "é", "3", "%20 ")+pick("", ".", ".ts", ".tsx", ".t s"))
		}
		got := slices.Collect(workspace.ListFiles(paths).Paths())
		if slices.Sort(paths); !slices.Equal(got, slices.Compact(paths)) {
			t.Fatalf("got %q, want %q", got, paths)
		}
	}
}

func TestAFileListSpellsEachNameOnce(t *testing.T) {
	got := workspace.ListFiles([]string{"src/net/tsconfig.json", "src/net.ts", "src/net.tsx", "src/tsconfig.json", "tsconfig.json"})
	if want := workspace.FileList("src/ net.ts /.tsx net/ tsconfig.json .. /3 .. /3"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestADamagedFileListEndsAtTheDamage(t *testing.T) {
	for _, damage := range []string{"/9", "/-1", "/", "/x"} {
		if got := slices.Collect(workspace.FileList(".. ..  a " + damage + " b").Paths()); !slices.Equal(got, []string{"a"}) {
			t.Errorf("with %q, got %q", damage, got)
		}
	}
}
