package codegraph_test

import (
	"strings"
	"testing"

	"github.com/memo/memo/codegraph"
)

func TestDotted(t *testing.T) {
	for want, spellings := range map[string]string{
		"Cart.tax":         "Cart.tax|Cart::tax|::Cart::tax|Cart#tax(int, long)|Cart->tax|Cart::r#tax|Cart::$tax|Cart<Vec<T>>::tax|<Cart as Taxed<u8>>::tax",
		"App.Cart.tax":     `\App\Cart::tax()`,
		"Cart.#tax":        "Cart.#tax",
		"Cart.<=>":         "Cart#<=>",
		"Cart.operator()":  "Cart::operator ()",
		"Cart.operator->":  "Cart::operator->",
		"Cart.operatorFor": "Cart::operatorFor(x)",
	} {
		for spelling := range strings.SplitSeq(spellings, "|") {
			if got := codegraph.Dotted(spelling); got != want {
				t.Errorf("Dotted(%q) = %q, want %q", spelling, got, want)
			}
		}
	}
}
