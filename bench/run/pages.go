package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/setup"
)

const (
	benchmarksPage = "docs/benchmarks.md"
	readme         = "README.md"
)

var (
	// A block is "results: SECTION" or "summary: SECTION...", and what was written there.
	block    = regexp.MustCompile(`(?s)(<!-- (results|summary): ([a-z -]+) -->)(.*?)<!-- end -->`)
	headline = regexp.MustCompile(`<!-- headline: (.*) -->`)
)

// updatePages puts a section's results in place, and writes the summaries again.
func updatePages(name, text string) {
	page, front := string(must.Get(os.ReadFile(benchmarksPage))), string(must.Get(os.ReadFile(readme)))
	page = withResults(page, name, text)
	results := resultsIn(page)
	must.Hold(results[name] != "", "%s has no <!-- results: %s --> with its <!-- end -->", benchmarksPage, name)
	must.Do(os.WriteFile(benchmarksPage, []byte(withSummaries(page, results)), 0o600))
	must.Do(os.WriteFile(readme, []byte(withSummaries(front, results)), 0o600))
}

// fill gives new text to the blocks of a kind for which write has any.
func fill(page, kind string, write func(names string) string) string {
	return block.ReplaceAllStringFunc(page, func(old string) string {
		parts := block.FindStringSubmatch(old)
		if text := write(parts[3]); parts[2] == kind && text != "" {
			return parts[1] + "\n\n" + text + "\n\n<!-- end -->"
		}
		return old
	})
}

func withResults(page, name, text string) string {
	return fill(page, "results", func(found string) string { return map[string]string{name: text}[found] })
}

func resultsIn(page string) map[string]string {
	results := map[string]string{}
	for _, parts := range block.FindAllStringSubmatch(page, -1) {
		if parts[2] == "results" {
			results[parts[3]] = parts[4]
		}
	}
	return results
}

// withSummaries makes each summary from the headlines in the results that it names.
func withSummaries(page string, results map[string]string) string {
	return fill(page, "summary", func(names string) string {
		table := "| | memo | Beside it |\n|---|---|---|"
		for _, name := range strings.Fields(names) {
			found := headline.FindAllStringSubmatch(results[name], -1)
			for _, row := range found {
				table += "\n| " + row[1] + " |"
			}
			if found == nil {
				table += "\n| " + name + " | **not measured** | |"
			}
		}
		return table
	})
}

// provenance is the line under each section's results.
func provenance() string {
	commit := setup.Tool("git", "rev-parse", "--short", "HEAD")
	if setup.Tool("git", "status", "--porcelain", "--", ":!"+benchmarksPage, ":!"+readme) != "" {
		commit += " with uncommitted changes"
	}
	cpu := ""
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	if model := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); model != nil {
		cpu = " of " + strings.NewReplacer("(R)", "", "(TM)", "").Replace(string(model[1]))
	}
	return fmt.Sprintf("*Commit %s, %s; %s/%s, %d cores%s.*", commit, time.Now().Format(time.DateOnly), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), cpu)
}
