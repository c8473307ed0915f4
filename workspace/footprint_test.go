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
		for range random.IntN(8) {
			paths = append(paths, pick("", "a/", "a.b/c d/")+pick("x", "x.d", ".env", "é")+pick("", ".", ".ts", ".tsx"))
		}
		got := slices.Sorted(workspace.ListFiles(paths).Paths())
		if slices.Sort(paths); !slices.Equal(got, paths) {
			t.Fatalf("got %q, want %q", got, paths)
		}
	}
}
