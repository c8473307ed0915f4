// Package swift describes Swift to package scoped.
package swift

import (
	_ "embed"
	"strings"

	"github.com/smacker/go-tree-sitter/swift"

	"github.com/memo/memo/codegraph/lang/internal/scoped"
	"github.com/memo/memo/codegraph/lang/internal/syntax"
	"github.com/memo/memo/internal/once"
)

var (
	//go:embed query.scm
	query string
	//go:embed format.scm
	format string
)

// Language is Swift.
var Language = scoped.Language{
	Name: "swift", Family: "swift", Version: 1, FingerprintVersion: 1,
	Extensions: ".swift",
	Vendored:   ".build Pods Carthage DerivedData SourcePackages /build /vendor /Vendor",

	Grammar: swift.GetLanguage, Query: &query, Format: &format,

	Names:      "simple_identifier",
	TypeNames:  "type_identifier",
	Comments:   "comment multiline_comment",
	Strings:    "line_string_literal multi_line_string_literal raw_string_literal regex_literal",
	Attributes: "attribute directive",

	PublicByDefault: true,
	Parse:           parse,
	Spell:           spell,
}

func parse(g *syntax.Grammar, text string) (*syntax.Tree, error) {
	tree, err := g.ParseMasked(text, newer.Get().Replace(text))
	if err != nil {
		return nil, err
	}
	return tree.Regrouped(isPostfix, isOperator), nil
}

func isPostfix(n syntax.Node) bool {
	return n.Is("navigation_expression", "call_expression", "postfix_expression")
}

func isOperator(n syntax.Node) bool {
	return n.Is("prefix_expression") && !n.HasToken(".") || n.Is("additive_expression", "multiplicative_expression", "bitwise_operation",
		"comparison_expression", "equality_expression", "conjunction_expression", "disjunction_expression", "infix_expression",
		"nil_coalescing_expression", "ternary_expression", "range_expression", "open_start_range_expression", "try_expression", "await_expression")
}

// newer respells, at the same length, what came after the grammar or trips it.
var newer = once.Value[*strings.Replacer]{Make: func() *strings.Replacer {
	return strings.NewReplacer(
		"#expect(", "_expect(", "#require(", "_require(", "#Preview", "_Preview",
		"(())", "(__)", ": (),", ": __,", ": ())", ": __)",
		"nonisolated(unsafe)", "nonisolated        ", ": sending ", ":         ", "-> sending ", "->         ", "~Copyable", "_Copyable",
		"internal import ", "         import ", "public import ", "       import ", "private import ", "        import ",
	)
}}

// spell drops the indentation that the lines of a string share, as the compiler does.
func spell(n syntax.Node) string {
	if n.Kind() == "directive" {
		return strings.Join(strings.Fields(n.Text()), " ")
	}
	if n.Kind() == "multi_line_string_literal" {
		return scoped.Dedent(n.Text())
	}
	return n.Text()
}
