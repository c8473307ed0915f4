package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
)

type score struct{ Precision, Recall float64 }

func (s score) String() string { return fmt.Sprintf("%.2f / %.2f", 100*s.Precision, 100*s.Recall) }

func (s score) reaches(target score) bool {
	return s.Precision >= target.Precision && s.Recall >= target.Recall
}

// scores is what score.mjs prints.
type scores struct{ Symbol, Import, Call score }

func (b *bench) accuracy() error {
	t := &table{
		title:  "Precision / recall in %, against the TypeScript compiler",
		header: []string{"Corpus", "Symbols", "Imports", "Calls", "Target for calls", "Met", "codegraph's calls"},
	}
	defer t.print()
	for _, name := range append([]string{"rxjs", "ra-core", "effect", "zod"}, slices.Sorted(maps.Keys(heldOut))...) {
		ours, peers, err := b.scoreCorpus(name)
		if err != nil {
			return err
		}
		names, calls := score{0.99, 0.99}, score{0.97, 0.92}
		if name == "zod" {
			calls.Recall = 0.80
		}
		if heldOut[name] != "" {
			name += " (held out)"
		}
		met, peerCalls := ours.Symbol.reaches(names) && ours.Import.reaches(names) && ours.Call.reaches(calls), ""
		if b.peer != "" {
			peerCalls = peers.Call.String()
		}
		t.add(name, ours.Symbol.String(), ours.Import.String(), ours.Call.String(), calls.String(), yesOrNo(met), peerCalls)
	}
	return nil
}

func (b *bench) scoreCorpus(name string) (ours, peers scores, err error) {
	u, err := b.clone(name)
	if err != nil {
		return ours, peers, err
	}
	truth, err := b.truth(name, u)
	if err != nil {
		return ours, peers, err
	}
	if _, err := u.run(b.memo, "init", "--local"); err != nil {
		return ours, peers, err
	}
	rows, scorer := filepath.Join(u.home, "graph.jsonl"), filepath.Join(b.scripts, "score.mjs")
	if err := u.save(rows, b.memo, "graph", "export"); err != nil {
		return ours, peers, err
	}
	if _, err := u.decode(&ours, "node", scorer, truth, rows); err != nil || b.peer == "" {
		return ours, peers, err
	}
	index, err := b.indexByPeer(name)
	if err == nil {
		_, err = u.decode(&peers, "node", scorer, truth, index.rows)
	}
	return ours, peers, err
}
