package golang

import (
	"go/ast"
	"go/token"
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
	"github.com/memo/memo/codegraph/lang/internal/extract"
)

// An outline is a file's top-level declarations.
type outline struct {
	pieces  []*piece
	damaged bool
	parts   []part
	symbols []facts.Symbol
	ids     map[string]facts.SymbolID
}

// A part is the declaration of one name. Only init has several, in valid code.
type part struct {
	*piece
	symbol facts.SymbolID // zero for the blank name
	name   *ast.Ident
	owner  string    // the type of a method's receiver
	node   ast.Node  // a FuncDecl, TypeSpec or ValueSpec
	after  token.Pos // where the declaration before it ends

	// For a ValueSpec:
	keyword token.Token
	given   *ast.ValueSpec // the spec whose type and values apply, which a constant may inherit
	index   int            // among the spec's names
	iota    int
}

func newOutline(text string) (*outline, error) {
	pieces, damaged, err := parse(text)
	if err != nil {
		return nil, err
	}
	o := &outline{pieces: pieces, damaged: damaged, ids: map[string]facts.SymbolID{}}
	for _, p := range pieces {
		after := p.Package
		for _, decl := range p.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				o.function(p, decl, after)
			case *ast.GenDecl:
				o.group(p, decl, after)
			}
			after = decl.End()
		}
	}
	return o, nil
}

func (o *outline) function(p *piece, decl *ast.FuncDecl, after token.Pos) {
	kind, owner := "function", ""
	if decl.Recv.NumFields() > 0 {
		kind = "method"
		if owner, _ = baseName(decl.Recv.List[0].Type); owner == "" {
			return
		}
	}
	o.add(part{piece: p, name: decl.Name, owner: owner, node: decl, after: after}, kind, p.text(decl.Pos(), decl.Type.End()), decl.Doc)
}

func (o *outline) group(p *piece, decl *ast.GenDecl, after token.Pos) {
	var given *ast.ValueSpec
	var shared *ast.CommentGroup // a comment on a group of several is about none of them
	if len(decl.Specs) == 1 {
		shared = decl.Doc
	}
	for n, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			kind, header := "type", p.text(spec.Pos(), spec.End())
			switch spec.Type.(type) {
			case *ast.StructType:
				header = p.text(spec.Pos(), spec.Type.Pos()) + "struct"
			case *ast.InterfaceType:
				kind, header = "interface", p.text(spec.Pos(), spec.Type.Pos())+"interface"
			}
			o.add(part{piece: p, name: spec.Name, node: spec, after: after}, kind, "type "+header, spec.Doc, shared, spec.Comment)
		case *ast.ValueSpec:
			if given == nil || decl.Tok == token.VAR || spec.Values != nil {
				given = spec
			}
			for i, name := range spec.Names {
				header := decl.Tok.String() + " " + name.Name
				if given.Type != nil {
					header += " " + p.text(given.Type.Pos(), min(given.Type.End(), given.Type.Pos()+maxHeader))
				}
				value := part{piece: p, name: name, node: spec, after: after, keyword: decl.Tok, given: given, index: i, iota: n}
				o.add(value, "variable", header, spec.Doc, shared, spec.Comment)
			}
		}
		after = spec.End()
	}
}

func (o *outline) add(p part, kind, header string, docs ...*ast.CommentGroup) {
	name := p.name.Name
	if p.owner != "" {
		name = p.owner + "." + name
	}
	if p.symbol = o.ids[name]; p.symbol == 0 && p.name.Name != "_" {
		line := p.line(p.name.Pos())
		o.symbols = append(o.symbols, facts.Symbol{
			Name: strings.Clone(name), Kind: kind, Line: line, EndLine: max(line, p.line(p.node.End()-1)),
			Signature: signature(header), Doc: docLine(docs), Exported: p.name.IsExported(),
		})
		p.symbol = facts.SymbolID(len(o.symbols))
		o.ids[name] = p.symbol
	}
	o.parts = append(o.parts, p)
}

// value returns the expression that gives a name its value, and whether that
// gives all of the spec's names theirs.
func (p part) value() (value ast.Expr, shared bool) {
	switch values := p.given.Values; {
	case len(values) == 1 && len(p.given.Names) > 1:
		return values[0], true
	case p.index < len(values):
		return values[p.index], false
	}
	return nil, false
}

// baseName returns T and its arguments, given *T[K, V] or pkg.T.
func baseName(expr ast.Expr) (name string, args []ast.Expr) {
	for {
		switch e := expr.(type) {
		case *ast.Ident:
			return e.Name, args
		case *ast.SelectorExpr:
			return e.Sel.Name, args
		case *ast.StarExpr:
			expr = e.X
		case *ast.ParenExpr:
			expr = e.X
		case *ast.IndexExpr:
			expr, args = e.X, []ast.Expr{e.Index}
		case *ast.IndexListExpr:
			expr, args = e.X, e.Indices
		default:
			return "", nil
		}
	}
}

// maxHeader is as much source as can matter to a signature.
const maxHeader = 20 * extract.MaxLine

// signature puts a header on one line, without comments or strings.
func signature(header string) string {
	if !strings.ContainsAny(header, "\n\t/\"`") {
		return extract.Clip(header)
	}
	var line strings.Builder
	end := 0
	for t := range tokens(header[:min(len(header), maxHeader)]) {
		if t.kind == token.COMMENT || t.kind == token.STRING {
			continue
		}
		if t.start > end {
			line.WriteByte(' ')
		}
		line.WriteString(strings.ReplaceAll(t.text, "\n", ";"))
		end = t.start + len(strings.TrimSpace(t.text))
	}
	tidy := strings.NewReplacer("( ", "(", ", )", ")", "[ ", "[", ", ]", "]", "; }", " }", " ;", ";")
	return extract.Clip(strings.TrimRight(tidy.Replace(line.String()), "; "))
}

func docLine(docs []*ast.CommentGroup) string {
	for _, doc := range docs {
		if doc == nil {
			continue
		}
		// Text leaves out directives, such as //go:embed.
		head := ast.CommentGroup{List: doc.List[:min(len(doc.List), 10)]}
		if line, _, _ := strings.Cut(strings.TrimSpace(head.Text()), "\n"); line != "" {
			return extract.Clip(line)
		}
	}
	return ""
}
