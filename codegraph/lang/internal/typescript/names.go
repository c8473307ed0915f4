package typescript

import "strings"

// name is code that refers to a declaration of this file, or to an import: `MAX`,
// `limits.MAX`, `Cart.MAX` or `this.MAX`. The zero name is other code.
//
// It ends where the file alone cannot tell a declaration from a property.
type name struct {
	text     string
	own      *symbol
	imported *binding
	member   string // of imported, if that is a whole module
}

// maxLinks bounds the chain of members that one name may be.
const maxLinks = 4

func (s *scopes) nameOf(n node) name { return s.nameWithin(n, maxLinks) }

// nameWithMember is nameOf, but takes in the first member of any top-level name, so
// that `Cart.MAX` is one name whether Cart is declared here or imported. It also
// returns the node that is known to be a name.
func (s *scopes) nameWithMember(n node) (name, node) {
	if whole := s.nameOf(n); whole.text != "" {
		return whole, n
	}
	object, member := memberOf(n)
	if member == "" || n.Kind() == "subscript_expression" { // its string may be a secret
		return name{}, n
	}
	for object.Kind() == "parenthesized_expression" {
		object = object.First()
	}
	outer := s.nameOf(object)
	if outer.text == "" || outer.own != nil && outer.own.owner != "" {
		return name{}, n
	}
	outer.text += "." + member
	return outer, object
}

func (s *scopes) nameWithin(n node, links int) name {
	switch n.Kind() {
	case "identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern":
		return s.plainName(n, asValue)
	case "type_identifier":
		return s.plainName(n, asType)
	}
	object, member := memberOf(n)
	if member == "" || links == 0 {
		return name{}
	}
	if isExportsObject(object) {
		return s.ownName("exports."+member, member)
	}
	if this := thisIn(object); this.Exists() {
		return s.ownMember(this, member, this != object)
	}
	switch outer := s.nameWithin(object, links-1); {
	case outer.own != nil:
		return s.ownName(outer.text+"."+member, outer.own.Name+"."+member)
	case outer.imported != nil && outer.member == "" && outer.imported.isModule():
		return name{text: outer.text + "." + member, imported: outer.imported, member: member}
	}
	return name{}
}

func (s *scopes) plainName(n node, m meaning) name {
	if !isReference(n) {
		return name{}
	}
	b := s.lookup(n, m)
	switch {
	case b == nil || b.names[0] == n:
		return name{}
	case b.isImport():
		return name{text: n.Text(), imported: b}
	case !b.scope.Exists():
		return s.ownName(n.Text(), n.Text())
	case isNamespace(b.scope.Parent()) && s.owners[b.scope.Index()] != "":
		return s.ownName(n.Text(), s.owners[b.scope.Index()]+"."+n.Text())
	}
	return name{}
}

func (s *scopes) ownName(text, declared string) name {
	if own := s.find(declared); own != nil {
		return name{text: text, own: own}
	}
	return name{}
}

// ownMember is `this.member`, or `this.constructor.member` if ofClass.
func (s *scopes) ownMember(this node, member string, ofClass bool) name {
	receiver := receiverOf(this)
	holder := holderOf(receiver)
	owner, ok := s.owners[receiver.Index()]
	if !ok {
		owner, ok = s.owners[holder.Index()]
	}
	own := s.minorByName[qualified(owner, member)]
	if !ok || !receiver.Exists() || isNamespace(holder.Parent()) || own != nil && holder.Kind() == "class_body" && !ofClass && !isStatic(receiver) {
		return name{}
	}
	return s.ownName("this."+member, qualified(owner, member))
}

// thisIn returns the `this` of `this` or `this.constructor`, or the absent node.
func thisIn(n node) node {
	if n = unwrap(n); n.Kind() == "member_expression" && n.Field("property").Text() == "constructor" {
		n = n.Field("object")
	}
	if n.Kind() != "this" {
		return n.None()
	}
	return n
}

// memberOf splits `object.member` and `object["member"]`. Else member is "".
func memberOf(n node) (object node, member string) {
	switch n.Kind() {
	case "member_expression", "nested_identifier":
		return n.Field("object"), n.Field("property").Text()
	case "nested_type_identifier":
		return n.Field("module"), n.Field("name").Text()
	case "subscript_expression":
		if index := n.Field("index"); index.Kind() == "string" && !strings.Contains(index.Text(), ".") {
			return n.Field("object"), unquote(index.Text())
		}
	}
	return n.None(), ""
}

// isReference reports whether an identifier stands for what a scope declares,
// and is not a declaration or a label.
func isReference(n node) bool {
	switch n.Role() {
	case "pattern", "parameter", "alias":
		return false
	case "name":
		kind := n.Parent().Kind()
		return kind == "generic_type" || strings.HasPrefix(kind, "jsx_") && !isIntrinsic(n)
	}
	return true
}

// isModule reports whether an import is a whole module, and not one export.
func (b *binding) isModule() bool {
	switch decl := b.names[0].Parent(); decl.Kind() {
	case "namespace_import", "import_require_clause":
		return true
	case "variable_declarator":
		return unwrap(decl.Field("value")).Kind() != "member_expression"
	}
	return false
}
