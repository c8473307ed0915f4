// Command retrieve measures how often `memo retrieve` finds the code that a question
// is about, and at what cost in tokens.
package main

import (
	_ "embed"
	"flag"
	"fmt"
	"log"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/setup"
	"github.com/memo/memo/internal/tokens"
)

var (
	budget  = flag.Int("budget", 2000, "tokens for each answer")
	verbose = flag.Bool("v", false, "list each question that is not answered first")
)

//go:embed questions.tsv
var questionTable string

var kinds = []string{"name", "path", "phrase", "impact", "reach"}

// question is one line of questions.tsv.
type question struct {
	corpus, kind, query string
	grep                string   // what an agent without memo would search for, or -
	answers             []string // ends of path#name; any one is right
}

func questionsOf(corpus string) []question {
	var questions []question
	for line := range strings.Lines(questionTable) {
		if f := strings.Split(strings.TrimSpace(line), "\t"); !strings.HasPrefix(line, "#") {
			if q := (question{f[0], f[1], f[2], f[3], strings.Fields(f[4])}); q.corpus == corpus {
				questions = append(questions, q)
			}
		}
	}
	return questions
}

// outcome is how one question went.
type outcome struct {
	rank             int // of the first right symbol, from 1; 0 if there is none
	memo, grep, read int // tokens
}

// The ranking was developed on the whole corpora, and not on the packages of big.
var corpora = []string{"rxjs", "effect", "zod", "ra-core", "big/packages/tiptap-core", "big/packages/aws-amplify-auth"}

func main() { setup.Main(run) }

func run() {
	dirs := map[string]string{}
	for _, name := range corpora {
		repo, folder, _ := strings.Cut(name, "/")
		dirs[name] = filepath.Join(setup.Corpus(repo), folder)
	}
	setup.Ready()
	groups := map[string][]outcome{}
	for _, name := range setup.Size(corpora, corpora[4:5]) {
		c := openCorpus(dirs[name])
		defer c.Remove()
		for _, q := range questionsOf(name) {
			result := c.ask(q.query)
			o := outcome{q.rank(result), result.Tokens, c.grepTokens(q.grep), c.readTokens(q)}
			if *verbose && o.rank != 1 {
				log.Printf("rank %d: %s: %s: %v", o.rank, name, q.query, result.Symbols[:min(3, len(result.Symbols))])
			}
			group := q.kind
			if strings.Contains(name, "/") {
				group += " †"
			}
			groups[group], groups["all"] = append(groups[group], o), append(groups["all"], o)
		}
	}
	report.Table("Questions", "Count", "First", "In the answer", "Median tokens: memo", "grep", "grep and read")
	for _, kind := range kinds {
		printOutcomes(kind, groups[kind])
		printOutcomes(kind+" †", groups[kind+" †"])
	}
	printOutcomes("all", groups["all"])
}

func printOutcomes(group string, outcomes []outcome) {
	if len(outcomes) == 0 {
		return
	}
	var firsts, hits int
	var memo, grep, both []int
	for _, o := range outcomes {
		if o.rank == 1 {
			firsts++
		}
		if o.rank > 0 {
			hits++
		}
		memo, grep, both = append(memo, o.memo), append(grep, o.grep), append(both, o.grep+o.read)
	}
	report.Row(group, len(outcomes), firsts, hits, report.Median(memo), report.Median(grep), report.Median(both))
	if group == "all" {
		report.Headline("Median tokens to answer a question on code (model-labelled)",
			fmt.Sprintf("%s, with the answer in %s", report.Count(report.Median(memo)), report.OutOf(hits, len(outcomes))),
			report.Count(report.Median(both))+" to grep and read")
	}
}

// rank places the first right symbol. Only a name or a phrase is answered by a
// ranking; for the other kinds, to be in the answer is to be first.
func (q question) rank(result answer) int {
	rank := 1 + slices.IndexFunc(result.Symbols, func(hit symbol) bool {
		return slices.ContainsFunc(q.answers, func(answer string) bool {
			return strings.HasSuffix("/"+hit.Path+"#"+hit.Name, "/"+answer)
		})
	})
	if q.kind != "name" && q.kind != "phrase" {
		return min(rank, 1)
	}
	return rank
}

// grepTokens is the cost of the first 100 lines that grep -rn prints.
func (c *corpus) grepTokens(pattern string) int {
	if pattern == "-" {
		return 0
	}
	re := regexp.MustCompile(pattern)
	total, lines := 0, 0
	for _, path := range c.paths() {
		for i, line := range strings.Split(string(c.sources[path]), "\n") {
			if lines < 100 && re.MatchString(line) {
				total += tokens.Estimate(fmt.Sprintf("%s:%d:%s\n", path, i+1, line))
				lines++
			}
		}
	}
	return total
}

// readTokens is the cost of the file that holds the answer, up to the 2,000
// lines that a harness reads at once. It also checks the question's labels.
func (c *corpus) readTokens(q question) (cost int) {
	for _, answer := range slices.Backward(q.answers) {
		file, name, _ := strings.Cut(answer, "#")
		paths := c.paths()
		i := slices.IndexFunc(paths, func(path string) bool {
			return strings.HasSuffix("/"+path, "/"+file) && strings.Contains(string(c.sources[path]), name[strings.LastIndex(name, ".")+1:])
		})
		must.Hold(i >= 0, "%s has no %s, which questions.tsv expects", q.corpus, answer)
		lines := strings.SplitAfter(string(c.sources[paths[i]]), "\n")
		cost = tokens.Estimate(strings.Join(lines[:min(len(lines), 2000)], ""))
	}
	return cost
}
