package scoped

import (
	"regexp"
	"slices"
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
	"github.com/memo/memo/codegraph/lang/internal/extract"
	"github.com/memo/memo/internal/once"
)

// describeSymbols fills in each symbol from the first of its weightiest
// definitions, and from the overloads that follow that one.
func (e *extractor) describeSymbols() {
	var tests []string
	for i, parts := range e.parts {
		main := slices.MaxFunc(parts, func(a, b *definitionSite) int { return a.weight() - b.weight() })
		s := &e.Symbols[i]
		s.Kind, s.Signature = main.symbolKind(), e.signature(main.match)
		s.Line, s.EndLine = main.get(namePart).Line(), e.endLine(main.node)
		if held := e.heldType(main.match); held != nil {
			s.Line = held.node.Line()
		}
		s.Exported = e.is(main.node, isExported) || e.language.PublicByDefault && !e.is(main.node, isPrivate|isFileOnly)
		for _, p := range parts {
			e.extent(p.node) // so that isHopeless knows of them all
		}
		last := main.node
		for _, p := range parts[slices.Index(parts, main):] {
			if p != main && e.previous(p.node) != last {
				break
			}
			last, s.EndLine = p.node, max(s.EndLine, e.endLine(p.node))
		}
		s.Doc = e.doc(main.node)
		for j := 0; s.Doc == "" && j < len(parts); j++ {
			s.Doc = e.doc(parts[j].node)
		}
		if !slices.ContainsFunc(parts, func(p *definitionSite) bool { return !p.isTest }) {
			tests = append(tests, s.Name)
		}
	}
	if slices.Sort(tests); tests != nil {
		e.Settings = append(e.Settings, facts.Setting{Key: facts.ScopedTests, Values: tests})
	}
}

// weight puts a type before a function, that before a field of its name, and a
// definition before its prototype.
func (d *definitionSite) weight() (weight int) {
	switch {
	case d.isType():
		weight = 4
	case d.isFunction():
		weight = 2
	}
	if d.get(bodyPart).Exists() {
		weight++
	}
	return weight
}

func (d *definitionSite) symbolKind() string {
	switch {
	case d.kind == "constructor", d.kind == "function" && d.isMember:
		return "method"
	case d.kind == "variable" && d.isMember:
		return "field"
	case d.kind == "case":
		return "constant"
	}
	return d.kind
}

// previous returns the sibling before a node and its attributes.
func (e *extractor) previous(n node) node {
	for n = n.Prev(); e.is(n, isAttribute|isComment); {
		n = n.Prev()
	}
	return n
}

func (e *extractor) endLine(n node) int {
	if _, last := e.extent(n); last >= n.After() {
		return e.tree.At(last).EndLine()
	}
	return n.EndLine()
}

// signature puts a definition's header on one line, without attributes, comments,
// values or strings.
func (e *extractor) signature(m *match) string {
	end, name := m.node.End(), m.get(namePart)
	for _, stop := range [...]node{m.get(bodyPart), m.get(valuePart)} {
		if stop.Exists() && stop.Start() >= name.End() {
			end = min(end, stop.Start())
		}
	}
	if m.next != nil && m.next.role == definition && m.next.get(namePart).Start() >= name.End() {
		end = min(end, m.next.get(namePart).Start())
	}
	heldBody := name.None()
	if held := e.heldType(m); held != nil {
		heldBody = held.get(bodyPart)
	}
	var line strings.Builder
	last := m.node.Start()
	for i := m.node.Index(); i < m.node.After() && line.Len() <= extract.MaxLine; i++ {
		n := e.tree.At(i)
		text := n.Text()
		switch {
		case n.Start() >= end:
			i = m.node.After()
			continue
		case n == heldBody:
			i, text = n.After()-1, "{...}"
		case e.is(n, isMasked) && !strings.ContainsAny(text, "#([;"): // a word, which may be the type
		case e.is(n, isComment|isAttribute) || e.isOtherName(m, n):
			i = n.After() - 1
			continue
		case e.is(n, isString) || e.isDefault(n) || n.Kind() == "ERROR" && strings.ContainsAny(text, `"'`):
			i, text = n.After()-1, "..."
		case !n.IsLeaf():
			continue
		}
		if n.Start() > last && line.Len() > 0 {
			line.WriteByte(' ')
		}
		line.WriteString(strings.Join(strings.Fields(text), " "))
		last = n.Start() + len(strings.TrimSpace(n.Text()))
	}
	return extract.Clip(strings.TrimRight(strings.TrimSuffix(tidy.Get().Replace(line.String()), ", *"), " =;,{"))
}

// isOtherName reports whether n is a declarator before m's own, or the comma after one.
func (e *extractor) isOtherName(m *match, n node) bool {
	first := e.find(m.node, definition)
	name := m.get(namePart)
	return first != m && n.Start() >= first.get(namePart).Start() && n.End() <= name.Start()
}

func (e *extractor) isDefault(n node) bool {
	m := e.find(n.Parent(), parameter)
	return m != nil && m.get(valuePart) == n
}

var tidy = once.Value[*strings.Replacer]{Make: func() *strings.Replacer {
	return strings.NewReplacer(" < ", " < ", "( ", "(", ", )", ")", " )", ")", "< ", "<", ", >", ">")
}}

// doc returns the first line of the comments right above a definition.
func (e *extractor) doc(n node) (first string) {
	for n.Parent().Exists() && n.Parent().Start() == n.Start() && !n.Prev().Exists() {
		n = n.Parent() // a comment before a body's first statement lies outside the body
	}
	above := n.Prev()
	if before := e.tree.At(n.Index() - 1); e.is(before, isComment) { // the parser may end an import with it
		above = before
	}
	for below := n; e.is(above, isAttribute|isComment); below, above = above, above.Prev() {
		if e.is(above, isAttribute) {
			continue
		}
		if e.is(above, isMasked|isDirective) || above.EndLine() < below.Line()-1 || !above.OpensLine() || strings.HasPrefix(above.Text(), "//!") {
			break
		}
		if line := firstLine(above.Text()); line != "" {
			first = line
		}
		if strings.HasPrefix(above.Text(), "/*") {
			break
		}
	}
	return extract.Clip(first)
}

// docTags matches the XML of C#'s comments, and captures the name that a tag refers to.
var docTags = once.Value[*regexp.Regexp]{Make: func() *regexp.Regexp {
	return regexp.MustCompile(`<(?:see|paramref|typeparamref) \w+="([^"]*)"\s*/>|</?(?:summary|inheritdoc|para|c)(?: [^>]*)?/?>`)
}}

func firstLine(comment string) string {
	for line := range strings.Lines(comment) {
		line = strings.TrimSuffix(strings.TrimSpace(line), "*/")
		line = strings.TrimSpace(strings.TrimLeft(line, "/*#!"))
		if strings.Contains(line, "<") {
			line = strings.TrimSpace(docTags.Get().ReplaceAllString(line, "$1"))
		}
		if strings.Trim(line, "-=*") != "" {
			return line
		}
	}
	return ""
}
