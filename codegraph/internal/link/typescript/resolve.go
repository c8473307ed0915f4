package typescript

import (
	"path"
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
)

// resolve returns the file that a specifier names in the file from, or "".
func (l *linker) resolve(from, specifier string) string {
	dir := path.Dir(from)
	switch {
	case specifier == "" || specifier[0] == '/' || strings.HasPrefix(specifier, "node:"):
		return ""
	case isRelative(specifier):
		return l.relative(dir, specifier)
	case l.files[moduleKey+specifier] != "":
		return l.files[moduleKey+specifier]
	}
	for _, c := range l.configsFor(dir) {
		if file := l.aliased(c, specifier); file != "" {
			return file
		}
	}
	if file := l.frameworkAlias(dir, specifier); file != "" {
		return file
	}
	find := l.packageImport
	if specifier[0] == '#' {
		find = l.privateImport
	}
	file := find(dir, specifier)
	if file == "" && l.guesses && l.couldBeAlias(dir, specifier) {
		return l.guess(dir, specifier)
	}
	return file
}

// frameworkAlias knows the aliases of SvelteKit and Nuxt, which are in a generated
// config that git ignores.
func (l *linker) frameworkAlias(dir, specifier string) string {
	var config string
	var folders []string
	alias, rest, _ := strings.Cut(specifier, "/")
	switch alias {
	case "$lib":
		config, folders = l.nearest(dir, "svelte.config.js", "svelte.config.ts"), []string{"src/lib"}
	case "~", "@":
		config, folders = l.nearest(dir, "nuxt.config.ts", "nuxt.config.js"), []string{"app", "."}
	}
	if config == "" {
		return ""
	}
	for _, folder := range folders {
		if file := l.fileOrFolder(path.Join(path.Dir(config), folder, rest)); file != "" {
			return file
		}
	}
	return ""
}

// couldBeAlias reports whether a specifier that led nowhere could still name a
// file: no package is spelled like it, or a config could not be read.
func (l *linker) couldBeAlias(dir, specifier string) bool {
	return specifier != "" && !isRelative(specifier) &&
		(strings.HasPrefix(specifier, "@/") || strings.ContainsAny(specifier[:1], "~$#") || l.isPartial(dir))
}

// guess returns the nearest file whose path ends as a specifier does.
func (l *linker) guess(dir, specifier string) (best string) {
	whole := strings.TrimLeft(withoutExtension(specifier), "@~$#/")
	_, rest, _ := strings.Cut(whole, "/")
	for _, tail := range [...]string{whole, rest} {
		for _, file := range l.project.Paths() {
			fits := tail != "" && (isScript(file) || isComponent(file)) && strings.HasSuffix("/"+strings.TrimSuffix(withoutExtension(file), "/index"), "/"+tail)
			if fits && (best == "" || sharedFolders(dir, file) > sharedFolders(dir, best)) {
				best = file
			}
		}
		if best != "" {
			break
		}
	}
	return best
}

func isRelative(specifier string) bool {
	first, _, _ := strings.Cut(specifier, "/")
	return first == "." || first == ".."
}

func (l *linker) relative(dir, specifier string) string {
	target := path.Join(dir, specifier)
	if base := path.Base(specifier); base == "." || base == ".." || strings.HasSuffix(specifier, "/") {
		return l.folder(target)
	}
	if file := l.fileOrFolder(target); file != "" {
		return file
	}
	for _, c := range l.configsFor(dir) {
		if file := l.inRootDirs(c, target); file != "" {
			return file
		}
	}
	return ""
}

func (l *linker) fileOrFolder(target string) string {
	if file := l.file(target); file != "" {
		return file
	}
	if file := l.folder(target); file != "" {
		return file
	}
	// Vue's bundlers let an import leave the extension out.
	for _, file := range [...]string{target + ".vue", path.Join(target, "index.vue")} {
		if l.project.Has(file) {
			return file
		}
	}
	return ""
}

// file finds the source of a path, which may lack its extension or have that of
// the compiled output.
func (l *linker) file(target string) string {
	ext := path.Ext(target)
	stem, candidates := strings.TrimSuffix(target, ext), []string{ext}
	switch ext {
	case ".js", ".jsx":
		candidates = []string{".ts", ".tsx", ext, ".jsx", ".d.ts"}
	case ".mjs":
		candidates = []string{".mts", ext, ".d.mts"}
	case ".cjs":
		candidates = []string{".cts", ext, ".d.cts"}
	case ".ts", ".tsx", ".mts", ".cts", ".json":
	case ".vue", ".svelte", ".astro": // "./cart.svelte" may also be cart.svelte.ts
		stem, candidates = target, []string{"", ".ts", ".tsx", ".js", ".jsx", ".d.ts"}
	default:
		// A declaration file comes last: calls should lead to code.
		stem, candidates = target, []string{".ts", ".tsx", ".js", ".jsx", ".d.ts", ".mts", ".mjs", ".cts", ".cjs"}
	}
	if standIn := l.files[stem]; standIn != "" {
		return standIn
	}
	for _, candidate := range candidates {
		if l.project.Has(stem + candidate) {
			return stem + candidate
		}
	}
	return ""
}

func (l *linker) folder(dir string) string {
	if manifest := l.project.Facts(path.Join(dir, "package.json")); manifest != nil {
		if file := l.entry(dir, manifest); file != "" {
			return file
		}
	}
	return l.file(path.Join(dir, "index"))
}

// match returns the values of the entry of a table that fits a name best, with
// "*" filled in: an exact entry, or else the pattern with the longest prefix.
func match(manifest *facts.File, table, name string) (values []string, found bool) {
	best, star := -1, ""
	for _, s := range manifest.Settings {
		if s.Key != table {
			continue
		}
		if s.Name == name {
			return s.Values, true
		}
		prefix, suffix, isPattern := strings.Cut(s.Name, "*")
		rest, hasPrefix := strings.CutPrefix(name, prefix)
		if middle, hasSuffix := strings.CutSuffix(rest, suffix); isPattern && hasPrefix && hasSuffix && len(prefix) > best {
			best, star, values = len(prefix), middle, s.Values
		}
	}
	filled := make([]string, len(values))
	for i, value := range values {
		filled[i] = strings.ReplaceAll(value, "*", star)
	}
	return filled, best >= 0
}

// nearest returns the closest file with one of these names, in dir or above.
func (l *linker) nearest(dir string, names ...string) string {
	for {
		for _, name := range names {
			if file := path.Join(dir, name); l.project.Has(file) {
				return file
			}
		}
		parent := path.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}
