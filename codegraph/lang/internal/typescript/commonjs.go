package typescript

import "github.com/memo/memo/codegraph/internal/facts"

// isRequired reports whether n is `require(…)` or a member of it.
func isRequired(n node) bool {
	for n = unwrap(n); n.Kind() == "member_expression"; {
		n = n.Field("object")
	}
	return n.Kind() == "call_expression" && n.Field("function").Text() == "require"
}

func isModuleExports(n node) bool {
	return n.Kind() == "member_expression" && n.Field("property").Text() == "exports" && n.Field("object").Text() == "module"
}

func isExportsObject(n node) bool { return n.Text() == "exports" || isModuleExports(n) }

// assignment splits `a = b = value`.
func assignment(n node) (targets []node, value node) {
	for n.Kind() == "assignment_expression" {
		targets, n = append(targets, n.Field("left")), n.Field("right")
	}
	return targets, n
}

// prototypeOwner returns the A of `A.prototype.name`, or the absent node.
func prototypeOwner(target node) node {
	prototype := target.Field("object")
	if owner := prototype.Field("object"); prototype.Field("property").Text() == "prototype" && owner.Kind() == "identifier" {
		return owner
	}
	return target.None()
}

// addAssigned outlines what JavaScript declares by assignment: `exports.f = …`,
// `module.exports = …`, `A.prototype.f = …` and `object.f = function …`.
func (o *outline) addAssigned(whole, n node) {
	targets, value := assignment(n)
	for _, target := range targets {
		name, object := target.Field("property"), target.Field("object")
		switch {
		case isModuleExports(target):
			o.addWholeExport(whole, value)
		case isExportsObject(object):
			o.addExported(part{whole, n, name}, value)
		case isFunctionLiteral(value) && prototypeOwner(target).Exists():
			o.owners[value.Index()] = prototypeOwner(target).Text()
			o.add(prototypeOwner(target).Text(), name.Text(), "method", part{whole, n, name})
		case isFunctionLiteral(value) && object.Kind() == "identifier" && o.byName[object.Text()] != 0:
			o.owners[value.Index()] = object.Text()
			o.add(object.Text(), name.Text(), "method", part{whole, n, name})
		default:
			continue
		}
		return
	}
}

func (o *outline) addWholeExport(whole, value node) {
	switch {
	case isFunctionLiteral(value):
		o.addNamed("function", whole, value)
	case isClass(value):
		o.addMethods(o.addNamed("class", whole, value), value)
	case value.Kind() == "object":
		o.owners[value.Index()] = ""
		for member := range value.Children() {
			if member.Kind() == "method_definition" {
				o.add("", keyName(member.Field("name")), "function", part{member, member, member.Field("name")})
			} else if member.Kind() == "pair" {
				o.addExported(part{member, member, member.Field("key")}, member.Field("value"))
			}
		}
	}
}

// addExported outlines an export, unless it only passes on another name.
func (o *outline) addExported(p part, value node) {
	switch name := keyName(p.name); {
	case isFunctionLiteral(value):
		o.add("", name, "function", p)
	case isClass(value):
		o.add("", name, "class", p)
		o.addMethods(name, value)
	case !isName(value) && !isRequired(value) && value.Text() != "void 0" && name != "__esModule":
		o.add("", name, "variable", p)
	}
}

func isName(n node) bool {
	for n.Kind() == "member_expression" {
		n = n.Field("object")
	}
	return n.Is("identifier", "shorthand_property_identifier")
}

// exportAssigned records what a top-level assignment exports.
func (x *extractor) exportAssigned(m *moduleShape, n node) {
	targets, value := assignment(n)
	for _, target := range targets {
		switch {
		case isModuleExports(target) && value.Kind() == "object":
			x.exportMembers(m, value)
		case isModuleExports(target):
			m.add(x.exported(facts.WholeExport, value, value))
		case isExportsObject(target.Field("object")) && value.Text() != "void 0":
			m.add(x.exported(target.Field("property").Text(), n, value))
		}
	}
}

func (x *extractor) exportMembers(m *moduleShape, object node) {
	for member := range object.Children() {
		switch member.Kind() {
		case "shorthand_property_identifier":
			m.add(x.exported(member.Text(), member, member))
		case "pair":
			m.add(x.exported(keyName(member.Field("key")), member, member.Field("value")))
		case "method_definition":
			m.add(x.exported(keyName(member.Field("name")), member, member))
		case "spread_element":
			m.stars = append(m.stars, x.value(member.First()))
		}
	}
}

// assignedMembers are the functions assigned to one top-level name.
type assignedMembers struct{ own, prototype []node }

// noteAssigned remembers a method that addAssigned found.
func (x *extractor) noteAssigned(s *symbol, n node) {
	members := x.assigned[s.owner]
	if prototypeOwner(n.Field("left")).Exists() {
		members.prototype = append(members.prototype, n)
	} else {
		members.own = append(members.own, n)
	}
	x.assigned[s.owner] = members
}

// assignedShape describes what assignments add to a top-level name.
func (x *extractor) assignedShape(name string) facts.ID {
	members, ok := x.assigned[name]
	if !ok {
		return 0
	}
	describe := func(assignments []node) (list []facts.ID) {
		for _, n := range assignments {
			targets, value := assignment(n)
			list = append(list, x.exported(targets[0].Field("property").Text(), n, value))
		}
		return list
	}
	list := describe(members.own)
	if members.prototype != nil {
		instance := x.Add(facts.Spec{Op: facts.Shape, N: facts.InstanceShape, List: describe(members.prototype)})
		list = append(list, x.member(facts.ConstructMember, x.Add(facts.Spec{Op: facts.Func, A: instance})))
	}
	return x.Add(facts.Spec{Op: facts.Shape, List: list})
}
