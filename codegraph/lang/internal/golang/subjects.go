package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
)

// A subject is what has a shape and uses: a symbol, or what init does to a
// variable that another file declares.
type subject struct {
	name    string
	symbol  facts.SymbolID
	parts   []part
	changes []span // the statements of init that change a variable
	code    []span // that of parts and changes; none past maxShared
}

type span struct {
	*piece
	node ast.Node
}

// maxShared bounds the bytes that a file's subjects cover beyond its own length,
// since thousands of them may share one value or one init.
const maxShared = 1 << 20

// subjects returns the symbols in order, and then the rest. It needs the sites.
func (o *outline) subjects() []*subject {
	list, byName := make([]*subject, len(o.symbols)), map[string]*subject{}
	for i, s := range o.symbols {
		list[i] = &subject{name: s.Name, symbol: facts.SymbolID(i + 1)}
		byName[s.Name] = list[i]
	}
	for _, p := range o.pieces {
		slices.SortStableFunc(p.sites, func(a, b site) int { return cmp.Compare(a.pos, b.pos) })
	}
	for _, p := range o.parts {
		if p.symbol != 0 {
			list[p.symbol-1].parts = append(list[p.symbol-1].parts, p)
		}
		for _, c := range p.initChanges() {
			if byName[c.variable] == nil && !o.imports(c.variable) {
				byName[c.variable] = &subject{name: c.variable}
				list = append(list, byName[c.variable])
			}
			if s := byName[c.variable]; s != nil {
				s.changes = append(s.changes, span{p.piece, c.node})
			}
		}
	}
	left := maxShared
	for _, p := range o.pieces {
		left += len(p.src)
	}
	for _, s := range list {
		s.changes = slices.Compact(s.changes)
		for _, p := range s.parts {
			s.code = append(s.code, p.code()...)
		}
		s.code = append(s.code, s.changes...)
		for _, c := range s.code {
			if left >= 0 {
				left -= int(c.node.End() - c.node.Pos())
			}
		}
		if left < 0 {
			s.code = nil
		}
	}
	return list
}

func (p part) code() (code []span) {
	if p.given == nil {
		return []span{{p.piece, p.node}}
	}
	value, _ := p.value()
	for _, expr := range []ast.Expr{p.given.Type, value} {
		if expr != nil {
			code = append(code, span{p.piece, expr})
		}
	}
	return code
}

func (o *outline) imports(name string) bool {
	return slices.ContainsFunc(o.pieces[0].Imports, func(spec *ast.ImportSpec) bool {
		if spec.Name != nil {
			return spec.Name.Name == name
		}
		return path.Base(strings.Trim(spec.Path.Value, "\"`")) == name
	})
}

type change struct {
	variable string
	node     ast.Node
}

// initChanges returns the statements of an init that change the package's
// variables. For one that reads a local of init, it is the whole body.
func (p part) initChanges() (changes []change) {
	decl, ok := p.node.(*ast.FuncDecl)
	if !ok || p.owner != "" || p.name.Name != "init" || decl.Body == nil {
		return nil
	}
	locals := map[string]bool{}
	for _, statement := range decl.Body.List {
		var node ast.Node = statement
		var changed []ast.Expr
		ast.Inspect(statement, func(n ast.Node) bool {
			if name, ok := n.(*ast.Ident); ok && locals[name.Name] {
				node = decl.Body
			}
			changed = append(changed, changedBy(n)...)
			return true
		})
		for _, expr := range changed {
			if name := rootOf(expr); name != nil && len(p.sitesIn(name)) > 0 {
				changes = append(changes, change{name.Name, node})
			}
		}
		for _, name := range declaredBy(statement) {
			locals[name] = true
		}
	}
	return changes
}

// changedBy returns what a node assigns to, takes the address of, or calls a
// method of for its effect.
func changedBy(node ast.Node) []ast.Expr {
	switch n := node.(type) {
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return []ast.Expr{n.X}
		}
	case *ast.ExprStmt:
		call, ok := ast.Unparen(n.X).(*ast.CallExpr)
		if !ok {
			return nil
		}
		if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && !changesArgument(dotted(method)) {
			return []ast.Expr{method.X}
		}
		if changesArgument(dotted(call.Fun)) {
			return call.Args[:min(1, len(call.Args))]
		}
	}
	return nil
}

func changesArgument(function string) bool {
	switch function {
	case "clear", "copy", "delete", "maps.Copy", "maps.DeleteFunc", "maps.Insert", "slices.Reverse":
		return true
	}
	return strings.HasPrefix(function, "sort.") || strings.HasPrefix(function, "slices.Sort")
}

// rootOf returns the x of x.a[i].b(), or nil.
func rootOf(expr ast.Expr) *ast.Ident {
	for {
		switch x := ast.Unparen(expr).(type) {
		case *ast.Ident:
			return x
		case *ast.SelectorExpr:
			expr = x.X
		case *ast.IndexExpr:
			expr = x.X
		case *ast.SliceExpr:
			expr = x.X
		case *ast.StarExpr:
			expr = x.X
		case *ast.CallExpr:
			method, ok := ast.Unparen(x.Fun).(*ast.SelectorExpr)
			if !ok {
				return nil
			}
			expr = method.X
		default:
			return nil
		}
	}
}

func declaredBy(statement ast.Stmt) (names []string) {
	if s, ok := statement.(*ast.AssignStmt); ok && s.Tok == token.DEFINE {
		for _, left := range s.Lhs {
			names = append(names, dotted(left))
		}
	} else if _, ok := statement.(*ast.DeclStmt); ok {
		ast.Inspect(statement, func(n ast.Node) bool {
			if spec, ok := n.(*ast.ValueSpec); ok {
				for _, name := range spec.Names {
					names = append(names, name.Name)
				}
			}
			return true
		})
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" })
}

// dotted spells a.b.c. It leaves out a start that is no name.
func dotted(expr ast.Expr) string {
	var names []string
	for expr != nil {
		switch x := ast.Unparen(expr).(type) {
		case *ast.SelectorExpr:
			names, expr = append(names, x.Sel.Name), x.X
		case *ast.Ident:
			names, expr = append(names, x.Name), nil
		default:
			names, expr = append(names, ""), nil
		}
	}
	slices.Reverse(names)
	return strings.Join(names, ".")
}
