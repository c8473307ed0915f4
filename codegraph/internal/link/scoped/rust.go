package scoped

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
)

const (
	rustSequences = "[] Vec VecDeque LinkedList HashSet BTreeSet BinaryHeap"
	rustIterators = "Iterator IntoIterator DoubleEndedIterator Iter IterMut IntoIter Peekable"
	rustMaps      = "HashMap BTreeMap IndexMap"
)

var rust = rules{
	family: "rust", extensions: ".rs",
	closedModules: true, uniqueNames: true, constantArguments: true,
	locate: rustModule, root: rustRoot, macros: rustMacros,

	wrappers: "Box Rc Arc Pin Cow Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard ManuallyDrop Lazy LazyLock",
	target:   "Target",
	library: []method{
		{"", "Some", "Option<arg>", ""},
		{"", "Ok", "Result<arg>", ""},
		{"Box Rc Arc", "new", "Box<arg>", ""},
		{"Mutex RwLock", "new", "Mutex<arg>", ""},
		{"RefCell", "new", "RefCell<arg>", ""},
		{"Mutex RwLock", "lock read write try_lock", "Result<0>", ""},
		{"RefCell", "borrow borrow_mut get_mut into_inner", "0", ""},
		{"AsRef AsMut Into Borrow Box Rc Arc Cow Pin", "as_ref as_mut into_owned", "0", ""},
		{"Into", "into", "0", ""},
		{"OnceLock OnceCell Cell", "get_or_init", "0", ""},
		{"Option Result", "[] unwrap expect unwrap_or unwrap_or_else unwrap_or_default", "0", ""},
		{"Option Result", "as_ref as_mut as_deref as_deref_mut take cloned copied or or_else map_err context with_context", "self", ""},
		{"Option Result", "ok ok_or ok_or_else", "Option<0>", ""},
		{"Option Result", "map", "Option<result>", "(0)"},
		{"Option Result", "and_then map_or map_or_else", "result", "(0)"},
		{"Option Result", "filter", "self", "(0)"},
		{"Option Result", "is_some_and is_ok_and is_none_or", "", "(0)"},
		{"Result", "unwrap_err", "1", ""},
		{rustSequences + " " + rustIterators, "[]", "0", ""},
		{rustSequences + " Option IntoIterator", "iter iter_mut into_iter drain", "Iterator<0>", ""},
		{rustSequences, "get get_mut first last first_mut last_mut pop pop_front pop_back front back", "Option<0>", ""},
		{rustSequences, "as_slice as_mut_slice to_vec", "self", ""},
		{rustSequences + " " + rustIterators, "retain sort_by_key any all for_each position", "", "(0)"},
		{rustSequences, "sort_by", "", "(0,0)"},
		{rustIterators, "next next_back last peek nth find min_by_key max_by_key", "Option<0>", "(0)"},
		{rustIterators, "filter rev skip take cloned copied peekable chain by_ref skip_while take_while into_iter", "self", "(0)"},
		{rustIterators, "map", "Iterator<result>", "(0)"},
		{rustIterators, "filter_map flat_map find_map", "", "(0)"},
		{rustIterators, "enumerate", "Iterator<(index,0)>", ""},
		{rustMaps, "get get_mut remove", "Option<1>", ""},
		{rustMaps, "values values_mut into_values", "Iterator<1>", ""},
		{rustMaps, "keys", "Iterator<0>", ""},
		{rustMaps, "iter iter_mut into_iter", "Iterator<(0,1)>", ""},
		{"*", "clone to_owned default", "self", ""},
	},
}

// rustModule finds the file of `mod name;`, or the one that its #[path] spells.
func rustModule(l *linker, from *scope, specifier string) string {
	dir, stem := path.Dir(from.file.path), stemOf(from.file.path)
	inline := strings.ReplaceAll(from.full, ".", "/")
	folders := []string{path.Join(dir, stem, inline), path.Join(dir, inline)} // any file may be a crate's root
	if stem == "mod" || stem == "lib" || stem == "main" || strings.HasSuffix(specifier, ".rs") && inline == "" {
		folders = folders[1:]
	}
	names := []string{specifier}
	if !strings.HasSuffix(specifier, ".rs") {
		name := strings.TrimPrefix(specifier, "r#")
		names = []string{name + ".rs", name + "/mod.rs"}
	}
	for _, folder := range folders {
		for _, name := range names {
			if p := path.Join(folder, name); p != from.file.path && l.project.Has(p) {
				return p
			}
		}
	}
	return ""
}

// crates is how a repo's Rust files fit together.
type crates struct {
	parents   map[*file]*scope    // the module that declares a file
	libraries map[string][]string // root files, by the names that other crates use
	macros    map[string][]*decl
}

func cratesOf(l *linker) *crates {
	x := l.index()
	return x.extras.Get("crates", func(string) any {
		c, whole := &crates{parents: map[*file]*scope{}}, &linker{rules: l.rules, project: x.project}
		for _, p := range x.layout().paths {
			if f := x.file(p); f != nil {
				c.addFile(whole, f)
			}
		}
		c.addLibraries(whole)
		for _, p := range x.layout().paths {
			c.adopt(whole, p)
		}
		return c
	}).(*crates)
}

func (c *crates) addFile(l *linker, f *file) {
	for _, s := range f.listed {
		for _, id := range f.List(f.Node(s.id)) {
			n := f.Node(id)
			if n.Op == facts.Decl && n.Has(facts.Macro) && s.kind == facts.NamespaceScope {
				addTo(&c.macros, f.Name(n), &decl{n, s, f.Name(n)})
			}
			if module := f.Node(n.A); n.Op == facts.Decl && module.Op == facts.Module && int(module.N) < len(f.Imports) {
				if child := l.file(rustModule(l, s, f.Imports[module.N])); child != nil && c.parents[child] == nil {
					c.parents[child] = s
				}
			}
		}
	}
}

// adopt takes a file that no `mod` names, as when a macro declares it, for a module
// of its folder's, unless it is a crate's root.
func (c *crates) adopt(l *linker, p string) {
	f, dir := l.file(p), path.Dir(p)
	if f == nil || c.parents[f] != nil || f.root.members["main"] != nil || has("lib main mod", stemOf(p)) {
		return
	}
	for _, roots := range c.libraries {
		if slices.Contains(roots, p) {
			return
		}
	}
	for _, owner := range [...]string{path.Join(dir, "mod.rs"), dir + ".rs", path.Join(dir, "lib.rs"), path.Join(dir, "main.rs")} {
		if parent := l.file(owner); parent != nil {
			c.parents[f] = parent.root
			return
		}
	}
}

func (c *crates) addLibraries(l *linker) {
	var renames []facts.Setting
	byPackage := map[string][]string{}
	for _, p := range l.project.Paths() {
		if path.Base(p) != "Cargo.toml" || l.project.Facts(p) == nil {
			continue
		}
		cargo := l.project.Facts(p)
		name, root := cargo.Value(facts.CargoPackage), path.Join(path.Dir(p), cmp.Or(cargo.Value(facts.CargoRoot), "src/lib.rs"))
		if l.project.Has(root) {
			addTo(&byPackage, name, root)
			addTo(&c.libraries, strings.ReplaceAll(cmp.Or(cargo.Value(facts.CargoLibrary), name), "-", "_"), root)
		}
		renames = append(renames, cargo.Settings...)
	}
	for _, s := range renames {
		if name := strings.ReplaceAll(s.Name, "-", "_"); s.Key == facts.CargoRename && len(s.Values) > 0 && c.libraries[name] == nil {
			for _, root := range byPackage[s.Values[0]] {
				addTo(&c.libraries, name, root)
			}
		}
	}
}

// moduleOf returns the module that a scope is in, which may be the scope itself.
func moduleOf(s *scope) *scope {
	for s != nil && s.kind != facts.NamespaceScope {
		s = s.parent
	}
	return s
}

// super returns nil for a crate's root.
func (c *crates) super(l *linker, module *scope) *scope {
	if module.parent != nil {
		return moduleOf(module.parent)
	}
	parent := moduleOf(c.parents[module.file])
	if parent != nil {
		l.project.Facts(parent.file.path)
	}
	return parent
}

func (c *crates) crate(l *linker, module *scope) *scope {
	for range maxDepth {
		parent := c.super(l, module)
		if parent == nil {
			break
		}
		module = parent
	}
	return module
}

func rustRoot(l *linker, from *scope, name string) *scope {
	module := moduleOf(from)
	switch {
	case module == nil || name == "self":
		return module
	case name == "super":
		return cratesOf(l).super(l, module)
	case name == "crate":
		return cratesOf(l).crate(l, module)
	}
	roots := cratesOf(l).libraries[name]
	if len(roots) == 0 {
		return nil
	}
	closest := slices.MaxFunc(roots, func(a, b string) int { return closeness(from.file.path, a) - closeness(from.file.path, b) })
	if f := l.file(closest); f != nil {
		return f.root
	}
	return nil
}

// rustMacros returns the macros of a name in a scope's crate. They are in sight
// wherever they come first in the text, whatever their module.
func rustMacros(l *linker, from *scope, name string) []*decl {
	c := cratesOf(l)
	return slices.DeleteFunc(slices.Clone(c.macros[name]), func(d *decl) bool {
		return moduleOf(from) == nil || c.crate(l, d.in) != c.crate(l, moduleOf(from)) || !l.canSee(from.file, d.in.file)
	})
}
