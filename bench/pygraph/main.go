// Pygraph scores memo's graph of Python code against Python's own parser and
// import finder and, with -calls, against Jedi. It needs Python 3.12 or later.
//
//	go run ./bench/pygraph [-calls] [-misses N] [-formatted COPY] ROOT
//
// ROOT is a folder that could be on the import path. With -formatted, it only
// compares fingerprints with those in a copy that a formatter has been over.
package main

import (
	_ "embed"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/memo/memo/bench/internal/graphscore"
	"github.com/memo/memo/codegraph/lang"
)

//go:embed oracle.py
var oracle string

func main() {
	calls := flag.Bool("calls", false, "score calls too, which needs Jedi and some minutes")
	misses := flag.Int("misses", 0, "list up to `N` wrong rows of each kind")
	formatted := flag.String("formatted", "", "compare fingerprints with this `copy` of ROOT")
	flag.Parse()
	if flag.NArg() != 1 {
		flag.Usage()
		os.Exit(2)
	}
	var err error
	if *formatted != "" {
		err = compareFingerprints(flag.Arg(0), *formatted, *misses)
	} else {
		err = score(flag.Arg(0), *calls, *misses)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "pygraph:", err)
		os.Exit(1)
	}
}

func score(root string, calls bool, misses int) error {
	python := exec.Command("python3", "-c", oracle, root)
	if calls {
		python.Args = append(python.Args, "--calls")
	}
	python.Stderr = os.Stderr
	out, err := python.Output()
	if err != nil {
		return fmt.Errorf("python3: %w", err)
	}
	truth := graphscore.NewTruth(root)
	sets := map[string]graphscore.Set{"file": truth.Files, "symbol": truth.Symbols, "import": truth.Imports, "call": truth.Calls}
	for line := range strings.Lines(string(out)) {
		kind, row, _ := strings.Cut(strings.TrimSpace(line), "\t")
		sets[kind][row] = true
	}
	row, err := truth.Row(filepath.Base(root), "py", misses)
	fmt.Println(graphscore.Header + "\n" + row)
	return err
}

func compareFingerprints(root, formatted string, misses int) error {
	total, changed := 0, 0
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".py" || lang.Vendored(path) {
			return err
		}
		after := fingerprints(filepath.Join(formatted, path))
		for name, sum := range fingerprints(filepath.Join(root, path)) {
			if total++; after[name] != sum {
				if changed++; changed <= misses {
					fmt.Fprintf(os.Stderr, "changed %s#%s\n", path, name)
				}
			}
		}
		return nil
	})
	fmt.Printf("%d of %d fingerprints changed\n", changed, total)
	return err
}

// fingerprints is empty for a file that is unreadable or skipped.
func fingerprints(path string) map[string]string {
	language, _ := lang.For(filepath.ToSlash(path))
	src, _ := os.ReadFile(path)
	declarations, _ := language.Declarations(src)
	sums := map[string]string{}
	for _, d := range declarations {
		sums[d.Name] = d.Fingerprint
	}
	return sums
}
