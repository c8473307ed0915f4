package typescript

import "github.com/memo/memo/codegraph/lang/internal/extract"

// How tightly expressions bind, loosest first.
const (
	sequenceLevel = iota
	assignmentLevel
	coalesceLevel
	orLevel
	andLevel
	bitOrLevel
	bitXorLevel
	bitAndLevel
	equalityLevel
	relationLevel
	shiftLevel
	sumLevel
	productLevel
	powerLevel
	unaryLevel
	updateLevel
	chainLevel // has a "?."
	callLevel
	primaryLevel
)

// The same for types, which share primaryLevel.
const (
	conditionalLevel = iota
	functionLevel
	unionLevel
	intersectionLevel
	operatorLevel
)

// isRedundant reports whether the code would group alike without these
// parentheses.
func isRedundant(parens node) bool {
	if parens.Parent().Kind() == parens.Kind() {
		return true
	}
	inner := parens.First()
	for inner.Kind() == parens.Kind() {
		inner = inner.First()
	}
	if parens.Kind() == "parenthesized_type" {
		if parens.Role() == "right" && typeLevel(inner) == functionLevel {
			return true // after `extends`, even a conditional result needs none
		}
		return loosest(inner, typeLevel) >= typeLevelNeeded(parens)
	}
	return loosest(inner, expressionLevel) >= levelNeeded(parens)
}

// loosest returns the lowest level along both edges of n. In a right tree that
// is n's own, but the grammar puts some loose operators under tight ones.
func loosest(n node, level func(node) int) int {
	lowest := level(n)
	for edge := n; edge.Exists() && edge.Start() == n.Start(); edge = edge.First() {
		lowest = min(lowest, level(edge))
	}
	for edge := n; edge.Exists() && edge.End() == n.End(); edge = edge.Last() {
		lowest = min(lowest, level(edge))
	}
	return lowest
}

func expressionLevel(n node) int {
	switch n.Kind() {
	case "sequence_expression":
		return sequenceLevel
	case "assignment_expression", "augmented_assignment_expression", "arrow_function", "yield_expression", "ternary_expression":
		return assignmentLevel
	case "binary_expression":
		return extract.Precedence(operators, n.Field("operator").Text(), relationLevel)
	case "as_expression", "satisfies_expression":
		return relationLevel
	case "unary_expression", "await_expression", "type_assertion":
		return unaryLevel
	case "update_expression", "instantiation_expression":
		return updateLevel
	case "member_expression", "subscript_expression", "call_expression":
		if n.Child("optional_chain").Exists() || n.HasToken("?.") {
			return chainLevel
		}
		if n.Kind() == "call_expression" {
			return callLevel
		}
	}
	return primaryLevel
}

var operators = [][]string{
	coalesceLevel: {"??"}, orLevel: {"||"}, andLevel: {"&&"}, bitOrLevel: {"|"}, bitXorLevel: {"^"}, bitAndLevel: {"&"},
	equalityLevel: {"==", "!=", "===", "!=="}, shiftLevel: {"<<", ">>", ">>>"},
	sumLevel: {"+", "-"}, productLevel: {"*", "/", "%"}, powerLevel: {"**"},
}

// levelNeeded returns the loosest expression that can stand in n's place.
func levelNeeded(n node) int {
	parent, role := n.Parent(), n.Role()
	if next := n.Following(); parent.Kind() != "new_expression" && (next.Kind() == "type_arguments" || next.Parent().Kind() == "non_null_expression" && next.Token() == "!") {
		return callLevel // whatever the grammar made of an operator before n
	}
	switch parent.Kind() {
	case "if_statement", "while_statement", "do_statement", "switch_statement", "with_statement":
		return primaryLevel + 1 // part of the statement
	case "expression_statement", "return_statement", "throw_statement",
		"for_statement", "template_substitution", "switch_case":
		return sequenceLevel
	case "binary_expression":
		level := expressionLevel(parent)
		if (role == "right") != (level == powerLevel) {
			level++
		}
		return level
	case "as_expression", "satisfies_expression", "unary_expression", "await_expression", "type_assertion", "update_expression":
		return expressionLevel(parent)
	case "ternary_expression":
		if role == "condition" {
			return coalesceLevel
		}
	case "assignment_expression", "augmented_assignment_expression":
		if role == "left" {
			return callLevel
		}
	case "member_expression", "subscript_expression", "call_expression":
		if role == "index" {
			return sequenceLevel
		}
		if expressionLevel(parent) == chainLevel {
			return chainLevel
		}
		return accessLevel(parent)
	case "extends_clause", "decorator":
		return callLevel
	case "new_expression":
		return primaryLevel
	}
	return assignmentLevel
}

// accessLevel returns the level that the object of an access needs. Under
// `new`, a call would lose its arguments to it.
func accessLevel(access node) int {
	for access.Role() == "object" {
		access = access.Parent()
	}
	if withParens(access).Role() == "constructor" {
		return primaryLevel
	}
	return callLevel
}

func typeLevel(n node) int {
	switch n.Kind() {
	case "conditional_type":
		return conditionalLevel
	case "function_type", "constructor_type":
		return functionLevel
	case "union_type", "intersection_type":
		if n.First() == n.Last() { // only a leading "|"
			return typeLevel(n.First())
		}
		if n.Kind() == "union_type" {
			return unionLevel
		}
		return intersectionLevel
	case "infer_type":
		if n.HasToken("extends") {
			return functionLevel
		}
		return operatorLevel
	case "index_type_query", "readonly_type":
		return operatorLevel
	}
	return primaryLevel
}

func typeLevelNeeded(n node) int {
	needed := conditionalLevel
	switch parent := n.Parent(); parent.Kind() {
	case "conditional_type":
		switch n.Role() {
		case "left":
			needed = unionLevel
		case "right":
			needed = functionLevel
		}
	case "union_type":
		needed = intersectionLevel
	case "intersection_type", "index_type_query", "readonly_type":
		needed = operatorLevel
	case "infer_type":
		needed = functionLevel
	case "array_type", "lookup_type", "optional_type":
		if n == parent.First() {
			needed = primaryLevel
		}
	}
	return needed
}
