package main

import (
	"cmp"
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/memo/memo/internal/terms"
	"github.com/memo/memo/internal/tokens"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/lens"
	"github.com/memo/memo/workspace/rank"
)

// The sets are model-labelled, and named for their corpora.
//
//go:embed testdata/*.jsonl
var sets embed.FS

func readSet[T any](corpus, part string) ([]T, error) {
	data, err := sets.ReadFile("testdata/" + filepath.Base(corpus) + "." + part + ".jsonl")
	if err != nil {
		return nil, fmt.Errorf("no set is labelled for a corpus of that name: %w", err)
	}
	return decodeLines[T](data)
}

// A tally sums the recall of (task, note) pairs.
type tally struct{ pairs, lens, bm25 float64 }

type taskRun struct {
	*clone
	notes []note
	ids   map[string]string
}

func tasks(s *sandbox, corpus string) (err error) {
	var run taskRun
	if run.notes, err = readSet[note](corpus, "notes"); err != nil {
		return err
	}
	queries, err := readSet[query](corpus, "tasks")
	if err != nil {
		return err
	}
	if run.clone, err = s.clone("tasks", corpus); err != nil {
		return err
	}
	if run.ids, err = run.write(run.notes); err != nil {
		return err
	}
	fmt.Printf("%d notes, %d tasks\n\n| Budget | Notes needed | Pairs | Lens | BM25 alone | Mean tokens |\n|---|---|---|---|---|---|\n", len(run.notes), len(queries))
	for _, budget := range []int{500, 700, 8000} {
		tallies, spent := map[string]tally{}, 0
		for _, q := range queries {
			n, err := run.score(q, budget, tallies)
			if err != nil {
				return err
			}
			spent += n
		}
		for _, group := range []string{"all", "sharing a word", "sharing none"} {
			t := tallies[group]
			fmt.Printf("| %d | %s | %.0f | %.2f | %.2f | %d |\n", budget, group, t.pairs, t.lens/t.pairs, t.bm25/t.pairs, spent/len(queries))
		}
	}
	return nil
}

// score gives BM25 as many tokens as the lens took, and returns that number.
func (r *taskRun) score(q query, budget int, tallies map[string]tally) (int, error) {
	for _, file := range q.Changed {
		path := filepath.Join(r.dir, file)
		content, err := os.ReadFile(path)
		if err != nil {
			return 0, err
		}
		if err := os.WriteFile(path, append(content, "// edited\n"...), 0o600); err != nil {
			return 0, err
		}
	}
	var l lens.Lens
	if err := r.ask(&l, "context", "--budget", strconv.Itoa(budget), "--", q.Query); err != nil {
		return 0, err
	}
	if _, err := r.run(nil, "git", "checkout", "-q", "--", "."); err != nil {
		return 0, err
	}
	asked := strings.Join(append([]string{q.Query}, q.Changed...), " ") // BM25 is told of the changes too
	baseline, err := r.bm25(asked, l.Tokens)
	for _, ref := range q.Relevant {
		n := r.notes[slices.IndexFunc(r.notes, func(n note) bool { return n.Ref == ref })]
		has, group := terms.Index(n.Text+" "+strings.Join(n.Evidence, " ")), "sharing none"
		if slices.ContainsFunc(terms.Query(q.Query), func(word string) bool { return slices.Contains(has, word) }) {
			group = "sharing a word"
		}
		for _, group := range []string{"all", group} {
			t := tallies[group]
			tallies[group] = tally{t.pairs + 1, t.lens + share([]string{ref}, r.ids, l.Items), t.bm25 + share([]string{ref}, r.ids, baseline)}
		}
	}
	return l.Tokens, err
}

// bm25 fills a budget with entries in the order of memo's own text score. It
// spends nothing on headings or standing items.
func (r *taskRun) bm25(text string, budget int) (served []workspace.Reading, err error) {
	type result struct {
		workspace.Reading
		Parts rank.Parts
	}
	var found []result
	if err := r.ask(&found, "search", "--explain", "--limit", "1000", "--", text); err != nil {
		return nil, err
	}
	slices.SortStableFunc(found, func(a, b result) int { return cmp.Compare(b.Parts.Text, a.Parts.Text) })
	for _, f := range found {
		if cost := tokens.Estimate(lens.Entry(&f.Reading, time.Now()) + "\n"); f.Parts.Text > 0 && cost <= budget {
			served, budget = append(served, f.Reading), budget-cost
		}
	}
	return served, nil
}
