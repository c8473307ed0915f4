package python

import (
	"github.com/memo/memo/codegraph/internal/facts"
)

func (e *extractor) block(n node) { e.within(n, func() { e.children(n) }) }

func (e *extractor) children(n node) {
	for child := range n.Children() {
		e.statement(child)
	}
}

// statement walks a statement or a clause; anything else is an expression.
func (e *extractor) statement(n node) {
	switch n.Kind() {
	case "block":
		e.block(n)
	case "function_definition", "class_definition":
		e.definition(n, n)
	case "decorated_definition":
		e.definition(n.Field("definition"), n)
	case "import_statement", "import_from_statement":
		e.imports(n)
	case "future_import_statement":
	case "global_statement", "nonlocal_statement":
		for name := range n.Children() {
			if e.scope.outer == nil {
				e.scope.outer = map[string]string{}
			}
			e.scope.outer[name.Text()] = n.FirstToken().Token()
			e.noteTarget(name)
		}
	case "assignment":
		e.assignment(n)
	case "return_statement":
		if n.First().Exists() {
			e.scope.results = append(e.scope.results, e.expr(n.First()))
		}
	case "for_statement", "while_statement":
		e.loop(n)
	case "if_statement", "elif_clause":
		e.narrow(n.Field("condition"), n.Field("consequence"), n.Field("condition").End())
		e.children(n)
	case "assert_statement":
		e.narrow(n.First(), e.region, n.End())
		e.children(n)
	case "with_item":
		e.withItem(unwrap(n.First()))
	case "except_clause", "except_group_clause":
		e.except(n)
	case "case_pattern":
		e.pattern(n, n.Parent().Field("consequence"))
	case "type_alias_statement":
		if name := aliasName(n); name.Exists() {
			e.noteAll(n.Last())
			e.bind(name, e.annotation(n.Last()), n.End())
		} else {
			e.children(n)
		}
	case "expression_statement", "else_clause", "finally_clause", "try_statement", "with_statement", "with_clause",
		"match_statement", "case_clause", "ERROR":
		e.children(n)
	default:
		e.expr(n)
	}
}

func (e *extractor) assignment(n node) facts.ID {
	left, right := n.Field("left"), n.Field("right")
	outer := e.from
	if symbol := e.byNode[left]; symbol != 0 {
		e.from = symbol
	}
	var value facts.ID
	if right.Kind() == "assignment" {
		value = e.assignment(right)
	} else {
		value = e.expr(right)
	}
	if declared := e.annotated(n.Field("type")); declared != 0 {
		if f := e.field(left); f != nil {
			f.declared = declared
		} else if v := e.scope.names[left.Text()]; v != nil {
			v.declared = declared
		}
		value = e.orElse(declared, value)
	}
	e.from = outer
	e.assign(left, value, n.End())
	return value
}

// assign binds the names in a target.
func (e *extractor) assign(target node, value facts.ID, at int) {
	switch target = unwrap(target); target.Kind() {
	case "identifier":
		e.noteTarget(target)
		e.bind(target, value, at)
	case "as_pattern_target":
		e.assign(target.First(), value, at)
	case "list_splat_pattern", "list_splat":
		e.assign(target.First(), 0, at)
	case "pattern_list", "tuple_pattern", "list_pattern", "tuple", "list":
		position := 0
		for item := range target.Children() {
			position++
			e.assign(item, e.derive(facts.Element, value, position), at)
			if item.HasToken("*") {
				value = 0 // the positions that follow count from the end
			}
		}
	default:
		if f := e.field(target); f != nil {
			f.values = append(f.values, value)
		} else {
			e.expr(target)
		}
	}
}

// field returns the field that `self.name` spells, or nil.
func (e *extractor) field(target node) *field {
	if target.Kind() != "attribute" {
		return nil
	}
	object, s := target.Field("object").Text(), e.scope
	for s.kind == functionScope && s.receiver == "" && s.names[object] == nil {
		s = s.parent
	}
	if s.receiver == "" || s.receiver != object {
		return nil
	}
	class, name := s.parent, target.Field("attribute").Text()
	if class.fields == nil {
		class.fields = map[string]*field{}
	}
	if class.fields[name] == nil {
		class.fields[name] = &field{}
	}
	return class.fields[name]
}

// within runs bind with its bindings sure only inside region.
func (e *extractor) within(region node, bind func()) {
	outer := e.region
	e.region = region
	bind()
	e.region = outer
}

func (e *extractor) loop(n node) {
	s, body := e.scope, n.Field("body")
	items := e.derive(facts.Iterate, e.expr(n.Field("right")), 0)
	s.loops = append(s.loops, n)
	e.within(body, func() { e.assign(n.Field("left"), items, body.Start()) })
	e.expr(n.Field("condition"))
	e.block(body)
	s.loops = s.loops[:len(s.loops)-1]
	e.children(n.Field("alternative"))
}

// narrow makes `isinstance(name, Class)` tell the name's type inside region.
func (e *extractor) narrow(test, region node, at int) {
	switch test = unwrap(test); {
	case test.Kind() == "boolean_operator" && test.Field("operator").Token() == "and":
		e.narrow(test.Field("left"), region, at)
		e.narrow(test.Field("right"), region, at)
	case test.Kind() == "call" && test.Field("function").Text() == "isinstance":
		name, class := test.Field("arguments").First(), test.Field("arguments").Last()
		if name.Kind() == "identifier" && name != class && e.scope.kind == functionScope {
			narrowed := e.orElse(e.derive(facts.TypeRef, e.expr(class), 0), e.use(name.Text(), name))
			e.bindIn(e.scope, name, binding{at: at, region: region, test: true}, narrowed)
		}
	}
}

func (e *extractor) withItem(n node) {
	switch n.Kind() {
	case "tuple":
		for item := range n.Children() {
			e.withItem(unwrap(item))
		}
	case "as_pattern":
		enter := "__enter__"
		if n.Closest("with_statement").HasToken("async") {
			enter = "__aenter__"
		}
		e.assign(n.Field("alias"), e.derive(facts.Invoke, e.member(e.expr(n.First()), enter), 0), n.End())
	default:
		e.expr(n)
	}
}

func (e *extractor) except(n node) {
	for child := range n.Children() {
		if child.Kind() != "as_pattern" {
			e.statement(child)
			continue
		}
		caught := e.derive(facts.TypeRef, e.expr(child.First()), 0)
		e.within(n, func() { e.assign(child.Field("alias"), caught, child.End()) })
	}
}

// pattern binds what a case captures.
func (e *extractor) pattern(n, body node) {
	capture := func(name node, value facts.ID) { e.within(body, func() { e.bind(name, value, n.End()) }) }
	switch kind := n.Kind(); {
	case kind == "dotted_name" && n.First() == n.Last() && n.Next().Token() != "(":
		capture(n.First(), 0)
	case kind == "dotted_name":
		e.note(n.First())
	case kind == "splat_pattern" && n.First().Exists():
		capture(n.First(), 0)
	case kind == "as_pattern" && n.Last().Kind() == "identifier":
		var value facts.ID
		if class := n.First().First(); class.Kind() == "class_pattern" {
			value = e.annotated(class.First())
		}
		e.pattern(n.First(), body)
		capture(n.Last(), value)
	default:
		for child := range n.Children() {
			e.pattern(child, body)
		}
	}
}
