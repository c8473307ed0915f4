// Command lens measures search and the lens through the memo binary.
//
//	recall   Recall@k beside FTS5, on the cache's recall/NAME.{items,queries}.jsonl
//	tasks    the lens beside BM25 alone, at equal tokens
//	scale    search beside FTS5, and the lens at two sizes
//	stale    a search for what holds beside a list, when every note is stale
package main

import (
	"github.com/memo/memo/bench/internal/setup"
)

func main() {
	setup.Parts(map[string]func(){"recall": recall, "tasks": tasks, "scale": scale, "stale": stale})
}
