package typescript

import (
	"strings"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/codegraph/internal/facts"
)

// findMinor outlines what other code can read though it is no symbol: constant
// fields, the members of namespaces, and a value that is the default export.
func (o *outline) findMinor() {
	for i := range o.symbols {
		for _, p := range o.symbols[i].parts {
			if class := p.value(); isClass(class) {
				o.addFields(o.symbols[i].Name, class)
			}
		}
	}
	for root := range o.tree.Roots() {
		for statement := range root.Children() {
			o.addNamespace("", statement)
			o.addUnnamed(statement)
		}
	}
}

// addFields outlines static fields, and others whose first value the class never replaces.
func (o *outline) addFields(className string, class node) {
	assigned := map[string]bool{}
	for i := class.Index(); i < class.After(); i++ {
		n := o.tree.At(i)
		if n.Role() == "left" && n.Parent().Kind() != "binary_expression" || n.Parent().Kind() == "update_expression" {
			_, field := memberOf(unwrap(n))
			assigned[field] = true
		}
	}
	for member := range class.Field("body").Children() {
		name := member.Field("name")
		isFixed := isSetting(unwrap(member.Field("value"))) && !assigned[keyName(name)]
		if member.Kind() == "public_field_definition" && (isStatic(member) || isFixed) {
			o.addMinor(className, keyName(name), part{member, member, name})
			o.classOf[member.Index()] = className
		}
	}
}

// isSetting is false of no value, and of one that is there to be filled, such as `[]`.
func isSetting(value node) bool {
	if value.Is("array", "object") {
		return value.First().Exists()
	}
	return value.Exists() && value.Kind() != "new_expression"
}

// addUnnamed outlines `export default […]`, `module.exports = […]` and
// `Cart.MAX = 3`.
func (o *outline) addUnnamed(statement node) {
	addDefault := func(value node) {
		if value.Exists() && !isName(value) && !isRequired(value) {
			o.addMinor("", "default", part{value, value, value.None()})
		}
	}
	switch statement.Kind() {
	case "export_statement":
		if statement.HasToken("=") {
			addDefault(statement.Last())
		} else {
			addDefault(statement.Field("value"))
		}
	case "expression_statement":
		targets, value := assignment(statement.First())
		for _, target := range targets {
			name, owner := target.Field("property"), o.find(target.Field("object").Text())
			switch _, isOutlined := o.owners[value.Index()]; {
			case isModuleExports(target) && !isOutlined && !isClass(value) && (!isFunctionLiteral(value) || o.dialect != javaScript):
				addDefault(value)
			case owner != nil && !owner.constant && name.Text() != "prototype" && o.find(owner.Name+"."+name.Text()) == nil:
				o.addMinor(owner.Name, name.Text(), part{statement, statement.First(), name})
			}
		}
	}
}

// addNamespace outlines a statement if it is a namespace, and what that declares.
func (o *outline) addNamespace(outer string, statement node) {
	n := declaredBy(statement)
	if !isNamespace(n) || n.Field("name").Kind() == "string" {
		return
	}
	name := outer
	for own := range strings.SplitSeq(n.Field("name").Text(), ".") {
		o.addMinor(name, own, part{statement, n, n.Field("name")})
		name = qualified(name, own)
	}
	o.owners[n.Field("body").Index()] = name
	for inner := range n.Field("body").Children() {
		if isNamespace(declaredBy(inner)) {
			o.addNamespace(name, inner)
			continue
		}
		declaredNames(inner, func(own node) {
			decl := own.Parent()
			for strings.HasSuffix(decl.Kind(), "_pattern") {
				decl = decl.Parent()
			}
			o.addMinor(name, own.Text(), part{inner, decl, own})
		})
	}
}

// declaredBy returns the declaration behind `export` and `declare`.
func declaredBy(statement node) node {
	switch statement.Kind() {
	case "export_statement":
		return declaredBy(statement.Field("declaration"))
	case "ambient_declaration", "expression_statement":
		return declaredBy(statement.First())
	}
	return statement
}

func (o *outline) addMinor(owner, own string, p part) {
	name := qualified(owner, own)
	if own == "" || o.byName[name] != 0 {
		return
	}
	s := o.minorByName[name]
	if s == nil {
		s = &symbol{Symbol: facts.Symbol{Name: strings.Clone(name), Kind: codegraph.Part, Line: p.decl.Line()}, own: own, owner: owner}
		o.minor, o.minorByName[name] = append(o.minor, s), s
	}
	s.addPart(p)
}

func qualified(owner, own string) string {
	if owner == "" {
		return own
	}
	return owner + "." + own
}

// find returns the symbol or minor declaration of this name, or nil. It passes over
// the members of object literals, so that a shape is the same wherever the object is declared.
func (o *outline) find(name string) *symbol {
	if id := o.byName[name]; id != 0 && o.symbols[id-1].root == "" {
		return &o.symbols[id-1]
	}
	return o.minorByName[name]
}
