package python

import (
	"slices"
	"strings"

	"github.com/memo/memo/codegraph/lang/internal/extract"
)

// This file knows what a formatter may add, drop or respell.

// isOptional reports whether a token can go without changing the code.
func isOptional(token node) bool {
	switch parent := token.Parent(); token.Token() {
	case "(", ")":
		return hasOptionalParens(parent)
	case ",":
		next := token.Next()
		for next.IsExtra() {
			next = next.Next()
		}
		trailing := !next.Exists() || slices.Contains([]string{")", "]", "}", ":"}, next.Token())
		return trailing && (!makesTuple(parent) || previous(previous(token)).Token() == ",")
	}
	return false
}

// makesTuple reports whether one item and a comma in n differ from the item.
func makesTuple(n node) bool {
	return n.Is("tuple", "tuple_pattern") && !isWithItems(n) ||
		n.Is("expression_list", "pattern_list", "expression_statement", "subscript", "type_parameter", "case_clause", "match_statement", "for_in_clause")
}

// isWithItems reports whether a tuple is the grammar's reading of `with (a as b,):`.
func isWithItems(n node) bool { return context(n).Parent().Kind() == "with_item" }

// context returns the outermost of the groups around n, or n.
func context(n node) node {
	for isGroup(n.Parent()) {
		n = n.Parent()
	}
	return n
}

func hasOptionalParens(n node) bool {
	switch {
	case isGroup(n):
		return isGroup(n.First()) || precedence(n.First()) >= required(context(n))
	case n.Kind() == "import_from_statement", n.Kind() == "with_clause":
		return true
	case n.Role() == "superclasses":
		return !n.First().Exists()
	case n.Kind() == "tuple", n.Kind() == "tuple_pattern":
		return n.First().Exists() && allowsBareTuple(context(n))
	}
	return false
}

func allowsBareTuple(n node) bool {
	switch parent := n.Parent(); parent.Kind() {
	case "assignment", "augmented_assignment", "for_statement", "return_statement", "delete_statement", "yield", "except_clause", "interpolation":
		return true
	case "for_in_clause":
		return n.Role() == "left"
	case "expression_statement", "match_statement":
		return !parent.HasToken(",")
	case "with_item":
		return parent.Parent().First() == parent && !parent.Next().Exists()
	case "case_pattern":
		return parent.Parent().Kind() == "case_clause" && !parent.Parent().HasToken(",")
	}
	return false
}

// How tightly operators bind.
const (
	precLoosest = iota // yield, :=
	precLambda
	precConditional
	precOr
	precAnd
	precNot
	precCompare
	precBitOr
	precBitXor
	precBitAnd
	precShift
	precSum
	precProduct
	precUnary
	precPower
	precAwait
	precAtom
)

func precedence(n node) int {
	switch n.Kind() {
	case "yield", "named_expression", "as_pattern":
		return precLoosest
	case "lambda":
		return precLambda
	case "conditional_expression":
		return precConditional
	case "not_operator":
		return precNot
	case "comparison_operator":
		return precCompare
	case "unary_operator":
		return precUnary
	case "await":
		return min(precAwait, precedence(n.First())) // the grammar reads `await a ** b` as one await
	case "boolean_operator", "binary_operator":
		return extract.Precedence(operators, n.Field("operator").Token(), precProduct)
	case "case_pattern":
		if kind := n.First().Kind(); kind == "union_pattern" || kind == "as_pattern" {
			return precLoosest
		}
	}
	return precAtom
}

var operators = [][]string{
	precOr: {"or"}, precAnd: {"and"}, precBitOr: {"|"}, precBitXor: {"^"}, precBitAnd: {"&"},
	precShift: {"<<", ">>"}, precSum: {"+", "-"}, precPower: {"**"},
}

// required is the least precedence that can stand where n does without parentheses.
func required(n node) int {
	parent := n.Parent()
	first := !previous(n).Exists()
	switch parent.Kind() {
	case "attribute", "call", "await", "union_pattern":
		return precAtom
	case "subscript":
		if first {
			return precAtom
		}
	case "boolean_operator", "binary_operator":
		if own := precedence(parent); first == (own != precPower) {
			return own
		}
		return precedence(parent) + 1
	case "comparison_operator", "list_splat", "dictionary_splat", "union_type":
		return precBitOr
	case "unary_operator", "not_operator":
		return precedence(parent)
	case "conditional_expression":
		if n != parent.Last() {
			return precOr
		}
		return precConditional
	case "for_in_clause", "if_clause":
		return precOr
	case "lambda", "tuple", "list", "set", "expression_list", "argument_list", "pair", "keyword_argument", "slice":
		return precLambda
	}
	return precLoosest
}

// number spells a literal as black does.
func number(text string) string {
	text = strings.ToLower(text)
	if strings.HasPrefix(text, "0x") {
		return text
	}
	digits, rest := text, ""
	if i := strings.IndexAny(text, "ej"); i >= 0 {
		digits, rest = text[:i], strings.Replace(text[i:], "+", "", 1)
	}
	if strings.HasPrefix(digits, ".") {
		digits = "0" + digits
	}
	if strings.HasSuffix(digits, ".") {
		digits += "0"
	}
	return digits + rest
}

// strings hashes a literal, or several that adjoin, whatever their quotes.
func (f *fingerprinter) strings(n node) {
	literals := []node{n}
	if n.Kind() == "concatenated_string" {
		literals = slices.Collect(n.Children())
	}
	var text strings.Builder
	for i, literal := range literals {
		prefix := strings.ToLower(literal.First().Text())
		if i == 0 && strings.Contains(prefix, "b") {
			f.Add(extract.Mark, "bytes")
		}
		start := literal.First().End()
		for child := range literal.Children() {
			if kind := child.Kind(); kind == "interpolation" || kind == "string_end" {
				end := child.Start()
				if kind == "string_end" { // which may take in the last escapes of a raw string
					end = child.End() - len(strings.TrimLeft(prefix, "bfrtu"))
				}
				respell(&text, f.source[start:max(start, end)], prefix)
				start = child.End()
			}
			if child.Kind() == "interpolation" {
				f.Add(extract.Text, text.String())
				text.Reset()
				f.interpolation(child)
			}
		}
	}
	if isDocstring(n) { // which is indented anew
		f.Add(extract.Text, strings.Join(strings.Fields(text.String()), " "))
	} else {
		f.Add(extract.Text, text.String())
	}
}

func (f *fingerprinter) interpolation(n node) {
	for child := range n.All() {
		switch {
		case n.HasToken("="): // prints its own source
			f.Add(extract.Text, child.Text()+f.source[child.End():max(child.End(), child.Next().Start())])
		case child.Kind() == "format_specifier":
			f.Add(extract.Text, child.Text())
		default:
			f.write(child)
		}
	}
}

// respell writes a string's content in one way for every quote and prefix.
func respell(out *strings.Builder, content, prefix string) {
	if strings.Contains(prefix, "f") {
		content = strings.ReplaceAll(strings.ReplaceAll(content, "{{", "{"), "}}", "}")
	}
	if strings.Contains(prefix, "r") {
		out.WriteString(strings.ReplaceAll(content, `\`, `\\`))
		return
	}
	for {
		plain, rest, _ := strings.Cut(content, `\`)
		if out.WriteString(plain); rest == "" {
			return
		}
		n := 0 // how many characters after the escape's first have no case
		switch unicode := !strings.Contains(prefix, "b"); {
		case rest[0] == 'x':
			n = 2
		case rest[0] == 'u' && unicode:
			n = 4
		case rest[0] == 'U' && unicode:
			n = 8
		case rest[0] == 'N' && unicode && strings.HasPrefix(rest, "N{"):
			n = max(0, strings.IndexByte(rest[:min(len(rest), 100)], '}'))
		}
		if rest[0] != '"' && rest[0] != '\'' {
			out.WriteByte('\\')
		}
		n = min(n+1, len(rest))
		out.WriteString(rest[:1] + strings.ToLower(rest[1:n]))
		content = rest[n:]
	}
}
