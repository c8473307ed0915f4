// Command tokens compares tokens.Estimate with real tokenizers, on made-up hard cases
// and on real text. Arguments of the form NAME=GLOB replace the real text. With -fixed it
// counts instead what memo adds to every session.
package main

import (
	"flag"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/process"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/setup"
	"github.com/memo/memo/internal/tokens"
)

const maxSamples = 400

type set struct {
	name    string
	samples []string
}

var (
	size    = flag.Int("bytes", 400, "least size of a sample; 1 makes each line one")
	fixed   = flag.Bool("fixed", false, "count what memo costs a session that never calls it")
	verbose = flag.Bool("v", false, "print the samples that are underestimated")
)

func main() { setup.Main(run) }

func realTexts() []string {
	modules := setup.NodeModules()
	texts := []string{
		"Notes=internal/tokens/testdata/notes.txt",
		"Markdown=" + modules + "/*/README.md",
		"TypeScript=" + setup.Corpus("effect") + "/src/*.ts",
		"Go=" + setup.Tool("go", "env", "GOROOT") + "/src/net/http/*.go",
		"go.sum=go.sum",
	}
	for _, language := range []string{"zh-cn", "ja", "ko", "ru", "de"} {
		texts = append(texts, language+"="+modules+"/typescript/lib/"+language+"/*.json")
	}
	return texts
}

func run() {
	if *fixed {
		countFixed()
		return
	}
	texts := realTexts()
	if setup.Ready(); flag.NArg() > 0 {
		texts = flag.Args()
	}
	sets := madeUp(*size)
	for _, text := range texts {
		name, glob, _ := strings.Cut(text, "=")
		sets = append(sets, set{name, readSamples(glob, *size)})
	}
	var all []string
	for _, s := range sets {
		all = append(all, s.samples...)
	}
	counts := count(all)
	report.Table("Text", "Samples", "Under", "Lowest ratio", "cl100k", "o200k", "Anthropic")
	for _, s := range sets {
		printRow(s, counts[:len(s.samples)])
		counts = counts[len(s.samples):]
	}
}

// printRow prints a set's row. A ratio is the estimate over a real count.
func printRow(s set, counts [][3]int) {
	var estimated float64
	var counted [3]float64
	under, lowest := 0, math.Inf(1)
	for i, sample := range s.samples {
		estimate, most := tokens.Estimate(sample), slices.Max(counts[i][:])
		estimated += float64(estimate)
		for j, n := range counts[i] {
			counted[j] += float64(n)
		}
		lowest = min(lowest, float64(estimate)/float64(most))
		if estimate < most {
			under++
			if *verbose {
				log.Printf("%d < %v: %q", estimate, counts[i], sample)
			}
		}
	}
	report.Row(s.name, len(s.samples), under, lowest, estimated/counted[0], estimated/counted[1], estimated/counted[2])
}

// readSamples cuts files into runs of whole lines, and keeps an even spread.
func readSamples(glob string, size int) []string {
	paths, _ := filepath.Glob(glob)
	var all []string
	for _, path := range paths {
		data := must.Get(os.ReadFile(path))
		sample := ""
		for line := range strings.Lines(strings.ToValidUTF8(string(data), "")) {
			if sample += line; len(sample) >= size {
				all, sample = append(all, sample), ""
			}
		}
	}
	must.Hold(len(all) > 0, "no text in %q; write an argument as NAME=GLOB", glob)
	samples := make([]string, min(len(all), setup.Size(maxSamples, 5)))
	for i := range samples {
		samples[i] = all[i*len(all)/len(samples)]
	}
	return samples
}

func count(texts []string) [][3]int {
	node := exec.Command("node", "bench/tokens/tokenizers.mjs", "count")
	node.Stdin = strings.NewReader(must.JSON(texts))
	return must.Lines[[][3]int](must.Get(process.Output(node)))[0]
}
