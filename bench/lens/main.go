// Command lens measures search and the lens through a built memo binary.
//
//	go run ./bench/lens recall MEMO DIR     Recall@k on NAME.items.jsonl and NAME.queries.jsonl
//	go run ./bench/lens tasks MEMO CORPUS   the lens against BM25 alone, at equal tokens
//	go run ./bench/lens scale MEMO CORPUS   search against FTS5, and the lens at two sizes
//
// CORPUS is a clone made by bench/graph/corpus, and is left as it is.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	benchmarks := map[string]func(*sandbox, string) error{"recall": recall, "tasks": tasks, "scale": scale}
	if len(os.Args) != 4 || benchmarks[os.Args[1]] == nil {
		log.Fatal("usage: lens recall MEMO DIR | tasks MEMO CORPUS | scale MEMO CORPUS")
	}
	if err := run(benchmarks[os.Args[1]], os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err)
	}
}

func run(benchmark func(*sandbox, string) error, memo, data string) (err error) {
	s := &sandbox{}
	if s.memo, err = filepath.Abs(memo); err != nil {
		return err
	}
	if data, err = filepath.Abs(data); err != nil {
		return err
	}
	if s.dir, err = os.MkdirTemp("", "memo-bench-"); err != nil {
		return fmt.Errorf("make a scratch folder: %w", err)
	}
	defer os.RemoveAll(s.dir)
	return benchmark(s, data)
}
