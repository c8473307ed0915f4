package typescript

import (
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
)

// findCalls records every import, call and mention, each under the innermost
// symbol around it.
func (x *extractor) findCalls() {
	type owner struct {
		symbol facts.SymbolID
		after  int
	}
	owners := []owner{{0, x.tree.Len()}}
	for i := 1; i < x.tree.Len(); i++ {
		for i >= owners[len(owners)-1].after {
			owners = owners[:len(owners)-1]
		}
		n := x.tree.At(i)
		if symbol := x.symbolAt[i]; symbol != 0 {
			owners = append(owners, owner{symbol, n.After()})
		}
		x.visit(n, owners[len(owners)-1].symbol)
	}
}

func (x *extractor) visit(n node, from facts.SymbolID) {
	switch n.Kind() {
	case "import_statement", "export_statement", "import_require_clause":
		x.source(n.Field("source"))
	case "call_expression":
		if callee := calleeOf(n); callee.Kind() == "import" || x.isRequire(callee) {
			x.loaded(n)
		} else {
			x.call(from, callee)
			if importsByPattern(callee) {
				x.AddImport("")
			}
		}
	case "new_expression":
		x.call(from, n.Field("constructor"))
	case "jsx_opening_element", "jsx_self_closing_element":
		if name := n.Field("name"); name.Exists() && !isIntrinsic(name) {
			x.call(from, name)
		}
	case "identifier", "shorthand_property_identifier":
		x.mentionName(from, n)
	case "member_expression":
		x.mentionMember(from, n)
	}
}

// importsByPattern knows the ways in which bundlers import whole folders.
func importsByPattern(callee node) bool {
	return callee.Text() == "require.context" || callee.Text() == "Astro.glob" || strings.HasPrefix(callee.Text(), "import.meta.glob")
}

func isIntrinsic(tag node) bool {
	text := tag.Text()
	return tag.Kind() != "member_expression" && (text == "" || 'a' <= text[0] && text[0] <= 'z' || strings.ContainsAny(text, "-:"))
}

func (x *extractor) call(from facts.SymbolID, callee node) {
	switch callee = unwrap(callee); callee.Kind() {
	case "identifier":
		b := x.lookup(callee, asValue)
		if b == nil || x.symbolOf(b) != 0 || b.isImport() {
			x.AddCall(facts.Call{From: from, Callee: x.reference(callee, asValue)})
		} else if key := destructuredKey(b.names[0]); key != "" {
			x.mention(from, x.Add(facts.Spec{Op: facts.Member, Name: key}))
		}
		// What any other local variable holds was mentioned where it was assigned.
	case "call_expression":
		if x.isRequire(callee.Field("function")) {
			x.AddCall(facts.Call{From: from, Callee: x.alias("", x.value(callee))})
		}
	case "member_expression":
		x.callMember(from, callee.Field("object"), callee.Field("property").Text())
	case "subscript_expression":
		if index := callee.Field("index"); index.Kind() == "string" {
			x.callMember(from, callee.Field("object"), unquote(index.Text()))
		} else {
			x.mention(from, x.Add(facts.Spec{Op: facts.Element, A: x.value(callee.Field("object"))}))
		}
	case "super", "this":
		x.mention(from, x.value(callee))
	}
}

// destructuredKey returns the member that a name is taken from, or "".
func destructuredKey(name node) string {
	if name.Kind() == "shorthand_property_identifier_pattern" {
		return name.Text()
	}
	if name.Parent().Kind() == "assignment_pattern" {
		name = name.Parent()
	}
	return keyName(name.Parent().Field("key"))
}

func (x *extractor) callMember(from facts.SymbolID, object node, name string) {
	receiver, form := x.value(object), facts.Direct
	if kind := object.Kind(); kind == "this" || kind == "super" {
		form = facts.OnSelf
	}
	x.AddCall(facts.Call{From: from, Callee: x.Add(facts.Spec{Op: facts.Member, A: receiver, Name: name}), Form: form})
}

func (x *extractor) mention(from facts.SymbolID, id facts.ID) {
	if id != 0 {
		x.AddCall(facts.Call{From: from, Callee: id, Form: facts.Indirect})
	}
}

// mentionName records a top-level name, or a chain of members from it, that is
// used as a value: whoever receives it may call it.
func (x *extractor) mentionName(from facts.SymbolID, name node) {
	if specifier, ok := importedType(name.Text()); ok {
		x.AddImport(specifier)
		return
	}
	chain := name
	for chain.Role() == "object" && chain.Parent().Kind() == "member_expression" {
		chain = chain.Parent()
	}
	if !isRead(chain) {
		return
	}
	if b := x.lookup(name, asValue); b != nil && (!b.scope.Exists() || b.isImport()) {
		x.mention(from, x.value(chain))
	}
}

// mentionMember records, by its name alone, a member that is handed on.
func (x *extractor) mentionMember(from facts.SymbolID, n node) {
	if n.Parent().Is("arguments", "jsx_expression", "variable_declarator", "pair", "return_statement", "array") {
		x.mention(from, x.Add(facts.Spec{Op: facts.Member, Name: n.Field("property").Text()}))
	}
}

// isRead reports whether a name is used for its value, other than as a callee.
func isRead(n node) bool {
	switch n.Role() {
	case "name", "alias", "function", "constructor", "pattern", "parameter", "module":
		return false
	}
	return !n.Parent().Is("type_query", "nested_identifier", "import_clause", "namespace_import", "import_require_clause", "import_alias", "export_statement")
}
