package capture

import (
	"slices"
	"testing"
)

func TestAnEditIsTiedToItsMethodAndNotToTheClassAroundIt(t *testing.T) {
	got := anchors("cart.ts", []string{"Cart", "Cart.total", "CartLine", "round"})
	if want := []string{"cart.ts#Cart.total", "cart.ts#CartLine", "cart.ts#round"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
