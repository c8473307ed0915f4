package verify

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/memo/memo/workspace"
)

// Few distinct lines make copies and near misses common.
func TestLinesAreFoundExactlyWhereACopyIsNearest(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	someLines := func(n int) (lines []string) {
		for range n {
			lines = append(lines, []string{"a", "b", " b", "}", ""}[random.IntN(5)])
		}
		return lines
	}
	for range 3000 {
		old := someLines(3 + random.IntN(12))
		first := 1 + random.IntN(len(old)-2)
		e := workspace.Evidence{Kind: workspace.LinesEvidence, First: first, Last: first + random.IntN(3)}
		pinned := splitLines([]byte(strings.Join(old, "\n") + "\n"))[e.First-1 : e.Last]
		cl := claim{Evidence: e, pin: workspace.Pin{FirstLineHash: hash(pinned[0]), LinesHash: hashLines(pinned)}}

		at := random.IntN(len(old))
		now := slices.Replace(slices.Clone(old), at, at+random.IntN(2), someLines(1+random.IntN(4))...)
		away := func(line int) int { return max(line-first, first-line) }
		want := 0
		for i := range len(now) - len(pinned) + 1 {
			if slices.Equal(now[i:i+len(pinned)], old[e.First-1:e.Last]) && (want == 0 || away(i+1) < away(want)) {
				want = i + 1
			}
		}

		end := []string{"\n", "\r\n"}[random.IntN(2)]
		f, got := probeLines([]byte(strings.Join(now, end)+end), cl), 0
		if f.verdict == holds {
			if got = first; f.movedTo != nil {
				got = f.movedTo.First
			}
		}
		if got != want {
			t.Fatalf("lines %d-%d of %q are at %d in %q, want %d", e.First, e.Last, old, got, now, want)
		}
	}
}
