package refs

import (
	"path"
	"slices"
	"strings"

	"github.com/memo/memo/codegraph"
)

// Files is a set of files and of the folders that hold them. Its paths start at
// the repo's root, which is ".", and do not end with a slash.
type Files struct {
	isFolder map[string]bool
	byName   map[string][]string
}

// NewFiles indexes the paths of files.
func NewFiles(paths []string) *Files {
	f := &Files{isFolder: map[string]bool{".": true}, byName: map[string][]string{}}
	for _, file := range paths {
		for name := file; !f.Has(name); name = path.Dir(name) {
			f.isFolder[name] = name != file
			f.byName[path.Base(name)] = append(f.byName[path.Base(name)], name)
		}
	}
	return f
}

// Has reports whether there is such a file or folder.
func (f *Files) Has(name string) bool {
	_, has := f.isFolder[name]
	return has
}

// IsFolder reports whether there is such a folder.
func (f *Files) IsFolder(name string) bool { return f.isFolder[name] }

// Ending returns the files and folders whose last parts are those of a written path.
func (f *Files) Ending(written string) (found []string) {
	tail := path.Clean("/" + written)
	for _, name := range f.byName[path.Base(tail)] {
		if strings.HasSuffix("/"+name, tail) {
			found = append(found, name)
		}
	}
	return found
}

// Readings returns what a path may mean in a document of the folder dir: that it
// starts there, or in each folder above. None is outside the repo.
func Readings(written, dir string) (readings []string) {
	for dir = path.Clean(dir); ; dir = path.Dir(dir) {
		name := path.Join(dir, written)
		if name != ".." && !strings.HasPrefix(name, "../") && !slices.Contains(readings, name) {
			readings = append(readings, name)
		}
		if dir == path.Dir(dir) {
			return readings
		}
	}
}

// Find returns the first of a path's [Readings] that exists, or else all that end like it.
func (f *Files) Find(written, dir string) []string {
	for _, name := range Readings(written, dir) {
		if f.Has(name) {
			return []string{name}
		}
	}
	return f.Ending(written)
}

// Evidence returns the files and symbols that references name beyond doubt, in
// order, as in src/cart.ts#total. A file is left out for a symbol of its own. The
// document is in the folder dir, which is "." if it is outside the repo. Declared
// gives the symbols with a name, and the methods with that name after the dot.
func (f *Files) Evidence(found []Ref, dir string, declared func(name string) []codegraph.Ref) []string {
	var files []string
	for _, r := range found {
		if file := f.onlyFile(r.Path, dir); file != "" && !r.Struck {
			files = append(files, file)
		}
	}
	var evidence []string
	for _, r := range found {
		cited := codegraph.Ref{Path: f.onlyFile(r.Path, dir)}
		if r.Symbol != "" && (cited.Path == "" || r.File != "") {
			if symbol, ok := f.onlySymbol(r, dir, files, declared); ok {
				cited = symbol
			}
		}
		if cited.Path == "" || r.Struck {
			continue
		}
		if cited.Name == "" {
			evidence = append(evidence, cited.Path)
		} else {
			evidence = append(evidence, cited.String())
		}
	}
	var kept []string
	for _, e := range evidence {
		hasSymbol := slices.ContainsFunc(evidence, func(other string) bool { return strings.HasPrefix(other, e+"#") })
		if !hasSymbol && !slices.Contains(kept, e) {
			kept = append(kept, e)
		}
	}
	return kept
}

func (f *Files) onlyFile(written, dir string) string {
	if written == "" {
		return ""
	}
	if found := f.Find(written, dir); len(found) == 1 && !f.IsFolder(found[0]) {
		return found[0]
	}
	return ""
}

// onlySymbol prefers the files that the same text names. An ordinary word, such as
// `total`, is a symbol only in one of them.
func (f *Files) onlySymbol(r Ref, dir string, files []string, declared func(string) []codegraph.Ref) (codegraph.Ref, bool) {
	if r.File != "" {
		files = f.Find(r.File, dir)
	}
	all := declared(strings.TrimPrefix(r.Symbol, "."))
	near := slices.DeleteFunc(slices.Clone(all), func(symbol codegraph.Ref) bool { return !slices.Contains(files, symbol.Path) })
	isWord := r.Text == strings.ToLower(r.Text) && !strings.ContainsAny(r.Text, "_.(")
	if len(near) == 0 && r.File == "" && !isWord {
		near = all
	}
	if len(near) != 1 {
		return codegraph.Ref{}, false
	}
	return near[0], true
}
