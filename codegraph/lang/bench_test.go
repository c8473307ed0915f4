//go:build unix

package lang_test

import (
	"io/fs"
	"os"
	"syscall"
	"testing"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"github.com/memo/memo/codegraph/lang"
)

// BenchmarkExtractTypeScript extracts the folder that MEMO_CORPUS names, and
// parses each file bare beside it, so that both meet the same load.
func BenchmarkExtractTypeScript(b *testing.B) {
	if os.Getenv("MEMO_CORPUS") == "" {
		b.Skip("set MEMO_CORPUS to a folder made by bench/graph/corpus")
	}
	sources := readTypeScript(b, os.DirFS(os.Getenv("MEMO_CORPUS")))
	grammars := map[string]*sitter.Language{"typescript": typescript.GetLanguage(), "tsx": tsx.GetLanguage()}
	parser := sitter.NewParser()
	var bare, extracting time.Duration
	var sourceBytes, factBytes int
	for b.Loop() {
		for path, src := range sources {
			l, start := language(b, path), cpuTime(b)
			facts, err := l.Extract(src)
			if err != nil {
				continue
			}
			stored, _ := facts.MarshalBinary()
			extracting, start = extracting+cpuTime(b)-start, cpuTime(b)
			parser.SetLanguage(grammars[l.Name()])
			tree, err := parser.ParseCtx(b.Context(), nil, src)
			if err != nil {
				b.Fatal(err)
			}
			tree.Close()
			bare += cpuTime(b) - start
			sourceBytes, factBytes = sourceBytes+len(src), factBytes+len(stored)
		}
	}
	b.ReportMetric(float64(extracting)/float64(bare), "x-bare-parse")
	b.ReportMetric(float64(factBytes)/float64(sourceBytes), "facts/source")
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func readTypeScript(b *testing.B, dir fs.FS) map[string][]byte {
	sources := map[string][]byte{}
	err := fs.WalkDir(dir, ".", func(path string, entry fs.DirEntry, err error) error {
		if l, ok := lang.For(path); err == nil && ok && !entry.IsDir() && (l.Name() == "typescript" || l.Name() == "tsx") {
			sources[path], err = fs.ReadFile(dir, path)
		}
		return err
	})
	if err != nil || len(sources) == 0 {
		b.Fatalf("no TypeScript in MEMO_CORPUS: %v", err)
	}
	return sources
}
