package typescript

import (
	"path"
	"slices"
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
	"github.com/memo/memo/codegraph/internal/link"
)

// Uses resolves for every platform, since each of them runs the code.
func (l *linker) Uses(from string, uses []facts.Use, calls []facts.Call) []link.Use {
	found := l.usesHere(from, uses, calls)
	if len(l.module(from).Imports) == 0 {
		return found
	}
	platforms := l.platforms(l.configsFor(path.Dir(from)))
	if len(platforms) == 0 {
		return found
	}
	for _, platform := range platforms {
		found = append(found, platform.usesHere(from, uses, calls)...)
	}
	// A module that some platforms lack is still the repo's own.
	inRepo := map[string]bool{}
	for _, u := range found {
		inRepo[u.Name] = inRepo[u.Name] || u.Outside == ""
	}
	return slices.DeleteFunc(found, func(u link.Use) bool { return u.Outside != "" && u.Outside[0] != '#' && inRepo[u.Name] })
}

func (l *linker) usesHere(from string, uses []facts.Use, calls []facts.Call) []link.Use {
	m, r := l.module(from), &useResolver{evaluator: l.newEvaluator()}
	for _, u := range uses {
		r.refuel()
		r.resolve(term{m, u.Of, nil}, u)
	}
	for _, e := range r.edges(m, calls) {
		r.found = append(r.found, link.Use{To: e.To, Called: true})
	}
	return r.found
}

type useResolver struct {
	*evaluator
	found []link.Use
}

// resolve follows a chain such as `shop.Cart.MAX` link by link. The links past
// the use's own name get longer names.
func (r *useResolver) resolve(last term, u facts.Use) {
	chain := []term{last}
	for chain[0].node().Op == facts.Member && len(chain) < maxLinks {
		chain = slices.Insert(chain, 0, last.at(chain[0].node().A))
	}
	name, named := u.Name, strings.Count(u.Name, ".")
	var targets []link.Target
	for i, t := range chain {
		if i > named && name != "" {
			name += "." + t.name()
		}
		owners, isLast := targets, i == len(chain)-1
		declarations := r.declarations(t)
		targets = r.targets(declarations, owners, t)
		for _, to := range targets {
			r.found = append(r.found, link.Use{Name: name, To: to, Called: isLast && u.Called})
		}
		for _, decl := range declarations {
			r.useValue(name, decl, isLast, isLast && u.Called)
		}
		if i == named && targets == nil && chain[0].node().Op == facts.Alias && !r.eval(t).isShape(facts.ModuleShape) {
			r.found = append(r.found, link.Use{Name: name, Outside: r.outside(t)})
		}
	}
}

// maxLinks bounds a chain in facts that are cyclic.
const maxLinks = 8

// targets returns the symbols and parts that a link stands for.
func (r *useResolver) targets(declarations []term, owners []link.Target, t term) (targets []link.Target) {
	for _, decl := range declarations {
		if to, ok := decl.symbol(); ok {
			targets = append(targets, to)
		} else if to, ok := decl.part(""); ok && owners == nil {
			targets = append(targets, to)
		}
	}
	if targets != nil || t.node().Op != facts.Member {
		return targets
	}
	for _, owner := range owners {
		if m := r.module(owner.Path); m != nil && m.parts()[owner.Name+"."+t.name()] {
			return []link.Target{{Path: owner.Path, Name: owner.Name + "." + t.name()}}
		}
	}
	// A static field may be inherited.
	for _, decl := range declarations {
		if decl.node().Op == facts.Decl {
			if to, ok := decl.part(decl.module.classOf()[decl.id]); ok && to.Name != decl.name() {
				targets = append(targets, to)
			}
		}
	}
	return targets
}

// part returns the member of owner, though no symbol, that t declares.
func (t term) part(owner string) (link.Target, bool) {
	name := t.name()
	if name == facts.WholeExport {
		name = "default"
	}
	if owner != "" {
		name = owner + "." + name
	}
	if t.node().Op != facts.Decl || !t.module.parts()[name] {
		return link.Target{}, false
	}
	return link.Target{Path: t.module.path, Name: name}, true
}

// useValue adds what comes with a declaration: a function that is handed on
// counts as called, and a module that is handed on as all that it declares.
func (r *useResolver) useValue(name string, decl term, isLast, called bool) {
	n := decl.node()
	if to, ok := decl.symbol(); ok {
		if kind := decl.module.Symbols[n.N-1].Kind; kind == "function" || kind == "method" || kind == "variable" && decl.at(n.A).node().Op == facts.Func {
			r.found = append(r.found, link.Use{Name: name, To: to, Called: isLast})
		}
		return
	}
	if !isLast || called || n.Op != facts.Module && decl.id != decl.module.Root {
		return
	}
	if module := r.eval(decl); module.isShape(facts.ModuleShape) {
		for _, id := range module.list() {
			for _, to := range r.targets(r.declarations(module.at(id)), nil, term{}) {
				r.found = append(r.found, link.Use{Name: name, To: to})
			}
		}
	}
}

// outside says where a name that leads to no declaration comes from.
func (r *useResolver) outside(t term) string {
	if !r.enter() {
		return "#"
	}
	defer r.leave()
	switch n := t.node(); n.Op {
	case facts.Alias:
		return r.outside(t.at(n.A))
	case facts.Module:
		return t.module.specifier(n.N) + "#"
	case facts.Member:
		if from := r.eval(t.at(n.A)); from.isShape(facts.ModuleShape) && from.id == from.module.Root {
			if export := r.export(from.module, t.name()); export.module != nil {
				return r.outside(export)
			}
			return "#" + t.name()
		}
		switch source := r.outside(t.at(n.A)); {
		case t.name() == facts.WholeExport:
			return source
		case strings.HasSuffix(source, "#"):
			return source + t.name()
		default:
			return source + "." + t.name()
		}
	}
	return "#"
}

// specifier spells an import alike from wherever it is made.
func (m *module) specifier(i uint32) string {
	switch {
	case int(i) >= len(m.Imports):
		return ""
	case isRelative(m.Imports[i]):
		return "./" + path.Join(path.Dir(m.path), m.Imports[i])
	}
	return strings.TrimPrefix(m.Imports[i], "node:")
}
