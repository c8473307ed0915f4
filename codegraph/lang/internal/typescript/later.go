package typescript

import (
	"strings"
	"unicode"
)

// findLater gives each variable the statements that change it as the file loads.
func (s *scopes) findLater() {
	for root := range s.tree.Roots() {
		for statement := range root.Children() {
			s.findChanges(statement)
		}
	}
}

func (s *scopes) findChanges(statement node) {
	for i := statement.Index(); i < statement.After(); i++ {
		switch n := s.tree.At(i); n.Kind() {
		case "class_body", "statement_block":
			if _, isOwner := s.owners[i]; isOwner || n.Kind() == "class_body" {
				for member := range n.Children() {
					if n.Kind() != "class_body" || member.Kind() == "class_static_block" {
						s.findChanges(member)
					}
				}
				i = n.After() - 1
			}
		case "assignment_expression", "augmented_assignment_expression", "for_in_statement":
			if left := n.Field("left"); strings.HasSuffix(left.Kind(), "_pattern") {
				boundNames(left, func(name node) { s.noteChange(statement, name) })
			} else {
				s.noteChange(statement, left)
			}
		case "update_expression", "unary_expression":
			if n.Kind() == "update_expression" || n.HasToken("delete") {
				s.noteChange(statement, n.Field("argument"))
			}
		case "call_expression":
			s.noteChange(statement, changedBy(n))
		default:
			if isFunction(n) && !runsAtOnce(n) {
				i = n.After() - 1
			}
		}
	}
}

// noteChange records a change to target, which may be a member of a variable.
func (s *scopes) noteChange(statement, target node) {
	for target = unwrap(target); target.Exists(); target = unwrap(target) {
		if changed := s.nameOf(target).own; changed != nil {
			last := len(changed.later) - 1
			if changed.isVariable() && !changed.isDeclaredIn(statement) && !s.declaresMethod(changed, statement) && (last < 0 || changed.later[last] != statement) {
				changed.later = append(changed.later, statement)
			}
			return
		}
		if target.Kind() == "call_expression" {
			target = target.Field("function")
		} else {
			target = target.Field("object")
		}
	}
}

// declaresMethod reports whether a statement is `owner.f = function …`, and so a
// symbol of its own.
func (s *scopes) declaresMethod(owner *symbol, statement node) bool {
	_, value := assignment(statement.First())
	return value.Exists() && s.owners[value.Index()] == owner.Name
}

// changedBy returns what a call seems to change, going by the method's first
// word, or the absent node.
func changedBy(call node) node {
	callee := calleeOf(call)
	object, method := callee.Field("object"), callee.Field("property").Text()
	if end := strings.IndexFunc(method, unicode.IsUpper); end > 0 {
		method = method[:end]
	}
	switch method {
	case "push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill", "set", "add", "delete", "clear",
		"assign", "define", "freeze", "seal", "append", "prepend", "insert", "remove", "register", "unregister",
		"use", "enable", "disable", "configure":
		if object.Text() == "Object" || object.Text() == "Reflect" {
			return call.Field("arguments").First()
		}
		return object
	}
	return call.None()
}

// runsAtOnce reports whether a function is called where it stands, itself or by
// a loop such as forEach. One that makes a variable's value does not count: it is
// that variable's code, which can be renamed or moved by itself.
func runsAtOnce(function node) bool {
	n := withParens(function)
	if n.Parent().Kind() != "arguments" {
		return n.Role() == "function" && n.Parent().Parent().Kind() != "variable_declarator"
	}
	switch calleeOf(n.Parent().Parent()).Field("property").Text() {
	case "forEach", "map", "reduce":
		return true
	}
	return false
}
