package typescript

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
)

// variant is another way in which the same code may be built. The graph's edges
// are those of the zero variant; any other can only cast doubt, or add uses.
type variant struct {
	files     map[string]string // by a path without its extension: the file that stands in for it
	config    string            // applies instead of the nearest one
	condition int               // which of a package's entry points is taken
	guesses   bool              // an unknown alias names the file that ends like it
}

// variantOf returns the linker of a variant. Equal keys mean equal variants.
func (l *linker) variantOf(key string, describe func() variant) *linker {
	return l.variants.get(key, func() *linker {
		return &linker{project: l.project, packages: l.packages, variant: describe()}
	})
}

func (l *linker) guessing() *linker {
	return l.variantOf("guess", func() variant { return variant{guesses: true} })
}

// platformSuffixes are those that React Native's bundlers and their kin try.
var platformSuffixes = [...]string{".ios", ".android", ".native", ".web", ".windows", ".macos", ".tv", ".visionos", ".harmony", ".electron"}

// platforms returns a linker for each suffix, known or configured, that some
// file has.
func (l *linker) platforms(configs []*config) (linkers []*linker) {
	suffixes := slices.Clone(platformSuffixes[:])
	for _, c := range configs {
		suffixes = append(suffixes, c.suffixes...)
	}
	slices.Sort(suffixes)
	for _, suffix := range slices.Compact(suffixes) {
		platform := l.variantOf("suffix "+suffix, func() variant {
			files := l.withSuffix(suffix)
			if len(files) > 0 && suffix != ".web" {
				own := files
				files = l.withSuffix(".native")
				maps.Copy(files, own)
			}
			return variant{files: files}
		})
		if len(platform.files) > 0 {
			linkers = append(linkers, platform)
		}
	}
	return linkers
}

func (l *linker) withSuffix(suffix string) map[string]string {
	files := map[string]string{}
	for _, file := range l.project.Paths() {
		if !strings.Contains(file, suffix) || !isScript(file) {
			continue
		}
		if plain, ok := strings.CutSuffix(withoutExtension(file), suffix); ok && (files[plain] == "" || withoutDeclarationSuffix(file) == file) {
			files[plain] = file
		}
	}
	return files
}

// builds returns the linkers of every way to build the code that could make an
// edge between two files.
func (l *linker) builds(from, to string) []*linker {
	linkers, configs := []*linker{l, l.guessing()}, l.configsFor(path.Dir(from))
	for _, file := range l.manifests() {
		switch dir := path.Dir(file); {
		case path.Base(file) == "package.json":
			if within(to, dir) {
				linkers = append(linkers, l.variantOf("package "+file, func() variant { return variant{files: l.replacedFiles(file)} }))
			}
		case within(from, dir) || within(to, dir):
			linkers = append(linkers, l.variantOf("config "+file, func() variant { return variant{config: file} }))
			configs = append(slices.Clip(configs), l.loadConfig(file))
		}
	}
	linkers = append(linkers, l.platforms(configs)...)
	// Tools disagree on which of db.ts, db.js and db.d.ts is "./db".
	linkers = append(linkers, &linker{project: l.project, packages: l.packages, variant: variant{files: map[string]string{withoutExtension(to): to}}})
	const conditions = 6 // as in types, browser, worker, node, import, require
	for i := 1; i <= conditions; i++ {
		linkers = append(linkers, l.variantOf("condition "+strconv.Itoa(i), func() variant { return variant{condition: i} }))
	}
	return linkers
}

// otherSource is firstSource under the variant's condition.
func (l *linker) otherSource(root string, targets []string) string {
	var sources []string
	for _, target := range targets {
		if file := l.source(root, target); file != "" && !slices.Contains(sources, file) {
			sources = append(sources, file)
		}
	}
	if sources == nil {
		return ""
	}
	return sources[l.condition%len(sources)]
}

func (l *linker) findManifests() []string {
	return slices.DeleteFunc(slices.Clone(l.project.Paths()), func(file string) bool { return path.Ext(file) != ".json" })
}

// replacedFiles reads the "browser" and "react-native" fields of a package.json.
func (l *linker) replacedFiles(file string) map[string]string {
	files, root := map[string]string{}, path.Dir(file)
	manifest := cmp.Or(l.project.Facts(file), &facts.File{})
	for _, s := range manifest.Settings {
		if s.Key != "platform file" {
			continue
		}
		if replacement := l.firstSource(root, s.Values); replacement != "" && isRelative(s.Name) {
			files[withoutExtension(cmp.Or(l.source(root, s.Name), path.Join(root, s.Name)))] = replacement
		} else if replacement != "" {
			files[moduleKey+s.Name] = replacement
		}
	}
	return files
}

// moduleKey starts the key of a file that stands in for a dependency.
const moduleKey = "/"

func isScript(file string) bool {
	switch path.Ext(file) {
	case ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs":
		return true
	}
	return false
}

func isComponent(file string) bool {
	ext := path.Ext(file)
	return ext == ".vue" || ext == ".svelte" || ext == ".astro"
}

func withoutExtension(file string) string {
	if name := withoutDeclarationSuffix(file); name != file || !isScript(file) {
		return name
	}
	return strings.TrimSuffix(file, path.Ext(file))
}
