package python

import (
	"strconv"
	"strings"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/codegraph/lang/internal/extract"
)

func declarations(text string) ([]codegraph.Declaration, error) {
	e, err := walk(text)
	if err != nil {
		return nil, err
	}
	list := make([]codegraph.Declaration, len(e.symbols))
	statements, shapes := map[node]string{}, newShaper(e)
	for i, s := range e.symbols {
		var whole extract.Hasher
		for _, p := range e.parts[i] {
			whole.Add(extract.Mark, e.fingerprint(s.Name, p, statements))
		}
		list[i] = codegraph.Declaration{Name: s.Name, Kind: s.Kind, Line: s.Line, EndLine: s.EndLine, Signature: s.Signature, Fingerprint: whole.Sum()}
		shapes.describe(&list[i], e.parts[i])
	}
	for _, v := range e.variables {
		if v.symbol == 0 {
			first := v.changes[0].statement
			d := codegraph.Declaration{Name: v.name, Kind: codegraph.Part, Line: first.Line(), EndLine: lastLine(first)}
			literal := fingerprinter{source: text}
			literal.variable(v, &codegraph.Declaration{})
			d.Fingerprint = literal.Sum()
			shapes.describe(&d, nil)
			list = append(list, d)
		}
	}
	return list, nil
}

// A fingerprinter hashes tokens, with marks where blocks and statements end. It
// does not hash the tree, since the grammar groups some valid code wrongly.
type fingerprinter struct {
	extract.Hasher
	source     string
	name       node
	own, owner string
	shadowed   bool // a local has the symbol's name, which a rename would leave alone

	// For a shape:
	sites     map[node]string // their names, by their last identifiers
	siteStart int
	siteIsOwn bool
}

// become says whose code comes next, and which identifier in it declares that.
func (f *fingerprinter) become(symbol string, name node) {
	names := strings.Split(symbol, ".")
	f.name, f.own, f.owner = name, names[len(names)-1], ""
	if len(names) > 1 {
		f.owner = names[len(names)-2]
	}
}

// fingerprint hashes a part. Statements remembers those that assign several names.
func (o *outline) fingerprint(symbol string, p part, statements map[node]string) string {
	f := fingerprinter{source: o.tree.Source}
	f.become(symbol, p.name)
	switch assignment := p.whole.First(); {
	case isDamaged(p.whole):
		// The tree may have cut the symbol short, so all of its piece counts.
		root := p.whole.Root()
		if statements[root] == "" {
			f.damaged(root)
			statements[root] = f.Sum()
		}
		f.Add(extract.Mark, statements[root]+symbol)
	case isShared(assignment, p.name):
		if statements[p.whole] == "" {
			f.name, f.own = p.name.None(), ""
			f.sharedAssignment(assignment)
			statements[p.whole] = f.Sum()
		}
		f.Add(extract.Mark, statements[p.whole]+strconv.Itoa(p.position))
	default:
		f.shadowed = o.shadows(p)
		f.write(p.whole)
	}
	return f.Sum()
}

func isDamaged(n node) bool {
	return n.Root().HasError() && (n.HasError() || n.Parent().Kind() == "ERROR" || n.Following().Kind() == "ERROR")
}

// isShared reports whether n assigns to more than this name.
func isShared(n, name node) bool {
	return n.Kind() == "assignment" && (unwrap(n.Field("left")) != name || n.Field("right").Kind() == "assignment")
}

// sharedAssignment hashes `a, b = c = value` without the names assigned.
func (f *fingerprinter) sharedAssignment(n node) {
	var target func(node)
	target = func(n node) {
		if n = unwrap(n); strings.HasSuffix(n.Kind(), "pattern") || n.Kind() == "pattern_list" {
			f.Add(extract.Mark, "("+strconv.FormatBool(n.HasToken("*")))
			for child := range n.Children() {
				target(child)
			}
		}
		f.Add(extract.Mark, ")")
	}
	for ; n.Kind() == "assignment"; n = n.Field("right") {
		target(n.Field("left"))
	}
	f.write(n)
}

func (o *outline) shadows(p part) bool {
	for i := p.whole.Index(); i < p.whole.After(); i++ {
		if n := o.tree.At(i); n != p.name && n.Text() == p.name.Text() && n.Kind() == "identifier" {
			switch parent := n.Parent().Kind(); {
			case parent == "parameters", parent == "lambda_parameters", parent == "typed_parameter", parent == "pattern_list", parent == "as_pattern_target",
				n.Role() == "name" && parent != "keyword_argument",
				n.Role() == "left" && (parent == "assignment" || parent == "for_statement" || parent == "for_in_clause"):
				return true
			}
		}
	}
	return false
}

// damaged hashes a piece's lines with their indentation, but not its comments.
func (f *fingerprinter) damaged(root node) {
	for line := range strings.Lines(root.Text()) {
		if code := strings.TrimSpace(line); code != "" && code[0] != '#' {
			f.Add(extract.Text, strings.TrimRight(line, " \t\n"))
		}
	}
}

func (f *fingerprinter) write(n node) {
	switch n.Kind() {
	case "comment", "line_continuation":
	case "":
		if !isOptional(n) {
			for word := range strings.FieldsSeq(n.Token()) { // "not in" is one token
				f.Add(extract.Code, word)
			}
		}
	case "identifier":
		f.identifier(n)
	case "integer", "float":
		f.Add(extract.Code, number(n.Text()))
	case "string", "concatenated_string":
		f.strings(n)
	case "block":
		f.Add(extract.Mark, "indent")
		for statement := range n.Children() {
			f.write(statement)
			f.Add(extract.Mark, ";")
		}
		f.Add(extract.Mark, "dedent")
	default:
		if n.IsLeaf() {
			f.Add(extract.Code, n.Text())
		}
		for child := range n.All() {
			f.write(child)
		}
	}
}

func (f *fingerprinter) identifier(n node) {
	text, use := n.Text(), n.Role() != "attribute" && n.Role() != "name" && n.Parent().Kind() != "dotted_name"
	object := func() string { return unwrap(n.Parent().Field("object")).Text() }
	pos, class := f.Pos(), extract.Code
	switch {
	case n == f.name,
		text == f.own && f.owner == "" && use && !f.shadowed,
		text == f.own && f.owner != "" && n.Role() == "attribute" && (object() == "self" || object() == "cls" || object() == f.owner),
		text == f.own && n.Role() == "object" && n.Parent().Parent().Kind() == "decorator": // @name.setter
		class, text = extract.OwnName, ""
	case text == f.owner && use:
		class, text = extract.OwnerName, ""
	}
	f.Add(class, text)
	f.refer(n, pos, class)
}
