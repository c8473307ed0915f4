package main

import (
	"strings"
)

// prism reads the symbols from the tree that Ruby's own parser prints.
func prism(r repo, files []string) string {
	var out rows
	for _, file := range files {
		// A field's node is printed level with the field, so it needs one more space.
		dump := strings.ReplaceAll(r.run("ruby", "--dump=parsetree", file), "@ ", " @ ")
		rubyScope{out: &out, file: file}.declare(parseDump(dump, " |+-"))
	}
	return out.String()
}

// A rubyScope names its members. A module is a namespace to the types in it, and a type
// to its own methods and constants.
type rubyScope struct {
	out            *rows
	file           string
	members, types string // their prefixes
	inBlock        bool   // where what is defined belongs to whatever runs the block
}

func (s rubyScope) declare(parent *node) {
	for n := range parent.outermost("@ ClassNode", "@ ModuleNode", "@ DefNode", "@ ConstantWriteNode", "@ CallNode", "@ AliasMethodNode", "@ BlockNode") {
		name, inner := n.value("name: :"), s
		switch strings.Fields(n.text)[1] {
		case "ClassNode":
			s.add("symbol", s.types+name)
			inner.members, inner.types = s.types+name+".", s.types+name+"."
			inner.declare(n)
		case "ModuleNode":
			s.add("optional", s.types+name)
			inner.members = s.types + name + "."
			inner.declare(n)
		case "DefNode":
			s.add("symbol", s.members+name)
		case "ConstantWriteNode":
			s.add("symbol", s.members+name)
			s.declare(n)
		case "AliasMethodNode":
			s.addNames("optional", n, "")
		case "BlockNode":
			inner.inBlock = true
			inner.declare(n)
		default:
			s.call(name, n)
		}
	}
}

func (s rubyScope) call(name string, n *node) {
	switch name {
	case "attr_reader", "attr_accessor":
		s.addNames("symbol", n, "")
		s.addNames("optional", n, "=")
	case "attr_writer", "alias_method", "define_method":
		s.addNames("optional", n, "")
		s.addNames("optional", n, "=")
	default:
		s.declare(n)
	}
}

func (s rubyScope) addNames(kind string, n *node, suffix string) {
	for symbol := range n.outermost("@ SymbolNode") {
		s.add(kind, s.members+strings.Trim(symbol.value("unescaped: "), `"`)+suffix)
	}
}

func (s rubyScope) add(kind, name string) {
	if s.inBlock {
		kind, name = "unowned", name[strings.LastIndex(name, ".")+1:]
	}
	s.out.add(kind, s.file+"#"+name)
}
