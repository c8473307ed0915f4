package golang

import (
	"go/ast"
	"go/token"
	"reflect"
	"strconv"
	"strings"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/codegraph/internal/facts"
	"github.com/memo/memo/codegraph/lang/internal/extract"
)

func declarations(text string) (list []codegraph.Declaration, err error) {
	e, err := walk(text)
	if err != nil {
		return nil, err
	}
	shared := map[ast.Node]digest{}
	for _, s := range e.subjects() {
		var whole extract.Hasher
		for _, p := range s.parts {
			whole.Add(extract.Mark, p.fingerprint(shared))
		}
		d := codegraph.Declaration{Name: facts.GoInitPart + s.name, Kind: codegraph.Part}
		if s.symbol != 0 {
			symbol := e.symbols[s.symbol-1]
			d = codegraph.Declaration{Name: symbol.Name, Kind: symbol.Kind, Line: symbol.Line, EndLine: symbol.EndLine, Signature: symbol.Signature}
		} else {
			for _, c := range s.changes {
				whole.Add(extract.Mark, digestOf(c.node, shared).sum)
			}
			first := s.changes[0].lines()
			d.Line, d.EndLine = first.First, first.Last
		}
		d.Fingerprint = whole.Sum()
		s.describe(&d)
		list = append(list, d)
	}
	return list, nil
}

// A fingerprinter hashes a syntax tree, which has none of what gofmt changes
// but for parentheses, empty statements and the spelling of numbers.
type fingerprinter struct {
	extract.Hasher
	own      string // "" if a local has the symbol's name: a rename would leave that alone
	owner    string
	receiver string
	usesIota bool
	names    map[ast.Node]string // the sites that a shape numbers
}

type digest struct {
	sum      string
	usesIota bool
}

// fingerprint hashes a part. Shared remembers the types and values of specs,
// each of which may serve thousands of names.
func (p part) fingerprint(shared map[ast.Node]digest) string {
	var f fingerprinter
	if p.damaged {
		f.damaged(p, shared)
		return f.Sum()
	}
	f.part(p, func(expr ast.Expr) bool {
		d := digestOf(expr, shared)
		f.Add(extract.Mark, d.sum)
		return d.usesIota
	})
	return f.Sum()
}

// part hashes a part, and has hash add a variable's type and value.
func (f *fingerprinter) part(p part, hash func(ast.Expr) (usesIota bool)) {
	f.own, f.owner = p.name.Name, p.owner
	switch node := p.node.(type) {
	case *ast.FuncDecl:
		if p.owner == "" && declaresLocal(node, f.own) {
			f.own = ""
		}
		f.receiver = receiverName(node)
		f.node(&ast.FuncDecl{Recv: node.Recv, Type: node.Type, Body: node.Body})
	case *ast.TypeSpec:
		f.node(&ast.TypeSpec{TypeParams: node.TypeParams, Assign: node.Assign, Type: node.Type})
	case *ast.ValueSpec:
		f.own = "" // a variable cannot refer to itself
		value, whole := p.value()
		f.Add(extract.Code, p.keyword.String())
		hash(p.given.Type)
		usesIota := hash(value)
		if whole {
			f.Add(extract.Mark, "result "+strconv.Itoa(p.index))
		}
		if usesIota {
			f.Add(extract.Mark, "iota "+strconv.Itoa(p.iota))
		}
	}
}

func digestOf(node ast.Node, shared map[ast.Node]digest) digest {
	d, ok := shared[node]
	if !ok && node != nil {
		var f fingerprinter
		f.node(node)
		d = digest{f.Sum(), f.usesIota}
		shared[node] = d
	}
	return d
}

// damaged hashes the tokens of a whole piece, since its tree may have lost some.
func (f *fingerprinter) damaged(p part, shared map[ast.Node]digest) {
	if _, ok := shared[p.File]; !ok {
		for t := range tokens(p.src) {
			if t.kind != token.COMMENT && t.kind != token.SEMICOLON {
				f.Add(extract.Code, t.text)
			}
		}
		shared[p.File] = digest{sum: f.Sum()}
	}
	f.Add(extract.Mark, shared[p.File].sum)
	f.Add(extract.Code, p.name.Name)
}

// refer gives the tokens since pos the number of the name that they spell, if any.
func (f *fingerprinter) refer(pos int, node ast.Node) {
	if name, ok := f.names[node]; ok {
		f.Refer(pos, name)
	}
}

func (f *fingerprinter) node(node ast.Node) {
	defer f.refer(f.Pos(), node)
	switch n := node.(type) {
	case *ast.ParenExpr:
		f.node(n.X)
	case *ast.Ident:
		f.identifier(n.Name)
	case *ast.BasicLit:
		f.Add(extract.Text, literal(n))
	case *ast.SelectorExpr:
		f.Add(extract.Mark, "select")
		f.node(n.X)
		if x, ok := ast.Unparen(n.X).(*ast.Ident); ok && x.Name == f.receiver && n.Sel.Name == f.own {
			f.Add(extract.OwnName, "")
		} else {
			pos := f.Pos()
			f.Add(extract.Key, n.Sel.Name)
			f.refer(pos, n.Sel)
		}
	default:
		f.fields(reflect.ValueOf(node).Elem())
	}
}

func (f *fingerprinter) identifier(name string) {
	f.usesIota = f.usesIota || name == "iota"
	switch {
	case name == f.owner:
		f.Add(extract.OwnerName, "")
	case name == f.own && f.owner == "":
		f.Add(extract.OwnName, "")
	default:
		f.Add(extract.Code, name)
	}
}

// fields hashes each field of a node that is set, by name, so that nothing is
// overlooked and a field added by a later Go changes no fingerprint.
func (f *fingerprinter) fields(node reflect.Value) {
	kind := node.Type()
	f.Add(extract.Mark, kind.Name())
	for i := range node.NumField() {
		field := node.Field(i)
		if field.IsZero() {
			continue
		}
		name := kind.Field(i).Name
		switch value := field.Interface().(type) {
		case token.Pos:
			if name == "Ellipsis" || name == "Assign" { // f(xs...) and type A = B
				f.Add(extract.Mark, name)
			}
		case token.Token:
			f.Add(extract.Code, value.String())
		case ast.ChanDir:
			f.Add(extract.Code, strconv.Itoa(int(value)))
		case ast.Node:
			f.child(name, value)
		default:
			for j := 0; field.Kind() == reflect.Slice && j < field.Len(); j++ {
				if item, ok := field.Index(j).Interface().(ast.Node); ok {
					f.child(name, item)
				}
			}
		}
	}
	f.Add(extract.Mark, "end")
}

func (f *fingerprinter) child(field string, node ast.Node) {
	switch n := node.(type) {
	case *ast.CommentGroup, *ast.EmptyStmt:
		return
	case *ast.FieldList:
		if len(n.List) == 0 {
			return
		}
	case *ast.Ident:
		if field == "Names" || field == "Key" || field == "Label" { // never a use of the symbol
			f.Add(extract.Mark, field)
			pos := f.Pos()
			f.Add(extract.Code, n.Name)
			f.refer(pos, n)
			return
		}
	}
	f.Add(extract.Mark, field)
	f.node(node)
}

func literal(lit *ast.BasicLit) string {
	switch lit.Kind {
	case token.STRING, token.CHAR:
		return lit.Value
	case token.IMAG:
		if strings.Trim(lit.Value, "0123456789_") == "i" {
			return strings.TrimLeft(lit.Value, "0_")
		}
	}
	return strings.ToLower(lit.Value)
}

func receiverName(decl *ast.FuncDecl) string {
	if decl.Recv.NumFields() == 0 || len(decl.Recv.List[0].Names) == 0 {
		return ""
	}
	return decl.Recv.List[0].Names[0].Name
}

// declaresLocal reports whether a parameter or variable in decl has this name.
func declaresLocal(decl ast.Node, name string) (found bool) {
	check := func(expr ast.Expr) {
		id, ok := expr.(*ast.Ident)
		found = found || ok && id.Name == name
	}
	ast.Inspect(decl, func(node ast.Node) bool {
		var names []*ast.Ident
		switch n := node.(type) {
		case *ast.Field:
			names = n.Names
		case *ast.ValueSpec:
			names = n.Names
		case *ast.RangeStmt:
			check(n.Key)
			check(n.Value)
		case *ast.AssignStmt:
			for _, left := range n.Lhs {
				check(left) // a function cannot be assigned to
			}
		}
		for _, id := range names {
			check(id)
		}
		return !found
	})
	return found
}
