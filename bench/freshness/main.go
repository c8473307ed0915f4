// Command freshness measures how well memo tells a changed symbol from an
// unchanged one, on the release histories of real packages, and how long a check
// takes. It exits 1 if a target is missed.
//
//	(cd bench && npm install) && go run ./bench/freshness
//
// Run it from the repo's root. It needs git, node, npm and bash.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
	work    = flag.String("work", "", "keep corpora and their truths in `DIR` (default: in the user's cache)")
	only    = flag.String("only", "", "run only these `PARTS`, comma-separated: names of packages, or speed")
	verbose = flag.Bool("v", false, "list each symbol that memo got wrong")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "freshness:", err)
		os.Exit(1)
	}
}

func wanted(part string) bool { return *only == "" || slices.Contains(strings.Split(*only, ","), part) }

func run() error {
	cache, _ := os.UserCacheDir()
	dir, err := filepath.Abs(cmp.Or(*work, filepath.Join(cache, "memo-freshness")))
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "memo-freshness")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	var scores []*score
	for _, h := range histories {
		if wanted(h.name) {
			s, err := measure(h, dir, scratch)
			if err != nil {
				return fmt.Errorf("%s: %w", h.name, err)
			}
			scores = append(scores, s)
		}
	}
	missed := printScores(scores)
	if wanted("speed") {
		slow, err := measureSpeed(dir, scratch)
		if err != nil {
			return fmt.Errorf("speed: %w", err)
		}
		missed = append(missed, slow...)
	}
	if len(missed) > 0 {
		return errors.New("targets missed: " + strings.Join(missed, "; "))
	}
	return nil
}
