package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/memo/memo/bench/internal/labelled"
	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
	"github.com/memo/memo/internal/terms"
	"github.com/memo/memo/internal/tokens"
	"github.com/memo/memo/workspace"
	"github.com/memo/memo/workspace/lens"
)

// A tally counts the pairs of a task and a note that it needs, and those served.
type tally struct{ pairs, lens, bm25 float64 }

func (t *tally) add(byLens, byBM25 bool) {
	if t.pairs++; byLens {
		t.lens++
	}
	if byBM25 {
		t.bm25++
	}
}

func (t tally) String() string { return fmt.Sprintf("%.2f / %.2f", t.lens/t.pairs, t.bm25/t.pairs) }

// taskRun is one set's tasks at one budget.
type taskRun struct {
	*sandbox.Box
	labelled.Set
	ids           map[string]string
	budget, spent int

	all, sharing, apart tally // apart are the notes that share no word with their task
}

func tasks() {
	const tight, usual = 500, 8000
	setup.Corpus("rxjs")
	setup.Corpus("ra-core")
	setup.Ready()
	report.Table("Lens / BM25 alone", "Budget", "Mean tokens", "All notes needed", "Sharing a word with the task", "Sharing none")
	all := runTasks("rxjs", "", usual)
	if !setup.Quick {
		runTasks("rxjs", "", tight)
		runTasks("ra-core", " †", usual)
	}
	report.Headline("Notes that a coding task needs, served (model-labelled)",
		fmt.Sprintf("%.0f%%", 100*all.lens/all.pairs), fmt.Sprintf("%.0f%% by BM25 at equal tokens", 100*all.bm25/all.pairs))
}

func runTasks(corpus, mark string, budget int) tally {
	r := taskRun{Box: sandbox.New(setup.Corpus(corpus)), Set: labelled.Tasks(corpus), budget: budget}
	defer r.Remove()
	r.Memo("init", "--local")
	r.ids = r.Set.Write(r.Box)
	queries := setup.Size(r.Queries, r.Queries[:5])
	for _, q := range queries {
		r.score(q)
	}
	report.Row(fmt.Sprintf("%s%s: %d notes, %d tasks", corpus, mark, len(r.Notes), len(queries)), budget, r.spent/len(queries), r.all, r.sharing, r.apart)
	return r.all
}

// score gives BM25 as many tokens as the lens took.
func (r *taskRun) score(q labelled.Query) {
	for _, file := range q.Changed {
		r.Box.Write(file, r.Read(file)+"// edited\n")
	}
	var served struct {
		Tokens int
		Items  []sandbox.Item
	}
	r.Decode(&served, "context", "--budget", strconv.Itoa(r.budget), "--", q.Query)
	r.Git("checkout", "-q", "--", ".")
	r.spent += served.Tokens
	asked := strings.Join(append([]string{q.Query}, q.Changed...), " ") // BM25 is told of the changes too
	baseline := r.bm25(asked, served.Tokens)
	for _, ref := range q.Relevant {
		n := r.Notes[slices.Index(r.Refs, ref)]
		has, group := terms.Index(n.Text+" "+strings.Join(n.Evidence, " ")), &r.apart
		if slices.ContainsFunc(terms.Query(q.Query), func(word string) bool { return slices.Contains(has, word) }) {
			group = &r.sharing
		}
		byLens := slices.ContainsFunc(served.Items, func(item sandbox.Item) bool { return item.ID == r.ids[ref] })
		for _, t := range []*tally{&r.all, group} {
			t.add(byLens, slices.Contains(baseline, r.ids[ref]))
		}
	}
}

// bm25 fills a budget with entries in the order of memo's own text score. It
// spends nothing on headings or standing items.
func (r *taskRun) bm25(text string, budget int) (ids []string) {
	type result struct {
		workspace.Reading
		Parts struct{ Text, Code float64 }
	}
	var found []result
	r.Decode(&found, "search", "--limit", "1000", "--", text)
	must.Hold(len(found) == 0 || slices.ContainsFunc(found, func(f result) bool { return f.Parts.Text > 0 || f.Parts.Code > 0 }), "search gave no parts of its scores")
	slices.SortStableFunc(found, func(a, b result) int { return cmp.Compare(b.Parts.Text, a.Parts.Text) })
	for _, f := range found {
		if cost := tokens.Estimate(lens.Entry(&f.Reading, time.Now()) + "\n"); f.Parts.Text > 0 && cost <= budget {
			ids, budget = append(ids, f.ID), budget-cost
		}
	}
	return ids
}
