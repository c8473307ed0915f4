package typescript

import (
	"cmp"
	"path"
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
)

// findPackages returns the folders of the repo's packages, by name.
func (l *linker) findPackages() map[string][]string {
	packages := map[string][]string{}
	for _, file := range l.project.Paths() {
		if path.Base(file) != "package.json" {
			continue
		}
		if manifest := l.project.Facts(file); manifest != nil && manifest.Value("name") != "" {
			packages[manifest.Value("name")] = append(packages[manifest.Value("name")], path.Dir(file))
		}
	}
	return packages
}

// findPackage returns the folder of the repo's package that a specifier names
// from dir, and the subpath in it. Of namesakes it takes the nearest, and none
// if two are as near.
func (l *linker) findPackage(dir, specifier string) (root, subpath string) {
	name, rest, _ := strings.Cut(specifier, "/")
	if strings.HasPrefix(name, "@") {
		var second string
		second, rest, _ = strings.Cut(rest, "/")
		name += "/" + second
	}
	best := -1
	for _, candidate := range l.packages()[name] {
		if !within(dir, fixtureRoot(candidate)) {
			continue
		}
		if shared := sharedFolders(dir, candidate); shared > best {
			best, root = shared, candidate
		} else if shared == best {
			root = ""
		}
	}
	if rest == "" {
		return root, "."
	}
	return root, "./" + rest
}

// fixtureRoot returns the folder of test data that holds dir, or ".". A package
// in there often borrows the name of a real dependency.
func fixtureRoot(dir string) string {
	for ; dir != path.Dir(dir); dir = path.Dir(dir) {
		switch path.Base(dir) {
		case "fixtures", "__fixtures__", "__mocks__", "testdata":
			return dir
		}
	}
	return "."
}

func sharedFolders(a, b string) int {
	as, bs := strings.Split(a, "/"), strings.Split(b, "/")
	n := 0
	for n < min(len(as), len(bs)) && as[n] == bs[n] {
		n++
	}
	return n
}

func (l *linker) packageImport(dir, specifier string) string {
	root, subpath := l.findPackage(dir, specifier)
	if root == "" {
		return ""
	}
	manifest := l.project.Facts(path.Join(root, "package.json"))
	if targets, found := match(manifest, "exports", subpath); found && len(targets) == 0 {
		return "" // exported as null
	} else if file := l.firstSource(root, targets); file != "" {
		return file
	}
	if file := l.fileOrFolder(path.Join(root, subpath)); file != "" {
		return file
	}
	if subpath == "." {
		return l.folder(path.Join(root, "src"))
	}
	return cmp.Or(l.fileOrFolder(path.Join(root, "src", subpath)), l.source(root, subpath))
}

// privateImport resolves "#name" by the "imports" of the package around dir.
func (l *linker) privateImport(dir, specifier string) string {
	file := l.nearest(dir, "package.json")
	manifest := l.project.Facts(file)
	if manifest == nil {
		return ""
	}
	targets, _ := match(manifest, "imports", specifier)
	return l.firstSource(path.Dir(file), targets)
}

func (l *linker) entry(root string, manifest *facts.File) string {
	var targets []string
	for _, s := range manifest.Settings {
		if s.Key == "entry" || s.Key == "platform entry" && l.condition > 0 {
			targets = append(targets, s.Values...)
		}
	}
	return l.firstSource(root, targets)
}

// firstSource returns the source of the first target that has one, and code
// sooner than a declaration file.
func (l *linker) firstSource(root string, targets []string) string {
	if l.condition > 0 {
		return l.otherSource(root, targets)
	}
	declarations := ""
	for _, target := range targets {
		file := l.source(root, target)
		if file != "" && withoutDeclarationSuffix(file) == file {
			return file
		}
		declarations = cmp.Or(declarations, file)
	}
	return declarations
}

// source returns the file behind a package's entry point, which mostly names
// build output that the repo does not hold.
func (l *linker) source(root, target string) string {
	target = path.Join(root, target)
	find := func(file string) string { return cmp.Or(l.file(file), l.file(path.Join(file, "index"))) }
	if file := find(target); file != "" {
		return file
	}
	stem := withoutDeclarationSuffix(target)
	if ext := path.Ext(stem); ext == ".js" || ext == ".mjs" || ext == ".cjs" {
		stem = strings.TrimSuffix(stem, ext)
	}
	for _, c := range l.configsFor(root) {
		for _, out := range c.outDirs {
			if rest, ok := strings.CutPrefix(stem, out+"/"); ok && c.rootDir != "" && find(path.Join(c.rootDir, rest)) != "" {
				return find(path.Join(c.rootDir, rest))
			}
		}
	}
	for rest := strings.TrimPrefix(stem, root+"/"); ; {
		folder, after, _ := strings.Cut(rest, "/")
		if !isOutputFolder(folder) {
			return ""
		}
		if file := cmp.Or(find(path.Join(root, "src", after)), find(path.Join(root, after))); file != "" {
			return file
		}
		rest = after
	}
}

func isOutputFolder(name string) bool {
	switch name {
	case "dist", "build", "lib", "out", "esm", "es", "cjs", "mjs", "commonjs", "types", "dts":
		return true
	}
	return strings.HasPrefix(name, "dist-")
}

func withoutDeclarationSuffix(file string) string {
	for _, suffix := range [...]string{".d.ts", ".d.mts", ".d.cts"} {
		file = strings.TrimSuffix(file, suffix)
	}
	return file
}
