package terms_test

import (
	"testing"
	"unicode/utf8"

	"github.com/memo/memo/internal/terms"
)

// The index stores terms as text, and keeps control characters for its own keys.
func FuzzTerms(f *testing.F) {
	f.Add("maxRetryBudget in src/cart_total.ts isn't naïve: 東京タワー ＡＢＣ v1.2")
	f.Fuzz(func(t *testing.T, text string) {
		for _, term := range append(terms.Index(text), terms.Query(text)...) {
			if term == "" || term[0] < ' ' || !utf8.ValidString(term) {
				t.Errorf("%q has the term %q", text, term)
			}
		}
	})
}
