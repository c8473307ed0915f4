package workspace

import (
	"math/rand/v2"
	"testing"
)

// Evidence is stored as its spelling, so a reader must get back what the gate checked.
func TestWhateverParsesIsSpelledSoThatItParsesTheSame(t *testing.T) {
	pieces := []string{
		"calls:", "!calls:", "imports:", "!imports:", "item:", "ran:", "said:", "src/", "C#/", "./", "../", "/", "a.ts", "[id].tsx",
		"é b", "#", "Cart.total", "#x", ":", ":4", "-", "9", `:"`, `"`, "'", "->", " ", "\n", "3F9A1c", ".",
		"b.json", "https://", "commit:", `\`, "[0]",
	}
	random, kinds := rand.New(rand.NewPCG(5, 5)), map[EvidenceKind]bool{}
	for range 200_000 {
		spelling := ""
		for range 1 + random.IntN(6) {
			spelling += pieces[random.IntN(len(pieces))]
		}
		e, err := ParseEvidence(spelling)
		if err != nil {
			continue
		}
		kinds[e.Kind] = true
		if again, err := ParseEvidence(e.String()); err != nil || again != e {
			t.Fatalf("%q is spelled %q, which gives %#v (%v), not %#v", spelling, e, again, err, e)
		}
	}
	if len(kinds) != int(ReferenceEvidence) {
		t.Errorf("only the kinds %v were tried", kinds)
	}
}
