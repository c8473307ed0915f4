package typescript

import (
	"path"
	"slices"
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
	"github.com/memo/memo/codegraph/internal/link"
)

// MayImport doubts a computed import, and an unresolved specifier that ends in
// the file's name, which may be a bundler's alias.
func (l *linker) MayImport(from, to string) bool {
	m := l.module(from)
	for i, specifier := range m.Imports {
		if specifier == "" || l.imported(m, uint32(i)) == "" && l.couldName(from, specifier, to) {
			return true
		}
	}
	return false
}

func (l *linker) couldName(from, specifier, file string) bool {
	if root, _ := l.findPackage(path.Dir(from), specifier); root != "" {
		return within(file, root)
	}
	specifier, _, hasQuery := strings.Cut(specifier, "?")
	if isRelative(specifier) && !hasQuery || strings.HasPrefix(specifier, "node:") {
		return false
	}
	name := strings.TrimLeft(stem(specifier), "@#~$")
	return name == stem(file) || stem(file) == "index" && name == path.Base(path.Dir(file))
}

func stem(file string) string {
	name := withoutDeclarationSuffix(path.Base(file))
	return strings.TrimSuffix(name, path.Ext(name))
}

// MayCall doubts a call or a mention that leads to the target, or that has its
// name and is not known to be something else.
func (l *linker) MayCall(from string, calls []facts.Call, to link.Target) bool {
	m := l.module(from)
	d := doubter{l.newEvaluator(), to, l.targetNames(to)}
	for _, c := range calls {
		d.refuel()
		if d.could(term{m, c.Callee, nil}, c.Form == facts.Indirect) || d.steps > maxSteps {
			return true
		}
	}
	return false
}

// targetNames maps the last name of each symbol that a target covers to whether
// it is a method's.
func (l *linker) targetNames(to link.Target) map[string]bool {
	names := map[string]bool{}
	if file := l.project.Facts(to.Path); file != nil {
		for _, s := range file.Symbols {
			if name := s.Name[strings.LastIndexByte(s.Name, '.')+1:]; to.Name == "" || s.Name == to.Name {
				names[name] = names[name] || s.Kind == "method"
			}
		}
	}
	return names
}

type doubter struct {
	*evaluator
	to    link.Target
	names map[string]bool
}

func (d doubter) could(t term, handedOn bool) bool {
	if t.id == 0 || !d.enter() {
		return false
	}
	defer d.leave()
	n := t.node()
	if n.Op == facts.Element { // x[key]()
		return d.holds(d.eval(t.at(n.A)))
	}
	if n.Op == facts.Member && isReflective(t.name()) && d.could(t.at(n.A), true) {
		return true
	}
	declarations := d.declarations(t)
	for _, decl := range declarations {
		if d.isTarget(decl) || d.isAnotherName(decl) || handedOn && d.exports(d.eval(decl)) {
			return true
		}
	}
	return d.sharesName(t, declarations)
}

func isReflective(name string) bool { return name == "call" || name == "apply" || name == "bind" }

func (d doubter) isTarget(decl term) bool {
	target, ok := decl.symbol()
	return ok && (target == d.to || d.to.Name == "" && target.Path == d.to.Path)
}

// isAnotherName follows `const g = f` and `{ g: f }`.
func (d doubter) isAnotherName(decl term) bool {
	if decl.node().Op != facts.Decl {
		return false
	}
	switch value := decl.at(decl.node().A); value.node().Op {
	case facts.Decl, facts.Alias, facts.Member:
		return d.could(value, false)
	case facts.Union:
		return d.anyCould(value)
	}
	return false
}

func (d doubter) anyCould(t term) bool {
	return slices.ContainsFunc(t.list(), func(id facts.ID) bool { return d.could(t.at(id), false) })
}

// sharesName reports whether t has a target's name, and either did not resolve
// or is a member that the target may override or implement.
func (d doubter) sharesName(t term, declarations []term) bool {
	if t.node().Op == facts.Alias {
		return declarations == nil && d.isUnresolvedImport(t)
	}
	isMethod, named := d.names[t.name()]
	if op := t.node().Op; !named || op != facts.Member {
		return named && op == facts.Global && !isMethod
	}
	switch receiver := d.eval(t.at(t.node().A)); {
	case receiver.is(facts.Shape) && receiver.module == builtin.Get().module:
		return receiver.id == builtin.Get().record
	case declarations == nil:
		return true
	case receiver.isShape(facts.ModuleShape):
		return false
	case receiver.isShape(facts.InstanceShape) && d.to.Name != "":
		return isMethod && d.asShape(d.targetInstance(), receiver.term) != nil
	}
	return true
}

// targetInstance returns an instance of the target method's class.
func (d doubter) targetInstance() *typ {
	class, _, _ := strings.Cut(d.to.Name, ".")
	m := d.module(d.to.Path)
	for id := facts.ID(1); m != nil && int(id) < m.NodeCount(); id++ {
		decl := term{m, id, nil}
		if target, ok := decl.symbol(); ok && target.Name == class {
			return d.returnType(d.eval(decl), facts.ConstructMember)
		}
	}
	return nil
}

func (d doubter) isUnresolvedImport(alias term) bool {
	imported := alias.at(alias.node().A)
	_, named := d.names[imported.name()]
	if !named && imported.name() != "default" && imported.name() != facts.WholeExport {
		return false
	}
	from := imported.at(imported.node().A).node()
	if from.Op != facts.Module || int(from.N) >= len(alias.module.Imports) {
		return named
	}
	if d.imported(alias.module, from.N) != "" {
		return named // through a barrel that leads nowhere, or a skipped file
	}
	specifier := alias.module.Imports[from.N]
	return d.couldName(alias.module.path, specifier, d.to.Path) || named && !strings.HasPrefix(specifier, "node:")
}

// holds reports whether indexing a value could give the target.
func (d doubter) holds(t *typ) bool {
	for name, isMethod := range d.names {
		for _, member := range d.members(t, t, name) {
			if d.isTarget(member) {
				return true
			}
		}
		if t == nil && isMethod {
			return true
		}
	}
	return (t.isShape(facts.PlainShape) || t.is(facts.Tuple)) && d.anyCould(t.term)
}

// exports reports whether a value is a module that offers the target.
func (d doubter) exports(t *typ) bool { return t.isShape(facts.ModuleShape) && d.holds(t) }
