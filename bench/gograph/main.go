// Gograph scores memo's graph of Go modules against go/types.
//
//	go run ./bench/gograph [-misses N] [MODULE@VERSION | DIR]...
//
// With no arguments it scores the modules whose figures are in docs/languages.md.
package main

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/memo/memo/codegraph"
	"github.com/memo/memo/codegraph/lang"
)

var defaultModules = []string{
	"github.com/spf13/cobra@v1.10.2",
	"github.com/go-git/go-git/v5@v5.19.4",
	"github.com/jackc/pgx/v5@v5.13.0",
	"golang.org/x/tools@v0.53.0",
	"github.com/samber/lo@v1.53.0",
	// Scored only after the linker was finished.
	"go.uber.org/zap@v1.28.0",
	"github.com/hashicorp/raft@v1.7.3",
	"google.golang.org/grpc@v1.85.0",
}

type set map[string]bool

// rows is a graph as text: "path#name", "path -> path" and "path#name -> path#name".
type rows struct{ symbols, imports, calls set }

func newRows() rows { return rows{set{}, set{}, set{}} }

func main() {
	misses := flag.Int("misses", 0, "list up to `N` missing and N extra rows of each kind")
	flag.Parse()
	modules := flag.Args()
	if len(modules) == 0 {
		modules = defaultModules
	}
	fmt.Println("| Module | Files | Symbols | Imports | Calls | True calls | Missed calls not doubted | Extract | Link |\n|---|---|---|---|---|---|---|---|---|")
	for _, module := range modules {
		if err := score(module, *misses); err != nil {
			fmt.Fprintf(os.Stderr, "gograph: %s: %v\n", module, err)
			os.Exit(1)
		}
	}
}

func score(module string, misses int) error {
	truth, err := typeCheck(module)
	if err != nil {
		return err
	}
	start := time.Now()
	graph, err := extract(truth.root)
	if err != nil {
		return err
	}
	extracted := time.Now()
	got := link(graph, truth.files)
	linked := time.Now()
	fmt.Printf("| %s | %d | %s | %s | %s | %d | %d | %.2f s | %.2f s |\n", module, len(truth.files),
		compare(truth.symbols, got.symbols, misses), compare(truth.imports, got.imports, misses), compare(truth.calls, got.calls, misses),
		len(truth.calls), denied(graph, truth.calls), extracted.Sub(start).Seconds(), linked.Sub(extracted).Seconds())
	return nil
}

// extract reads every Go file under root, whatever platform it is for.
func extract(root string) (*codegraph.Graph, error) {
	files := map[string]*codegraph.Facts{}
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		language, ok := lang.For(path)
		if err != nil || entry.IsDir() || !ok || !strings.HasPrefix(language.Name(), "go") || lang.Vendored(path) {
			return err
		}
		src, err := os.ReadFile(filepath.Join(root, path))
		files[path], _ = language.Extract(src) // a skipped file has no facts, and shows as misses
		return err
	})
	return codegraph.New(slices.Collect(maps.Keys(files)), func(path string) *codegraph.Facts { return files[path] }), err
}

// link returns the part of the graph that lies among the files of the build,
// which are all that go/types has seen.
func link(graph *codegraph.Graph, built set) rows {
	got := newRows()
	for path := range built {
		for _, to := range graph.Imports(path) {
			if built[to] {
				got.imports[path+" -> "+to] = true
			}
		}
		callers := []codegraph.Ref{{Path: path}}
		for _, s := range graph.Symbols(path) {
			got.symbols[s.String()], callers = true, append(callers, s.Ref)
		}
		for _, from := range callers {
			for _, to := range graph.Callees(from) {
				if built[to.Path] {
					got.calls[from.String()+" -> "+to.String()] = true
				}
			}
		}
	}
	return got
}

// denied counts the true calls that the graph would swear are absent.
func denied(graph *codegraph.Graph, calls set) (n int) {
	ref := func(s string) codegraph.Ref {
		path, name, _ := strings.Cut(s, "#")
		return codegraph.Ref{Path: path, Name: name}
	}
	for call := range calls {
		if from, to, _ := strings.Cut(call, " -> "); graph.CallEdge(ref(from), ref(to)) == codegraph.Absent {
			fmt.Fprintln(os.Stderr, "denied", call)
			n++
		}
	}
	return n
}

// compare returns "precision / recall" in percent.
func compare(want, got set, misses int) string {
	missing, extra := only(want, got, "missing", misses), only(got, want, "extra", misses)
	if len(want) == 0 && len(got) == 0 {
		return "none"
	}
	return fmt.Sprintf("%.2f / %.2f", 100*float64(len(got)-extra)/float64(len(got)), 100*float64(len(want)-missing)/float64(len(want)))
}

// only counts the rows of a that b lacks, and prints an even sample of them.
func only(a, b set, label string, sample int) int {
	rows := slices.DeleteFunc(slices.Sorted(maps.Keys(a)), func(row string) bool { return b[row] })
	sample = min(sample, len(rows))
	for i := range sample {
		fmt.Fprintln(os.Stderr, label, rows[i*len(rows)/sample])
	}
	return len(rows)
}
