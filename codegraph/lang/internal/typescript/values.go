package typescript

import "github.com/memo/memo/codegraph/internal/facts"

// maxItems bounds how many elements, arguments or returns describe a value.
const maxItems = 24

// value describes an expression, a function or a class.
func (x *extractor) value(n node) facts.ID {
	id, known := x.values[n.Index()]
	if known || !n.Exists() || x.depth > maxDepth {
		return id
	}
	x.depth++
	if n.IsLeaf() {
		id = x.leafValue(n)
	} else {
		x.values[n.Index()] = 0 // a value that depends on itself is unknown
		id = x.compoundValue(n)
		x.values[n.Index()] = id
	}
	x.depth--
	return id
}

func (x *extractor) leafValue(n node) facts.ID {
	switch n.Kind() {
	case "identifier", "shorthand_property_identifier":
		return x.variable(n)
	case "this":
		return x.this(n)
	case "super":
		return x.super(n)
	case "number", "true", "false", "null", "undefined":
		return x.primitive()
	}
	return 0
}

func (x *extractor) compoundValue(n node) facts.ID {
	switch n.Kind() {
	case "member_expression", "nested_identifier":
		if isModuleExports(n) {
			return x.whole(x.Root)
		}
		return x.access(x.value(n.Field("object")), n.Field("property").Text())
	case "subscript_expression":
		return x.index(x.value(n.Field("object")), n.Field("index"))
	case "call_expression", "new_expression":
		return x.result(n)
	case "parenthesized_expression", "non_null_expression", "satisfies_expression", "instantiation_expression":
		return x.value(n.First())
	case "as_expression":
		if n.HasToken("const") {
			return x.value(n.First())
		}
		return x.combine(facts.Intersection, x.typeOf(n.Last()), x.outlined(n))
	case "type_assertion":
		return x.typeOf(n.First().First())
	case "await_expression":
		return x.unary(facts.Await, x.value(n.First()))
	case "assignment_expression", "augmented_assignment_expression", "sequence_expression":
		return x.value(n.Last())
	case "ternary_expression":
		return x.combine(facts.Union, x.value(n.Field("consequence")), x.value(n.Field("alternative")))
	case "binary_expression":
		return x.operation(n)
	case "string", "template_string", "regex", "unary_expression", "update_expression":
		return x.primitive()
	case "array":
		return x.array(n)
	case "spread_element":
		return x.Add(facts.Spec{Op: facts.Rest, A: x.value(n.First())})
	case "object":
		return x.object(n)
	case "class_declaration", "abstract_class_declaration", "class":
		return x.class(n).class
	}
	if isFunction(n) || n.Is("function_signature", "method_signature", "abstract_method_signature") {
		return x.function(n)
	}
	return 0
}

func (x *extractor) operation(n node) facts.ID {
	switch n.Field("operator").Token() {
	case "||", "??":
		return x.combine(facts.Union, x.value(n.Field("left")), x.value(n.Field("right")))
	case "&&":
		return x.value(n.Field("right"))
	}
	return x.primitive()
}

// index describes object[key], for an expression or a literal type as the key.
func (x *extractor) index(object facts.ID, key node) facts.ID {
	switch text := key.Text(); {
	case key.Kind() == "string":
		return x.access(object, unquote(text))
	case key.Kind() == "number" && len(text) == 1:
		return x.element(object, int(text[0]-'0'))
	}
	return x.unary(facts.Element, object)
}

func (x *extractor) element(sequence facts.ID, i int) facts.ID {
	return x.Derive(facts.Spec{Op: facts.Element, A: sequence, N: uint32(i + 1)})
}

func (x *extractor) array(n node) facts.ID {
	var items []facts.ID
	spread := false
	for item := range n.Children() {
		if item.Kind() == "spread_element" {
			items, spread = append(items, x.unary(facts.Element, x.value(item.First()))), true
		} else {
			items = append(items, x.value(item))
		}
		if len(items) == maxItems {
			break
		}
	}
	if spread || len(items) == 0 || len(items) == maxItems {
		return x.Add(facts.Spec{Op: facts.Array, A: x.combine(facts.Union, items...)})
	}
	return x.tuple(items)
}

// object leaves out plain data, whose keys say nothing of calls.
func (x *extractor) object(n node) facts.ID {
	var members, spreads []facts.ID
	add := func(member node, name string, value facts.ID) {
		symbol := x.symbolAt[member.Index()]
		if name != "" && (symbol != 0 || spreads != nil || value != 0 && x.Node(value).Op != facts.Primitive) {
			members = append(members, x.Add(facts.Spec{Op: facts.Decl, Name: name, A: value, N: uint32(symbol)}))
		}
	}
	for member := range n.Children() {
		switch member.Kind() {
		case "pair":
			add(member, keyName(member.Field("key")), x.value(member.Field("value")))
		case "shorthand_property_identifier":
			add(member, member.Text(), x.value(member))
		case "method_definition":
			add(member, keyName(member.Field("name")), x.methodValue(member))
		case "spread_element":
			spreads = append(spreads, x.value(member.First()))
		}
	}
	return x.Add(facts.Spec{Op: facts.Shape, List: members, A: x.combine(facts.Intersection, spreads...)})
}

// result describes what a call or a `new` gives.
func (x *extractor) result(call node) facts.ID {
	switch callee := call.Field("function"); {
	case callee.Kind() == "import":
		return x.unary(facts.Promise, x.loaded(call))
	case isFreeze(call):
		return x.value(call.Field("arguments").First())
	case x.isRequire(callee):
		return x.whole(x.loaded(call))
	case callee.Kind() == "await_expression": // see calleeOf
		return x.unary(facts.Await, x.invocation(call, call.None()))
	}
	return x.invocation(call, call.None())
}

// invocation describes a call. If asking is one of its arguments, then that and
// the literals after it are left unknown: their types come from the call.
func (x *extractor) invocation(call, asking node) facts.ID {
	spec := facts.Spec{Op: facts.Invoke, A: x.value(calleeOf(call))}
	if call.Kind() == "new_expression" {
		spec = facts.Spec{Op: facts.Construct, A: x.value(call.Field("constructor"))}
	}
	if spec.A == 0 {
		return 0
	}
	if calleeOf(call).Kind() == "super" {
		spec.Op = facts.Construct
	}
	spec.B = x.tuple(x.typeArguments(call))
	for argument := range call.Field("arguments").Children() {
		switch {
		case len(spec.List) == maxItems:
			return x.Add(spec)
		case asking.Exists() && argument.Index() >= asking.Index() && !isName(argument):
			spec.List = append(spec.List, 0)
		default:
			spec.List = append(spec.List, x.value(argument))
		}
	}
	return x.Add(spec)
}
