// Tokens compares tokens.Estimate with real tokenizers, on made-up hard cases
// and on the files that each NAME=GLOB argument names. Run it in its own folder,
// after npm install in bench. docs/tokens.md has the figures.
package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memo/memo/internal/tokens"
)

const maxSamples = 400

type set struct {
	name    string
	samples []string
}

func main() {
	size := flag.Int("bytes", 400, "least size of a sample; 1 makes each line one")
	verbose := flag.Bool("v", false, "print the samples that are underestimated")
	flag.Parse()
	sets := madeUp(*size)
	for _, arg := range flag.Args() {
		name, glob, _ := strings.Cut(arg, "=")
		samples, err := readSamples(glob, *size)
		if err != nil {
			log.Fatal(err)
		}
		sets = append(sets, set{name, samples})
	}
	var all []string
	for _, s := range sets {
		all = append(all, s.samples...)
	}
	counts, err := count(all)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("| Text | Samples | Under | Lowest ratio | cl100k | o200k | Anthropic |\n|---|---|---|---|---|---|---|")
	for _, s := range sets {
		report(s, counts[:len(s.samples)], *verbose)
		counts = counts[len(s.samples):]
	}
}

// report prints a set's row. A ratio is the estimate over a real count.
func report(s set, counts [][3]int, verbose bool) {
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
			if verbose {
				log.Printf("%d < %v: %q", estimate, counts[i], sample)
			}
		}
	}
	fmt.Printf("| %s | %d | %d | %.2f | %.2f | %.2f | %.2f |\n", s.name, len(s.samples), under, lowest,
		estimated/counted[0], estimated/counted[1], estimated/counted[2])
}

// readSamples cuts files into runs of whole lines, and keeps an even spread.
func readSamples(glob string, size int) ([]string, error) {
	paths, _ := filepath.Glob(glob)
	var all []string
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		sample := ""
		for line := range strings.Lines(strings.ToValidUTF8(string(data), "")) {
			if sample += line; len(sample) >= size {
				all, sample = append(all, sample), ""
			}
		}
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("no text in %q; write an argument as NAME=GLOB", glob)
	}
	samples := make([]string, min(len(all), maxSamples))
	for i := range samples {
		samples[i] = all[i*len(all)/len(samples)]
	}
	return samples, nil
}

func count(texts []string) ([][3]int, error) {
	input, err := json.Marshal(texts)
	if err != nil {
		return nil, err
	}
	node := exec.Command("node", "tokenizers.mjs", "count")
	node.Stdin, node.Stderr = bytes.NewReader(input), os.Stderr
	output, err := node.Output()
	if err != nil {
		return nil, fmt.Errorf("run the tokenizers (in bench/tokens, after npm install in bench): %w", err)
	}
	var counts [][3]int
	return counts, json.Unmarshal(output, &counts)
}
