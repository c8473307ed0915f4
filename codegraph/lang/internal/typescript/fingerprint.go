package typescript

import (
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/codegraph/lang/internal/extract"
)

func (d dialect) declarations(text string) ([]codegraph.Declaration, error) {
	o, err := d.outlineIn("", text)
	if err != nil {
		return nil, err
	}
	return o.declarations(), nil
}

func (o *outline) declarations() []codegraph.Declaration {
	f := &fingerprinter{scopes: newScopes(o), wholeFile: sync.OnceValue(func() string {
		var h extract.Hasher
		h.Add(extract.Text, o.tree.Source)
		return h.Sum()
	})}
	f.pragmas = jsxPragmas(o.tree)
	declarations := make([]codegraph.Declaration, 0, len(o.symbols)+len(o.minor))
	for i := range o.symbols {
		declarations = append(declarations, f.declare(&o.symbols[i], o.symbols[i].signature()))
	}
	for _, s := range o.minor {
		declarations = append(declarations, f.declare(s, s.Name))
	}
	return declarations
}

// fingerprinter hashes a symbol's tokens, not its tree: the grammar groups some
// valid code wrongly, which could hide a change. The tree only decides which
// tokens a formatter is free to add, drop or respell.
type fingerprinter struct {
	*scopes
	extract.Hasher
	symbol   *symbol
	part     part
	shadowed bool // a local has the symbol's name
	inName   bool // the tokens being written are within a name that refers to other code
	hashed   int  // bytes so far
	pragmas  string
	// wholeFile returns a hash of the file's exact text.
	wholeFile func() string
}

// maxHashed bounds the work on one file, where many symbols may share one
// initialiser or one damaged range. Past it, any edit changes a fingerprint.
const maxHashed = 16 << 20

func (f *fingerprinter) declare(s *symbol, signature string) codegraph.Declaration {
	d := codegraph.Declaration{
		Name: s.Name, Kind: s.Kind, Line: s.Line, EndLine: s.EndLine, Signature: signature,
		Constant: s.constant, Trivial: s.isTrivial(),
	}
	f.symbol = s
	for _, f.part = range s.parts {
		switch {
		case f.hashed > maxHashed:
			f.Add(extract.Mark, f.wholeFile()+s.Name)
		case f.isDamaged(f.part):
			f.damaged(f.part)
		default:
			f.hashed += f.part.decl.End() - f.part.decl.Start()
			f.shadowed = f.isShadowed()
			f.declaration(f.part)
		}
		f.Add(extract.Mark, "part")
		if f.part.whole.Kind() == "ambient_declaration" && s.Kind != "interface" && s.Kind != "type" {
			f.addToShape(extract.Code, s.Name) // something else sets the value under this name
		}
	}
	f.ShapeOnly, f.shadowed = true, false
	for _, statement := range s.later {
		d.Later = append(d.Later, codegraph.Lines{First: statement.Line(), Last: statement.EndLine()})
		if f.hashed += statement.End() - statement.Start(); f.hashed > maxHashed {
			f.Add(extract.Mark, f.wholeFile())
		} else {
			f.write(statement)
		}
		f.Add(extract.Mark, "later")
	}
	d.Shape, d.Names = f.Shape()
	d.Fingerprint = f.Sum()
	return d
}

func (f *fingerprinter) declaration(p part) {
	if p.decl.Kind() != "variable_declarator" {
		for n := firstDecorator(p.whole); n != p.whole; n = n.Next() {
			f.write(n)
		}
		f.write(p.whole)
		return
	}
	list := p.decl.Parent()
	if list.Parent().Kind() == "ambient_declaration" {
		f.Add(extract.Code, "declare")
	}
	f.write(list.FirstToken())
	if p.name.Parent() == p.decl {
		f.write(p.decl)
		return
	}
	f.destructured(p.name)
	f.write(p.decl.Field("type"))
	f.Add(extract.Code, "=")
	f.write(p.decl.Field("value"))
}

// destructured writes the way from a name out through its pattern, and leaves
// out the other names there.
func (f *fingerprinter) destructured(n node) {
	if n.Kind() == "shorthand_property_identifier_pattern" {
		f.Add(extract.Key, n.Text())
	}
	for ; n.Parent().Kind() != "variable_declarator"; n = n.Parent() {
		switch parent := n.Parent(); parent.Kind() {
		case "pair_pattern":
			f.write(parent.Field("key"))
		case "assignment_pattern", "object_assignment_pattern":
			f.Add(extract.Code, "=")
			f.write(parent.Field("right"))
		case "array_pattern":
			f.Add(extract.Mark, strconv.Itoa(position(n, math.MaxInt)))
		case "rest_pattern":
			f.write(parent.Parent()) // the rest depends on the others
		}
	}
}

func (f *fingerprinter) write(n node) {
	if !f.inName && f.refer(n) {
		return
	}
	switch n.Kind() {
	case "":
		f.keyword(n)
	case "comment", "html_comment":
		if isBundlerDirective(n) {
			f.addToShape(extract.Text, strings.Join(strings.Fields(strings.ReplaceAll(n.Text(), "'", `"`)), ""))
		}
	case "identifier", "type_identifier":
		f.identifier(n)
	case "property_identifier", "private_property_identifier":
		f.property(n)
	case "string":
		f.stringLiteral(n)
	case "number":
		f.number(n)
	case "regex_flags":
		f.Add(extract.Code, sortedFlags(n.Text()))
	case "template_string", "template_literal_type":
		f.template(n)
	case "jsx_element":
		f.addToShape(extract.Text, f.pragmas)
		f.jsxElement(n)
	case "jsx_self_closing_element":
		f.addToShape(extract.Text, f.pragmas)
		f.compound(n)
	case "parenthesized_expression", "parenthesized_type":
		f.children(n, isRedundant(n))
	default:
		f.compound(n)
	}
}

func (f *fingerprinter) compound(n node) {
	if n.IsLeaf() {
		f.Add(extract.Code, n.Text())
		return
	}
	// Without their parentheses, these would read as statements.
	if n != f.part.decl && (n.Is("function_expression", "generator_function", "class") || n.Is("object") && !isBlock(n)) {
		f.Add(extract.Mark, n.Kind())
	}
	f.children(n, false)
	switch n.Kind() {
	case "new_expression":
		if !n.Field("arguments").Exists() {
			f.Add(extract.Code, "(")
			f.Add(extract.Code, ")")
		}
	case "as_expression", "satisfies_expression":
		f.Add(extract.Mark, "type") // `(a as B) | c` is not `a as B | c`
	}
}

// isBlock reports whether what the grammar took for an object stands where the
// language reads a block, as in `() => { a: 1 }`.
func isBlock(object node) bool {
	n := object
	for n.Kind() != "expression_statement" && n.Parent().Exists() && n.Parent().Start() == object.Start() {
		n = n.Parent()
	}
	return n.Kind() == "expression_statement" || n.Role() == "body"
}

func (f *fingerprinter) children(n node, dropParens bool) {
	end := n.Start()
	for child := range n.All() {
		f.words(f.tree.Source[end:child.Start()]) // what a mask hid from the grammar
		end = child.End()
		switch {
		case dropParens && child.Kind() == "":
		case n.Kind() == "arrow_function" && child.Role() == "parameter":
			f.Add(extract.Code, "(")
			f.write(child)
			f.Add(extract.Code, ")")
		default:
			f.write(child)
		}
		if endsItem(n, child) {
			f.Add(extract.Mark, ";")
		}
	}
	f.words(f.tree.Source[end:n.End()])
}

// endsItem reports whether child is a whole statement or member of parent,
// which ends there with or without a separator.
func endsItem(parent, child node) bool {
	switch parent.Kind() {
	case "statement_block", "switch_case", "switch_default", "class_body", "interface_body", "object_type":
		return child.Kind() != "" && child.Kind() != "empty_statement" && !isComment(child)
	case "for_statement":
		return child.Role() == "initializer" || child.Role() == "condition"
	}
	return false
}

func (f *fingerprinter) words(text string) {
	for word := range strings.FieldsSeq(text) {
		f.Add(extract.Code, word)
	}
}

func (f *fingerprinter) keyword(n node) {
	switch n.Token() {
	case ";":
		return
	case ",":
		if isOptionalComma(n) {
			return
		}
	case "|", "&":
		if n.Start() == n.Parent().Start() {
			return
		}
	case "export", "default":
		if n.Parent() == f.part.whole {
			return
		}
	case "return", "yield":
		// A line break ends these, though the grammar reads on before a bracket.
		if operand := n.Parent().First(); operand.Exists() && operand.Line() > n.Line() {
			f.Add(extract.Code, n.Text())
			f.Add(extract.Mark, ";")
			return
		}
	}
	f.words(n.Text())
}

func isOptionalComma(comma node) bool {
	if comma.Parent().Is("object_type", "interface_body", "class_body") {
		return true
	}
	next, prev := comma.Next(), comma.Prev()
	for isComment(next) {
		next = next.Next()
	}
	for isComment(prev) {
		prev = prev.Prev()
	}
	switch next.Token() {
	case ")", "]", "}", ">":
		return prev.Kind() != "" // else it marks a hole in an array
	}
	return false
}

func (f *fingerprinter) identifier(n node) {
	s, text := f.symbol, n.Text()
	qualified := n.Role() == "name" && n.Parent().Kind() == "nested_type_identifier"
	switch {
	case n == f.part.name:
	case s.owner == "" && text == s.own && !qualified && !f.shadowed:
		f.Add(extract.OwnName, "")
	case text == s.owner && !qualified:
		f.Add(extract.OwnerName, "")
	case strings.HasPrefix(text, "import("):
		f.looseTokens(lex(text, nil))
	default:
		f.Add(extract.Code, text)
	}
}

func (f *fingerprinter) property(n node) {
	s, text := f.symbol, n.Text()
	if n.Kind() == "private_property_identifier" {
		f.Add(extract.Mark, "private")
	}
	switch {
	case n == f.part.name:
	case text == s.own && f.isOwnReceiver(n.Parent().Field("object")):
		f.Add(extract.OwnName, "")
	default:
		pos := f.Pos()
		f.Add(extract.Key, text)
		if !f.inName && f.isCalledOnValue(n) {
			f.Refer(pos, "."+text)
		}
	}
}

func (f *fingerprinter) isOwnReceiver(object node) bool {
	if f.symbol.owner == "" {
		return isExportsObject(object)
	}
	return object.Kind() == "this" || object.Text() == f.symbol.owner
}

// isShadowed reports whether a parameter or variable inside the declaration has
// the symbol's name. A rename would leave that one alone.
func (f *fingerprinter) isShadowed() bool {
	decl := f.part.decl
	for i := decl.Index(); i < decl.After(); i++ {
		n := f.tree.At(i)
		if n.Text() != f.symbol.own || n == f.part.name {
			continue
		}
		if role := n.Role(); role == "pattern" || role == "parameter" || n.Kind() == "shorthand_property_identifier_pattern" ||
			role == "name" && n.Parent().Kind() == "variable_declarator" {
			return true
		}
	}
	return false
}
