package typescript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/memo/memo/codegraph/internal/facts"
)

// config is a tsconfig.json with what it extends. Its paths are from the root.
type config struct {
	dir      string
	paths    *facts.File // the file whose "paths" apply
	pathsDir string
	baseURL  string
	rootDir  string
	rootDirs []string
	outDirs  [2]string
	suffixes []string
	partial  bool // it, or a base in the repo, could not be read
}

// configsFor returns the nearest config above a folder, then those that it
// refers to and that lie above the folder too.
func (l *linker) configsFor(dir string) []*config {
	return l.configs.get(dir, func() []*config {
		file := l.nearest(dir, "tsconfig.json", "jsconfig.json")
		if file == "" {
			file = l.nearest(dir, "tsconfig.base.json")
		}
		if l.config != "" && within(dir, path.Dir(l.config)) {
			file = l.config
		}
		if file == "" {
			return nil
		}
		configs, manifest := []*config{l.loadConfig(file)}, l.project.Facts(file)
		if manifest == nil {
			return configs
		}
		for _, s := range manifest.Settings {
			if s.Key != "references" || len(s.Values) == 0 {
				continue
			}
			if other := l.configFile(path.Join(path.Dir(file), s.Values[0])); other != "" && within(dir, path.Dir(other)) {
				configs = append(configs, l.loadConfig(other))
			}
		}
		return configs
	})
}

// isPartial reports whether a folder's config has a part that could not be read.
func (l *linker) isPartial(dir string) bool {
	return slices.ContainsFunc(l.configsFor(dir), func(c *config) bool { return c.partial })
}

func within(file, dir string) bool {
	return dir == "." || file == dir || strings.HasPrefix(file, dir+"/")
}

func (l *linker) loadConfig(file string) *config {
	c := &config{dir: path.Dir(file)}
	l.inherit(c, file, map[string]bool{})
	return c
}

// inherit fills in what c lacks, from a file and then from its bases.
func (l *linker) inherit(c *config, file string, seen map[string]bool) {
	manifest := l.project.Facts(file)
	if c.partial = c.partial || manifest == nil; manifest == nil || seen[file] {
		return
	}
	seen[file] = true
	dir := path.Dir(file)
	for key, field := range map[string]*string{"baseUrl": &c.baseURL, "rootDir": &c.rootDir, "outDir": &c.outDirs[0], "declarationDir": &c.outDirs[1]} {
		if value := manifest.Value(key); value != "" && *field == "" {
			*field = c.join(dir, value)
		}
	}
	if c.rootDirs == nil {
		for _, value := range manifest.Values("rootDirs") {
			c.rootDirs = append(c.rootDirs, c.join(dir, value))
		}
	}
	if c.paths == nil && slices.ContainsFunc(manifest.Settings, func(s facts.Setting) bool { return s.Key == "paths" }) {
		c.paths, c.pathsDir = manifest, dir
	}
	c.suffixes = append(c.suffixes, manifest.Values("moduleSuffixes")...)
	for _, specifier := range slices.Backward(manifest.Values("extends")) {
		if base, inRepo := l.baseConfig(dir, specifier); inRepo {
			l.inherit(c, base, seen)
		}
	}
}

func (c *config) join(dir, value string) string {
	value = strings.ReplaceAll(value, `\`, "/")
	if rest, ok := strings.CutPrefix(value, "${configDir}"); ok {
		return path.Join(c.dir, rest)
	}
	return path.Join(dir, value)
}

// baseConfig returns "" for a base that the graph does not have.
func (l *linker) baseConfig(dir, specifier string) (file string, inRepo bool) {
	if specifier = strings.ReplaceAll(specifier, `\`, "/"); isRelative(specifier) {
		return l.configFile(path.Join(dir, specifier)), !strings.Contains(specifier, "node_modules/")
	}
	root, subpath := l.findPackage(dir, specifier)
	if root == "" {
		return "", false
	}
	if targets, _ := match(l.project.Facts(path.Join(root, "package.json")), "exports", subpath); len(targets) > 0 {
		file = l.configFile(path.Join(root, targets[0]))
	}
	return cmp.Or(file, l.configFile(path.Join(root, subpath))), true
}

func (l *linker) configFile(target string) string {
	for _, file := range [...]string{target, target + ".json", path.Join(target, "tsconfig.json")} {
		if l.project.Has(file) {
			return file
		}
	}
	return ""
}

// aliased resolves a specifier by "paths" and "baseUrl".
func (l *linker) aliased(c *config, specifier string) string {
	if c.paths != nil {
		base := cmp.Or(c.baseURL, c.pathsDir)
		targets, _ := match(c.paths, "paths", specifier)
		for _, target := range targets {
			if file := l.fileOrFolder(c.join(base, target)); file != "" {
				return file
			}
		}
	}
	if c.baseURL == "" {
		return ""
	}
	return l.fileOrFolder(path.Join(c.baseURL, specifier))
}

// inRootDirs looks for a path in the folders that "rootDirs" merges with its own.
func (l *linker) inRootDirs(c *config, target string) string {
	for _, own := range c.rootDirs {
		if !within(target, own) {
			continue
		}
		for _, other := range c.rootDirs {
			if file := l.fileOrFolder(path.Join(other, strings.TrimPrefix(target, own+"/"))); file != "" {
				return file
			}
		}
	}
	return ""
}
