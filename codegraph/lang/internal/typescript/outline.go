package typescript

import (
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
	"github.com/memo/memo/codegraph/lang/internal/syntax"
)

// outline is a parsed file and its symbols.
type outline struct {
	dialect dialect
	format  format // "" for a file that is all code
	tree    *syntax.Tree
	symbols []symbol
	byName  map[string]facts.SymbolID
	owners  map[int]string // by the index of a class's body, an object or a function: what `this` is in it
	classOf map[int]string // by field

	minor       []*symbol // what other code can read, though it is no symbol; see minor.go
	minorByName map[string]*symbol

	objects    map[int]string     // by index: the name of an object literal that has symbols; see objects.go
	properties map[string]*symbol // the data in those objects
}

type symbol struct {
	facts.Symbol
	own, owner string // the two halves of a method's name; else owner is ""
	root       string // for a member of an object literal, the top-level name that holds it
	parts      []part
	later      []node // the statements that change its value
	constant   bool
}

func (s *symbol) addPart(p part) {
	s.parts, s.constant, s.EndLine = append(s.parts, p), s.constant || p.isConstant(), max(s.EndLine, p.decl.EndLine())
}

// part is one of a symbol's declarations.
type part struct {
	// whole is the statement or member, and decl the symbol's share of it.
	// For a declaration that did not parse, whole is a root and decl is absent.
	whole, decl node
	name        node // absent for an anonymous default export
}

func newOutline(d dialect, tree *syntax.Tree) *outline {
	return &outline{
		dialect: d, tree: tree, byName: map[string]facts.SymbolID{}, owners: map[int]string{}, classOf: map[int]string{},
		minorByName: map[string]*symbol{}, objects: map[int]string{}, properties: map[string]*symbol{},
	}
}

func (d dialect) outlineIn(f format, text string) (*outline, error) {
	tree, err := d.parse(text)
	if err != nil {
		return nil, err
	}
	o := newOutline(d, tree)
	o.format = f
	for root := range tree.Roots() {
		if root.HasError() {
			o.addDamaged(root)
			continue
		}
		for statement := range root.Children() {
			o.addStatement(statement, statement)
		}
	}
	o.addObjects()
	return o, nil
}

func (o *outline) addStatement(whole, n node) {
	switch n.Kind() {
	case "export_statement":
		if declaration := n.Field("declaration"); declaration.Exists() {
			o.addStatement(whole, declaration)
		} else if value := n.Field("value"); value.Kind() != "arrow_function" {
			o.addStatement(whole, value)
		}
	case "ambient_declaration":
		o.addStatement(whole, n.First())
	case "function_declaration", "generator_function_declaration", "function_signature", "function_expression", "generator_function":
		o.addNamed("function", whole, n)
	case "class_declaration", "abstract_class_declaration", "class":
		o.addMethods(o.addNamed("class", whole, n), n)
	case "interface_declaration":
		o.addNamed("interface", whole, n)
	case "type_alias_declaration":
		o.addNamed("type", whole, n)
	case "enum_declaration":
		o.addNamed("enum", whole, n)
	case "lexical_declaration", "variable_declaration":
		for declarator := range n.Children() {
			o.addVariables(whole, declarator)
		}
	case "labeled_statement":
		if name := o.reactiveName(n); name.Exists() {
			o.add("", name.Text(), "variable", part{whole, name.Parent(), name})
		}
	case "expression_statement":
		if o.dialect == javaScript {
			o.addAssigned(whole, n.First())
		}
	}
}

func (o *outline) addNamed(kind string, whole, decl node) string {
	name, text := decl.Field("name"), "default"
	if name.Exists() {
		text = name.Text()
	}
	o.add("", text, kind, part{whole, decl, name})
	return text
}

func (o *outline) addVariables(whole, declarator node) {
	if o.dialect == javaScript && isRequired(declarator.Field("value")) {
		return
	}
	boundNames(declarator.Field("name"), func(name node) {
		o.add("", name.Text(), "variable", part{whole, declarator, name})
	})
}

func (o *outline) addMethods(className string, class node) {
	o.owners[class.Field("body").Index()] = className
	for member := range class.Field("body").Children() {
		if name := member.Field("name"); isMethod(member) && keyName(name) != "constructor" {
			o.add(className, keyName(name), "method", part{member, member, name})
		}
	}
}

func isMethod(member node) bool {
	return member.Is("method_definition", "method_signature", "abstract_method_signature") ||
		member.Is("public_field_definition") && isFunctionLiteral(member.Field("value"))
}

func (o *outline) add(owner, own, kind string, p part) {
	at := p.name
	if !at.Exists() {
		at = p.whole
	}
	if s := o.symbolFor(owner, own, kind, at.Start()); s != nil {
		s.addPart(p)
	}
}

// symbolFor finds or makes a symbol. It returns nil if there is no name.
func (o *outline) symbolFor(owner, own, kind string, offset int) *symbol {
	if own == "" {
		return nil
	}
	name := qualified(owner, own)
	if o.byName[name] == 0 {
		line := o.tree.Line(offset)
		o.symbols = append(o.symbols, symbol{
			Symbol: facts.Symbol{Name: strings.Clone(name), Kind: kind, Line: line, EndLine: line}, own: own, owner: owner,
		})
		o.byName[name] = facts.SymbolID(len(o.symbols))
	}
	return &o.symbols[o.byName[name]-1]
}

// addDamaged outlines a piece of the file that has syntax errors.
func (o *outline) addDamaged(root node) {
	t := lex(root.Text(), nil)
	start := root.Start() + int(t.at(0).start)
	if kind, name := declarationHeader(t); kind != "" && !o.declares(root, root.Start()+int(t.at(name).start)) {
		if s := o.symbolFor("", t.text(name), kind, root.Start()+int(t.at(name).start)); s != nil {
			s.parts = append(s.parts, part{root, root.None(), root.None()})
			s.constant = kind == "variable" || kind == "enum"
			s.EndLine = o.tree.Line(root.Start() + int(t.at(len(t.list)-1).start))
		}
	}
	// The parser recovers by closing brackets early, which lifts local
	// declarations to the top. Their indentation gives them away.
	margin := o.indent(start)
	for statement := range root.Children() {
		if o.indent(statement.Start()) <= margin {
			o.addStatement(statement, statement)
		}
	}
}

// declares reports whether the parser saw a declaration around an offset.
func (o *outline) declares(root node, offset int) bool {
	for statement := range root.Children() {
		if statement.Start() <= offset && offset < statement.End() {
			probe := newOutline(o.dialect, o.tree)
			probe.addStatement(statement, statement)
			return len(probe.symbols) > 0 || !statement.HasError() && statement.Kind() == "lexical_declaration"
		}
	}
	return false
}

// indent returns the width of the white space that starts an offset's line.
func (o *outline) indent(offset int) int {
	line := o.tree.Source[o.tree.LineStart(offset):offset]
	return len(line) - len(strings.TrimLeft(line, " \t"))
}

// declarationHeader reads the likes of `export async function name`, and
// returns the kind and the index of the name. The kind is "" for other code.
func declarationHeader(t *tokens) (kind string, name int) {
	i := 0
	for isModifier(t.text(i)) || t.text(i) == "const" && t.text(i+1) == "enum" {
		i++
	}
	kind, name = declaredKind(t.text(i)), i+1
	if kind == "function" && t.text(name) == "*" {
		name++
	}
	if t.at(name).kind != wordToken || t.text(name) == "extends" {
		return "", 0
	}
	return kind, name
}
