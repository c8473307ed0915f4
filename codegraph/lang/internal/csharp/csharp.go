// Package csharp describes C# to package scoped, and reads its project files.
package csharp

import (
	_ "embed"
	"strings"

	"github.com/smacker/go-tree-sitter/csharp"

	"github.com/memo/memo/codegraph/lang/internal/preproc"
	"github.com/memo/memo/codegraph/lang/internal/scoped"
	"github.com/memo/memo/codegraph/lang/internal/syntax"
)

var (
	//go:embed query.scm
	query string
	//go:embed format.scm
	format string
)

// Language is C#.
var Language = scoped.Language{
	Name: "csharp", Family: family, Version: 1, FingerprintVersion: 1,
	Extensions: ".cs",
	Vendored:   "Library/PackageCache .nuget packages/*.[0-9]*",
	AlsoInSrc:  "bin obj third_party ThirdParty",
	Manifest:   manifest,

	Grammar: csharp.GetLanguage, Query: &query, Format: &format,

	Names:      "identifier implicit_parameter",
	TypeNames:  "predefined_type",
	Comments:   "comment",
	Strings:    "string_literal verbatim_string_literal raw_string_literal character_literal string_content interpolation_format_clause",
	Attributes: "attribute_list",

	ByArity:      true,
	Parse:        parse,
	Find:         find,
	Found:        preproc.Captures,
	Interpolated: maskedNames,
	Spell:        spell,
}

const family = "csharp"

func parse(g *syntax.Grammar, text string) (*syntax.Tree, error) {
	file := preproc.CSharp.Read(text)
	mask(file, text)
	return g.ParseMasked(text, string(file.Masked))
}

// mask hides what is newer than the grammar. It makes one literal
// of "a" + "b", since a formatter splits long ones.
func mask(f *preproc.File, text string) {
	inTypeHead := false
	for i, t := range f.Code {
		switch {
		case t.Text == "+" && preproc.Joins(f.Text(i-1), f.Text(i+1)) && !f.Is(i+2, ".", "[", "?", "!", "switch") && !f.Is(i-2, ")"):
			if joint := text[f.Code[i-1].End()-1 : f.Code[i+1].Start+strings.IndexByte(f.Text(i+1), '"')+1]; !strings.Contains(joint, "#") {
				copy(f.Masked[f.Code[i-1].End()-1:], strings.Repeat(" ", len(joint)))
			}
		case t.Text == "params": // of any collection
			f.Hide(t, t)
		case t.Text == "readonly" && f.Is(i-1, "ref") && f.Is(i-2, "(", ",", "this", "scoped"):
			f.Hide(t, t)
		case t.Text == "allows" && f.Is(i+1, "ref") && f.Is(i+2, "struct"):
			f.Fill(t, f.Code[i+2], 'x')
		case t.Text == "[" && f.Is(i+1, "]") && startsValue(f, i):
			f.Fill(t, f.Code[i+1], '0')
		case t.Text == "," && f.Is(i+1, "]") && !f.Is(i-1, "[", ","):
			f.Fill(t, t, ' ')
		case f.Is(i-1, "[") && f.Is(i, "method", "field", "param", "property", "type") && !f.Is(i+1, ":"): // no attribute's target
			f.Masked[t.Start] = '_'
		case f.Is(i, "class", "struct", "interface") && !f.Is(i-1, ":", ",", "ref"):
			inTypeHead = true
		case t.Text == "{" || t.Text == ";":
			if inTypeHead && t.Text == ";" && t.End() < len(text) && f.Masked[t.End()] <= ' ' { // class Empty;
				copy(f.Masked[t.Start:], "{}")
			}
			inTypeHead = false
		}
	}
}

// startsValue tells the empty collection from the brackets of an array's type.
func startsValue(f *preproc.File, i int) bool {
	return f.Is(i-1, "=", "(", ",", "=>", "return", ":", "??", "[", "{", "+=") || f.Is(i-1, "?") && f.Is(i+2, ":") || f.Is(i-1, ")") && f.Is(i+2, ";", ")", ",")
}

func find(n syntax.Node, capture scoped.Capture) {
	if preproc.IsMasked(n) {
		preproc.CSharp.Describe(n, capture)
	} else if n.Kind() == "ERROR" {
		preproc.RecoverClass(n, capture)
	}
}

// maskedNames returns the names in a branch that was not parsed.
func maskedNames(n syntax.Node) []string {
	if !preproc.IsMasked(n) || !strings.HasPrefix(n.Text(), "#") {
		return nil
	}
	_, branch, _ := strings.Cut(n.Text(), "\n")
	return preproc.Names(preproc.CSharp.Tokens(branch))
}

// spell drops the indentation of a raw string, as the compiler does.
func spell(n syntax.Node) string {
	text := n.Text()
	switch n.Kind() {
	case "", "interpolation_brace":
		return strings.TrimSpace(text)
	case "comment", "string_literal", "verbatim_string_literal", "integer_literal", "real_literal":
		return preproc.CSharp.Spell(text)
	case "raw_string_literal":
		if last := strings.LastIndexByte(text, '\n'); last >= 0 {
			return strings.ReplaceAll(text, text[last:last+strings.IndexByte(text[last:]+`"`, '"')], "\n")
		}
	}
	return text
}
