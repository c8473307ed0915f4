package golang

import (
	"go/ast"
	"go/token"

	"github.com/memo/memo/codegraph/internal/facts"
)

func each(list []ast.Expr, describe func(ast.Expr) facts.ID) []facts.ID {
	ids := make([]facts.ID, len(list))
	for i, expr := range list {
		ids[i] = describe(expr)
	}
	return ids
}

// valueOf describes a value of the type that expr spells.
func (e *extractor) valueOf(expr ast.Expr) facts.ID {
	return e.Derive(facts.Spec{Op: facts.TypeRef, A: e.expr(expr)})
}

func (e *extractor) result(of facts.ID, i int) facts.ID {
	return e.Derive(facts.Spec{Op: facts.Element, A: of, N: uint32(i) + 1})
}

// expr describes a value or a type. Go spells both alike, so only the linker
// can tell a call from a conversion, or an index from a type argument.
func (e *extractor) expr(expr ast.Expr) facts.ID {
	switch x := expr.(type) {
	case *ast.Ident, *ast.SelectorExpr:
		return e.reference(x)
	case *ast.CallExpr:
		return e.call(x)
	case *ast.ParenExpr:
		return e.expr(x.X)
	case *ast.StarExpr:
		return e.expr(x.X)
	case *ast.UnaryExpr:
		if x.Op == token.ARROW {
			return e.Derive(facts.Spec{Op: facts.Iterate, A: e.expr(x.X)})
		}
		return e.expr(x.X)
	case *ast.BinaryExpr:
		return e.binary(x)
	case *ast.IndexExpr:
		return e.Derive(facts.Spec{Op: facts.Subscript, A: e.expr(x.X), List: []facts.ID{e.expr(x.Index)}})
	case *ast.IndexListExpr:
		return e.Derive(facts.Spec{Op: facts.Subscript, A: e.expr(x.X), List: each(x.Indices, e.expr)})
	case *ast.SliceExpr:
		return each([]ast.Expr{x.X, x.Low, x.High, x.Max}, e.expr)[0]
	case *ast.TypeAssertExpr:
		if subject := e.expr(x.X); x.Type == nil {
			return subject
		}
		return e.valueOf(x.Type)
	case *ast.CompositeLit:
		value := e.valueOf(x.Type)
		e.composite(x, x.Type, value)
		return value
	case *ast.FuncLit:
		return e.Add(facts.Spec{Op: facts.TypeRef, A: e.function(x.Type, x.Body)})
	}
	return e.typeLiteral(expr)
}

func (e *extractor) binary(x *ast.BinaryExpr) facts.ID {
	left, right := e.expr(x.X), e.expr(x.Y)
	switch {
	case x.Op.Precedence() <= token.EQL.Precedence(): // comparisons and logic
		return 0
	case x.Op == token.SHL || x.Op == token.SHR || right == 0 || left == right:
		return left
	case left == 0:
		return right
	}
	return e.Add(facts.Spec{Op: facts.Union, List: []facts.ID{left, right}})
}

// handed describes a value that is passed on or stored. If it names a function,
// other code may call that.
func (e *extractor) handed(expr ast.Expr) facts.ID {
	id := e.expr(expr)
	if named := e.named(expr, id); named != 0 {
		e.AddCall(facts.Call{From: e.from, Callee: named, Form: facts.Indirect})
	}
	return id
}

// named returns the Global or Member that expr spells, with or without type
// arguments, given the node that describes it. A local variable spells neither,
// whatever it was set to.
func (e *extractor) named(expr ast.Expr, id facts.ID) facts.ID {
	switch x := ast.Unparen(expr).(type) {
	case *ast.Ident:
		if _, local := e.lookup(x.Name); !local {
			return id
		}
	case *ast.SelectorExpr:
		return id
	case *ast.IndexExpr:
		return e.instantiated(x.X, id)
	case *ast.IndexListExpr:
		return e.instantiated(x.X, id)
	}
	return 0
}

func (e *extractor) instantiated(base ast.Expr, id facts.ID) facts.ID {
	if e.named(base, e.Node(id).A) == 0 {
		return 0
	}
	return id
}

func (e *extractor) call(x *ast.CallExpr) facts.ID {
	function := e.callee(x.Fun)
	call := facts.Call{From: e.from, Callee: e.named(x.Fun, function)}
	if call.Callee == 0 {
		call.Callee = e.Add(facts.Spec{Op: facts.Alias, A: function})
	} else if n := e.Node(function); n.Op == facts.Member && n.A == e.receiver && n.A != 0 {
		call.Form = facts.OnSelf
	}
	if _, literal := ast.Unparen(x.Fun).(*ast.FuncLit); !literal {
		e.AddCall(call)
	}
	args := each(x.Args, e.handed)
	if last := len(args) - 1; last >= 0 && x.Ellipsis.IsValid() {
		args[last] = e.Derive(facts.Spec{Op: facts.Subscript, A: args[last]})
	}
	return e.Derive(facts.Spec{Op: facts.Invoke, A: function, List: args})
}

func (e *extractor) typeLiteral(expr ast.Expr) facts.ID {
	switch x := expr.(type) {
	case *ast.ArrayType:
		e.expr(x.Len)
		return e.Add(facts.Spec{Op: facts.Array, A: e.expr(x.Elt)})
	case *ast.Ellipsis:
		return e.Add(facts.Spec{Op: facts.Rest, A: e.expr(x.Elt)})
	case *ast.MapType:
		return e.Add(facts.Spec{Op: facts.Array, N: facts.MapArray, A: e.expr(x.Value), B: e.expr(x.Key)})
	case *ast.ChanType:
		return e.Add(facts.Spec{Op: facts.Array, N: facts.ChanArray, A: e.expr(x.Value)})
	case *ast.FuncType:
		return e.function(x, nil)
	case *ast.StructType:
		return e.Add(facts.Spec{Op: facts.Shape, List: e.members(x.Fields)})
	case *ast.InterfaceType:
		return e.Add(facts.Spec{Op: facts.Intersection, List: e.members(x.Methods)})
	}
	return 0
}

func (e *extractor) members(fields *ast.FieldList) (members []facts.ID) {
	for _, field := range fields.List {
		typ := e.expr(field.Type)
		if len(field.Names) == 0 {
			name, _ := baseName(field.Type)
			members = append(members, e.Add(facts.Spec{Op: facts.Alias, Name: name, B: typ}))
		}
		for _, name := range field.Names {
			members = append(members, e.Add(facts.Spec{Op: facts.Decl, Name: name.Name, B: typ}))
		}
	}
	return members
}

func (e *extractor) typeSpec(spec *ast.TypeSpec, kind uint32) facts.Spec {
	defer e.leave(e.enter())
	if spec.Assign.IsValid() {
		kind = facts.AliasType
	}
	params := e.typeParams(spec.TypeParams)
	return facts.Spec{Op: facts.Generic, Name: spec.Name.Name, N: kind, List: params, A: e.expr(spec.Type)}
}

// typeParams declares all the parameters first: a constraint may name any.
func (e *extractor) typeParams(fields *ast.FieldList) (params []facts.ID) {
	if fields == nil {
		return nil
	}
	for _, field := range fields.List {
		for _, name := range field.Names {
			params = append(params, e.Reserve())
			e.declare(name.Name, params[len(params)-1])
		}
	}
	for i, constraint := range e.fieldTypes(fields) {
		if i < len(params) {
			e.Set(params[i], facts.Spec{Op: facts.TypeParam, N: uint32(i), A: constraint})
		}
	}
	return params
}

// function describes a signature, and walks the body if there is one.
func (e *extractor) function(signature *ast.FuncType, body *ast.BlockStmt) facts.ID {
	defer e.leave(e.enter())
	spec := facts.Spec{Op: facts.Func}
	if params := e.typeParams(signature.TypeParams); params != nil {
		spec.B = e.Add(facts.Spec{Op: facts.Tuple, List: params})
	}
	spec.List = e.fieldTypes(signature.Params)
	results := e.fieldTypes(signature.Results)
	if len(results) == 1 {
		spec.A = results[0]
	} else if len(results) > 1 {
		spec.A = e.Add(facts.Spec{Op: facts.Tuple, List: results})
	}
	if body != nil {
		e.declareFields(signature.Params, spec.List)
		e.declareFields(signature.Results, results)
		e.statements(body.List...)
	}
	return e.Add(spec)
}

// fieldTypes returns a type for each name, or for each field without one.
func (e *extractor) fieldTypes(fields *ast.FieldList) (types []facts.ID) {
	if fields == nil {
		return nil
	}
	for _, field := range fields.List {
		typ := e.expr(field.Type)
		for range max(1, len(field.Names)) {
			types = append(types, typ)
		}
	}
	return types
}

func (e *extractor) declareFields(fields *ast.FieldList, types []facts.ID) {
	if fields == nil {
		return
	}
	for _, field := range fields.List {
		for i, name := range field.Names {
			e.declare(name.Name, e.Derive(facts.Spec{Op: facts.TypeRef, A: types[i]}))
		}
		types = types[max(1, len(field.Names)):]
	}
}
