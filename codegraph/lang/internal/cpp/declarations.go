package cpp

import (
	"strings"

	"github.com/memo/memo/codegraph/lang/internal/preproc"
	"github.com/memo/memo/codegraph/lang/internal/scoped"
	"github.com/memo/memo/codegraph/lang/internal/syntax"
)

type node = syntax.Node

// found lists the captures that find makes.
const found = `definition.class definition.enum definition.type definition.function definition.constructor definition.variable
	definition.constant local parameter member new generic array name type value body owner receiver argument pattern
	absolute element optional rest plain private fileonly static forward inline unnamed test`

// A finder reads what nests too deeply for a pattern: declarators, qualified names
// and templates.
type finder struct{ capture scoped.Capture }

func find(n node, capture scoped.Capture) {
	switch f := (finder{capture}); n.Kind() {
	case "declaration", "field_declaration", "function_definition", "type_definition":
		f.declaration(n)
	case "class_specifier", "struct_specifier", "union_specifier", "enum_specifier":
		f.typeDefinition(n)
	case "alias_declaration", "concept_definition":
		capture(scoped.As("definition.type", withTemplate(n)), scoped.As("name", n.Field("name")), scoped.As("type", n.Field("type")))
	case "parameter_declaration", "optional_parameter_declaration", "variadic_parameter_declaration":
		f.parameter(n)
	case "for_range_loop":
		f.flag(n, "element", true)
		f.local("local", n, f.declarator(n, n.Field("declarator")), n.Field("right"))
	case "qualified_identifier":
		if n.Parent().Kind() != "qualified_identifier" {
			f.path(n)
		}
	case "field_declaration_list":
		f.access(n)
	case "preproc_arg":
		f.flag(n, "dynamic", mayCall(n.Text()))
	case "ERROR":
		preproc.RecoverClass(n, capture)
	case "comment":
		if preproc.IsMasked(n) {
			preproc.C.Describe(n, capture)
			f.flag(n, "dynamic", hidesCode(n))
		}
	}
}

func (f finder) flag(n node, name string, holds bool) {
	if holds {
		f.capture(scoped.As(name, n))
	}
}

// hidesCode reports whether a masked macro stands where it could call something.
func hidesCode(n node) bool {
	text := n.Text()
	isHead := n.Parent().Is("function_definition", "function_declarator") || strings.HasPrefix(text, "__") || text[0] == '['
	return text[0] != '#' && (isLocal(n) || !isHead && strings.Contains(text, "("))
}

func isLocal(n node) bool {
	return n.Closest("compound_statement", "field_declaration_list").Kind() == "compound_statement"
}

// withTemplate returns the node that holds a declaration and its template's parameters.
func withTemplate(n node) node {
	for n.Parent().Kind() == "template_declaration" {
		n = n.Parent()
	}
	return n
}

// A declarator is one name in a declaration, with what is written around it.
type declarator struct {
	name, written, value node
	function             node // the declarator with its parameters, if it is a function
	isIndirect           bool // it is a pointer, a reference or an array
}

func (f finder) declarator(declaration, n node) declarator {
	d := declarator{written: declaration.Field("type"), value: n.None(), function: n.None()}
	for ; strings.HasSuffix(n.Kind(), "_declarator") && n.Kind() != "structured_binding_declarator"; n = inner(n) {
		switch n.Kind() {
		case "init_declarator":
			d.value = n.Field("value")
		case "function_declarator":
			d.function = n
		case "array_declarator":
			if d.isIndirect = true; !d.written.Field("body").Exists() {
				f.capture(scoped.As("array", n), scoped.As("type", d.written))
				d.written = n
			}
		case "pointer_declarator", "reference_declarator", "pointer_type_declarator":
			if d.isIndirect = true; d.function.Exists() { // it points to a function
				d.written, d.function = n.None(), n.None()
			}
		}
	}
	d.name = n
	return d
}

func inner(n node) node {
	if n.Is("reference_declarator", "parenthesized_declarator", "variadic_declarator") {
		return n.Last()
	}
	return n.Field("declarator")
}

// maxDeclarators bounds the names in one declaration, since each is compared with all of it.
const maxDeclarators = 200

func (f finder) declaration(n node) {
	count := 0
	for child := range n.Children() {
		if child.Role() != "declarator" {
			continue
		}
		if count++; count > maxDeclarators {
			return
		}
		d := f.declarator(n, child)
		if next := child.Next(); next.Role() == "default_value" || next.Role() == "value" {
			d.value = next
		} else if next.Token() == "=" {
			d.value = next.Next()
			for d.value.IsExtra() {
				d.value = d.value.Next()
			}
		}
		if d.value.Is("argument_list", "initializer_list") && !d.isIndirect && !d.value.Parent().HasToken("=") {
			f.construct(d)
		}
		switch {
		case !d.name.Exists() || d.name.IsMissing():
		case n.Parent().Kind() == "friend_declaration" && n.Kind() != "function_definition":
			f.flag(d.name, "plain", true)
		case n.Kind() != "declaration" || !isLocal(n):
			f.definition(n, d)
		case d.function.Exists() || hasKeyword(n, "extern"): // it may as well be a variable, or a call after a macro
			f.flag(n, "dynamic", d.function.Exists())
		default:
			f.local("local", n, d, d.value)
		}
	}
}

// construct describes `Cart cart(size)`, which after a macro could be a call instead.
func (f finder) construct(d declarator) {
	f.withArguments("new", d.value, d.written, d.value)
	f.flag(d.value, "dynamic", isMacroName(d.written.Text()))
}

func (f finder) withArguments(role string, n, written, list node) {
	captures := []scoped.Captured{scoped.As(role, n), scoped.As("type", written)}
	for argument := range list.Children() {
		captures = append(captures, scoped.As("argument", argument))
	}
	f.capture(captures...)
}

func hasKeyword(n node, keywords ...string) bool {
	for child := range n.Children() {
		for _, keyword := range keywords {
			if child.Is("storage_class_specifier", "type_qualifier") && child.Text() == keyword {
				return true
			}
		}
	}
	return false
}

func (f finder) local(role string, n node, d declarator, value node) {
	name := "name"
	if d.name.Kind() == "structured_binding_declarator" {
		name = "pattern"
	}
	f.capture(scoped.As(role, n), scoped.As(name, d.name), scoped.As("type", d.written), scoped.As("value", value))
}

func (f finder) definition(n node, d declarator) {
	at, body := withTemplate(n), n.Field("body")
	owner, name := f.split(d.name)
	class := at.Parent().Parent().Field("name")
	isMember := at.Parent().Kind() == "field_declaration_list"
	if name.Kind() == "operator_cast" {
		d.function, name = name.Field("declarator"), name.FirstToken()
	}
	kind, isStatic := "variable", hasKeyword(n, "static")
	switch {
	case n.Kind() == "type_definition":
		kind = "type"
		f.flag(at, "forward", !d.written.Field("body").Exists() && d.written.Field("name").Text() == name.Text())
		if d.function.Exists() {
			d.written = n.None()
		}
	case d.function.Exists():
		kind = "function"
		if result := d.function.Child("trailing_return_type"); result.Exists() {
			d.written = result.First()
		}
		if !body.Exists() {
			body = n.Child("default_method_clause")
		}
		f.parameters(d.function.Field("parameters"))
		isUntyped := !n.Field("type").Exists() && name.Is("identifier", "field_identifier")
		if isUntyped && (owner.Exists() || isMember && strings.Contains(class.Text(), name.Text())) {
			kind = "constructor"
		} else if isUntyped && isMacroName(name.Text()) {
			owner, name = f.macroFunction(at, name, d.function.Field("parameters"))
		}
	case hasKeyword(n, "constexpr") || hasKeyword(n, "const") && (isStatic || !isMember):
		kind = "constant"
		fallthrough
	default:
		f.flag(at, "forward", !d.value.Exists() && (hasKeyword(n, "extern") || isMember && isStatic))
	}
	f.flag(at, "static", isStatic || owner.Exists() && !d.function.Exists())
	f.flag(at, "fileonly", !isMember && !owner.Exists() && (isStatic || isInUnnamedNamespace(at)))
	f.capture(scoped.As("definition."+kind, at), scoped.As("name", name), scoped.As("owner", owner),
		scoped.As("type", d.written), scoped.As("value", d.value), scoped.As("body", body))
}

// macroFunction names the function that `TEST(Cart, Tax) {` heads by its arguments.
func (f finder) macroFunction(at, macro, arguments node) (owner, name node) {
	f.flag(at, "unnamed", true)
	f.flag(at, "test", strings.Contains(macro.Text(), "TEST"))
	first, last := arguments.First(), arguments.Last()
	switch {
	case !last.Exists() || last.Field("declarator").Exists():
		return at.None(), macro
	case first == last:
		return at.None(), last.FirstToken()
	}
	return first.FirstToken(), last.FirstToken()
}

func isInUnnamedNamespace(n node) bool {
	for ; n.Exists(); n = n.Parent() {
		if n.Kind() == "namespace_definition" && !n.Field("name").Exists() {
			return true
		}
	}
	return false
}

func (f finder) parameters(list node) {
	if list.HasToken("...") {
		f.capture(scoped.As("parameter", list), scoped.As("rest", list))
	}
	for p := range list.Children() {
		if p.Text() != "void" {
			f.flag(p, "optional", p.Kind() == "optional_parameter_declaration")
			f.flag(p, "rest", p.Kind() == "variadic_parameter_declaration")
			f.local("parameter", p, f.declarator(p, p.Field("declarator")), p.Field("default_value"))
		}
	}
}

// parameter describes one that no definition takes. That of a function's type names nothing.
func (f finder) parameter(n node) {
	d, list := f.declarator(n, n.Field("declarator")), n.Parent()
	switch {
	case list.Parent().Parent().Kind() == "lambda_expression" && list.Parent().Role() == "declarator":
		f.local("parameter", n, d, n.None())
	case list.Kind() == "template_parameter_list" || list.Parent().Kind() == "catch_clause":
		f.local("local", n, d, n.None())
	default:
		f.flag(d.name, "plain", true)
	}
}

func (f finder) typeDefinition(n node) {
	body, at := n.Field("body"), n
	if !body.Exists() {
		return
	}
	isHeld := n.Role() == "type" && n.Parent().Field("declarator").Exists()
	if !isHeld && n.Role() == "type" && n.Parent().Is("field_declaration", "declaration") {
		at = n.Parent()
	}
	at = withTemplate(at)
	owner, name := f.split(n.Field("name"))
	kind, isInline := "class", !name.Exists() && !isHeld
	if n.Kind() == "enum_specifier" {
		kind, isInline = "enum", !n.HasToken("class") && !n.HasToken("struct")
	}
	f.flag(at, "inline", isInline)
	f.flag(at, "fileonly", at.Parent().Kind() == "declaration_list" && isInUnnamedNamespace(at))
	f.capture(scoped.As("definition."+kind, at), scoped.As("name", name), scoped.As("owner", owner), scoped.As("body", body))
}

// access marks the private members of a class.
func (f finder) access(body node) {
	isPrivate := body.Parent().Kind() == "class_specifier"
	for member := range body.Children() {
		if member.Kind() == "access_specifier" {
			isPrivate = member.Text() == "private"
		}
		f.flag(member, "private", isPrivate)
	}
}

// bare drops a name's template arguments.
func bare(n node) node {
	if n.Kind() == "dependent_name" {
		n = n.First()
	}
	if n.Is("template_function", "template_method", "template_type") {
		return n.Field("name")
	}
	return n
}

// split takes a qualified name apart into a node that stands for its qualifiers, and
// its last name. The grammar nests a::b::c to the right, so there is no node for a::b:
// the node that spans b::c is made to stand for it.
func (f finder) split(n node) (qualifiers, name node) {
	var links, parts []node
	isAbsolute := n.Kind() == "qualified_identifier" && !n.Field("scope").Exists()
	for ; n.Kind() == "qualified_identifier"; n = n.Last() {
		if scope := n.Field("scope"); scope.Exists() {
			links, parts = append(links, n), append(parts, scope)
		}
	}
	f.flag(bare(append(parts, n)[0]), "absolute", isAbsolute)
	if len(parts) == 0 {
		return n.None(), bare(n)
	}
	qualifiers = parts[0]
	for i, part := range parts[1:] {
		link := links[len(links)-1-i]
		f.capture(scoped.As("member", link), scoped.As("receiver", qualifiers), scoped.As("name", bare(part)))
		qualifiers = link
	}
	return qualifiers, bare(n)
}

// path describes a qualified name that is used, and not declared.
func (f finder) path(n node) {
	last := n
	for last.Kind() == "qualified_identifier" {
		last = last.Last()
	}
	if n.Role() == "declarator" || n.Role() == "name" && n.Parent().Field("body").Exists() || n.Parent().Kind() == "reference_declarator" {
		return
	}
	qualifiers, name := f.split(n)
	if last.Kind() == "template_type" { // its arguments are those of the whole
		f.withArguments("generic", n, last, last.Field("arguments"))
		n = last
	}
	f.capture(scoped.As("member", n), scoped.As("receiver", qualifiers), scoped.As("name", name))
}
