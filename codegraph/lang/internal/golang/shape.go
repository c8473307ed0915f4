package golang

import (
	"go/ast"
	"slices"
	"sort"
	"strings"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/codegraph/lang/internal/extract"
)

// describe fills in all that a declaration says beyond its outline and its
// Fingerprint.
func (s *subject) describe(d *codegraph.Declaration) {
	d.Constant = len(s.parts) == 0 || s.parts[0].isConstant()
	if s.code == nil {
		d.Shape = d.Fingerprint
		return
	}
	d.Trivial = len(s.parts) == 1 && s.changes == nil && s.parts[0].isTrivial()
	f := fingerprinter{names: s.names()}
	for _, p := range s.parts {
		if p.damaged {
			f.Add(extract.Mark, d.Fingerprint)
		} else {
			f.part(p, f.expression)
		}
		for _, directive := range p.directives() {
			f.Add(extract.Text, directive)
		}
	}
	f.own, f.owner, f.receiver = s.name, "", ""
	for _, c := range s.changes {
		f.node(c.node)
		d.Later = append(d.Later, c.lines())
	}
	d.Shape, d.Names = f.Shape()
}

func (s span) lines() codegraph.Lines {
	return codegraph.Lines{First: s.line(s.node.Pos()), Last: s.line(s.node.End() - 1)}
}

// expression hashes the type or the value of a variable in place.
func (f *fingerprinter) expression(expr ast.Expr) (usesIota bool) {
	if f.Add(extract.Mark, "expression"); expr != nil {
		f.node(expr)
	}
	return f.usesIota
}

// names returns how the subject's code spells each site, but for itself and the
// type that it belongs to, which change with it in a rename.
func (s *subject) names() map[ast.Node]string {
	names := map[ast.Node]string{}
	own, _, _ := strings.Cut(s.name, ".")
	for _, c := range s.code {
		for _, site := range c.sitesIn(c.node) {
			name := dotted(site.expr)
			switch root, _, _ := strings.Cut(name, "."); {
			case site.use == 0:
				names[site.expr] = "." + name
			case root != own && root != "":
				names[site.expr] = name
			}
		}
	}
	return names
}

func (p part) isConstant() bool {
	if p.given == nil {
		return false
	}
	value, _ := p.value()
	_, typed := ast.Unparen(p.given.Type).(*ast.FuncType)
	_, literal := ast.Unparen(value).(*ast.FuncLit)
	return !typed && !literal
}

func (p part) isTrivial() bool {
	var body ast.Node
	var receiver string
	switch node := p.node.(type) {
	case *ast.FuncDecl:
		body, receiver = node.Body, receiverName(node)
	case *ast.TypeSpec:
		body = node.Type
	default:
		value, _ := p.value()
		if value == nil {
			return true
		}
		body = value
		if function, ok := ast.Unparen(value).(*ast.FuncLit); ok {
			body = function.Body
		}
	}
	if block, ok := body.(*ast.BlockStmt); ok && (block == nil || onlyPanics(block)) {
		return true
	}
	var words []string
	ast.Inspect(body, func(node ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok && name.Name != receiver && name.Name != "nil" {
			words = append(words, name.Name)
		} else if literal, ok := node.(*ast.BasicLit); ok {
			words = append(words, literal.Value)
		}
		return len(words) < 8
	})
	return extract.Trivial(words)
}

func onlyPanics(block *ast.BlockStmt) bool {
	if len(block.List) == 0 {
		return false
	}
	statement, ok := block.List[0].(*ast.ExprStmt)
	if !ok {
		return false
	}
	call, ok := statement.X.(*ast.CallExpr)
	return ok && dotted(call.Fun) == "panic"
}

// directives returns the comments above a part that tell the compiler about it.
// Blank lines may lie between.
func (p part) directives() (found []string) {
	first := sort.Search(len(p.Comments), func(i int) bool { return p.Comments[i].Pos() >= p.after })
	for _, group := range p.Comments[first:] {
		if group.Pos() > p.node.Pos() {
			break
		}
		for _, comment := range group.List {
			words := strings.Fields(comment.Text)
			if words[0] == "//export" || strings.HasPrefix(words[0], "//go:") && !slices.Contains([]string{"//go:generate", "//go:fix"}, words[0]) {
				found = append(found, strings.Join(words, " "))
			}
		}
	}
	return found
}
