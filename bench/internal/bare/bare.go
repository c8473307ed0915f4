// Package bare times tree-sitter alone, which is the least that indexing could cost.
package bare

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
	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"
	"github.com/smacker/go-tree-sitter/csharp"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/kotlin"
	"github.com/smacker/go-tree-sitter/php"
	"github.com/smacker/go-tree-sitter/ruby"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/swift"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
)

// Part is the argument at which a benchmark must call Print. The parse has a process of
// its own because Linux counts a parent's peak memory towards that of each program it starts.
const Part = "bare-parse"

// Parse times tree-sitter on the files of a clone.
func Parse(box *sandbox.Box) process.Cost {
	return must.Lines[process.Cost](box.Run("", must.Get(os.Executable()), "-cache", setup.Cache, Part))[0]
}

var byExtension = map[string]func() *sitter.Language{
	".ts": typescript.GetLanguage, ".mts": typescript.GetLanguage, ".cts": typescript.GetLanguage, ".tsx": tsx.GetLanguage,
	".rs": rust.GetLanguage, ".java": java.GetLanguage, ".cs": csharp.GetLanguage, ".c": c.GetLanguage, ".h": cpp.GetLanguage,
	".cc": cpp.GetLanguage, ".rb": ruby.GetLanguage, ".php": php.GetLanguage, ".kt": kotlin.GetLanguage, ".swift": swift.GetLanguage,
}

// Reads reports whether Parse has a grammar for the file.
func Reads(path string) bool { return byExtension[filepath.Ext(path)] != nil }

// Print leaves reading the files out of the time, and walks no tree.
func Print() {
	var grammars []*sitter.Language
	var sources [][]byte
	for path := range strings.SplitSeq(setup.Tool("git", "ls-files", "-z"), "\x00") {
		if Reads(path) {
			grammars, sources = append(grammars, byExtension[filepath.Ext(path)]()), append(sources, must.Get(os.ReadFile(path)))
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
