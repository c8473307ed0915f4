package python

import (
	"slices"
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
	"github.com/memo/memo/codegraph/internal/link"
)

func (l *linker) Uses(p string, uses []facts.Use, calls []facts.Call) (found []link.Use) {
	e, f := l.evaluator(), l.file(p)
	for _, u := range uses {
		e.fuel = fuelPerCall
		found = append(found, e.uses(f, u)...)
	}
	for _, call := range calls {
		e.fuel = fuelPerCall
		if call.Form != facts.Indirect {
			for _, to := range e.callee(f, call.Callee).certain {
				found = append(found, link.Use{To: to, Called: true})
			}
		} else if n := f.Node(call.Callee); n.Op == facts.Member {
			found = append(found, e.reads(e.eval(f, n.A), f.Name(n))...)
		}
	}
	return found
}

// reads returns what an attribute of a computed value refers to: a method or a
// property, or anything that a class has, as in type(self).MAX.
func (e *evaluator) reads(objects values, name string) (found []link.Use) {
	for _, object := range objects {
		if m, ok := e.declared(object, name); ok && (m.isFunction || object.kind != isInstance) {
			found = append(found, link.Use{To: m.to, Called: m.isProperty})
		}
	}
	return found
}

// A meaning is one thing that a name is bound to.
type meaning struct {
	to      link.Target
	place   // of the value of a symbol, a Part or the own class
	module  module
	foreign string // its dotted name outside the repo

	isFunction, isProperty bool
}

// uses resolves a.b.c: each symbol along it, and the links that are none.
func (e *evaluator) uses(f *file, u facts.Use) (found []link.Use) {
	root, links := f.Chain(u.Of)
	first, rest := u.Name, ""
	var meanings []meaning
	switch n := f.Node(root); n.Op {
	case facts.Global:
		first, meanings = f.Name(n), e.topLevel(f, f.Name(n))
	case facts.Shape:
		meanings = []meaning{{place: place{f, root}}}
	default:
		meanings = e.bound(f, root)
	}
	if meanings == nil {
		rest = first
	}
	name := strings.TrimPrefix(strings.Join(append([]string{first}, links...), "."), ".")
	for i := 0; ; i++ {
		last := i == len(links)
		for _, m := range meanings {
			switch {
			case m.to.Name != "":
				found = append(found, link.Use{Name: name, To: m.to, Called: last && u.Called || m.isProperty})
			case last && m.foreign != "":
				found = append(found, link.Use{Name: name, Outside: outside(m.foreign)})
			case last && m.module.exists():
				found = append(found, link.Use{Name: name, Outside: "#" + name})
			}
		}
		if last {
			break
		}
		if meanings = e.within(meanings, links[i]); meanings == nil {
			rest += "." + links[i]
		}
	}
	if rest != "" {
		found = append(found, link.Use{Name: name, Outside: "#" + rest})
	}
	return found
}

// outside spells a dotted name in one way, however much of it was imported.
func outside(dotted string) string {
	if module, name := splitName(dotted); module != "" {
		return module + "#" + name
	}
	return dotted + "#"
}

// topLevel returns what a name of a file is bound to. A variable comes with what
// the modules that hand it on do to it.
func (e *evaluator) topLevel(f *file, name string) []meaning {
	clear(e.starred)
	at, ok := e.global(f, name, false)
	if !ok {
		return nil
	}
	var changes []meaning
	e.starred[f] = true
	for passed := range e.starred {
		if passed.parts()[name] {
			changes = append(changes, meaning{to: link.Target{Path: passed.path, Name: name}})
		}
	}
	return append(e.bound(at.file, at.id), changes...)
}

func partsOf(f *facts.File) map[string]bool {
	parts := map[string]bool{}
	for _, u := range f.Uses {
		parts[u.Part] = u.Part != ""
	}
	return parts
}

// bound follows a binding through imports. Unlike eval, it stops at a variable.
func (e *evaluator) bound(f *file, id facts.ID) (meanings []meaning) {
	at := place{f, id}
	if e.following[at] || e.fuel < 0 {
		return nil
	}
	e.fuel--
	e.following[at] = true
	defer delete(e.following, at)
	switch n := at.node(); n.Op {
	case facts.Alias:
		return e.bound(f, n.A)
	case facts.Union:
		for _, option := range f.List(n) {
			meanings = append(meanings, e.bound(f, option)...)
		}
	case facts.Decl:
		return []meaning{{to: f.target(n), place: at}}
	case facts.Func, facts.Shape:
		if n.B != 0 {
			return []meaning{{to: f.target(f.Node(n.B)), place: at}}
		}
	case facts.Module:
		if v, name := e.source(f, n); v.kind != isUnknown {
			if meanings = []meaning{{module: v.module, foreign: v.name}}; name != "" {
				return e.within(meanings, name)
			}
		}
	}
	return meanings
}

// within returns what an attribute of some meanings is bound to.
func (e *evaluator) within(objects []meaning, name string) (meanings []meaning) {
	for _, object := range objects[:min(len(objects), maxValues)] {
		switch {
		case object.foreign != "":
			meanings = append(meanings, meaning{foreign: object.foreign + "." + name})
		case object.module.exists():
			meanings = append(meanings, e.inModule(object.module, name)...)
		case object.file != nil:
			for _, v := range e.eval(object.file, object.id) {
				if m, ok := e.declared(v, name); ok {
					meanings = append(meanings, m)
				} else if v.kind == isModule {
					meanings = append(meanings, e.inModule(v.module, name)...)
				}
			}
		}
	}
	return meanings
}

func (e *evaluator) inModule(m module, name string) (meanings []meaning) {
	if f := e.file(m.file); f != nil {
		meanings = e.topLevel(f, name)
	}
	if meanings == nil {
		if sub := e.find(m.dirs, name); sub.exists() {
			return []meaning{{module: sub}}
		}
	}
	return meanings
}

// declared finds the method or attribute that a class or its bases declare. It
// looks past a base that it cannot see into, which may well not have the name.
func (e *evaluator) declared(v value, name string) (meaning, bool) {
	if v.kind != isClass && v.kind != isInstance && v.kind != isSuper {
		return meaning{}, false
	}
	for i, class := range e.order(v) {
		if class.kind != isClass || i == 0 && v.kind == isSuper {
			continue
		}
		if id, ok := class.file.own(class.node(), name); ok && class.file.Node(id).N == facts.DeclaredMember {
			m := meaning{to: class.symbol(), place: place{class.file, id}}
			m.to.Name += "." + name
			m.isFunction = slices.ContainsFunc(class.file.Symbols, func(s facts.Symbol) bool { return s.Name == m.to.Name })
			m.isProperty = m.isFunction && slices.ContainsFunc(e.eval(class.file, id), value.isProperty)
			return m, true
		}
	}
	return meaning{}, false
}
