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
	Mask:            mask,
	Spell:           spell,
}

var enumPatterns = once.Value[[2]*regexp.Regexp]{Make: func() [2]*regexp.Regexp {
	return [2]*regexp.Regexp{regexp.MustCompile(`(?s)\nenum \w+( *: *\w+)[^{]*\{\s*\n.*?\n\}`), regexp.MustCompile(`\scase \w+ *=`)}
}}

// mask makes a class of a backed enum that has constants, which the grammar allows in no enum.
func mask(text string) (string, []int) {
	if !strings.Contains(text, "\nenum ") {
		return text, nil
	}
	out, enum, enumCase := []byte(text), enumPatterns.Get()[0], enumPatterns.Get()[1]
	for _, at := range enum.FindAllStringSubmatchIndex(text, -1) {
		body := text[at[0]:at[1]]
		above := text[strings.LastIndexByte(text[:at[0]], '\n')+1 : at[0]]
		// "class" takes the place of the line's end too, which a line comment needs.
		if !strings.Contains(body, "const ") || strings.Contains(above, "//") || strings.Contains(above, "# ") {
			continue
		}
		copy(out[at[0]:], "class")
		copy(out[at[2]:], strings.Repeat(" ", at[3]-at[2]))
		for _, found := range enumCase.FindAllStringIndex(body, -1) {
			copy(out[at[0]+found[0]:], "const")
		}
	}
	return string(out), nil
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

// special matches what only double quotes read as an escape or a variable, once the
// escapes that both kinds share are out of the way.
var special = once.Value[*regexp.Regexp]{Make: func() *regexp.Regexp {
	return regexp.MustCompile(`\\[nrtvefxu0-7]|\$[\w{[:^ascii:]]|\{\$`)
}}

// spellString gives a plain string's value, whichever quotes it has.
func spellString(text string) string {
	inside := text[1 : len(text)-1]
	switch {
	case text[0] == '\'':
		return "'" + strings.NewReplacer(`\\`, `\`, `\'`, `'`).Replace(inside)
	case text[0] == '"' && !special.Get().MatchString(strings.NewReplacer(`\\`, " ", `\$`, " ").Replace(inside)):
		return "'" + strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, "$").Replace(inside)
	}
	return strings.NewReplacer(`['`, `["`, `']`, `"]`).Replace(text)
}

// spell makes one of the two kinds of quote and of array, and drops the case of
// keywords and the indentation of a heredoc.
func spell(n syntax.Node) string {
	switch text := n.Text(); {
	case n.Is("string", "encapsed_string") && len(text) > 1:
		return spellString(text)
	case n.Is("string", "encapsed_string", "shell_command_expression", "text", "name", "variable_name"):
		return text
	case n.Is("heredoc", "nowdoc"):
		return scoped.Dedent(text)
	case n.Kind() == "" && n.Parent().Is("array_creation_expression", "list_literal") && (text == "(" || text == ")"):
		return map[string]string{"(": "[", ")": "]"}[text]
	case n.Is("", "boolean", "null", "integer", "float"):
		return strings.ToLower(strings.TrimSpace(text))
	default:
		return text
	}
}
