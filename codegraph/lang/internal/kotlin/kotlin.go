// Package kotlin describes Kotlin to package scoped.
package kotlin

import (
	_ "embed"
	"strings"

	"github.com/smacker/go-tree-sitter/kotlin"

	"github.com/memo/memo/codegraph/lang/internal/scoped"
	"github.com/memo/memo/codegraph/lang/internal/syntax"
)

var (
	//go:embed query.scm
	query string
	//go:embed format.scm
	format string
)

// Language is Kotlin.
var Language = scoped.Language{
	Name: "kotlin", Family: "kotlin", Version: 1, FingerprintVersion: 1,
	Extensions: ".kt .kts",
	Vendored:   "/target /build /out /vendor target/generated* build/generated* build/tmp .gradle third_party",

	Grammar: kotlin.GetLanguage, Query: &query, Format: &format,

	Names:      "simple_identifier interpolated_identifier",
	TypeNames:  "type_identifier",
	Comments:   "line_comment multiline_comment",
	Strings:    "string_literal character_literal",
	Attributes: "annotation",

	PublicByDefault: true,
	Mask:            mask,
	Spell:           spell,
}

// spell drops the indentation of a raw string from which the code drops it.
func spell(n syntax.Node) string {
	text := n.Text()
	if strings.HasPrefix(text, `"""`) && (n.Next().Text() == ".trimIndent" || n.Next().Text() == ".trimMargin") {
		return scoped.Dedent(strings.TrimRight(strings.TrimSuffix(text, `"""`), " \t"))
	}
	return text
}
