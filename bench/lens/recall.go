package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memo/memo/bench/internal/labelled"
	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
)

// recalled sums, over queries, the share of the relevant notes that were found.
type recalled struct{ at5, at10 float64 }

func (r *recalled) add(relevant []string, ids map[string]string, found []string) {
	for _, ref := range relevant {
		share := 1 / float64(len(relevant))
		at := slices.Index(found, ids[ref])
		if at >= 0 && at < 5 {
			r.at5 += share
		}
		if at >= 0 && at < 10 {
			r.at10 += share
		}
	}
}

type recallRun struct {
	queries                int
	memo, fts, neighboured recalled
}

func recall() {
	dir := filepath.Join(setup.Cache, "recall")
	files, _ := filepath.Glob(filepath.Join(dir, "*.items.jsonl"))
	must.Hold(len(files) > 0, "%s has no *.items.jsonl; docs/benchmarks.md says what to put there", dir)
	setup.Ready()
	var r recallRun
	for _, file := range setup.Size(files, files[:1]) {
		queries := strings.TrimSuffix(file, ".items.jsonl") + ".queries.jsonl"
		r.ask(labelled.Parse(must.Get(os.ReadFile(file)), must.Get(os.ReadFile(queries))))
	}
	const target = 0.70
	mean := func(sum float64) string { return fmt.Sprintf("%.3f", sum/float64(r.queries)) }
	report.Table(report.Count(r.queries)+" questions", "Recall@5", "Recall@10", "Target", "Met")
	report.Row("memo", mean(r.memo.at5), mean(r.memo.at10), target, report.Met(r.memo.at10 >= target*float64(r.queries)))
	report.Row("SQLite FTS5, Porter stemmer, no stop words", mean(r.fts.at5), mean(r.fts.at10), "", "")
	report.Row("The same, with half of each neighbour's score", mean(r.neighboured.at5), mean(r.neighboured.at10), "", "")
	report.Headline("Search, recall@10 on LoCoMo", mean(r.memo.at10), mean(r.fts.at10)+" with SQLite's FTS5")
}

// ask loads a set into a workspace of its own. The part of a ref before its colon
// is the note's session.
func (r *recallRun) ask(set labelled.Set) {
	for i, ref := range set.Refs {
		set.Notes[i].Session, _, _ = strings.Cut(ref, ":")
	}
	box := sandbox.New("")
	defer box.Remove()
	box.Memo("init", "--local")
	ids, peer := set.Write(box), openFTS(box)
	defer peer.Close()
	peer.add(set.Notes)
	idsOf := func(matches []match) (found []string) {
		for _, m := range matches {
			found = append(found, ids[set.Refs[m.index]])
		}
		return found
	}
	for _, q := range setup.Size(set.Queries, set.Queries[:min(len(set.Queries), 10)]) {
		var items []sandbox.Item
		box.Decode(&items, "search", "--limit", "10", "--", q.Query)
		var found []string
		for _, item := range items {
			found = append(found, item.ID)
		}
		matches := peer.search(q.Query, len(set.Notes))
		r.queries++
		r.memo.add(q.Relevant, ids, found)
		r.fts.add(q.Relevant, ids, idsOf(matches))
		r.neighboured.add(q.Relevant, ids, idsOf(withNeighbours(matches, set.Notes)))
	}
}
