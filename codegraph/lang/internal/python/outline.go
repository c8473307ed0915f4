package python

import (
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
	"github.com/memo/memo/codegraph/lang/internal/extract"
	"github.com/memo/memo/codegraph/lang/internal/syntax"
	"github.com/memo/memo/internal/once"
)

// An outline is a file's symbols: what it defines outside any function, except
// for the variables of classes.
type outline struct {
	tree    *syntax.Tree
	symbols []facts.Symbol
	parts   [][]part // of each symbol
	byName  map[string]facts.SymbolID
	byNode  map[node]facts.SymbolID // by the identifier that declares it
}

// A part is one definition of a symbol, or one assignment to it.
type part struct {
	name     node
	whole    node // with its decorators; for a variable, the statement
	position int  // among the names that the statement assigns
}

func newOutline(text string) (*outline, error) {
	tree, err := parse(text)
	if err != nil {
		return nil, err
	}
	o := &outline{tree: tree, byName: map[string]facts.SymbolID{}, byNode: map[node]facts.SymbolID{}}
	for root := range tree.Roots() {
		o.statement(root, "")
	}
	return o, nil
}

// maxName bounds the names of classes inside classes.
const maxName = 500

func (o *outline) statement(n node, owner string) {
	switch kind := n.Kind(); kind {
	case "function_definition":
		if owner == "" {
			o.definition(n, owner, "function")
		} else {
			o.definition(n, owner, "method")
		}
	case "class_definition":
		if o.definition(n, owner, "class"); len(owner) < maxName {
			o.statement(n.Field("body"), owner+n.Field("name").Text()+".")
		}
	case "expression_statement":
		first := len(o.byNode)
		for a := n.First(); a.Kind() == "assignment" && owner == ""; a = a.Field("right") {
			o.targets(a.Field("left"), n, first)
		}
	case "type_alias_statement":
		if name := aliasName(n); name.Exists() && owner == "" {
			o.add(part{name: name, whole: n}, "", "type", header(n, n.End()), "")
		}
	default:
		if holdsStatements(kind) {
			for child := range n.Children() {
				o.statement(child, owner)
			}
		}
	}
}

func holdsStatements(kind string) bool {
	return kind == "block" || kind == "module" || kind == "ERROR" || kind == "decorated_definition" ||
		strings.HasSuffix(kind, "_statement") || strings.HasSuffix(kind, "_clause")
}

// aliasName returns X in `type X[T] = ...`. The grammar also takes
// `type(x).a = 1` for an alias, which has no name.
func aliasName(n node) node {
	if name := n.First().FirstToken(); name.Kind() == "identifier" {
		return name
	}
	return n.None()
}

func (o *outline) definition(n node, owner, kind string) {
	whole, body := n, n.Field("body")
	if n.Parent().Kind() == "decorated_definition" {
		whole = n.Parent()
	}
	o.add(part{name: n.Field("name"), whole: whole}, owner, kind, strings.TrimSuffix(header(n, body.Start()), ":"), docLine(body.First()))
}

// targets adds the names in a target. First is how many parts preceded the statement.
func (o *outline) targets(target, statement node, first int) {
	switch target.Kind() {
	case "identifier":
		signature := target.Text()
		if annotation := target.Next().Next(); annotation.Role() == "type" {
			signature += ": " + header(annotation, annotation.End())
		}
		o.add(part{target, statement, len(o.byNode) - first}, "", "variable", signature, docLine(statement.Next()))
	case "pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern":
		for child := range target.Children() {
			o.targets(child, statement, first)
		}
	}
}

func (o *outline) add(p part, owner, kind, signature, doc string) {
	own := p.name.Text()
	if own == "" {
		return
	}
	id := o.byName[owner+own]
	if id == 0 {
		o.symbols, o.parts = append(o.symbols, facts.Symbol{}), append(o.parts, nil)
		id = facts.SymbolID(len(o.symbols))
		o.byName[owner+own] = id
	}
	o.byNode[p.name], o.parts[id-1] = id, append(o.parts[id-1], p)
	switch s := &o.symbols[id-1]; {
	case s.Name == "" || s.Kind == "variable" && kind != "variable": // as in `f = None`, then `def f`
		*s = facts.Symbol{
			Name: strings.Clone(owner + own), Kind: kind, Line: p.name.Line(), EndLine: lastLine(p.whole),
			Signature: extract.Clip(signature), Doc: doc, Exported: !strings.HasPrefix(own, "_") || strings.HasSuffix(own, "__"),
		}
	case kind != "variable" && previous(p.whole) == o.parts[id-1][len(o.parts[id-1])-2].whole: // overloads, or a property's setter
		if s.EndLine = lastLine(p.whole); s.Doc == "" {
			s.Doc = doc
		}
	}
}

func previous(n node) node {
	for n = n.Prev(); n.IsExtra(); {
		n = n.Prev()
	}
	return n
}

// lastLine leaves out the comments that the grammar takes into a block's end.
func lastLine(n node) int {
	for last := n; last.Exists(); {
		n, last = last, last.None()
		for child := range n.All() {
			if !child.IsExtra() {
				last = child
			}
		}
	}
	return n.EndLine()
}

// header puts n's source before end on one line, without comments, default
// values or strings, but for those that quote a type.
func header(n node, end int) string {
	var line strings.Builder
	last := n.Start()
	var write func(node)
	write = func(n node) {
		text := n.Text()
		switch {
		case n.IsExtra() || n.Start() >= end || line.Len() > extract.MaxLine:
			return
		case n.Role() == "value" && strings.HasSuffix(n.Parent().Kind(), "default_parameter"):
			text = "..."
		case n.Kind() == "string":
			if name, _ := plainString(n); n.Parent().Kind() != "type" || n.Parent().Role() == "" || !isDottedName(name) {
				text = "..."
			}
		case !n.IsLeaf():
			for child := range n.All() {
				write(child)
			}
			return
		}
		if n.Start() > last {
			line.WriteByte(' ')
		}
		line.WriteString(text)
		last = n.End()
	}
	write(n)
	return tidy.Get().Replace(line.String())
}

var tidy = once.Value[*strings.Replacer]{Make: func() *strings.Replacer {
	return strings.NewReplacer("( ", "(", ", )", ")", " )", ")", "[ ", "[", ", ]", "]", " ]", "]")
}}

// docLine returns the first line of a statement that is a docstring.
func docLine(statement node) string {
	if !isDocstring(statement.First()) {
		return ""
	}
	line, _, _ := strings.Cut(strings.TrimLeft(statement.First().Child("string_content").Text(), " \t\n\\"), "\n")
	return extract.Clip(strings.TrimSpace(line))
}

func isDocstring(n node) bool {
	return n.Kind() == "string" && n.Parent().Kind() == "expression_statement" && !n.Parent().HasToken(",")
}
