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

// spell drops from a raw string the indentation and the blank ends that the code drops.
func spell(n syntax.Node) string {
	text, isRaw := strings.CutPrefix(n.Text(), `"""`)
	trim := n.Next().Text()
	if !isRaw || trim != ".trimIndent" && trim != ".trimMargin" {
		return n.Text()
	}
	lines := strings.Split(scoped.Dedent(strings.TrimSuffix(text, `"""`)), "\n")
	if last := len(lines) - 1; strings.TrimSpace(lines[last]) == "" {
		lines = lines[:last]
	}
	for i, line := range lines {
		if bare := strings.TrimLeft(line, " \t"); trim == ".trimMargin" && strings.HasPrefix(bare, "|") {
			lines[i] = bare
		}
	}
	return strings.TrimPrefix(strings.Join(lines, "\n"), "\n")
}
