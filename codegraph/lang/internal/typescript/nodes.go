package typescript

import (
	"strings"

	"github.com/memo/memo/codegraph/lang/internal/syntax"
)

type node = syntax.Node

func isComment(n node) bool { return n.Is("comment", "html_comment") }

func isFunctionLiteral(n node) bool {
	return n.Is("arrow_function", "function_expression", "generator_function")
}

// isFunction reports whether n has parameters and a body.
func isFunction(n node) bool {
	return n.Is("function_declaration", "generator_function_declaration", "method_definition") || isFunctionLiteral(n)
}

func isClass(n node) bool {
	return n.Is("class_declaration", "abstract_class_declaration", "class")
}

func isStatic(member node) bool { return member.HasToken("static") || member.HasToken("static get") }

// unwrap returns the expression inside parentheses and assertions.
func unwrap(n node) node {
	for {
		switch n.Kind() {
		case "parenthesized_expression", "non_null_expression", "as_expression", "satisfies_expression":
			n = n.First()
		case "type_assertion":
			n = n.Last()
		default:
			return n
		}
	}
}

// withParens returns the outermost of the parentheses around n, or n.
func withParens(n node) node {
	for n.Parent().Is("parenthesized_expression") {
		n = n.Parent()
	}
	return n
}

// calleeOf returns what a call calls. The grammar reads `await f<T>()` as if it
// were `(await f)<T>()`, and likewise after "!" and other operators.
func calleeOf(call node) node {
	callee := call.Field("function")
	for callee.Is("await_expression", "unary_expression", "binary_expression") {
		callee = callee.Last()
	}
	return callee
}

// keyName returns the name that a key spells, or "" if it is computed.
func keyName(key node) string {
	switch key.Kind() {
	case "computed_property_name":
		return ""
	case "string":
		return unquote(key.Text())
	}
	return key.Text()
}

// boundNames calls visit with each name that a pattern declares.
func boundNames(pattern node, visit func(name node)) {
	switch pattern.Kind() {
	case "identifier", "shorthand_property_identifier_pattern":
		visit(pattern)
	case "pair_pattern":
		boundNames(pattern.Field("value"), visit)
	case "assignment_pattern", "object_assignment_pattern":
		boundNames(pattern.Field("left"), visit)
	case "object_pattern", "array_pattern", "rest_pattern":
		for child := range pattern.Children() {
			boundNames(child, visit)
		}
	}
}

// position returns how many commas precede n among its siblings, up to a limit.
func position(n node, limit int) int {
	commas := 0
	for sibling := range n.Parent().All() {
		if sibling == n || commas == limit {
			break
		}
		if sibling.Token() == "," {
			commas++
		}
	}
	return commas
}

// unquote returns a string literal's content, the same for either kind of
// quote. Other escapes stay as they are written.
func unquote(literal string) string {
	if len(literal) < 2 {
		return ""
	}
	content := literal[1 : len(literal)-1]
	if !strings.Contains(content, `\`) {
		return content
	}
	var out strings.Builder
	for i := 0; i < len(content); i++ {
		if content[i] == '\\' && i+1 < len(content) {
			if i++; content[i] != '"' && content[i] != '\'' {
				out.WriteByte('\\')
			}
		}
		out.WriteByte(content[i])
	}
	return out.String()
}
