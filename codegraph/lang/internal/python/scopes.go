package python

import (
	"cmp"
	"slices"
	"sort"

	"github.com/memo/memo/codegraph/internal/facts"
)

// maxBindings is how many bindings may reach one use before it counts as unknown.
const maxBindings = 24

type scopeKind int

const (
	moduleScope scopeKind = iota
	classScope
	functionScope
	comprehensionScope
)

type scope struct {
	kind     scopeKind
	parent   *scope
	names    map[string]*variable
	outer    map[string]string // the names declared "global" or "nonlocal", and which
	loops    []node            // those being walked, outermost first
	results  []facts.ID        // what a function returns
	yields   []facts.ID
	receiver string // a method's first parameter

	// For a class:
	class  facts.ID
	fields map[string]*field
}

// A variable is a name in the scope that binds it.
type variable struct {
	bindings []*binding // by position, once settled
	floating []*binding // made by inner functions, at any time
	declared facts.ID   // an instance of its annotation
	imported bool
	class    bool // a class or type parameter has its name
}

// A binding gives a variable a value.
type binding struct {
	id     facts.ID
	at     int  // the offset from which it holds
	region node // where it is sure to have been made, past at
	test   bool // it only narrows the type, and only in region
}

// A field is an attribute that methods assign through their receiver.
type field struct {
	declared facts.ID
	values   []facts.ID
}

func (s *scope) variable(name string) *variable {
	if s.names[name] == nil {
		s.names[name] = &variable{}
	}
	return s.names[name]
}

// settle ends the first walk: it hands global and nonlocal bindings to the
// scopes that own them. Scopes are outermost first.
func settle(scopes []*scope) {
	for _, s := range scopes {
		for name, v := range s.names {
			if s.outer[name] != "" && s.parent != nil {
				owner := s.owner(name).variable(name)
				owner.floating = append(owner.floating, v.bindings...)
				delete(s.names, name)
			}
			slices.SortStableFunc(v.bindings, func(a, b *binding) int { return cmp.Compare(a.at, b.at) })
		}
	}
}

func (s *scope) owner(name string) *scope {
	global := s.outer[name] == "global"
	for s = s.parent; s.parent != nil && (global || s.kind != functionScope || s.names[name] == nil); {
		s = s.parent
	}
	return s
}

// use describes what a name means where it is read.
func (e *extractor) use(name string, at node) facts.ID {
	if e.binding {
		return 0
	}
	deferred, global := false, false // deferred: the read runs later than the code around it
	for s := e.scope; s != nil; s = s.parent {
		global = global || s.outer[name] == "global"
		v := s.names[name]
		switch {
		case v == nil, s.kind == classScope && s != e.scope, s.kind != moduleScope && global:
		case s.kind == moduleScope && deferred:
		case deferred || s.kind == comprehensionScope:
			if all := v.all(); len(all) > 0 {
				return e.either(all)
			}
		default:
			if reaching := v.reaching(at, s.loops); len(reaching) > 0 || s.kind == functionScope && len(v.all()) > 0 {
				return e.either(reaching)
			}
		}
		deferred = deferred || s.kind == functionScope
	}
	return e.add(facts.Spec{Op: facts.Global, Name: name})
}

func (v *variable) all() (ids []facts.ID) {
	for _, list := range [][]*binding{v.bindings, v.floating} {
		for _, b := range list {
			if !b.test && len(ids) <= maxBindings {
				ids = append(ids, b.id)
			}
		}
	}
	return ids
}

// reaching returns the bindings whose value a read could see: back to one that
// is sure to have been made, and ahead to the end of the loops since then.
func (v *variable) reaching(use node, loops []node) []facts.ID {
	next := sort.Search(len(v.bindings), func(i int) bool { return v.bindings[i].at > use.Start() })
	ids, sure := v.before(next, func(b *binding) bool { return b.region.Contains(use) })
	if i := slices.IndexFunc(loops, func(loop node) bool { return loop.Start() >= sure }); i >= 0 {
		for _, b := range v.bindings[next:min(len(v.bindings), next+maxBindings+1)] {
			if b.at <= loops[i].End() && !b.test {
				ids = append(ids, b.id)
			}
		}
	}
	return ids
}

// final returns the bindings that could hold once a module or class has run.
func (v *variable) final() []facts.ID {
	ids, _ := v.before(len(v.bindings), func(b *binding) bool {
		return !b.test && (b.region.Kind() == "module" || b.region.Parent().Kind() == "class_definition")
	})
	return ids
}

// before walks back from binding n to one that is sure, and returns its offset.
func (v *variable) before(n int, sure func(*binding) bool) (ids []facts.ID, at int) {
	for _, b := range v.floating[:min(len(v.floating), maxBindings+1)] {
		ids = append(ids, b.id)
	}
	for i := n - 1; i >= 0; i-- {
		b := v.bindings[i]
		switch {
		case n-i > maxBindings:
			return append(ids, 0), 0
		case sure(b):
			return append(ids, b.id), b.at
		case !b.test:
			ids = append(ids, b.id)
		}
	}
	return ids, 0
}

// either describes a value that is one of several.
func (e *extractor) either(ids []facts.ID) facts.ID {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	switch {
	case len(ids) == 0 || len(ids) > maxBindings:
		return 0
	case len(ids) == 1:
		return ids[0]
	}
	return e.add(facts.Spec{Op: facts.Union, List: ids})
}
