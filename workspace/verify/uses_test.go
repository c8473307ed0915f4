package verify

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/memo/memo/codegraph"
)

func TestSpelledUsesReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	file := func() string { return pick("", "a/", "a/b c/", "%2F;/") + pick("x.ts", "é\t.ts") }
	for range 1000 {
		home, list := file(), ""
		uses := []use{{slot: "0", role: outside, exact: "12345678"}}
		for range random.IntN(4) {
			ref := codegraph.Ref{Path: file(), Name: pick("f", "A.b c", "*;", "a/b%20")}
			uses = append(uses, use{from: random.IntN(20), slot: throughValue, role: callee, exact: "abcdef01", loose: pick("", "23456789"), ref: ref})
		}
		for _, u := range uses {
			list += u.spell(home)
		}
		if got := parseUses(list, home); !reflect.DeepEqual(got, uses) {
			t.Fatalf("%q from %s gives %+v, want %+v", list, home, got, uses)
		}
	}
}
