package main

import (
	"iter"
	"strings"
)

// A node is a line of a syntax tree that rustc or ruby printed, with the lines indented
// under it.
type node struct {
	text     string
	children []*node
}

// parseDump reads a tree in which the characters of margin only indent.
func parseDump(dump, margin string) *node {
	type level struct {
		*node
		indent int
	}
	open := []level{{&node{}, -1}}
	for line := range strings.Lines(dump) {
		text := strings.TrimLeft(line, margin)
		next := level{&node{text: strings.TrimRight(text, ",\n")}, len(line) - len(text)}
		for open[len(open)-1].indent >= next.indent {
			open = open[:len(open)-1]
		}
		parent := open[len(open)-1]
		parent.children = append(parent.children, next.node)
		open = append(open, next)
	}
	return open[0].node
}

// child returns the first child whose text starts so, or else an empty node.
func (n *node) child(prefix string) *node {
	for _, c := range n.children {
		if strings.HasPrefix(c.text, prefix) {
			return c
		}
	}
	return &node{}
}

// value returns the rest of the text of that child.
func (n *node) value(prefix string) string { return strings.TrimPrefix(n.child(prefix).text, prefix) }

// outermost yields the descendants whose text starts with one of the prefixes, and
// nothing inside those.
func (n *node) outermost(prefixes ...string) iter.Seq[*node] {
	return func(yield func(*node) bool) { n.walk(prefixes, yield) }
}

func (n *node) walk(prefixes []string, yield func(*node) bool) bool {
	for _, c := range n.children {
		matches := false
		for _, prefix := range prefixes {
			matches = matches || strings.HasPrefix(c.text, prefix)
		}
		if matches && !yield(c) || !matches && !c.walk(prefixes, yield) {
			return false
		}
	}
	return true
}
