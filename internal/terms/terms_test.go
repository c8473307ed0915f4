package terms_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/memo/memo/internal/terms"
)

// A change to these terms needs a new terms.Version.
func TestIndex(t *testing.T) {
	for text, want := range map[string]string{
		"The retries were retried":  "retri retri",
		"maxRetryBudget":            "max retri budget maxretrybudget",
		"MAX_RETRY_BUDGET":          "max retri budget maxretrybudget",
		"HTTPServer parseURLs":      "http server httpserver pars url parseurl",
		"pkg/x.go:12":               "pkg x go x.go pkg/x.go 12",
		"sha256 i18n 9d6379c":       "sha 256 sha256 i18n 9d6379c",
		"Cart's total doesn’t hold": "cart total hold",
		"OAuth2":                    "o auth 2 oauth2 oauth",
		"C++ and C#":                "c++ c#",
		"Café ＡＰＩ Straße":           "cafe api strass",
		"缓存x":                       "缓 缓存 存 x",
		"to be or not":              "to be or not",
		`foo"bar`:                   "foo bar",
		"a-b":                       "b ab",
		"* \x00 \xff ❤️":            "",
	} {
		if got := strings.Join(terms.Index(text), " "); got != want {
			t.Errorf("Index(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestWeighDiscountsPiecesAndFiller(t *testing.T) {
	got := fmt.Sprint(terms.Weigh("fix concatMap and the read-only map"))
	if want := "[{fix 0.35} {concat 0.35} {map 1} {concatmap 1} {read 1} {onli 0.35} {readon 1}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestQueryIsDistinctAndFallsBackToStopWords(t *testing.T) {
	for text, want := range map[string]string{"the cache of caches": "cach", "NOT": "not", "": "", "*": ""} {
		if got := strings.Join(terms.Query(text), " "); got != want {
			t.Errorf("Query(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestEveryTermOfAQueryHits(t *testing.T) {
	for text, queries := range map[string][]string{
		"重试parseURL时缓存失效":                       {"缓存", "parseURL", "时", "缓存失效", "parse_url"},
		"ｷｬｯｼｭが壊れたサーバー":                         {"キャッシュ", "壊", "サーバー"},
		"캐시를 지우면 값이 사라진다":                       {"캐시", "값"},
		"see src/cart/lineItem.ts.":             {"lineItem.ts", "line items", "src/cart/lineItem.ts", `src\cart\lineItem.ts`},
		"The build broke on re\u0301sume\u0301": {"breaks", "résumé", "RESUME"},
	} {
		indexed := terms.Index(text)
		for _, query := range queries {
			asked := terms.Query(query)
			if len(asked) == 0 || slices.ContainsFunc(asked, func(term string) bool { return !slices.Contains(indexed, term) }) {
				t.Errorf("%q gives %q, not all in %q", query, asked, indexed)
			}
		}
	}
}

func TestTermsAreStorableAndATextFindsItself(t *testing.T) {
	pieces := []string{"a", "The", "URL", "é", "İ", "缓", "ｶﾞ", "한", "ก", "\x00", "\xff", "\u0301", "_", "-", ".", "/", " ", "'s", "n't", "++", "7", "😀", strings.Repeat("ж", 21)}
	r := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var b strings.Builder
		for range r.IntN(12) {
			b.WriteString(pieces[r.IntN(len(pieces))])
		}
		indexed := terms.Index(b.String())
		for _, term := range indexed {
			if term == "" || len(term) > 64 || !utf8.ValidString(term) || strings.ContainsAny(term, "\x00 ") {
				t.Fatalf("Index(%q) has the term %q", b.String(), term)
			}
		}
		for _, term := range terms.Query(b.String()) {
			if !slices.Contains(indexed, term) {
				t.Fatalf("Query(%q) has %q, which Index lacks", b.String(), term)
			}
		}
	}
}

func BenchmarkIndex(b *testing.B) {
	const note = "The checkout retries a failed payment three times; maxRetryBudget in src/cart/retry.ts caps the total wait."
	b.SetBytes(int64(len(note)))
	for b.Loop() {
		terms.Index(note)
	}
}
