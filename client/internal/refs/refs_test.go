package refs

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/memo/memo/client/internal/markdown"
	"github.com/memo/memo/codegraph"
)

func all(text string) (found []Ref) {
	for _, b := range markdown.Parse(text).Blocks {
		found = append(found, In(b)...)
	}
	return found
}

func TestEvidence(t *testing.T) {
	files := NewFiles([]string{"src/cart.ts", "src/tax.ts", "src/a/index.ts", "src/b/index.ts", "docs/my guide.md", "pkg/__init__.py", "Makefile"})
	symbols := []codegraph.Ref{
		{Path: "src/cart.ts", Name: "total"}, {Path: "src/tax.ts", Name: "total"}, {Path: "src/tax.ts", Name: "rate"},
		{Path: "src/cart.ts", Name: "Cart.addItem"},
	}
	declared := func(name string) (found []codegraph.Ref) {
		for _, symbol := range symbols {
			if symbol.Name == name || strings.HasSuffix(symbol.Name, "."+name) {
				found = append(found, symbol)
			}
		}
		return found
	}
	for text, want := range map[string]string{
		"`total` in `src/cart.ts` is in cents":            "src/cart.ts#total",
		"`total` in cart.ts calls into `src/tax.ts`":      "src/cart.ts#total src/tax.ts",
		"The `total()` function (`src/tax.ts:12`)":        "src/tax.ts#total",
		"See `src/cart.ts::total` and src/tax.ts#rate.":   "src/cart.ts#total src/tax.ts#rate",
		"`src/cart.ts#gone`":                              "src/cart.ts",
		"Call addItem, or `Cart::addItem(item)`":          "src/cart.ts#Cart.addItem",
		"`total`, `rate`, `index.ts`, `src/`, and/or":     "",
		"[Guide](my%20guide.md#top), **pkg/__init__.py**": "docs/my guide.md pkg/__init__.py",
		"~~`src/cart.ts`~~ `Makefile` `src\\tax.ts`":      "Makefile src/tax.ts",
		"```\nsrc/\n├── a/\n│   └── index.ts # x\n```":    "src/a/index.ts",
		"```\nsrc/\n  b/\n    index.ts\n  tax.ts\n```":    "src/b/index.ts src/tax.ts",
	} {
		if got := strings.Join(files.Evidence(all(text), "docs", declared), " "); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestAReferenceHasItsOwnSentence(t *testing.T) {
	r := all("Not this. Put it, e.g. Here, in\n`a/b. C` or `a/b.ts` now. Nor this.")
	last := r[len(r)-1]
	if last.Before != " Put it, e.g. Here, in `a/b. C` or " || last.After != " now" {
		t.Errorf("got %q and %q", last.Before, last.After)
	}
}

func TestEveryReferenceIsWhereItSays(t *testing.T) {
	pieces := []string{"\n", "- ", "`", "```\n", "├── ", "[", "](", ")", "(", ". ", "。", " in ", " ", "@", "*", "aB", "é", "b/", "c.ts", "#", "::", "|", "../"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var source strings.Builder
		for range random.IntN(30) {
			source.WriteString(pieces[random.IntN(len(pieces))])
		}
		for _, r := range all(source.String()) {
			if !strings.HasPrefix(source.String()[r.Offset:], r.Text) {
				t.Fatalf("%q does not have %q at %d", &source, r.Text, r.Offset)
			}
		}
	}
}
