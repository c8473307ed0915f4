// Gograph scores memo's graph of Go modules against go/types.
//
//	go run ./bench/gograph [-misses N] [MODULE@VERSION | DIR]...
//
// With no arguments it scores the modules whose figures are in docs/languages.md.
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/memo/memo/bench/internal/graphscore"
)

var defaultModules = []string{
	"github.com/spf13/cobra@v1.10.2",
	"github.com/go-git/go-git/v5@v5.19.4",
	"github.com/jackc/pgx/v5@v5.13.0",
	"golang.org/x/tools@v0.53.0",
	// Scored only after the linker was finished.
	"go.uber.org/zap@v1.28.0",
	"github.com/hashicorp/raft@v1.7.3",
	"google.golang.org/grpc@v1.85.0",
}

func main() {
	misses := flag.Int("misses", 0, "list up to `N` missing and N extra rows of each kind")
	flag.Parse()
	modules := flag.Args()
	if len(modules) == 0 {
		modules = defaultModules
	}
	fmt.Println(graphscore.Header)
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
	row, err := truth.Row(module, "go", misses)
	fmt.Println(row)
	return err
}
