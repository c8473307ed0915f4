package scoped

import "strings"

// extent returns the indexes of the first and last nodes that count for a
// definition. Near an error the parser may have ended it early or begun it late,
// so there it takes in its whole first line, and runs on while brackets are open
// or lines are indented below it.
func (e *extractor) extent(n node) (first, last int) {
	first, last = n.Index(), n.After()-1
	for _, next := range e.trailers(n) {
		last = next.After() - 1
	}
	if !e.Damaged || !n.HasError() && !n.Parent().HasError() {
		return first, last
	}
	if known, ok := e.extents[n]; ok {
		return known[0], known[1]
	}
	start := e.tree.LineStart(n.Start())
	if before := e.previous(n); before.HasError() && before.EndLine() >= n.Line()-1 {
		start = e.tree.LineStart(max(before.End()-1, 0))
	}
	for first > 1 && n.Index()-first < maxStray && e.tree.At(first-1).End() > start {
		first--
	}
	open, indent := 0, e.indent(n)
	for i := n.Index(); i < e.tree.Len(); i++ {
		at := e.tree.At(i)
		if !at.IsLeaf() || at.IsMissing() || e.is(at, isComment) {
			continue
		}
		if i > last {
			if e.strays++; e.strays > maxStray*e.tree.Len() || open <= 0 && !e.continues(at, indent, n.HasError() || last >= n.After()) {
				break
			}
			last = i
		}
		switch at.Token() {
		case "{":
			open++
		case "}":
			open--
		}
	}
	e.extents[n] = [2]int{first, last}
	return first, last
}

// maxStray bounds the nodes that a definition takes in before it and, on average,
// after it. A file that goes past that hashes all of itself for each definition.
const maxStray = 64

func (e *extractor) isHopeless() bool { return e.strays > maxStray*e.tree.Len() }

// continues reports whether a token after a definition seems to belong to it.
func (e *extractor) continues(token node, indent int, isOpen bool) bool {
	if !token.OpensLine() || e.indent(token) > indent {
		return true
	}
	text := token.Text()
	closes := text == "}" || text == "{" || text == ")" || text == "end"
	return closes && e.indent(token) == indent || isOpen && strings.HasPrefix(text, "#") && !strings.HasPrefix(text, "#def")
}

func (e *extractor) indent(n node) int {
	line := e.tree.Source[e.tree.LineStart(n.Start()):n.Start()]
	return len(line) - len(strings.TrimLeft(line, " \t"))
}
