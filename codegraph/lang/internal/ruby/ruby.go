// Package ruby describes Ruby to package scoped.
package ruby

import (
	_ "embed"
	"strings"

	"github.com/smacker/go-tree-sitter/ruby"

	"github.com/memo/memo/codegraph/lang/internal/scoped"
	"github.com/memo/memo/codegraph/lang/internal/syntax"
)

var (
	//go:embed query.scm
	query string
	//go:embed format.scm
	format string
)

// Language is Ruby.
var Language = scoped.Language{
	Name: "ruby", Family: "ruby", Version: 1, FingerprintVersion: 1,
	Extensions: ".rb .rake .ru .gemspec",
	Vendored:   "vendor/bundle vendor/cache vendor/ruby vendor/gems .bundle",

	Grammar: ruby.GetLanguage, Query: &query, Format: &format,

	Names:    "identifier constant class_variable",
	Comments: "comment",
	Strings:  "string_content escape_sequence character heredoc_beginning heredoc_body",

	PublicByDefault:  true,
	CallsSkipLocals:  true,
	OwnerIsNamespace: true,
	Untyped:          true,
	Spell:            spell,
}

// spell makes one of the two kinds of quote and of block, and puts a heredoc's
// text at its opening.
func spell(n syntax.Node) string {
	switch text := n.Text(); {
	case n.Kind() == "heredoc_beginning":
		return strings.TrimLeft(text, "<-~") + heredocsAfter(n, strings.HasPrefix(text, "<<~"))
	case text == "'" && n.Kind() == "" && !strings.ContainsAny(n.Parent().Text(), `\#`):
		return `"`
	case n.Kind() == "" && n.Parent().Is("do_block"):
		return map[string]string{"do": "{", "end": "}"}[text]
	default:
		return text
	}
}

// heredocsAfter returns the text of all that start on a node's line.
func heredocsAfter(n syntax.Node, dedent bool) (text string) {
	body := n
	for body.Exists() && body.Kind() != "heredoc_body" {
		body = body.Following()
	}
	for ; body.Kind() == "heredoc_body"; body = body.Next() {
		lines := body.Text()
		if end := body.Last(); end.Kind() == "heredoc_end" {
			lines = strings.TrimRight(lines[:end.Start()-body.Start()], " \t")
		}
		if dedent {
			lines = scoped.Dedent(lines)
		}
		text += lines
	}
	return text
}
