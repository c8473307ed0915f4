package syntax_test

import (
	"strings"
	"testing"

	"github.com/smacker/go-tree-sitter/java"

	"github.com/memo/memo/codegraph/lang/internal/syntax"
)

func TestQuery(t *testing.T) {
	const src = "f(a, /* c */ 1, b); x.g();"
	g := syntax.NewGrammar(java.GetLanguage())
	tree, err := g.ParseMasked(src, src)
	if err != nil {
		t.Fatal(err)
	}
	for query, want := range map[string]string{
		`(argument_list (identifier) @x)`:                      "a|b",
		`(argument_list (_)+ @x)`:                              "a 1 b",
		`(argument_list (_) @x . (_) @x .)`:                    "1 b",
		`(argument_list . [(identifier) (this)] @x . ",")`:     "a",
		`(method_invocation object: (_)? @x name: (_) @x)`:     "f|x g",
		`(method_invocation !object name: (_) @x)`:             "f",
		`((identifier) @x (#not-match? @x "[a-f]")) ; comment`: "x|g",
	} {
		var matches []string
		err := g.MustQuery(query).Each(tree, func(captures []syntax.Capture) {
			var texts []string
			for _, c := range captures {
				texts = append(texts, c.Node.Text())
			}
			matches = append(matches, strings.Join(texts, " "))
		})
		if got := strings.Join(matches, "|"); err != nil || got != want {
			t.Errorf("%s gives %q, %v; want %q", query, got, err, want)
		}
	}
}
