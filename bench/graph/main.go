// Command graph measures the code graph through the memo binary: its accuracy
// against the TypeScript compiler, and its speed and memory beside the bare
// tree-sitter parse and the peer @colbymchenry/codegraph. It prints Markdown.
//
//	go run ./bench/graph [-rows init,sync] [-rounds 5]
//
// It needs git, node, npm and sqlite3. docs/graph-speed.md gives the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// bench is one run's settings and folders.
type bench struct {
	memo, peer        string // programs; peer is empty when it is left out
	scripts           string // this folder
	cache, given, tmp string
	rounds            int

	peerIndexes map[string]*peerIndex // by corpus
}

func main() {
	log.SetFlags(log.Ltime)
	if len(os.Args) == 2 && os.Args[1] == bareParseCommand {
		check(printBareParse())
		return
	}
	userCache, _ := os.UserCacheDir()
	b := &bench{peerIndexes: map[string]*peerIndex{}}
	rows := flag.String("rows", "accuracy,init,sync,teammate,scale", "the `groups` of rows to measure")
	flag.StringVar(&b.cache, "cache", filepath.Join(userCache, "memo-bench"), "keep corpora, truths and the peer in `DIR`")
	flag.StringVar(&b.given, "corpora", "", "take each NAME and NAME.truth.jsonl that `DIR` has, instead of building it")
	flag.StringVar(&b.memo, "memo", "", "measure `PROGRAM` instead of building cmd/memo")
	flag.IntVar(&b.rounds, "rounds", 3, "take the best of `N` runs, and of ten times as many for quick commands")
	withPeer := flag.Bool("peer", true, "measure the peer too")
	flag.Parse()
	check(b.run(strings.Split(*rows, ","), *withPeer))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(groups []string, withPeer bool) (err error) {
	timed := map[string]func(*table) error{"init": b.coldInit, "sync": b.syncs, "teammate": b.teammate, "scale": b.scale}
	for _, group := range groups {
		if timed[group] == nil && group != "accuracy" {
			return fmt.Errorf("-rows has %q; choose from accuracy, init, sync, teammate and scale", group)
		}
	}
	if b.rounds < 1 || flag.NArg() > 0 {
		return errors.New("give only flags, and -rounds of at least 1; see -help")
	}
	if b.tmp, err = os.MkdirTemp("", "memo-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.tmp)
	if err := b.setUp(withPeer); err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d cores, best of %d. Times are wall / CPU.\n", runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0), b.rounds)
	speed := &table{title: "Speed and memory", header: []string{"Row", "memo", "Beside", "Ratio", "Target", "Met"}}
	for _, group := range groups {
		if measure := timed[group]; measure != nil && err == nil {
			log.Println("measuring", group)
			err = measure(speed)
		}
	}
	speed.print()
	if err != nil || !slices.Contains(groups, "accuracy") {
		return err
	}
	log.Println("scoring")
	return b.accuracy()
}

func (b *bench) setUp(withPeer bool) error {
	root, err := tool("", "go", "list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return err
	}
	b.scripts = filepath.Join(root, "bench", "graph")
	for _, path := range []*string{&b.cache, &b.given, &b.memo} {
		if *path != "" {
			if *path, err = filepath.Abs(*path); err != nil {
				return err
			}
		}
	}
	if err := os.MkdirAll(b.cache, 0o755); err != nil {
		return err
	}
	if b.memo == "" {
		b.memo = filepath.Join(b.tmp, "memo")
		if _, err := tool(root, "go", "build", "-o", b.memo, "./cmd/memo"); err != nil {
			return err
		}
	}
	if withPeer {
		return b.installPeer()
	}
	return nil
}
