package tokens_test

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/memo/memo/internal/tokens"
)

// The real counts in this file come from bench/tokens/tokenizers.mjs.

func TestNoRealTokenizerCountsMore(t *testing.T) {
	for _, c := range []struct {
		text string
		most int
	}{
		{"a", 1},
		{"The cache is cleared after the redirect.\n", 9},
		{"export const f = <A>(xs: ReadonlyArray<A>): A[] => [...xs];\n", 24},
		{"if err != nil {\n\t\t\treturn nil, err\n\t\t}\r\n", 15},
		{"9d6379c1f0a4b7e2d5c8a1f4b7e0d3c6a9f2b5e8", 38},
		{"123e4567-e89b-12d3-a456-426614174000", 20},
		{"h1:Zk3vQ9xLw0pTn+Yb7/RcJ2mHs8UaE4dGfO1iVqXyW5o=", 46},
		{"vofepriucouepxrwcoq ", 12},
		{"'status' 'timeout' 'ddl'", 10},
		{"1 22 333 4444 3.14159265358979", 16},
		{"重试parseURL时缓存失效，请清除后再试。", 18},
		{"キャッシュが壊れたので再起動した。", 17},
		{"캐시를 지우면 값이 사라진다", 16},
		{"Кэш очищается после перенаправления", 16},
		{"कैश साफ़ हो गया है", 20},
		{"👩\u200d👩\u200d👧\u200d👦🇯🇵✅🎉", 29},
		{"ﷺ㌀½", 21},
		{"a → b — “c” …", 8},
		{strings.Repeat(" ", 200) + "x", 4},
		{strings.Repeat("\n", 50), 4},
	} {
		if got := tokens.Estimate(c.text); got < c.most {
			t.Errorf("Estimate(%q) = %d, but a tokenizer counts %d", c.text, got, c.most)
		}
	}
}

func notes(tb testing.TB) string {
	data, err := os.ReadFile("testdata/notes.txt")
	if err != nil {
		tb.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r", "")
}

func TestEnglishNotesWasteAtMostAQuarter(t *testing.T) {
	const fewest, most = 761, 809
	if got := tokens.Estimate(notes(t)); got < most || got > fewest*5/4 {
		t.Errorf("Estimate = %d, want %d to %d", got, most, fewest*5/4)
	}
}

func TestLinesAddUp(t *testing.T) {
	if got := tokens.Estimate(""); got != 0 {
		t.Errorf("the empty text costs %d", got)
	}
	pieces := []string{"the", "URL", " ", "  ", "\t", "\n", "\r", "'", "s", "12", "=>", "缓", "\u0301", "ﷺ", "\xff", "\x00"}
	r := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		var b strings.Builder
		for range r.IntN(8) {
			b.WriteString(pieces[r.IntN(len(pieces))])
		}
		return b.String()
	}
	for range 20_000 {
		a, b := text()+"\n", text()
		if whole := tokens.Estimate(a + b); whole > tokens.Estimate(a)+tokens.Estimate(b) || whole < tokens.Estimate(a) {
			t.Fatalf("%q and %q cost %d together", a, b, whole)
		}
	}
}

func BenchmarkEstimate(b *testing.B) {
	text := notes(b)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		tokens.Estimate(text)
	}
}
