package typescript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/codegraph/internal/facts"
)

// maxObjectDepth bounds how many objects and wrappers may lie around a symbol.
const maxObjectDepth = 12

// addObjects outlines the functions in top-level object literals. It runs last, so
// that it adds nothing to a symbol that is declared in another way.
func (o *outline) addObjects() {
	declared := len(o.symbols)
	for i := range declared {
		s := o.symbols[i]
		for _, p := range s.parts {
			isDestructured := p.decl.Kind() == "variable_declarator" && p.name.Parent() != p.decl
			if s.Kind == "variable" && !isDestructured {
				o.addObjectsIn(p.value(), s.Name, s.Name, 0)
			}
		}
	}
	for root := range o.tree.Roots() {
		for statement := range root.Children() {
			o.addObjectsIn(o.defaultValue(statement), "default", "default", 0)
		}
	}
	if len(o.symbols) == declared {
		return
	}
	slices.SortStableFunc(o.symbols, func(a, b symbol) int { return cmp.Compare(a.Line, b.Line) })
	for i, s := range o.symbols {
		o.byName[s.Name] = facts.SymbolID(i + 1)
	}
}

// defaultValue returns what a statement exports without a name, unless its members
// are top-level symbols already.
func (o *outline) defaultValue(statement node) node {
	if statement.Kind() == "export_statement" {
		if statement.HasToken("=") {
			return statement.Last()
		}
		return statement.Field("value")
	}
	targets, value := assignment(statement.First())
	if _, isOutlined := o.owners[value.Index()]; !isOutlined && slices.ContainsFunc(targets, isModuleExports) {
		return value
	}
	return statement.None()
}

// addObjectsIn outlines a value that is an object, or hands objects to a wrapper, as
// in `defineStore("x", {…})` and `create(() => ({…}))`. It reports whether any holds a symbol.
func (o *outline) addObjectsIn(value node, root, name string, depth int) (found bool) {
	switch value = unwrap(value); {
	case depth > maxObjectDepth:
	case value.Kind() == "object":
		return o.addObject(value, root, name, depth)
	case isWrapper(value):
		found = o.addObjectsIn(calleeOf(value).Field("object"), root, name, depth+1)
		for argument := range value.Field("arguments").Children() {
			if argument.Kind() == "arrow_function" {
				argument = argument.Field("body")
			}
			found = o.addObjectsIn(argument, root, name, depth+1) || found
		}
	}
	return found
}

func (o *outline) addObject(object node, root, name string, depth int) (found bool) {
	var data []part
	for member := range object.Children() {
		p := part{member, member, member.Field("key")}
		if member.Kind() == "method_definition" {
			p.name = member.Field("name")
		}
		switch own := p.key(); {
		case own == "":
		case isFunction(p.value()):
			found = o.addObjectSymbol(root, name, "method", p) || found
		case o.addObjectsIn(p.value(), root, qualified(name, own), depth+1):
			found, data = true, append(data, p)
		case wrapsFunction(p.value()):
			found = o.addObjectSymbol(root, name, "variable", p) || found
		default:
			data = append(data, p)
		}
	}
	if !found {
		return false
	}
	o.objects[object.Index()] = name
	for _, p := range data {
		o.addProperty(root, name, p)
	}
	return true
}

// key returns the name of an object's member, or "" if it is computed or a spread.
func (p part) key() string {
	if p.decl.Kind() == "shorthand_property_identifier" {
		return p.decl.Text()
	}
	return keyName(p.name)
}

func (o *outline) addObjectSymbol(root, owner, kind string, p part) bool {
	if o.find(qualified(owner, p.key())) != nil {
		return false
	}
	s := o.symbolFor(owner, p.key(), kind, p.name.Start())
	s.root = root
	s.addPart(p)
	return true
}

// addProperty outlines data beside an object's functions, which they may read.
func (o *outline) addProperty(root, owner string, p part) {
	name := qualified(owner, p.key())
	if o.byName[name] != 0 {
		return
	}
	if o.properties[name] == nil {
		s := &symbol{Symbol: facts.Symbol{Name: name, Kind: codegraph.Part, Line: p.decl.Line()}, own: p.key(), owner: owner, root: root}
		o.minor, o.properties[name] = append(o.minor, s), s
	}
	o.properties[name].addPart(p)
}

// isWrapper reports whether n is a call that may keep the functions that it is given.
// The methods of arrays, strings and promises only run them.
func isWrapper(n node) bool {
	switch calleeOf(n).Field("property").Text() {
	case "map", "flatMap", "filter", "reduce", "find", "findIndex", "some", "every", "sort", "toSorted", "from", "replace", "replaceAll", "then", "catch":
		return false
	}
	return n.Is("call_expression", "new_expression")
}

// wrapsFunction knows the likes of `debounce(() => …)` and `procedure.query(() => …)`.
func wrapsFunction(n node) bool {
	for argument := range n.Field("arguments").Children() {
		if isFunctionLiteral(argument) {
			return isWrapper(n)
		}
	}
	return false
}

// shareLater gives an object's data the statements that change the object, and its
// functions those that replace them.
func (o *outline) shareLater() {
	const most = 100 // each is hashed once for every member
	laterOf := func(s *symbol) []node {
		if root := o.find(s.root); root != nil {
			return slices.Clone(root.later[:min(len(root.later), most)])
		}
		return nil
	}
	for _, s := range o.properties {
		s.later = laterOf(s)
	}
	for i := range o.symbols {
		s := &o.symbols[i]
		s.later = append(s.later, slices.DeleteFunc(laterOf(s), func(statement node) bool { return !mayReplace(statement, s.own) })...)
	}
}

// mayReplace reports whether a statement has a name other than as a callee.
func mayReplace(statement node, name string) bool {
	return strings.Count(statement.Text(), name) > strings.Count(statement.Text(), "."+name+"(")
}

// objectAt returns the name of the outlined object that `this`, `api` or `api.users`
// stands for, as seen from a member of the object root. For other code it is "".
func (s *scopes) objectAt(n node, root string, links int) string {
	switch object, member := memberOf(n); {
	case n.Kind() == "this":
		return s.objects[s.thisObject(n).Index()]
	case n.Text() == root && s.nameOf(n).own != nil:
		return root
	case member != "" && links > 0:
		if outer := s.objectAt(object, root, links-1); outer != "" {
			return qualified(outer, member)
		}
	}
	return ""
}

// thisObject returns the outlined object that a `this` stands for, or the absent node.
// In all of a Vue component's options, that has the members of `methods`.
func (o *outline) thisObject(this node) node {
	object := holderOf(receiverOf(this))
	name, isOutlined := o.objects[object.Index()]
	if !isOutlined {
		return this.None()
	}
	if methods := o.properties["default.methods"]; methods != nil && o.format == vue && strings.HasPrefix(name+".", "default.") {
		return methods.parts[0].value()
	}
	return object
}

// useSibling records n if it is a member of the object that the symbol is in, so that
// the symbol rests on that member, and not on the whole object.
func (u *useFinder) useSibling(n node) bool {
	object, member := memberOf(n)
	if member == "" || u.symbol.root == "" {
		return false
	}
	owner := u.objectAt(object, u.symbol.root, maxLinks)
	sibling := u.properties[qualified(owner, member)]
	if id := u.byName[qualified(owner, member)]; id != 0 {
		sibling = &u.symbols[id-1]
	}
	if owner == "" || sibling == nil {
		return false
	}
	u.add("this."+member, u.declaration(sibling), !sibling.constant)
	return true
}

// outlined describes the object that a constant holds, if it has symbols. A type that is
// written for it says what the members take, but not where their code is.
func (x *extractor) outlined(value node) facts.ID {
	if value = unwrap(value); isFreeze(value) {
		value = unwrap(value.Field("arguments").First())
	}
	if _, ok := x.objects[value.Index()]; !ok {
		return 0
	}
	return x.value(value)
}

func isFreeze(call node) bool {
	callee := call.Field("function").Text()
	return callee == "Object.freeze" || callee == "Object.seal"
}
