package textfmt_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/memo/memo/internal/textfmt"
)

func TestShortenedTextIsTheLongestWholeStartThatFits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune("a é가🙂")
	for range 2000 {
		runes := make([]rune, random.IntN(8))
		for i := range runes {
			runes[i] = alphabet[random.IntN(len(alphabet))]
		}
		s, n := string(runes), random.IntN(12)-1
		head := string(runes[:max(0, min(n, len(runes)))])
		if got := textfmt.Head(s, n); got != head {
			t.Fatalf("Head(%q, %d) = %q", s, n, got)
		}
		clipped := head
		if head != s && n > 0 {
			clipped = string(runes[:n-1]) + "…"
		}
		if got := textfmt.Clip(s, n); got != clipped {
			t.Fatalf("Clip(%q, %d) = %q", s, n, got)
		}
		got := textfmt.HeadBytes(s, n)
		rest, isStart := strings.CutPrefix(s, got)
		_, next := utf8.DecodeRuneInString(rest)
		if !isStart || !utf8.ValidString(got) || len(got) > max(n, 0) || rest != "" && len(got)+next <= n {
			t.Fatalf("HeadBytes(%q, %d) = %q", s, n, got)
		}
	}
}

func TestCountsHaveCommasAndPlurals(t *testing.T) {
	for n, want := range map[int]string{0: "0 files", 1: "1 file", 999: "999 files", -100: "-100 files", -1000: "-1,000 files", 1234567: "1,234,567 files"} {
		if got := textfmt.Count(n, "file"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
