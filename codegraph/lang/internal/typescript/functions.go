package typescript

import "github.com/memo/memo/codegraph/internal/facts"

// function describes anything with parameters: a function, a signature or a
// function type.
func (x *extractor) function(n node) facts.ID {
	spec := x.parameters(n)
	spec.A, spec.B = x.returned(n), x.tuple(x.typeParameters(n))
	return x.Add(spec)
}

func (x *extractor) parameters(function node) facts.Spec {
	spec := facts.Spec{Op: facts.Func}
	for parameter := range function.Field("parameters").Children() {
		declared := x.typeOf(parameter.Field("type"))
		switch parameter.Field("pattern").Kind() {
		case "this":
		case "rest_pattern":
			spec.List = append(spec.List, x.Add(facts.Spec{Op: facts.Rest, A: declared}))
		default:
			spec.List = append(spec.List, declared)
			if parameter.Kind() == "required_parameter" && !parameter.Field("value").Exists() {
				spec.N = uint32(len(spec.List))
			}
		}
	}
	return spec
}

func returnAnnotation(function node) node {
	if annotation := function.Field("return_type"); annotation.Exists() {
		return annotation
	}
	return function.Field("type") // of a construct signature
}

func (x *extractor) returned(function node) facts.ID {
	if annotation := returnAnnotation(function); annotation.Exists() {
		return x.typeOf(annotation)
	}
	if function.HasToken("*") {
		return 0
	}
	result := x.bodyResult(function.Field("body"))
	if function.HasToken("async") {
		return x.unary(facts.Promise, x.unary(facts.Await, result))
	}
	return result
}

func (x *extractor) bodyResult(body node) facts.ID {
	if body.Kind() != "statement_block" {
		return x.value(body)
	}
	var results []facts.ID
	for i := body.Index(); i < body.After() && len(results) < maxItems; i++ {
		n := x.tree.At(i)
		if n.Is("return_statement") {
			results = append(results, x.value(n.First()))
		}
		if isFunction(n) || n.Is("return_statement", "expression_statement", "lexical_declaration", "variable_declaration", "parenthesized_expression", "class_declaration") {
			i = n.After() - 1
		}
	}
	return x.combine(facts.Union, results...)
}

// methodValue describes what reading a method or an accessor gives.
func (x *extractor) methodValue(method node) facts.ID {
	switch {
	case method.HasToken("get") || method.HasToken("static get"):
		return x.returned(method)
	case method.HasToken("set"):
		return x.typeOf(method.Field("parameters").First().Field("type"))
	}
	return x.value(method)
}

// patternValue describes what a name, or a pattern around it, is bound to.
func (x *extractor) patternValue(n node) facts.ID {
	switch parent := n.Parent(); parent.Kind() {
	case "variable_declarator", "public_field_definition":
		annotation, value := parent.Field("type"), parent.Field("value")
		switch {
		case !annotation.Exists():
			return x.value(value)
		case parent.Parent().HasToken("const"):
			return x.combine(facts.Intersection, x.typeOf(annotation), x.outlined(value))
		}
		return x.typeOf(annotation)
	case "required_parameter", "optional_parameter":
		return x.parameterValue(parent)
	case "arrow_function":
		return x.contextualParameter(parent, 0)
	case "assignment_expression": // using
		return x.value(parent.Field("right"))
	case "object_pattern":
		return x.propertyValue(n)
	case "pair_pattern":
		return x.access(x.patternValue(parent.Parent()), keyName(parent.Field("key")))
	case "array_pattern":
		if n.Kind() == "rest_pattern" {
			return x.patternValue(parent)
		}
		return x.element(x.patternValue(parent), position(n, maxItems))
	case "assignment_pattern", "object_assignment_pattern", "rest_pattern":
		return x.patternValue(parent)
	case "for_in_statement":
		if parent.Field("operator").Token() == "of" {
			return x.unary(facts.Element, x.value(parent.Field("right")))
		}
	}
	return 0
}

func (x *extractor) propertyValue(n node) facts.ID {
	object := x.patternValue(n.Parent())
	if n.Kind() == "rest_pattern" {
		return object
	}
	return x.access(object, n.FirstToken().Text())
}

func (x *extractor) parameterValue(parameter node) facts.ID {
	if annotation := parameter.Field("type"); annotation.Exists() {
		return x.typeOf(annotation)
	}
	if parameter.Field("pattern").Kind() == "rest_pattern" {
		return 0
	}
	i := position(parameter, maxItems)
	if parameter.Parent().First().Field("pattern").Kind() == "this" {
		i--
	}
	if id := x.contextualParameter(parameter.Parent().Parent(), i); id != 0 {
		return id
	}
	return x.value(parameter.Field("value"))
}

func (x *extractor) contextualParameter(function node, i int) facts.ID {
	expected := x.expected(function)
	if expected == 0 || i < 0 {
		return 0
	}
	return x.Add(facts.Spec{Op: facts.Parameter, A: expected, N: uint32(i)})
}

// expected describes the type that an expression's surroundings ask of it.
func (x *extractor) expected(n node) facts.ID {
	switch parent := n.Parent(); parent.Kind() {
	case "arguments":
		return x.Derive(facts.Spec{Op: facts.Expected, A: x.invocation(parent.Parent(), n), N: uint32(position(n, maxItems))})
	case "variable_declarator", "public_field_definition", "required_parameter", "optional_parameter":
		return x.typeOf(parent.Field("type"))
	case "parenthesized_expression", "ternary_expression", "binary_expression":
		return x.expected(parent)
	case "as_expression", "satisfies_expression":
		if n != parent.Last() {
			return x.typeOf(parent.Last())
		}
	case "pair":
		return x.access(x.expected(parent.Parent()), keyName(parent.Field("key")))
	case "object":
		return x.access(x.expected(parent), keyName(n.Field("name")))
	case "array":
		return x.unary(facts.Element, x.expected(parent))
	case "assignment_expression":
		return x.value(parent.Field("left"))
	case "arrow_function", "return_statement":
		for parent.Exists() && !isFunction(parent) {
			parent = parent.Parent()
		}
		if annotation := returnAnnotation(parent); annotation.Exists() {
			return x.typeOf(annotation)
		}
		return x.unary(facts.Invoke, x.expected(parent))
	}
	return 0
}
