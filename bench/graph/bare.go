package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
	"golang.org/x/sync/errgroup"
)

// The parse has a process of its own because Linux counts a parent's peak memory
// towards that of each program it starts.
const bareParseCommand = "bare-parse"

type parseTimes struct{ Wall, CPU time.Duration }

// bareParse times tree-sitter alone on the TypeScript files of a clone.
func (u user) bareParse() (cost, error) {
	self, err := os.Executable()
	if err != nil {
		return cost{}, err
	}
	var times parseTimes
	_, err = u.decode(&times, self, bareParseCommand)
	return cost{wall: times.Wall, cpu: times.CPU}, err
}

func grammarOf(path string) *sitter.Language {
	switch filepath.Ext(path) {
	case ".ts", ".mts", ".cts":
		return typescript.GetLanguage()
	case ".tsx":
		return tsx.GetLanguage()
	}
	return nil
}

// printBareParse leaves reading the files out of the time, and walks no tree.
func printBareParse() error {
	listed, err := tool("", "git", "ls-files", "-z")
	if err != nil {
		return err
	}
	var grammars []*sitter.Language
	var sources [][]byte
	for path := range strings.SplitSeq(listed, "\x00") {
		if grammar := grammarOf(path); grammar != nil {
			source, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			grammars, sources = append(grammars, grammar), append(sources, source)
		}
	}
	start, startCPU := time.Now(), ownCPU()
	var next atomic.Int64
	var workers errgroup.Group
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() error {
			parser := sitter.NewParser()
			defer parser.Close()
			for i := next.Add(1) - 1; i < int64(len(sources)); i = next.Add(1) - 1 {
				parser.SetLanguage(grammars[i])
				tree, err := parser.ParseCtx(context.Background(), nil, sources[i])
				if err != nil {
					return err
				}
				tree.Close()
			}
			return nil
		})
	}
	if err := workers.Wait(); err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(parseTimes{time.Since(start), ownCPU() - startCPU})
}

func ownCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
