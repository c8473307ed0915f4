package typescript

import "github.com/memo/memo/codegraph/internal/facts"

// typeOf describes a type or an annotation. Conditional and mapped types stay
// unknown.
func (x *extractor) typeOf(n node) facts.ID {
	switch n.Kind() {
	case "type_annotation", "parenthesized_type", "readonly_type", "optional_type", "constraint", "default_type", "type_predicate_annotation":
		return x.typeOf(n.First())
	case "required_parameter", "optional_parameter": // in a tuple
		return x.typeOf(n.Field("type"))
	case "type_identifier", "nested_type_identifier", "member_expression":
		return x.typeReference(n, nil)
	case "generic_type":
		return x.typeReference(n.Field("name"), x.typeArguments(n))
	case "predefined_type":
		if text := n.Text(); text == "any" || text == "unknown" || text == "object" {
			return 0
		}
		return x.primitive()
	case "literal_type", "template_literal_type", "index_type_query":
		return x.primitive()
	case "this_type":
		return x.thisType(n)
	case "array_type":
		return x.Add(facts.Spec{Op: facts.Array, A: x.typeOf(n.First())})
	case "tuple_type":
		return x.tuple(x.types(n))
	case "union_type":
		return x.combine(facts.Union, x.operands(n, nil)...)
	case "intersection_type":
		return x.combine(facts.Intersection, x.operands(n, nil)...)
	case "function_type":
		return x.function(n)
	case "constructor_type":
		return x.Add(facts.Spec{Op: facts.Shape, List: []facts.ID{x.member(facts.ConstructMember, x.function(n))}})
	case "object_type":
		return x.Add(x.typeMembers(n))
	case "type_query":
		return x.value(n.First())
	case "lookup_type":
		return x.lookupType(n)
	case "type_predicate":
		return x.Add(facts.Spec{Op: facts.Guard, A: x.guardedType(n)})
	}
	return 0
}

func (x *extractor) lookupType(n node) facts.ID {
	switch key := n.Last(); {
	case key.Kind() == "literal_type":
		return x.index(x.typeOf(n.First()), key.First())
	case key.Text() == "number":
		return x.unary(facts.Element, x.typeOf(n.First()))
	}
	return 0
}

// guardedType returns the T of `x is T`, where x is the first parameter.
func (x *extractor) guardedType(predicate node) facts.ID {
	function := predicate.Parent()
	if function.Kind() == "type_predicate_annotation" {
		function = function.Parent()
	}
	if predicate.Field("name").Text() != function.Field("parameters").First().Field("pattern").Text() {
		return 0
	}
	return x.typeOf(predicate.Field("type"))
}

// operands appends the members of a union or an intersection, however nested.
func (x *extractor) operands(n node, list []facts.ID) []facts.ID {
	for child := range n.Children() {
		if child.Kind() == n.Kind() {
			list = x.operands(child, list)
		} else {
			list = append(list, x.typeOf(child))
		}
	}
	return list
}

func (x *extractor) types(list node) (ids []facts.ID) {
	for child := range list.Children() {
		ids = append(ids, x.typeOf(child))
	}
	return ids
}

func (x *extractor) typeArguments(n node) []facts.ID { return x.types(n.Field("type_arguments")) }

func (x *extractor) typeReference(name node, arguments []facts.ID) facts.ID {
	var decl facts.ID
	switch name.Kind() {
	case "nested_type_identifier":
		decl = x.access(x.value(name.Field("module")), name.Field("name").Text())
	case "member_expression":
		decl = x.value(name)
	default:
		decl = x.reference(name, asType)
	}
	if decl == 0 || x.Node(decl).Op == facts.TypeParam {
		return decl
	}
	return x.Add(facts.Spec{Op: facts.TypeRef, A: decl, List: arguments})
}

func (x *extractor) typeParameter(n node) facts.ID {
	if x.depth > maxDepth {
		return 0
	}
	x.depth++
	defer func() { x.depth-- }()
	return x.Add(facts.Spec{Op: facts.TypeParam, Name: n.Field("name").Text(), A: x.typeOf(n.Field("constraint")), B: x.typeOf(n.Field("value"))})
}

func (x *extractor) typeParameters(decl node) (ids []facts.ID) {
	for parameter := range decl.Field("type_parameters").Children() {
		ids = append(ids, x.reference(parameter.Field("name"), asType))
	}
	return ids
}

// generic gives a declared type its parameters, if it has any.
func (x *extractor) generic(decl node, body facts.ID) facts.ID {
	parameters := x.typeParameters(decl)
	if parameters == nil || body == 0 {
		return body
	}
	return x.Add(facts.Spec{Op: facts.Generic, A: body, List: parameters})
}

func (x *extractor) interfaceType(n node) facts.ID {
	ids, known := x.classes[n.Index()]
	if !known {
		ids.instance = x.Reserve()
		x.classes[n.Index()] = ids
		x.pending = append(x.pending, func() {
			spec := x.typeMembers(n.Field("body"))
			spec.A = x.combine(facts.Intersection, x.types(n.Child("extends_type_clause"))...)
			x.Set(ids.instance, spec)
		})
	}
	return ids.instance
}

func (x *extractor) typeMembers(body node) facts.Spec {
	spec := facts.Spec{Op: facts.Shape}
	for member := range body.Children() {
		name, value := keyName(member.Field("name")), facts.ID(0)
		switch member.Kind() {
		case "property_signature":
			value = x.typeOf(member.Field("type"))
		case "method_signature":
			value = x.methodValue(member)
		case "call_signature":
			name, value = facts.CallMember, x.function(member)
		case "construct_signature":
			name, value = facts.ConstructMember, x.function(member)
		case "index_signature":
			name, spec.B = "", x.typeOf(member.Field("type"))
		}
		if name != "" {
			spec.List = append(spec.List, x.member(name, value))
		}
	}
	return spec
}
