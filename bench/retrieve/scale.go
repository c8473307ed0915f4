package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/memo/memo/workspace/retrieve"
)

const rounds = 15

// reportScale asks every question of a corpus and of ten copies of it, in turns.
func reportScale(small *corpus, budget int) {
	corpora := [2]*corpus{small, small.times(10)}
	var indexes [2]*retrieve.Index
	fmt.Printf("| | %d files | %d files | Ratio |\n|---|---|---|---|\n", len(small.sources), len(corpora[1].sources))
	var name, phrase [2]time.Duration
	for i, c := range corpora {
		indexes[i] = c.index()
		name[i] = timed(indexes[i], c.request("pipe", budget))
		phrase[i] = timed(indexes[i], c.request("retry with backoff", budget))
	}
	printTimes("First name: link and catalog", name)
	printTimes("First phrase: term index", phrase)
	for _, kind := range kinds {
		var total [2]time.Duration
		asked := questionsOf(func(q question) bool { return q.kind == kind })
		for _, q := range asked {
			var times [2][]time.Duration
			for range rounds {
				for i, c := range corpora {
					times[i] = append(times[i], timed(indexes[i], c.request(q.query, budget)))
				}
			}
			for i := range total {
				slices.Sort(times[i])
				total[i] += times[i][rounds/2] / time.Duration(len(asked))
			}
		}
		printTimes("Warm: "+kind, total)
	}
}

func timed(index *retrieve.Index, req retrieve.Request) time.Duration {
	start := time.Now()
	index.Retrieve(req)
	return time.Since(start)
}

func printTimes(label string, t [2]time.Duration) {
	fmt.Printf("| %s | %.2f ms | %.2f ms | %.1f |\n", label, t[0].Seconds()*1000, t[1].Seconds()*1000, t[1].Seconds()/t[0].Seconds())
}
