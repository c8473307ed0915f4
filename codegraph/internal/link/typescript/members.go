package typescript

import "github.com/memo/memo/codegraph/internal/facts"

// declarations follows a name through imports, exports and members to the Decl
// nodes behind it. It may end at another node, such as a Module.
func (e *evaluator) declarations(t term) []term {
	if t.id == 0 || !e.enter() {
		return nil
	}
	defer e.leave()
	switch n := t.node(); n.Op {
	case facts.Alias:
		return e.declarations(t.at(n.A))
	case facts.Global:
		if id, ok := builtin.Get().own()[t.name()]; ok {
			return []term{{builtin.Get().module, id, nil}}
		}
		return nil
	case facts.Member:
		receiver := e.eval(t.at(n.A))
		return e.members(receiver, receiver, t.name())
	}
	return []term{t}
}

// members returns the declarations of a member of a type, with `this` in them
// bound to self.
func (e *evaluator) members(of, self *typ, name string) []term {
	if of == nil || !e.enter() {
		return nil
	}
	defer e.leave()
	var found []term
	switch of.op {
	case facts.Union:
		for _, part := range of.parts {
			found = append(found, e.members(part, part, name)...)
		}
	case facts.Intersection:
		for _, part := range of.parts {
			found = append(found, e.members(part, self, name)...)
		}
	case facts.Tuple:
		array := builtin.Get().array(func() *typ { return e.element(of, -1) })
		return e.members(array, array, name)
	case facts.Shape:
		if of.id == of.module.Root {
			return e.moduleMembers(of.module, name)
		}
		if found = e.ownMembers(of, self, name); found == nil {
			return e.members(e.base(of), self, name)
		}
	}
	return found
}

func (e *evaluator) ownMembers(shape, self *typ, name string) (found []term) {
	for _, id := range shape.module.candidates(shape.id, name) {
		if shape.at(id).name() != name {
			continue
		}
		member := shape.at(id)
		if kind := shape.node().N; kind != facts.ModuleShape && kind != facts.ClassShape {
			member = member.with(shape.id, func() *typ { return self })
		}
		found = append(found, e.declarations(member)...)
	}
	return found
}

// moduleMembers bridges CommonJS and ES modules, as bundlers do.
func (e *evaluator) moduleMembers(m *module, name string) []term {
	if export := e.export(m, name); export.module != nil {
		return e.declarations(export)
	}
	whole := e.export(m, facts.WholeExport)
	switch {
	case name != "default" && name != facts.WholeExport:
		value := e.eval(whole)
		return e.members(value, value, name)
	case whole.module != nil:
		return e.declarations(whole)
	}
	return []term{{m, m.Root, nil}}
}

func (e *evaluator) base(shape *typ) *typ { return e.eval(shape.at(shape.node().A)) }

// property returns the type of a member.
func (e *evaluator) property(of *typ, name string) *typ {
	if of.is(facts.Union) {
		return of.each(func(part *typ) *typ { return e.property(part, name) })
	}
	if members := e.members(of, of, name); members != nil {
		return e.valueOf(members)
	}
	if of.is(facts.Shape) && (of.module != builtin.Get().module || of.id == builtin.Get().record) {
		return e.eval(of.at(of.node().B)) // by an index signature
	}
	return nil
}

func (e *evaluator) valueOf(declarations []term) *typ {
	return combineEach(facts.Intersection, declarations, e.eval)
}

// asShape returns t, or the ancestor of t, that is an instance of a Shape.
func (e *evaluator) asShape(t *typ, shape term) *typ {
	if t == nil || !e.enter() {
		return nil
	}
	defer e.leave()
	for _, part := range t.parts {
		if found := e.asShape(part, shape); found != nil {
			return found
		}
	}
	switch {
	case t.op != facts.Shape:
		return nil
	case t.module == shape.module && t.id == shape.id:
		return t
	case t.node().N == facts.ModuleShape:
		return nil
	}
	return e.asShape(e.base(t), shape)
}
