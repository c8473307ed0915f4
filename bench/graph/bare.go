package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
)

// The parse has a process of its own because Linux counts a parent's peak memory
// towards that of each program it starts.
const bareParsePart = "bare-parse"

// bareParse times tree-sitter alone on the TypeScript files of a clone.
func bareParse(box *sandbox.Box) process.Cost {
	return must.Lines[process.Cost](box.Run("", must.Get(os.Executable()), "-cache", setup.Cache, bareParsePart))[0]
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
func printBareParse() {
	var grammars []*sitter.Language
	var sources [][]byte
	for path := range strings.SplitSeq(setup.Tool("git", "ls-files", "-z"), "\x00") {
		if grammar := grammarOf(path); grammar != nil {
			grammars, sources = append(grammars, grammar), append(sources, must.Get(os.ReadFile(path)))
		}
	}
	start, startCPU := time.Now(), process.OwnCPU()
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			parser := sitter.NewParser()
			defer parser.Close()
			for i := next.Add(1) - 1; i < int64(len(sources)); i = next.Add(1) - 1 {
				parser.SetLanguage(grammars[i])
				must.Get(parser.ParseCtx(context.Background(), nil, sources[i])).Close()
			}
		})
	}
	workers.Wait()
	fmt.Println(must.JSON(process.Cost{Wall: time.Since(start), CPU: process.OwnCPU() - startCPU}))
}
