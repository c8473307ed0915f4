// Package java describes Java to package scoped.
package java

import (
	_ "embed"
	"strings"

	"github.com/smacker/go-tree-sitter/java"

	"github.com/memo/memo/codegraph/lang/internal/scoped"
	"github.com/memo/memo/codegraph/lang/internal/syntax"
)

var (
	//go:embed query.scm
	query string
	//go:embed format.scm
	format string
)

// Language is Java.
var Language = scoped.Language{
	Name: "java", Family: "java", Version: 1, FingerprintVersion: 1,
	Extensions: ".java",
	Vendored:   "/target /build /out /vendor target/generated* target/classes build/generated* .gradle .mvn third_party",

	Grammar: java.GetLanguage, Query: &query, Format: &format,

	Names:      "identifier",
	TypeNames:  "type_identifier",
	Comments:   "line_comment block_comment",
	Strings:    "string_literal character_literal",
	Attributes: "annotation marker_annotation",

	CallsSkipLocals: true,
	Spell:           spell,
}

// spell drops the indentation that the lines of a text block share, as the
// compiler does, and the case of a number's letters.
func spell(n syntax.Node) string {
	text := n.Text()
	if kind := n.Kind(); strings.HasSuffix(kind, "integer_literal") || strings.HasSuffix(kind, "point_literal") {
		return strings.ToLower(text)
	}
	if !strings.HasPrefix(text, `"""`) {
		return text
	}
	lines := strings.Split(scoped.Dedent(text), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " \t")
	}
	return strings.Join(lines, "\n")
}
