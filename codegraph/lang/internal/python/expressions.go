package python

import (
	"github.com/memo/memo/codegraph/internal/facts"
)

// expr describes an expression whose value is used. If it names a function or
// a property, that may be called.
func (e *extractor) expr(n node) facts.ID {
	id := e.silent(n)
	if kind := unwrap(n).Kind(); id != 0 && (kind == "attribute" || kind == "identifier" && !e.isLocal(unwrap(n).Text())) {
		e.record(id, facts.Indirect)
	}
	return id
}

// isLocal reports whether a name is a variable of the function being walked.
// Whatever it holds was recorded on its way in, unless it was imported.
func (e *extractor) isLocal(name string) bool {
	v := e.scope.names[name]
	return e.scope.kind >= functionScope && v != nil && !v.imported
}

// silent describes an expression without recording that its value is used.
func (e *extractor) silent(n node) facts.ID {
	switch n = unwrap(n); n.Kind() {
	case "":
		return 0
	case "identifier":
		e.note(n)
		return e.use(n.Text(), n)
	case "attribute":
		return e.member(e.object(n.Field("object")), n.Field("attribute").Text())
	case "call":
		return e.call(n)
	case "subscript":
		return e.subscript(n)
	case "none":
		return e.add(facts.Spec{Op: facts.Primitive, N: facts.NoneValue})
	case "await":
		return e.expr(n.First())
	case "lambda":
		return e.function(n, nil)
	case "keyword_argument":
		e.expr(n.Field("value"))
	case "named_expression":
		value, s := e.expr(n.Field("value")), e.scope
		for s.kind == comprehensionScope {
			s = s.parent
		}
		e.bindIn(s, n.Field("name"), binding{at: n.End(), region: n}, value)
		return value
	case "yield":
		value := e.expr(n.First())
		if n.HasToken("from") {
			value = e.derive(facts.Iterate, value, 0)
		}
		e.scope.yields = append(e.scope.yields, value)
	case "list_comprehension", "set_comprehension", "generator_expression", "dictionary_comprehension":
		return e.comprehension(n)
	default:
		return e.compound(n)
	}
	return 0
}

// object describes what an attribute is taken from. A name there goes nowhere.
func (e *extractor) object(n node) facts.ID {
	if n.Kind() == "list_splat" { // the grammar's reading of `*a.b, c`
		n = n.First()
	}
	if n.Kind() == "identifier" {
		return e.silent(n)
	}
	return e.expr(n)
}

func (e *extractor) operands(n node) (ids []facts.ID) {
	for child := range n.Children() {
		ids = append(ids, e.expr(child))
	}
	return ids
}

func (e *extractor) compound(n node) facts.ID {
	ids := e.operands(n)
	switch kind := n.Kind(); {
	case n.Is("string", "concatenated_string", "integer", "float", "true", "false"):
		return e.add(facts.Spec{Op: facts.Primitive})
	case kind == "boolean_operator":
		return e.either(ids)
	case kind == "conditional_expression" && len(ids) == 3:
		return e.either([]facts.ID{ids[0], ids[2]})
	case kind == "binary_operator" && n.HasToken("|"):
		return e.add(facts.Spec{Op: facts.Union, N: facts.PipeUnion, List: ids})
	case kind == "list", kind == "set":
		return e.add(facts.Spec{Op: facts.Array, A: e.either(ids)})
	case kind == "dictionary":
		return e.add(facts.Spec{Op: facts.Array, A: e.either(ids), B: e.unknown()})
	case kind == "pair" && len(ids) == 2:
		return ids[1]
	case (kind == "tuple" || kind == "expression_list") && len(ids) <= maxBindings && !n.Child("list_splat").Exists():
		return e.add(facts.Spec{Op: facts.Tuple, List: ids})
	}
	return 0
}

func (e *extractor) subscript(n node) facts.ID {
	ids := e.operands(n)
	switch index := n.Last(); {
	case len(ids) < 2 || ids[0] == 0:
		return 0
	case isTypeForm(n.First()):
		return e.annotation(n)
	case len(ids) == 2 && index.Kind() == "integer" && len(index.Text()) == 1:
		return e.derive(facts.Element, ids[0], int(index.Text()[0]-'0')+1)
	case index.Kind() == "slice":
		return e.add(facts.Spec{Op: facts.Subscript, A: ids[0]})
	}
	return e.add(facts.Spec{Op: facts.Subscript, A: ids[0], List: ids[1:]})
}

func (e *extractor) comprehension(n node) facts.ID {
	first := n.Child("for_in_clause")
	items := e.expr(first.Field("right")) // the one part that is read outside
	defer e.enter(n, comprehensionScope)()
	for clause := range n.Children() {
		if clause.Kind() == "for_in_clause" {
			if clause != first {
				items = e.expr(clause.Field("right"))
			}
			e.assign(clause.Field("left"), e.derive(facts.Iterate, items, 0), 0)
		} else if clause.Role() != "body" {
			e.expr(clause)
		}
	}
	spec := facts.Spec{Op: facts.Array, A: e.expr(n.Field("body"))}
	if n.Kind() == "dictionary_comprehension" {
		spec.B = e.unknown()
	}
	return e.add(spec)
}

func (e *extractor) call(n node) facts.ID {
	function, arguments := unwrap(n.Field("function")), n.Field("arguments")
	if function.Kind() == "list_splat" {
		function = function.First()
	}
	callee, form := e.silent(function), facts.Direct
	var args []facts.ID
	if arguments.Kind() == "argument_list" {
		args = e.operands(arguments)
	} else {
		args = []facts.ID{e.expr(arguments)}
	}
	if result, ok := e.special(function.Text(), arguments, args); ok {
		return result
	}
	if object := function.Field("object"); e.Node(e.Node(callee).A).Op == facts.Super || object.Exists() && e.method() != nil && object.Text() == e.method().receiver {
		form = facts.OnSelf
	}
	e.record(callee, form)
	if callee == 0 {
		return 0
	}
	return e.add(facts.Spec{Op: facts.Invoke, A: callee, List: args[:min(len(args), maxArguments)]})
}

// maxArguments is as many as any built-in function that the linker knows needs.
const maxArguments = 3

// special handles the calls whose meaning depends on where they stand or on a
// string that they are given.
func (e *extractor) special(function string, arguments node, args []facts.ID) (result facts.ID, ok bool) {
	first := arguments.First()
	switch function {
	case "super":
		if m := e.method(); m != nil {
			class := m.parent.class
			if len(args) > 0 {
				class = args[0]
			}
			return e.derive(facts.Super, class, 0), true
		}
	case "getattr":
		if len(args) < 2 {
			break
		}
		name, _ := plainString(first.Next().Next())
		if !isDottedName(name) {
			name = facts.AnyMember
		}
		args[0] = e.member(args[0], name)
		e.record(args[0], facts.Indirect)
		return e.either(append(args[:1], args[2:]...)), true
	case "eval", "exec", "globals", "vars", "locals":
		if len(args) == 0 || function != "vars" {
			e.record(e.member(0, facts.AnyMember), facts.Indirect)
		}
	case "importlib.import_module", "import_module", "__import__":
		name, _ := plainString(first)
		if !isDottedName(name) || name[0] == '.' {
			name = ""
		}
		module := e.module(name, "")
		return module, name != "" && function != "__import__"
	case "cast", "typing.cast", "t.cast":
		if len(args) == 2 && first.Kind() == "string" {
			return e.annotated(first), true
		}
	}
	return 0, false
}

// unknown is a node that says nothing, for where zero would mean that there is none.
func (e *extractor) unknown() facts.ID { return e.add(facts.Spec{Op: facts.Alias}) }
