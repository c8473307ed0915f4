package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/report"
	"github.com/memo/memo/bench/internal/sandbox"
	"github.com/memo/memo/bench/internal/setup"
)

type score struct{ Precision, Recall float64 }

func (s score) String() string { return fmt.Sprintf("%.2f / %.2f", 100*s.Precision, 100*s.Recall) }

func (s score) reaches(target score) bool {
	return s.Precision >= target.Precision && s.Recall >= target.Recall
}

// scores is what score.mjs prints.
type scores struct{ Symbol, Import, Call score }

// A scored corpus has a release if the graph was not tuned on it.
type scored struct {
	name, title string
	heldOut     []string
	recall      float64 // the target for calls
}

var scoredCorpora = []scored{
	{"rxjs", "rxjs 7.8.2", nil, 0.92},
	{"ra-core", "ra-core 5.12.0", nil, 0.92},
	{"effect", "effect 3.18.4", nil, 0.92},
	{"zod", "zod 4.1.12", nil, 0.80},
	{"mobx", "mobx 6.15.0 †", []string{"mobx@6.15.0"}, 0.92},
	{"query-core", "@tanstack/query-core 5.90.2 †", []string{"@tanstack/query-core@5.90.2"}, 0.92},
}

// inputs returns the corpus, and the file with the compiler's graph of it.
func (c scored) inputs() (corpus, truth string) {
	corpus = setup.Corpus(c.name, c.heldOut...)
	return corpus, setup.Cached(c.name+".truth.jsonl", func(path string) {
		setup.NodeModules()
		must.Do(os.WriteFile(path, []byte(setup.Tool("node", "bench/graph/oracle.mjs", corpus)), 0o600))
	})
}

func accuracy() {
	corpora := setup.Size(scoredCorpora, scoredCorpora[5:])
	for _, c := range corpora {
		c.inputs()
	}
	peerProgram()
	setup.Ready()
	report.Table("Package", "Symbols", "Imports", "Calls", "Target for calls", "Met", "codegraph's calls")
	var ourRecall, peerRecall []float64
	for _, c := range corpora {
		corpus, truth := c.inputs()
		ours, peers := scoreMemo(corpus, truth), scorePeer(corpus, truth)
		names, calls := score{0.99, 0.99}, score{0.97, c.recall}
		met := ours.Symbol.reaches(names) && ours.Import.reaches(names) && ours.Call.reaches(calls)
		report.Row(c.title, ours.Symbol, ours.Import, ours.Call, fmt.Sprintf("%.0f / %.0f", 100*calls.Precision, 100*calls.Recall), report.Met(met), peers.Call)
		ourRecall, peerRecall = append(ourRecall, ours.Call.Recall), append(peerRecall, peers.Call.Recall)
	}
	span := func(shares []float64) string {
		return fmt.Sprintf("%.2f%% to %.2f%%", 100*slices.Min(shares), 100*slices.Max(shares))
	}
	report.Headline(fmt.Sprintf("Calls found in %d packages, against the TypeScript compiler", len(corpora)), span(ourRecall), span(peerRecall)+" with codegraph")
}

func scoreMemo(corpus, truth string) scores {
	box := sandbox.New(corpus)
	defer box.Remove()
	box.Memo("init", "--local")
	return scoreRows(box, truth, box.Run("", "memo", "graph", "export"), *misses)
}

func scorePeer(corpus, truth string) scores {
	p := newPeer(corpus)
	defer p.Remove()
	p.run("init", "--yes")
	return scoreRows(p.Box, truth, setup.Tool("node", "bench/graph/codegraph-to-jsonl.mjs", filepath.Join(p.Repo, ".codegraph", "codegraph.db")), 0)
}

func scoreRows(box *sandbox.Box, truth, rows string, misses int) (s scores) {
	box.Write("../graph.jsonl", rows)
	scorer := exec.Command("node", "bench/graph/score.mjs", truth, filepath.Join(box.Dir, "graph.jsonl"), "--misses", strconv.Itoa(misses))
	scorer.Stderr = os.Stderr
	must.Do(json.Unmarshal(must.Get(scorer.Output()), &s))
	return s
}
