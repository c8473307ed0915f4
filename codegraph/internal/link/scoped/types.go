package scoped

import (
	"iter"
	"slices"
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
)

// typeKey names a type as one file sees it.
type typeKey struct {
	scope *scope
	name  string
}

// maxAncestors bounds the bases of one type.
const maxAncestors = 100

// maxExtensions bounds those that are searched among all types of one name. Past it,
// only the type's own file is.
const maxExtensions = 1000

// ancestry yields a type and then its bases, depth first, each once.
func (e *evaluator) ancestry(v value) iter.Seq[value] {
	return func(yield func(value) bool) {
		var seen []typeKey
		for open := []value{v}; len(open) > 0 && len(seen) < maxAncestors && e.fuel > 0; {
			t := open[0]
			open = open[1:]
			e.fuel--
			key := typeKey{t.scope, t.name}
			switch {
			case t.form == bounded:
				open = slices.Concat(t.args, open)
			case t.form != declared && t.form != named, slices.Contains(seen, key):
			case !yield(t):
				return
			default:
				seen, open = append(seen, key), slices.Concat(e.bases(t), open)
			}
		}
	}
}

// bases returns what a type names as its own, wherever it does.
func (e *evaluator) bases(t value) (bases []value) {
	for _, s := range e.partsOf(t) {
		var en *env
		if len(t.args) > 0 && len(s.bases) > 0 {
			en = &env{params: map[facts.ID]value{}}
			en.unify(s.file, s.owner, t, 0)
			for i, id := range s.typeParams {
				if s.kind != facts.ExtensionScope {
					en.params[id] = t.arg(i)
				}
			}
		}
		for _, id := range s.bases {
			bases = append(bases, e.eval(s.file, id, en).asInstance())
		}
	}
	// A class, or a trait that it uses, has the method that an interface only names.
	isInterface := func(v value) int {
		if v.scope != nil && v.scope.kind == facts.InterfaceScope {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(bases, func(a, b value) int { return isInterface(a) - isInterface(b) })
	return bases
}

// partsOf returns the scopes that give a type members: its declarations, and then
// its extensions.
func (e *evaluator) partsOf(t value) []*scope {
	key := typeKey{t.scope, t.name}
	if parts, ok := e.parts[key]; ok || t.form != declared && t.form != named {
		return parts
	}
	var parts []*scope
	if t.scope != nil {
		parts = []*scope{t.scope}
	}
	if e.byFileName || t.scope != nil && t.scope.decl == nil {
		return parts
	}
	everywhere, cuts := e.index().shard(""), e.cuts
	if t.scope != nil && e.reopened {
		for _, s := range everywhere.types[t.scope.full] {
			if s != t.scope && e.isOneType(s, t.scope) && e.canSee(t.scope.file, s.file) {
				parts = append(parts, s)
			}
		}
	}
	extensions := everywhere.extensions[t.lastName()]
	if len(extensions) > maxExtensions && t.scope != nil {
		extensions = slices.DeleteFunc(slices.Clone(extensions), func(s *scope) bool { return s.file != t.scope.file })
	}
	for _, s := range extensions[:min(len(extensions), maxExtensions)] {
		// String::from has many more implementations than the repo's.
		if e.extends(s, t) && (t.form == declared || !e.closedModules || !e.implementsOutside(s)) {
			parts = append(parts, s)
			e.project.Facts(s.file.path)
		}
	}
	if e.cuts == cuts {
		e.parts[key] = parts
	}
	return parts
}

// extends reports whether an extension is of a type.
func (e *evaluator) extends(s *scope, t value) bool {
	owner := e.self(s)
	if owner.form == bounded && len(owner.args) == 1 {
		owner = owner.args[0]
	}
	if owner.scope == nil || t.scope == nil {
		return owner.form == named && t.form == named && owner.lastName() == t.lastName()
	}
	return owner.scope == t.scope || e.reopened && owner.scope.full == t.scope.full
}

// implementsOutside reports whether an extension is for an interface outside the repo.
func (e *evaluator) implementsOutside(s *scope) bool {
	return s.kind == facts.ExtensionScope && slices.ContainsFunc(e.evalAll(s.file, s.bases, nil), func(base value) bool { return base.form != declared })
}

// ownMembers returns the declarations of a name in a type itself.
func (e *evaluator) ownMembers(f *file, t value, name string, space facts.Space) []*decl {
	var decls []*decl
	for _, s := range e.partsOf(t) {
		if e.importedExtensions && s.kind == facts.ExtensionScope && len(s.members[name]) > 0 && !imports(f, s, name) {
			continue
		}
		for _, d := range s.members[name] {
			if s.file == f || !d.Has(facts.FileOnly) && (t.form == declared || e.canSee(f, s.file)) {
				decls = append(decls, d)
			}
		}
	}
	decls = choose(decls, space)
	isOwn := func(d *decl) bool { return d.in.kind != facts.ExtensionScope || len(d.in.bases) == 0 }
	if e.uniqueNames && len(decls) > 1 && slices.ContainsFunc(decls, isOwn) { // it hides an interface's
		return slices.DeleteFunc(decls, func(d *decl) bool { return !isOwn(d) })
	}
	return decls
}

// imports reports whether a file is in an extension's namespace, or imports its member from there.
func imports(f *file, extension *scope, name string) bool {
	return extension.file == f || slices.ContainsFunc(f.listed, func(s *scope) bool {
		if len(s.namespaces) == 0 && s.kind == facts.NamespaceScope && s.full == extension.full {
			return true
		}
		return slices.ContainsFunc(slices.Concat(s.imports[name], s.imports[facts.Glob]), func(id facts.ID) bool {
			root, rest := f.Chain(f.Node(id).A)
			path := qualify(f.Name(f.Node(root)), strings.Join(rest, "."))
			return path == extension.full || path == qualify(extension.full, name)
		})
	})
}

func (e *evaluator) descends(v value, from *scope) bool {
	for t := range e.ancestry(v) {
		if t.scope != nil && (t.scope == from || e.reopened && t.scope.full == from.full) {
			return true
		}
	}
	return false
}

// hasOutsideBase reports whether a type is outside the repo, or descends from one that is.
func (e *evaluator) hasOutsideBase(v value) bool {
	for t := range e.ancestry(v) {
		if t.form == named || slices.ContainsFunc(e.bases(t), func(base value) bool { return base.form == unknown }) {
			return true
		}
	}
	return false
}

// constructors returns those of a callee that is a type.
func (e *evaluator) constructors(callee []*decl) (decls []*decl) {
	if len(callee) != 1 || !callee[0].isType() {
		return nil
	}
	for _, s := range e.partsOf(e.eval(callee[0].in.file, callee[0].A, nil)) {
		decls = append(decls, s.constructors...)
	}
	return decls
}
