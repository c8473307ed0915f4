// Command pygraph scores memo's graph of Python packages against Python's own parser
// and import finder, and against Jedi's calls.
//
// The python3 on PATH must be 3.12 or later, with Jedi and the packages installed.
package main

import (
	_ "embed"
	"flag"
	"os"
	"path/filepath"
	"strings"

	"github.com/memo/memo/bench/internal/graphscore"
	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/setup"
)

//go:embed oracle.py
var oracle string

// A pkg is held out if it was first scored after the linker was finished.
type pkg struct {
	name, version string
	heldOut       bool
}

var packages = []pkg{
	{"click", "8.5.0", false}, {"httpx", "0.28.1", false}, {"rich", "15.0.0", false}, {"black", "26.5.1", true}, {"httpcore", "1.0.9", true},
}

func main() {
	misses := flag.Int("misses", 0, "list up to `N` wrong rows of each kind")
	setup.Main(func() {
		var truths []graphscore.Truth
		for _, p := range setup.Size(packages, packages[:1]) {
			truths = append(truths, p.truth())
		}
		setup.Ready()
		graphscore.StartTable("Jedi's calls")
		for i, truth := range truths {
			truth.Row(packages[i].name+" "+packages[i].version, packages[i].heldOut, "py", *misses)
		}
	})
}

// copy returns a folder that has only the package.
func (p pkg) copy() string {
	return setup.Cached("python/"+p.name+"-"+p.version, func(root string) {
		const locate = "import sys, importlib.metadata as m; d = m.distribution(sys.argv[1]); print(d.version, d.locate_file(sys.argv[1]))"
		version, dir, _ := strings.Cut(setup.Tool("python3", "-c", locate, p.name), " ")
		must.Hold(version == p.version, "python3 has %s %s; install %s", p.name, version, p.version)
		must.Do(os.CopyFS(filepath.Join(root, p.name), os.DirFS(dir)))
	})
}

func (p pkg) truth() graphscore.Truth {
	truth := graphscore.NewTruth(p.copy())
	rows := setup.CachedText("python/"+p.name+"-"+p.version+".tsv", func() string { return setup.Tool("python3", "-c", oracle, truth.Root, "--calls") })
	sets := map[string]graphscore.Set{"file": truth.Files, "symbol": truth.Symbols, "import": truth.Imports, "call": truth.Calls}
	for line := range strings.Lines(rows) {
		kind, row, _ := strings.Cut(strings.TrimSpace(line), "\t")
		sets[kind][row] = true
	}
	return truth
}
