package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/memo/memo/workspace"
)

// recall loads each data set into a workspace of its own. The part of a ref
// before its colon is the note's session.
func recall(s *sandbox, dir string) error {
	files, _ := filepath.Glob(filepath.Join(dir, "*.items.jsonl"))
	if len(files) == 0 {
		return fmt.Errorf("%s has no *.items.jsonl", dir)
	}
	var total recallSums
	fmt.Println("| Set | Queries | Recall@5 | Recall@10 |\n|---|---|---|---|")
	for _, file := range files {
		stem := strings.TrimSuffix(file, ".items.jsonl")
		sums, err := recallOf(s, stem)
		if err != nil {
			return err
		}
		sums.print(filepath.Base(stem))
		total = recallSums{total.queries + sums.queries, total.at5 + sums.at5, total.at10 + sums.at10}
	}
	total.print("all")
	return nil
}

type recallSums struct{ queries, at5, at10 float64 }

func (r recallSums) print(name string) {
	fmt.Printf("| %s | %.0f | %.3f | %.3f |\n", name, r.queries, r.at5/r.queries, r.at10/r.queries)
}

func recallOf(s *sandbox, stem string) (sums recallSums, err error) {
	notes, err := readLines[note](stem + ".items.jsonl")
	if err != nil {
		return sums, err
	}
	queries, err := readLines[query](stem + ".queries.jsonl")
	if err != nil {
		return sums, err
	}
	for i := range notes {
		notes[i].Session, _, _ = strings.Cut(notes[i].Ref, ":")
	}
	c, err := s.clone(filepath.Base(stem), "")
	if err != nil {
		return sums, err
	}
	ids, err := c.write(notes)
	if err != nil {
		return sums, err
	}
	for _, q := range queries {
		var found []workspace.Reading
		if err := c.ask(&found, "search", "--limit", "10", "--", q.Query); err != nil {
			return sums, err
		}
		sums.queries++
		sums.at5 += share(q.Relevant, ids, found[:min(len(found), 5)])
		sums.at10 += share(q.Relevant, ids, found)
	}
	return sums, nil
}
