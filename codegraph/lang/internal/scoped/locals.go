package scoped

import (
	"cmp"
	"unicode"

	"github.com/memo/memo/codegraph/internal/facts"
)

// locals are the variables and type parameters in sight.
type locals struct {
	byName map[string]*variable
	stack  []*variable
	start  int // of the innermost scope, in stack
}

type variable struct {
	name     string
	id       facts.ID
	index    int // in the stack
	shadowed *variable
	isType   bool
	bounds   []facts.ID // of a type parameter
	value    facts.ID   // of an untyped variable
}

func (l *locals) enter() (outer int) {
	outer, l.start = l.start, len(l.stack)
	return outer
}

func (l *locals) leave(outer int) {
	for i := len(l.stack) - 1; i >= l.start; i-- {
		l.byName[l.stack[i].name] = l.stack[i].shadowed
	}
	l.stack, l.start = l.stack[:l.start], outer
}

func (l *locals) add(v *variable) {
	v.index, v.shadowed = len(l.stack), l.byName[v.name]
	l.byName[v.name], l.stack = v, append(l.stack, v)
}

func (e *extractor) local(m *match) {
	value := cmp.Or(e.instance(m.get(typePart)), e.visit(m.get(valuePart)))
	if e.is(m.node, isElement) && e.visit(m.get(typePart)) == 0 {
		value = e.Derive(facts.Spec{Op: facts.Element, A: value})
	}
	if c := e.callable; m.role == parameter && c != nil {
		if e.visit(m.get(typePart)) == 0 {
			value = e.Derive(facts.Spec{Op: facts.Parameter, A: c.expected, N: uint32(len(c.parameters))})
		}
		takes := value
		switch {
		case e.is(m.node, isRest):
			takes, value = e.Add(facts.Spec{Op: facts.Rest, A: value}), e.Derive(facts.Spec{Op: facts.Array, A: value})
		case !e.is(m.node, isOptional):
			c.required++
		}
		c.parameters = append(c.parameters, takes)
	}
	if name := m.get(namePart); name.Exists() {
		e.bind(name, value, m.role == local)
	}
	if m.get(patternPart) == m.node {
		e.flags[m.node.Index()] &^= isVisited
	}
	e.bindPattern(m.get(patternPart), value)
}

// instance describes a value of a written type.
func (e *extractor) instance(n node) facts.ID {
	id := e.visit(n)
	if op := e.Node(id).Op; op == facts.Global || op == facts.Member || op == facts.Self {
		return e.Add(facts.Spec{Op: facts.TypeRef, A: id})
	}
	return id
}

func (e *extractor) bind(name node, value facts.ID, mayExist bool) {
	e.flags[name.Index()] |= isVisited
	v := &variable{name: name.Text(), id: value}
	if !e.language.Untyped {
		e.locals.add(v)
		return
	}
	// Earlier reads see this too, since a loop may run them later.
	if old := e.locals.byName[v.name]; old != nil && mayExist {
		if old.value != value {
			e.Set(old.id, facts.Spec{})
		}
		return
	}
	v.id, v.value = e.Reserve(), value
	e.Set(v.id, facts.Spec{Op: facts.Alias, A: value})
	e.locals.add(v)
}

// bindPattern declares the names in a pattern. One with a capital is a constant's.
func (e *extractor) bindPattern(n node, value facts.ID) {
	if !n.Exists() || e.is(n, isVisited|isType) {
		return
	}
	m := e.find(n, same)
	switch {
	case m == nil && e.is(n, isName):
		if text := n.Text(); text != "" && !unicode.IsUpper(rune(text[0])) {
			e.bind(n, value, true)
		}
		return
	case m == nil:
		for child := range n.Children() {
			e.bindPattern(child, 0)
		}
		return
	case !m.get(patternPart).Exists() && m.role != tuple: // a path, or a guard
		return
	}
	e.flags[n.Index()] |= isVisited
	named := e.visit(m.get(typePart))
	switch m.role {
	case item:
		value = e.Derive(facts.Spec{Op: facts.Element, A: value})
	case member:
		value = e.Derive(facts.Spec{Op: facts.Member, A: value, Name: m.get(namePart).Text()})
	case tuple:
		value = cmp.Or(named, value)
		for i, argument := range m.all(argumentPart) {
			if argument.Text() == ".." { // the places of the rest are not known
				value = 0
			}
			e.bindPattern(argument, e.Derive(facts.Spec{Op: facts.Element, A: value, N: uint32(i + 1)}))
		}
	default:
		value = cmp.Or(e.instance(m.get(typePart)), value)
	}
	for _, inner := range m.all(patternPart) {
		if inner == n {
			e.bind(n, value, true)
		}
		e.bindPattern(inner, value)
	}
	e.children(n)
}

// hoistTypeParameters declares those in a definition's header, since its result
// may be written before them.
func (e *extractor) hoistTypeParameters(of *match) (ids []facts.ID) {
	end := of.node.After()
	if body := cmp.Or(of.get(bodyPart).Index(), of.get(valuePart).Index()); body > of.node.Index() {
		end = min(end, body)
	}
	for i := of.node.Index() + 1; i < end; i++ {
		if e.matches[i] == nil {
			continue
		}
		n := e.tree.At(i)
		if e.find(n, definition) != nil {
			i = n.After() - 1
		} else if m := e.find(n, typeParameter); m != nil {
			name := m.get(namePart).Text()
			if old := e.locals.byName[name]; old == nil || !old.isType {
				v := &variable{name: name, id: e.Reserve(), isType: true}
				e.Set(v.id, facts.Spec{Op: facts.TypeParam, Name: name})
				e.locals.add(v)
				ids = append(ids, v.id)
			}
		}
	}
	return ids
}

// maxBounds bounds the bounds of one type parameter.
const maxBounds = 32

func (e *extractor) bound(m *match) {
	if v := e.locals.byName[m.get(namePart).Text()]; v != nil && v.isType && len(v.bounds) < maxBounds {
		v.bounds = facts.Distinct(append(v.bounds, e.visitAll(m.all(typePart))...))
		e.Set(v.id, facts.Spec{Op: facts.TypeParam, Name: v.name, List: v.bounds})
	}
}
