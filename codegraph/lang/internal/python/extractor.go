package python

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
)

// An extractor walks a file twice. A name is local wherever in a function it is
// bound, so the first walk only finds the bindings. The second describes them,
// and records calls and sites.
type extractor struct {
	*facts.Builder
	*tracker
	binding bool // this is the first walk

	scope  *scope
	region node // the block being walked
	from   facts.SymbolID

	scopes   []*scope
	scopeOf  map[node]*scope
	bindings map[node]*binding
	starred  []facts.ID
	sites    []site
}

func extractSource(text string) (*facts.File, error) {
	e, err := walk(text)
	if err != nil {
		return nil, err
	}
	e.exports()
	e.addUses()
	stars := e.Add(facts.Spec{Op: facts.Intersection, List: e.starred})
	e.Root = e.Add(facts.Spec{Op: facts.Shape, N: facts.ModuleShape, A: stars, List: e.members(e.scope, "")})
	return e.Pruned(), nil
}

func walk(text string) (*extractor, error) {
	o, err := newOutline(text)
	if err != nil {
		return nil, err
	}
	e := &extractor{Builder: facts.NewBuilder(facts.Python), tracker: track(o), scopeOf: map[node]*scope{}, bindings: map[node]*binding{}}
	e.Symbols, e.Damaged = o.symbols, o.tree.Damaged()
	e.enter(o.tree.At(0), moduleScope)
	for _, e.binding = range []bool{true, false} {
		e.starred = nil
		for root := range o.tree.Roots() {
			e.block(root)
		}
		if e.binding {
			settle(e.scopes)
		}
	}
	slices.SortStableFunc(e.sites, func(a, b site) int { return cmp.Compare(a.first.Index(), b.first.Index()) })
	return e, nil
}

func (e *extractor) add(s facts.Spec) facts.ID {
	if e.binding {
		return 0
	}
	return e.Add(s)
}

// derive adds a node that says nothing unless its A does.
func (e *extractor) derive(op facts.Op, of facts.ID, n int) facts.ID {
	if of == 0 {
		return 0
	}
	return e.add(facts.Spec{Op: op, A: of, N: uint32(n)})
}

func (e *extractor) member(of facts.ID, name string) facts.ID {
	return e.add(facts.Spec{Op: facts.Member, A: of, Name: name})
}

func (e *extractor) record(callee facts.ID, form facts.Form) {
	if !e.binding {
		e.AddCall(facts.Call{From: e.from, Callee: callee, Form: form})
	}
}

// orElse describes first or, where that turns out unknown, second.
func (e *extractor) orElse(first, second facts.ID) facts.ID {
	if first == 0 || second == 0 {
		return max(first, second)
	}
	return e.add(facts.Spec{Op: facts.Alias, A: first, B: second})
}

// enter opens the scope that n makes, and returns how to leave it.
func (e *extractor) enter(n node, kind scopeKind) (leave func()) {
	s := e.scopeOf[n]
	if s == nil {
		s = &scope{kind: kind, parent: e.scope, names: map[string]*variable{}}
		if kind == classScope {
			s.class = e.Reserve()
		}
		e.scopeOf[n], e.scopes = s, append(e.scopes, s)
	}
	s.results, s.yields, s.fields = nil, nil, nil
	e.scope = s
	return func() { e.scope = s.parent }
}

// bind gives the variable that an identifier names a value, from an offset on.
func (e *extractor) bind(name node, value facts.ID, at int) {
	e.bindIn(e.scope, name, binding{at: at, region: e.region}, value)
}

func (e *extractor) bindIn(s *scope, name node, b binding, value facts.ID) {
	if e.binding {
		b.id = e.Reserve()
		v := s.variable(name.Text())
		v.bindings, e.bindings[name] = append(v.bindings, &b), &b
		v.imported = v.imported || name.Parent().Kind() == "aliased_import" || strings.HasPrefix(name.Parent().Parent().Kind(), "import_")
		v.class = v.class || name.Parent().Is("class_definition", "type")
		return
	}
	spec := facts.Spec{Op: facts.Alias, A: value}
	if v := s.names[name.Text()]; v != nil && v.declared != value {
		spec.B = v.declared
	}
	if symbol := e.byNode[name]; symbol != 0 && s.kind == moduleScope && name.Role() != "name" {
		spec = facts.Spec{Op: facts.Decl, A: e.orElse(spec.A, spec.B), N: uint32(symbol)}
	}
	e.Set(e.bindings[name].id, spec)
}

// members describes the names that a module or class ends up with. Owner is a
// class's symbol, if it has one.
func (e *extractor) members(s *scope, owner string) (list []facts.ID) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(s.names)), maps.Keys(s.fields))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		var member field
		if f := s.fields[name]; f != nil {
			member = *f
		}
		if v := s.names[name]; v != nil {
			member.values = append(member.values, v.final()...)
			if s.kind == classScope {
				member.declared = e.orElse(v.declared, member.declared)
			}
		}
		if len(member.values) > 0 {
			alias := facts.Spec{Op: facts.Alias, Name: name, A: e.orElse(member.declared, e.either(member.values))}
			if full := owner + "." + name; e.byName[full] != 0 || e.named[full] != nil {
				alias.N = facts.DeclaredMember
			}
			list = append(list, e.add(alias))
		}
	}
	return list
}

// exports records __all__, if it is set once to a list of names and never
// mentioned again.
func (e *extractor) exports() {
	symbol := e.byName["__all__"]
	if symbol == 0 || strings.Count(e.tree.Source, "__all__") > 1 {
		return
	}
	list := unwrap(e.parts[symbol-1][0].whole.First().Field("right"))
	if kind := list.Kind(); kind != "list" && kind != "tuple" {
		return
	}
	names := []string{""} // so that an empty list is still one
	for item := range list.Children() {
		name, _ := plainString(item)
		if !isDottedName(name) {
			return
		}
		names = append(names, strings.Clone(name))
	}
	e.Settings = append(e.Settings, facts.Setting{Key: facts.PythonAll, Values: names})
}

func (e *extractor) module(specifier, top string) facts.ID {
	return e.add(facts.Spec{Op: facts.Module, N: e.AddImport(specifier), Name: top})
}

func (e *extractor) imports(n node) {
	from := n.Field("module_name")
	prefix := dotted(from)
	if from.Exists() {
		prefix += ":"
	}
	for item := range n.Children() {
		switch {
		case item == from:
		case item.Kind() == "wildcard_import":
			e.starred = append(e.starred, e.module(dotted(from), ""))
		case item.Kind() == "aliased_import":
			e.bind(item.Field("alias"), e.module(prefix+dotted(item.Field("name")), ""), n.End())
		case item.Kind() != "dotted_name":
		case from.Exists():
			e.bind(item.First(), e.module(prefix+dotted(item), ""), n.End())
		default:
			e.bind(item.First(), e.module(dotted(item), item.First().Text()), n.End())
		}
	}
}

func dotted(n node) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(n.Text(), `\`, "")), "")
}
