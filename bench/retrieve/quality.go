package main

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/memo/memo/internal/tokens"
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

func questionsOf(keep func(question) bool) []question {
	var questions []question
	for line := range strings.Lines(questionTable) {
		if f := strings.Split(strings.TrimSpace(line), "\t"); !strings.HasPrefix(line, "#") {
			if q := (question{f[0], f[1], f[2], f[3], strings.Fields(f[4])}); keep(q) {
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

func reportQuality(binary, dir string, budget int, verbose bool) error {
	groups := map[string][]outcome{}
	corpora := []string{"rxjs", "effect", "zod", "ra-core", "big/packages/tiptap-core", "big/packages/aws-amplify-auth"}
	for _, name := range corpora {
		c := openCorpus(binary, filepath.Join(dir, name))
		defer c.Remove()
		for _, q := range questionsOf(func(q question) bool { return q.corpus == name }) {
			var err error
			result := c.ask(q.query, budget)
			o := outcome{rank: q.rank(result), memo: result.Tokens, grep: c.grepTokens(q.grep)}
			if o.read, err = c.readTokens(q); err != nil {
				return err
			}
			if verbose && o.rank != 1 {
				fmt.Printf("rank %d: %s: %s: %v\n", o.rank, name, q.query, result.Symbols[:min(3, len(result.Symbols))])
			}
			for _, group := range []string{q.kind, "all"} {
				groups[group] = append(groups[group], o)
			}
			if q.kind == "phrase" {
				groups["phrase, "+name] = append(groups["phrase, "+name], o)
			}
		}
	}
	fmt.Println("| Questions | Count | First | In the answer | memo | grep | grep and read |\n|---|---|---|---|---|---|---|")
	rows := slices.Clone(kinds)
	for _, name := range corpora {
		rows = append(rows, "phrase, "+name)
	}
	for _, group := range append(rows, "all") {
		printOutcomes(group, groups[group])
	}
	return nil
}

func printOutcomes(group string, outcomes []outcome) {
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
	fmt.Printf("| %s | %d | %d | %d | %d | %d | %d |\n", group, len(outcomes), firsts, hits, median(memo), median(grep), median(both))
}

func median(values []int) int {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[len(values)/2]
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
func (c *corpus) readTokens(q question) (int, error) {
	cost := 0
	for _, answer := range slices.Backward(q.answers) {
		file, name, _ := strings.Cut(answer, "#")
		paths := c.paths()
		i := slices.IndexFunc(paths, func(path string) bool {
			return strings.HasSuffix("/"+path, "/"+file) && strings.Contains(string(c.sources[path]), name[strings.LastIndex(name, ".")+1:])
		})
		if i < 0 {
			return 0, fmt.Errorf("%s has no %s, which questions.tsv expects", q.corpus, answer)
		}
		lines := strings.SplitAfter(string(c.sources[paths[i]]), "\n")
		cost = tokens.Estimate(strings.Join(lines[:min(len(lines), 2000)], ""))
	}
	return cost, nil
}
