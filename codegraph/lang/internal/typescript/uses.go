package typescript

import (
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
)

// Many symbols may share one initialiser or one later statement. Past these
// bounds, the file counts as damaged.
const (
	maxVisits = 16 << 20
	maxUses   = 200_000
)

// findUses records the names of other code in each declaration.
func (x *extractor) findUses() {
	u := &useFinder{extractor: x}
	for i := range x.symbols {
		u.search(&x.symbols[i], facts.Use{From: facts.SymbolID(i + 1)})
	}
	var names []string
	for _, s := range x.minor {
		u.search(s, facts.Use{Part: s.Name})
		names = append(names, s.Name)
	}
	if names != nil {
		x.Settings = append(x.Settings, facts.Setting{Key: facts.TypeScriptParts, Values: names})
	}
}

type useFinder struct {
	*extractor
	symbol *symbol
	part   part
	from   facts.Use
	visits int
}

func (u *useFinder) search(s *symbol, from facts.Use) {
	u.symbol, u.from = s, from
	for _, u.part = range s.parts {
		if p := u.part; p.decl.Kind() == "variable_declarator" {
			u.searchNodes(p.decl.Index(), p.decl.After())
		} else {
			u.searchNodes(firstDecorator(p.whole).Index(), p.whole.After())
		}
	}
	for _, statement := range s.later {
		u.searchNodes(statement.Index(), statement.After())
	}
}

func (u *useFinder) searchNodes(first, after int) {
	if u.visits += after - first; u.visits > maxVisits || len(u.Uses) > maxUses {
		u.Damaged = true
		return
	}
	for i := first; i < after; i++ {
		n := u.tree.At(i)
		if id := u.symbolAt[i]; id != 0 && u.from.From != 0 && u.symbols[id-1].owner == u.symbol.Name {
			i = n.After() - 1 // a method has uses of its own
		} else if u.useSibling(n) {
			i = n.After() - 1
		} else if name, known := u.nameWithMember(n); name.text != "" {
			u.useName(name, known)
			i = n.After() - 1
		} else {
			u.useUnnamed(n)
		}
	}
}

func (u *useFinder) useName(name name, n node) {
	switch own := name.own; {
	case own == nil && name.member == "":
		u.useMembers(name.text, u.bound(name.imported), n)
	case own == nil:
		u.useMembers(name.text, u.access(u.bound(name.imported), name.member), n)
	case own == u.symbol:
	case own.Kind == "class" && n.Kind() == "identifier" && (n.Role() == "object" || n.Role() == "value"):
		u.useMembers(name.text, u.reference(n, asValue), n) // the member may be inherited
	case own.constant && own.Kind == "variable" && n.Kind() == "identifier" && n.Role() == "object":
		u.useMembers(name.text, u.reference(n, asValue), n) // the member may be a method
	default:
		u.add(name.text, u.declaration(own), isCallee(n) || own.Kind == "variable" && !own.constant)
		if owner := u.find(own.owner); owner != nil && owner.Kind == "class" && strings.HasPrefix(name.text, own.owner+".") {
			u.add(name.text, u.declaration(owner), false)
		}
	}
}

// useUnnamed records `require("x").y`, and a field of `this` or a member that is inherited.
func (u *useFinder) useUnnamed(n node) {
	switch n.Kind() {
	case "call_expression":
		if u.isRequire(n.Field("function")) && !u.isBoundImport(n) {
			u.useMembers("", u.alias("", u.value(n)), n)
		}
	case "await_expression":
		if n.First().Field("function").Kind() == "import" && !u.isBoundImport(n) {
			u.useMembers("", u.alias("", u.loaded(n.First())), n)
		}
	case "member_expression":
		object, member := memberOf(n)
		if !object.Is("this", "super") || isCallee(n) {
			return
		}
		class := receiverOf(n).Parent().Parent()
		field := u.minorByName[qualified(u.owners[class.Field("body").Index()], member)]
		if isClass(class) && (field != nil || extendsClause(class).Exists()) {
			u.add(object.Text()+"."+member, u.access(u.value(object), member), false)
		}
	}
}

// isBoundImport reports whether a module is loaded into variables, whose own
// uses then tell which exports matter.
func (u *useFinder) isBoundImport(n node) bool {
	return n.Parent().Kind() == "variable_declarator" && n.Parent() != u.part.decl
}

// useMembers records a use of n, and of the members that are read from it, any
// of which may be a declaration.
func (u *useFinder) useMembers(text string, id facts.ID, n node) {
	for range maxLinks {
		for unwrap(n.Parent()) == unwrap(n) && n.Parent().Exists() {
			n = n.Parent()
		}
		object, member := memberOf(n.Parent())
		if object != n || member == "" || n.Parent().Kind() == "subscript_expression" { // its string may be a secret
			break
		}
		id, n = u.access(id, member), n.Parent()
	}
	if n.Role() != "value" || n.Parent().Field("name").Kind() != "object_pattern" {
		u.add(text, id, isCallee(n))
		return
	}
	for item := range n.Parent().Field("name").Children() {
		switch key := item.FirstToken(); {
		case n.Parent() == u.part.decl && !item.Contains(u.part.name):
		case key.Kind() == "":
			u.add(text, id, false)
		default:
			u.add(text, u.access(id, key.Text()), false)
		}
	}
}

// declaration returns a node that names s, and spares describing its value.
func (u *useFinder) declaration(s *symbol) facts.ID {
	if id := u.byName[s.Name]; id != 0 {
		return u.Add(facts.Spec{Op: facts.Decl, N: uint32(id)})
	}
	return u.member(s.Name, 0)
}

func (u *useFinder) add(text string, of facts.ID, called bool) {
	if use := u.from; of != 0 {
		use.Name, use.Of, use.Called = text, of, called
		u.AddUse(use)
	}
}

func isCallee(n node) bool {
	return n.Role() == "function" || n.Role() == "constructor" || n.Role() == "name" && strings.HasPrefix(n.Parent().Kind(), "jsx_")
}
