package python

import (
	"path"
	"slices"
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
)

// A module is a file, a package's folder, or both. The zero value is none.
type module struct {
	file string
	// dirs holds its submodules. Only a namespace package has several.
	dirs []string
}

func (m module) exists() bool { return m.file != "" || m.dirs != nil }

// A layout is what the paths and pyproject.toml files say.
type layout struct {
	folders map[string]bool     // those with Python in or under them
	roots   map[string][]string // for a project's folder, where its packages are
	all     []string            // the roots of every project
}

func isSource(p string) bool { return strings.HasSuffix(p, ".py") || strings.HasSuffix(p, ".pyi") }

func (l *linker) readLayout() *layout {
	lay := &layout{folders: map[string]bool{}, roots: map[string][]string{}}
	for _, p := range l.project.Paths() {
		for dir := path.Dir(p); isSource(p) && !lay.folders[dir]; dir = path.Dir(dir) {
			lay.folders[dir] = true
		}
		if dir, name := path.Dir(p), path.Base(p); name == "pyproject.toml" || name == "setup.py" {
			if f := l.project.Facts(p); f != nil {
				for _, root := range f.Values(facts.PythonRoots) {
					lay.roots[dir] = append(lay.roots[dir], path.Join(dir, root))
				}
			}
			lay.all = append(append(lay.all, lay.roots[dir]...), dir, path.Join(dir, "src"))
		}
	}
	slices.Sort(lay.all)
	lay.all = slices.Compact(lay.all)
	return lay
}

// source returns the file that holds a module's code, given its path without
// the extension, or "".
func (l *linker) source(stem string) string {
	for _, ext := range [...]string{".py", ".pyi"} {
		if l.project.Has(stem + ext) {
			return stem + ext
		}
	}
	return ""
}

func (l *linker) initOf(dir string) string { return l.source(path.Join(dir, "__init__")) }

// find looks for a module as Python does: the first package or file, or else
// every plain folder of that name.
func (l *linker) find(dirs []string, name string) (namespace module) {
	for _, dir := range dirs {
		stem := path.Join(dir, name)
		if file := l.initOf(stem); file != "" {
			return module{file, []string{stem}}
		}
		if file := l.source(stem); file != "" {
			return module{file: file}
		}
		if l.layout().folders[stem] {
			namespace.dirs = append(namespace.dirs, stem)
		}
	}
	return namespace
}

// searchPath returns the folders in which code in dir finds top-level modules:
// each one above it that is not inside a package, with its src and the roots
// that its pyproject.toml names, nearest first.
func (l *linker) searchPath(dir string) (dirs []string) {
	for ; ; dir = path.Dir(dir) {
		top := dir == path.Dir(dir)
		if l.initOf(dir) != "" && !top {
			dirs = dirs[:0]
		} else {
			dirs = append(append(dirs, l.layout().roots[dir]...), dir, path.Join(dir, "src"))
		}
		if top {
			return dirs
		}
	}
}

type importKey struct{ dir, specifier string }

// resolve returns the module that a dotted name means in a file.
func (l *linker) resolve(from, specifier string) module {
	return l.modules.Get(importKey{path.Dir(from), specifier}, l.locate)
}

func (l *linker) locate(key importKey) (m module) {
	name := strings.TrimLeft(key.specifier, ".")
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '.' })
	if dots := len(key.specifier) - len(name); dots > 0 {
		dir := path.Join(key.dir, strings.Repeat("../", dots-1))
		return l.descend(module{l.initOf(dir), []string{dir}}, parts)
	}
	if len(parts) == 0 {
		return module{}
	}
	top := l.find(l.searchPaths.Get(key.dir, l.searchPath), parts[0])
	if m = l.descend(top, parts[1:]); top.file != "" || m.file != "" {
		return m
	}
	// Another project of the repo may provide the package, if only one does.
	var found []module
	for _, root := range l.layout().all {
		if top := l.find([]string{root}, parts[0]); top.dirs != nil {
			if other := l.descend(top, parts[1:]); other.file != "" {
				found = append(found, other)
			}
		}
	}
	if len(found) == 1 {
		return found[0]
	}
	return m
}

func (l *linker) descend(m module, names []string) module {
	for _, name := range names {
		m = l.find(m.dirs, name)
	}
	return m
}

// moduleName is the dotted name of a file, counted from the repo's root.
func moduleName(file string) string {
	stem := strings.TrimSuffix("/"+strings.TrimSuffix(file, path.Ext(file)), "/__init__")
	return strings.ReplaceAll(stem, "/", ".")
}
