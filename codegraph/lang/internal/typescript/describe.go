package typescript

import (
	"bytes"
	"strings"

	"github.com/memo/memo/codegraph/lang/internal/extract"
)

// signature returns a symbol's first declaration on one line, without bodies,
// initialisers, decorators and the content of strings other than types.
func (s *symbol) signature() string {
	p := s.parts[0]
	w := signatureWriter{line: make([]byte, 0, 2*extract.MaxLine)}
	switch p.decl.Kind() {
	case "":
		return s.Kind + " " + s.Name
	case "variable_declarator":
		w.write(p.decl.Parent().FirstToken())
		w.line = append(append(w.line, ' '), p.name.Text()...)
		if p.name.Parent() == p.decl {
			w.variable(p.name, p.decl)
		}
	default:
		w.write(p.decl)
	}
	return extract.Clip(string(bytes.TrimRight(w.line, " ;,:=")))
}

type signatureWriter struct {
	line []byte
	end  int // of the last token written
}

func (w *signatureWriter) variable(name, declarator node) {
	w.end = name.End()
	if annotation := declarator.Field("type"); annotation.Exists() {
		w.write(annotation)
	} else if value := declarator.Field("value"); isFunctionLiteral(value) {
		w.line = append(w.line, " ="...)
		w.write(value)
	}
}

func (w *signatureWriter) write(n node) {
	switch n.Kind() {
	case "comment", "decorator", "statement_block", "class_body", "interface_body", "enum_body":
	case "string", "template_string", "template_literal_type":
		if n.Role() == "name" || n.Parent().Kind() == "literal_type" {
			w.token(n, n.Text())
		} else {
			w.token(n, `"…"`)
		}
	default:
		if n.IsLeaf() {
			w.token(n, n.Text())
		}
		for child := range n.All() {
			if len(w.line) > extract.MaxLine {
				return
			}
			if isHidden(n, child) {
				w.token(child, "…")
			} else {
				w.write(child)
			}
		}
	}
}

// isHidden reports whether child is an initialiser or an arrow's expression.
func isHidden(parent, child node) bool {
	switch child.Role() {
	case "body":
		return parent.Kind() == "arrow_function"
	case "value", "right":
		switch parent.Kind() {
		case "required_parameter", "optional_parameter", "assignment_pattern", "object_assignment_pattern":
			return true
		case "public_field_definition", "pair", "assignment_expression":
			return !isFunctionLiteral(child) && !isClass(child)
		}
	}
	return false
}

func (w *signatureWriter) token(n node, text string) {
	if text == "|" && n.Start() == n.Parent().Start() {
		return
	}
	if strings.TrimSpace(text) == "" { // made up by the parser or a mask
		text = n.Token()
	} else if _, masked := importedType(text); masked {
		text = `import("…")`
	}
	closes := text == ")" || text == "]" || text == ">"
	if closes || text == "}" {
		w.line = bytes.TrimRight(w.line, ",;")
	}
	if len(w.line) > 0 && n.Start() > w.end && !closes && !strings.ContainsRune("([<", rune(w.line[len(w.line)-1])) {
		w.line = append(w.line, ' ')
	}
	w.line, w.end = append(w.line, text[:lineLength(text)]...), n.End()
}

// doc returns the first line of the first comment that describes the symbol.
func (s *symbol) doc() string {
	for _, p := range s.parts {
		if line := docAbove(firstDecorator(p.whole)); line != "" {
			return extract.Clip(line)
		}
	}
	return ""
}

// firstDecorator returns the first of the decorators that stand before a method
// as its siblings, or else the method.
func firstDecorator(member node) node {
	for prev := member.Prev(); prev.Kind() == "decorator" || isComment(prev); prev = prev.Prev() {
		if prev.Kind() == "decorator" {
			member = prev
		}
	}
	return member
}

func docAbove(n node) string {
	doc := ""
	for comment := n.Prev(); isComment(comment) && comment.EndLine() >= n.Line()-1 && comment.OpensLine(); comment = comment.Prev() {
		if line := firstProse(comment.Text()); line != "" {
			if doc = line; strings.HasPrefix(comment.Text(), "/*") {
				break
			}
		}
		n = comment
	}
	return doc
}

// firstProse returns a comment's first line, unless tags or a directive to some
// tool come first.
func firstProse(comment string) string {
	for line := range strings.Lines(strings.TrimSuffix(comment, "*/")) {
		line = strings.TrimSpace(strings.TrimLeft(line, " \t/*"))
		for _, tag := range [...]string{"@description", "@summary"} {
			line = strings.TrimSpace(strings.TrimPrefix(line, tag))
		}
		for _, directive := range [...]string{"@", "#", "<reference", "eslint", "tslint", "biome-ignore", "prettier-ignore", "istanbul "} {
			if strings.HasPrefix(line, directive) {
				return ""
			}
		}
		if strings.Trim(line, "-=_ ") != "" {
			return line
		}
	}
	return ""
}
