package typescript

import (
	"slices"
	"strings"

	"github.com/memo/memo/codegraph/lang/internal/extract"
	"github.com/memo/memo/codegraph/lang/internal/syntax"
)

// refer writes n if it is a name of other code, which the shape leaves out.
func (f *fingerprinter) refer(n node) bool {
	name, _ := f.nameWithMember(n)
	if name.text == "" || name.own != nil && f.symbol.isSelf(name.own) {
		return false
	}
	if n.Kind() == "shorthand_property_identifier" { // as a rename would spell it out
		f.addToShape(extract.Key, n.Text())
		f.addToShape(extract.Code, ":")
	}
	if n.Child("optional_chain").Exists() {
		f.addToShape(extract.Mark, "optional")
	}
	pos := f.Pos()
	f.inName = true
	f.write(n)
	f.inName = false
	f.Refer(pos, name.text)
	return true
}

// isCalledOnValue reports whether a property is the method in `cart.total()`.
func (f *fingerprinter) isCalledOnValue(property node) bool {
	callee := withParens(property.Parent())
	return property.Role() == "property" && callee.Role() == "function" && f.nameOf(property.Parent()).text == ""
}

// isSelf reports whether other is s, its owner, or declared inside it.
func (s *symbol) isSelf(other *symbol) bool {
	return other == s || other.Name == s.owner || other.owner == s.Name && s.isDeclaredAround(other.parts[0].whole)
}

func (s *symbol) isDeclaredAround(n node) bool {
	return slices.ContainsFunc(s.parts, func(p part) bool { return p.decl.Contains(n) })
}

func (s *symbol) isDeclaredIn(statement node) bool { return statement.Contains(s.parts[0].whole) }

func (f *fingerprinter) addToShape(class extract.Class, text string) {
	was := f.ShapeOnly
	f.ShapeOnly = true
	f.Add(class, text)
	f.ShapeOnly = was
}

// isBundlerDirective reports whether a comment says how an import is built.
func isBundlerDirective(comment node) bool {
	words := strings.TrimLeft(comment.Text(), "/* \t\n")
	key, _, hasValue := strings.Cut(words, ":")
	return comment.Parent().Kind() == "arguments" &&
		(strings.HasPrefix(words, "@vite-ignore") || hasValue && wordLength(key) == len(key) && (strings.HasPrefix(key, "webpack") || strings.HasPrefix(key, "turbopack")))
}

// jsxPragmas returns what a file's first comments say that its JSX compiles to.
func jsxPragmas(tree *syntax.Tree) string {
	var pragmas []string
	for n := tree.At(min(2, tree.Len()-1)); isComment(n) || n.Kind() == "hash_bang_line"; n = n.Next() {
		words := strings.Fields(strings.ReplaceAll(n.Text(), "*", " "))
		for i := 1; i < len(words); i++ {
			if strings.HasPrefix(words[i-1], "@jsx") {
				pragmas = append(pragmas, words[i-1], words[i])
			}
		}
	}
	return strings.Join(pragmas, " ")
}

// value returns what a declaration gives its name: an initialiser, or itself.
func (p part) value() node {
	switch p.decl.Kind() {
	case "variable_declarator", "public_field_definition", "pair":
		return unwrap(p.decl.Field("value"))
	case "assignment_expression":
		_, value := assignment(p.decl)
		return unwrap(value)
	}
	return unwrap(p.decl)
}

// isConstant reports whether p is an enum, or holds a value that is not written
// as a function or a class.
func (p part) isConstant() bool {
	value := p.value()
	isType := value.Is("interface_declaration", "type_alias_declaration", "function_signature", "method_signature", "abstract_method_signature")
	return !isType && !isFunction(value) && !isClass(value) && !isNamespace(value)
}

// isVariable reports whether a statement can give s another value.
func (s *symbol) isVariable() bool { return s.Kind == "variable" || s.constant }

func (s *symbol) isTrivial() bool {
	var words []string
	for _, p := range s.parts {
		body := p.value()
		if inner := body.Field("body"); inner.Exists() {
			body = inner
		}
		if !p.decl.Exists() {
			body = p.whole
		}
		if body.Kind() != "statement_block" || body.First().Kind() != "throw_statement" {
			words = appendWords(words, body, p.name)
		}
	}
	return extract.Trivial(words)
}

// appendWords appends the first few names and literals of n.
func appendWords(words []string, n, skip node) []string {
	const enough = 2
	switch kind := n.Kind(); {
	case len(words) >= enough || n == skip || kind == "this" || kind == "super" || kind == "empty_statement":
	case kind == "string" || kind == "regex" || kind == "predefined_type" || kind == "template_string" && !n.Child("template_substitution").Exists():
		return append(words, n.Text())
	case kind == "number":
		return append(words, canonicalNumber(n.Text()))
	case n.IsLeaf():
		if strings.TrimSpace(n.Text()) != "" {
			return append(words, n.Text())
		}
	default:
		for child := range n.Children() {
			words = appendWords(words, child, skip)
		}
	}
	return words
}
