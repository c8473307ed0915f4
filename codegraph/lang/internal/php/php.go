// Package php describes PHP to package scoped.
package php

import (
	_ "embed"
	"regexp"
	"strings"

	"github.com/smacker/go-tree-sitter/php"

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

// Language is PHP.
var Language = scoped.Language{
	Name: "php", Family: "php", Version: 1, FingerprintVersion: 1,
	Extensions: ".php",
	Vendored:   "vendor var/cache bootstrap/cache storage/framework",

	Grammar: php.GetLanguage, Query: &query, Format: &format,

	Names:      "name variable_name",
	Comments:   "comment",
	Strings:    "string encapsed_string heredoc nowdoc shell_command_expression text",
	Attributes: "attribute_list",

	PublicByDefault: true,
	Untyped:         true,
	Imports:         imports,
	Spell:           spell,
}

// imports reads `use A\B as C, D` and `use A\{B, C}`.
func imports(use syntax.Node) (list []scoped.Import) {
	prefix := ""
	if group := use.Child("namespace_use_group"); group.Exists() {
		prefix, use = use.First().Text()+`\`, group
	}
	for clause := range use.Children() {
		path := strings.FieldsFunc(prefix+clause.First().Text(), func(r rune) bool { return r == '\\' })
		if len(path) == 0 {
			continue
		}
		name := path[len(path)-1]
		if alias := clause.Child("namespace_aliasing_clause"); alias.Exists() {
			name = alias.First().Text()
		}
		list = append(list, scoped.Import{Name: name, Path: path})
	}
	return list
}

// special matches what the two kinds of quote read differently.
var special = once.Value[*regexp.Regexp]{Make: func() *regexp.Regexp {
	return regexp.MustCompile(`\\([nrtvefxu0-7$"'\\]|$)|\$[\w{[:^ascii:]]|\{\$`)
}}

// spell makes one of the two kinds of quote and of array, and drops the case of
// keywords and the indentation of a heredoc.
func spell(n syntax.Node) string {
	switch text := n.Text(); {
	case n.Is("string", "encapsed_string") && len(text) > 1 && !special.Get().MatchString(text[1:len(text)-1]):
		return `"` + text[1:len(text)-1]
	case n.Is("string", "encapsed_string", "shell_command_expression", "text", "name", "variable_name"):
		return text
	case n.Is("heredoc", "nowdoc"):
		return scoped.Dedent(text)
	case n.Kind() == "" && n.Parent().Is("array_creation_expression", "list_literal") && (text == "(" || text == ")"):
		return map[string]string{"(": "[", ")": "]"}[text]
	case n.Is("", "boolean", "null", "integer", "float"):
		return strings.ToLower(text)
	default:
		return text
	}
}
