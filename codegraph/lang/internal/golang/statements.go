package golang

import (
	"go/ast"
	"go/token"

	"github.com/memo/memo/codegraph/internal/facts"
)

func (e *extractor) statements(list ...ast.Stmt) {
	for _, s := range list {
		e.statement(s)
	}
}

func (e *extractor) statement(stmt ast.Stmt) {
	switch s := stmt.(type) {
	case nil:
	case *ast.ExprStmt:
		e.expr(s.X)
	case *ast.GoStmt:
		e.expr(s.Call)
	case *ast.DeferStmt:
		e.expr(s.Call)
	case *ast.IncDecStmt:
		e.expr(s.X)
	case *ast.SendStmt:
		e.expr(s.Chan)
		e.handed(s.Value)
	case *ast.ReturnStmt:
		each(s.Results, e.handed)
	case *ast.LabeledStmt:
		e.statement(s.Stmt)
	case *ast.AssignStmt:
		e.assignment(s)
	case *ast.DeclStmt:
		if decl, ok := s.Decl.(*ast.GenDecl); ok {
			e.localDecl(decl)
		}
	default:
		e.scoped(s)
	}
}

// scoped walks the statements that open a scope.
func (e *extractor) scoped(stmt ast.Stmt) {
	defer e.leave(e.enter())
	switch s := stmt.(type) {
	case *ast.BlockStmt:
		e.statements(s.List...)
	case *ast.IfStmt:
		e.statement(s.Init)
		e.expr(s.Cond)
		e.statements(s.Body, s.Else)
	case *ast.ForStmt:
		e.statement(s.Init)
		e.expr(s.Cond)
		e.statements(s.Post, s.Body)
	case *ast.RangeStmt:
		e.loop(s)
	case *ast.SwitchStmt:
		e.statement(s.Init)
		e.expr(s.Tag)
		e.statement(s.Body)
	case *ast.TypeSwitchStmt:
		e.typeSwitch(s)
	case *ast.CaseClause:
		each(s.List, e.expr)
		e.statements(s.Body...)
	case *ast.SelectStmt:
		e.statement(s.Body)
	case *ast.CommClause:
		e.statement(s.Comm)
		e.statements(s.Body...)
	}
}

func (e *extractor) assignment(s *ast.AssignStmt) {
	values := each(s.Rhs, e.handed)
	for i, left := range s.Lhs {
		if name, ok := left.(*ast.Ident); ok && s.Tok == token.DEFINE {
			e.declare(name.Name, e.valueAt(values, i, len(s.Lhs)))
		} else {
			e.expr(left)
		}
	}
}

// valueAt is what name i of so many is given.
func (e *extractor) valueAt(values []facts.ID, i, names int) facts.ID {
	switch len(values) {
	case names:
		return values[i]
	case 1:
		return e.result(values[0], i)
	}
	return 0
}

func (e *extractor) localDecl(decl *ast.GenDecl) {
	var values []facts.ID // a constant may inherit these
	var typed facts.ID
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			id := e.Reserve()
			e.declare(spec.Name.Name, id)
			e.Set(id, e.typeSpec(spec, facts.LocalType))
		case *ast.ValueSpec:
			if spec.Type != nil || spec.Values != nil {
				values, typed = each(spec.Values, e.handed), e.valueOf(spec.Type)
			}
			for i, name := range spec.Names {
				if typed != 0 {
					e.declare(name.Name, typed)
				} else {
					e.declare(name.Name, e.valueAt(values, i, len(spec.Names)))
				}
			}
		}
	}
}

func (e *extractor) loop(s *ast.RangeStmt) {
	over := e.handed(s.X) // ranging over a function calls it
	for i, variable := range []ast.Expr{s.Key, s.Value} {
		if name, ok := variable.(*ast.Ident); ok && s.Tok == token.DEFINE {
			e.declare(name.Name, e.Derive(facts.Spec{Op: facts.Iterate, A: over, N: uint32(i)}))
		} else {
			e.expr(variable)
		}
	}
	e.statement(s.Body)
}

func (e *extractor) typeSwitch(s *ast.TypeSwitchStmt) {
	e.statement(s.Init)
	var name string
	var subject facts.ID
	if assign, ok := s.Assign.(*ast.AssignStmt); ok && len(assign.Lhs) == 1 && len(assign.Rhs) == 1 {
		name, _ = baseName(assign.Lhs[0])
		subject = e.expr(assign.Rhs[0])
	} else {
		e.statement(s.Assign)
	}
	for _, stmt := range s.Body.List {
		clause, ok := stmt.(*ast.CaseClause)
		if !ok {
			continue
		}
		outer := e.enter()
		if len(clause.List) == 1 {
			e.declare(name, e.valueOf(clause.List[0]))
		} else {
			each(clause.List, e.expr)
			e.declare(name, subject)
		}
		e.statements(clause.Body...)
		e.leave(outer)
	}
}
