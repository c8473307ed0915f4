package markdown

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const sample = `---
description: Rules: for the cart
globs: *.ts, src/**
paths:
  - "lib/**"
metadata:
  type: project
---
# Shop

## Cart
Money is in cents:

- Use ` + "`total`" + `,
  always. <!-- why -->
  1. Not floats.
• Round last.

<rules>
- See [the guide](docs/guide.md).
</rules>

<!--
hidden
-->

# Other

| Name | Job |
|---|---|
| a | b |

~~~Go
x := 1
~~~
`

func TestBlocksKnowTheirPlace(t *testing.T) {
	line := func(b *Block) int {
		if b == nil {
			return 0
		}
		return b.Line
	}
	var got []string
	d := Parse(sample)
	for _, b := range d.Blocks {
		var under []string
		for _, h := range b.Headings {
			under = append(under, h.Text)
		}
		kind := []string{"paragraph", "heading", "item", "header", "row", "code"}[b.Kind]
		got = append(got, fmt.Sprintf("%d-%d %s%s %q %v parent %d lead %d", b.Line, b.EndLine, kind, b.Language, b.Text, under, line(b.Parent), line(b.Lead)))
	}
	want := []string{
		`9-9 heading "Shop" [] parent 0 lead 0`,
		`11-11 heading "Cart" [Shop] parent 0 lead 0`,
		`12-12 paragraph "Money is in cents:" [Shop Cart] parent 0 lead 0`,
		"14-15 item \"Use `total`,\\nalways. <!-- why -->\" [Shop Cart] parent 0 lead 12",
		`16-16 item "Not floats." [Shop Cart] parent 14 lead 12`,
		`17-17 item "Round last." [Shop Cart] parent 0 lead 12`,
		`20-21 item "See [the guide](docs/guide.md).\n</rules>" [Shop Cart] parent 0 lead 0`,
		`27-27 heading "Other" [] parent 0 lead 0`,
		`29-29 header "Name | Job" [Other] parent 0 lead 0`,
		`31-31 row "a | b" [Other] parent 29 lead 0`,
		`34-34 codego "x := 1" [Other] parent 0 lead 0`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]Comment{{"why", 15, 15, false}, {"hidden", 23, 25, true}}, d.Comments); diff != "" {
		t.Error(diff)
	}
}

func TestFrontMatterNeedNotBeYAML(t *testing.T) {
	got := map[string][]string{}
	for _, field := range Parse(sample).FrontMatter {
		got[field.Key] = field.Values
	}
	want := map[string][]string{
		"description": {"Rules: for the cart"}, "globs": {"*.ts, src/**"}, "paths": {"lib/**"}, "metadata.type": {"project"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if d := Parse("---\nJust a sentence.\n\n---\n"); len(d.FrontMatter) > 0 || len(d.Blocks) != 1 {
		t.Errorf("prose between two rules gave %v and %d blocks", d.FrontMatter, len(d.Blocks))
	}
}

func TestEverySpanIsWhereItSays(t *testing.T) {
	pieces := []string{"\n", "\n", "\n\n", "- ", "• ", "1. ", "> ", "# ", "`", "```", "~~", "|", "|---|", "[", "](", ")", "]: ", "![",
		"<!--", "-->", "<a>", "---", "\t", "    ", " ", "a", "é", "b/c.ts", "\\", "k: ", "&amp;", "\x00"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var source strings.Builder
		for range random.IntN(30) {
			source.WriteString(pieces[random.IntN(len(pieces))])
		}
		d := Parse(source.String())
		for _, b := range d.Blocks {
			for _, span := range b.Spans {
				if span.Kind != Break && !strings.HasPrefix(d.Source[span.Offset:], span.Text) {
					t.Fatalf("%q does not have %q at %d", d.Source, span.Text, span.Offset)
				}
			}
		}
	}
}
