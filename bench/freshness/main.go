// Command freshness measures whether notes go stale when they should.
//
//	histories   how well memo tells a changed symbol from an unchanged one, on real releases
//	check       how long `memo check` takes
//
// It needs git, node, npm and bash.
package main

import (
	"flag"
	"slices"

	"github.com/memo/memo/bench/internal/must"
	"github.com/memo/memo/bench/internal/setup"
)

// history is a package's releases, oldest first.
type history struct{ name, pkg, versions string }

var histories = []history{
	{"rxjs", "rxjs", "7.0.0 7.1.0 7.2.0 7.3.0 7.4.0 7.5.0 7.6.0 7.8.2"},
	{"query-core", "@tanstack/query-core", "5.0.0 5.17.0 5.28.0 5.40.0 5.51.1 5.62.0 5.80.0 5.90.2"},
	{"mobx", "mobx", "6.0.0 6.3.0 6.6.0 6.10.0 6.13.0"},
	{"tiptap", "@tiptap/core", "2.0.0 2.4.0 2.11.0 3.0.1 3.7.2"},
	{"trpc", "@trpc/server", "10.0.0 10.20.0 10.45.0 11.0.0 11.4.0"},
	{"immer", "immer", "7.0.0 8.0.0 9.0.0 10.0.0 10.1.1"},
}

var (
	verbose = flag.Bool("v", false, "list each symbol that memo got wrong")
	only    = flag.String("only", "", "score only the history of this `name`, such as mobx")
)

func main() { setup.Parts(map[string]func(){"histories": scoreHistories, "check": check}) }

func scoreHistories() {
	today, first, before := score{}, score{}, setup.Before()
	chosen := setup.Size(histories, histories[5:])
	if *only != "" {
		chosen = slices.DeleteFunc(slices.Clone(histories), func(h history) bool { return h.name != *only })
		must.Hold(len(chosen) > 0, "there is no history named %s", *only)
	}
	for _, h := range chosen {
		if h.measure(setup.Memo, &today); !setup.Preparing() {
			h.measure(before, &first)
		}
	}
	setup.Ready()
	today.print(&first)
}
