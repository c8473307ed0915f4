package codegraph_test

import (
	"os"
	"strings"
	"testing"
)

func TestFactsOfVersion1Open(t *testing.T) {
	r := repoOf(t, "-- cart.ts --\n-- tax.ts --\nexport function round() {}\n")
	var err error
	if r.stored["cart.ts"], err = os.ReadFile("../testdata/formats/v1/facts.bin"); err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	if err := r.graph().Export(&got); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"name":"Cart.total","kind":"method","line":4`, `"from":"cart.ts","to":"tax.ts"`, `"from":"cart.ts#Cart.total","to":"tax.ts#round"`} {
		if !strings.Contains(got.String(), want) {
			t.Errorf("want %s in:\n%s", want, &got)
		}
	}
}
