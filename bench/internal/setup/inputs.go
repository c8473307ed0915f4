package setup

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/process"
)

// Tool runs a build tool, which needs the user's own settings.
func Tool(program string, args ...string) string {
	return must.Get(process.Output(exec.Command(program, args...)))
}

// Cached returns the path of a file or folder in the cache. It builds a missing one
// aside, so that an interrupted run leaves no half of it. Nothing that depends on
// memo's code may be cached.
func Cached(name string, build func(path string)) string {
	path := filepath.Join(Cache, name)
	if _, err := os.Stat(path); err == nil {
		return path
	}
	log.Println("building", path)
	must.Do(os.MkdirAll(filepath.Dir(path), 0o755))
	aside := must.Get(os.MkdirTemp(Cache, "partial"))
	defer os.RemoveAll(aside)
	built := filepath.Join(aside, filepath.Base(name))
	build(built)
	must.Do(os.Rename(built, path))
	return path
}

// CachedText is Cached for a text, which it returns.
func CachedText(name string, build func() string) string {
	path := Cached(name, func(path string) { must.Do(os.WriteFile(path, []byte(build()), 0o600)) })
	return string(must.Get(os.ReadFile(path)))
}

// Corpus returns a git repo to clone: one that the corpus script knows by name, or
// with releases, a commit and a tag for each.
func Corpus(name string, releases ...string) string {
	return Cached(name, func(dir string) {
		args := []string{name, dir}
		if len(releases) > 0 {
			args = append([]string{"npm", dir}, releases...)
		}
		Tool("bench/graph/corpus", args...)
	})
}

// Program installs an npm package, and returns the file that the pattern matches
// under node_modules. That is the native program, which spares it npm's wrapper.
func Program(pkg, version, pattern string) string {
	dir := Cached(pkg[strings.LastIndex(pkg, "/")+1:]+"-"+version, func(dir string) {
		must.Do(os.Mkdir(dir, 0o755))
		Tool("npm", "install", "--prefix", dir, "--ignore-scripts", pkg+"@"+version)
	})
	found, _ := filepath.Glob(filepath.Join(dir, "node_modules", pattern))
	must.Hold(len(found) > 0, "npm put no %s for this platform in %s", pattern, dir)
	return found[0]
}

// FirstRelease is the commit that targets are set against.
const FirstRelease = "41404f8"

// Before returns the first release's binary: the one that MEMO_BENCH_BEFORE names,
// or else one built from the repo's history.
func Before() string {
	if binary := os.Getenv("MEMO_BENCH_BEFORE"); binary != "" {
		return must.Get(filepath.Abs(binary))
	}
	return Cached("memo-"+FirstRelease, func(path string) {
		dir := filepath.Dir(path)
		Tool("git", "archive", "--output", path+".tar", FirstRelease)
		Tool("tar", "-xf", path+".tar", "-C", dir)
		Tool("go", "build", "-C", dir, "-o", path, "./cmd/memo")
	})
}

// NodeModules installs the packages of bench/package.json, unless they are there.
func NodeModules() string {
	const dir = "bench/node_modules"
	if _, err := os.Stat(dir); err != nil {
		Tool("npm", "install", "--prefix", "bench", "--ignore-scripts")
	}
	return dir
}

// Folder returns the one that a flag gives, or else the cache's of that name.
func Folder(given, name string) string {
	if given == "" {
		return filepath.Join(Cache, name)
	}
	return must.Get(filepath.Abs(given))
}
