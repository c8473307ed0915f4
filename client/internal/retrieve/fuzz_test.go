package retrieve_test

import (
	"testing"

	"github.com/memo/memo/internal/tokens"
)

func FuzzQuestion(f *testing.F) {
	for _, seed := range []string{"who calls Cart.total?", "src/cart/cart.ts:10-20", "how does checkout reach retry", "a -> b", "src/"} {
		f.Add(seed, uint16(300))
	}
	shop := newRepo(f, shopFiles(f))
	f.Fuzz(func(t *testing.T, query string, budget uint16) {
		shop.t = t
		if got := tokens.Estimate(shop.ask(query, int(budget)+1).Text); got > int(budget)+1 {
			t.Errorf("%q takes %d tokens of %d", query, got, int(budget)+1)
		}
	})
}
